// Sends corrections to the server, and finds the region that a command is meant for.
import pLimit from 'p-limit';
import * as vscode from 'vscode';
import type { Corrected, Correction } from '../server/api/view';
import { correctRequest, regionAtRequest, resultRequest, type RegionName } from '../server/api/protocol';
import { mayReplaceEdits } from './correctionQuestions';
import { activeMarkdown, editorsOf, showMarkdown } from './markdownEditor';
import { showFailure, t } from './messages';
import type { Passwords } from './passwords';
import type { Previews } from './preview/previews';
import type { Server } from './server';
import { command, setContext } from './ui';

export const STATUS_MS = 5000;

/** After these, the region that holds the result is selected. */
const SELECTING: Correction['action'][] = ['read', 'draw', 'setKind', 'move', 'split', 'merge'];

/** A quick fix, a box's menu and a program pass this to a command. The palette passes nothing. */
export interface RegionTarget extends RegionName {
  flag?: number;
  /** The cursor's offset in the region's Markdown, if the region was found by the cursor. */
  offset?: number;
}

export class Corrector {
  readonly #server: Server;
  readonly #passwords: Passwords;
  readonly #previews: Previews;
  /** Keys are pressed faster than corrections are made, and each must see the result of the one before. */
  readonly #inTurn = pLimit(1);

  constructor(server: Server, passwords: Passwords, previews: Previews) {
    this.#server = server;
    this.#passwords = passwords;
    this.#previews = previews;
  }

  /** Returns false if the user would not give up the edits that the correction replaces. */
  async correct(path: string, correction: Correction): Promise<boolean> {
    const previews = this.#previews;
    const { action } = correction;
    const send = async (): Promise<Corrected> => {
      // The Markdown is opened first, so that the change can be seen and undone.
      const markdownPath = previews.summaryOf(path)?.markdownPath;
      if (markdownPath && editorsOf(markdownPath).length === 0) await showMarkdown(markdownPath);
      return this.#passwords.use(path, (password) =>
        this.#server.work(correctRequest, { path, correction, options: { password } }, { path }),
      );
    };
    // A reading may wait for the model, and must not hold up the others.
    const isReading = action === 'read' || action === 'draw';
    const { regionId, changed, editsAtStake } = await (isReading ? send() : this.#inTurn(send));
    if (editsAtStake)
      return (await mayReplaceEdits(editsAtStake)) && this.correct(path, { ...correction, replacesEdits: true });
    void setContext('hasCorrected');
    if (isReading && !changed) vscode.window.setStatusBarMessage(t('The new reading is the same.'), STATUS_MS);
    if (SELECTING.includes(action)) previews.select(path, regionId);
    return true;
  }

  /** Registers a command that acts on one region. `Options` are what its argument may hold beside the region's name. */
  onRegion<Options extends object = object>(
    name: string,
    work: (target: RegionTarget & Partial<Options>) => Promise<unknown>,
  ): vscode.Disposable {
    return command(name, async (given?: Partial<RegionTarget & Options>) => {
      const found = await this.#targetOf(given);
      const target = found && ({ ...found, ...given, path: found.path } as RegionTarget & Partial<Options>);
      if (target) await work(target).catch((error: unknown) => showFailure(target.path, error));
    });
  }

  /** Registers a command that acts on a whole result. Its argument may name the source. */
  onSource(name: string, work: (path: string) => Promise<unknown>): vscode.Disposable {
    return command(name, async (given?: { path?: unknown }) => {
      const path = typeof given?.path === 'string' ? given.path : await this.#activeSource();
      if (path) await work(path).catch((error: unknown) => showFailure(path, error));
    });
  }

  async #activeSource(): Promise<string | undefined> {
    const markdown = activeMarkdown()?.document.uri.fsPath;
    if (this.#previews.active || !markdown) return this.#previews.active?.path;
    return (await this.#server.ask(resultRequest, { path: markdown }))?.sourcePath;
  }

  async #targetOf(given: Partial<RegionTarget> | undefined): Promise<RegionTarget | undefined> {
    if (typeof given?.path === 'string' && typeof given.regionId === 'string') return given as RegionTarget;
    const panel = this.#previews.active;
    if (panel?.selected) return { path: panel.path, regionId: panel.selected };
    const editor = activeMarkdown();
    const { line = 0, character = 0 } = editor?.selection.start ?? {};
    const position = { line, character };
    const found =
      editor && (await this.#server.ask(regionAtRequest, { markdownPath: editor.document.uri.fsPath, position }));
    if (found?.isInside) return { ...found, flag: found.flags.length === 1 ? found.flags[0] : undefined };
    void vscode.window.showInformationMessage(t('Select a box in the preview, or put the cursor in parsed text.'));
    return undefined;
  }
}
