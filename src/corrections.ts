import * as vscode from 'vscode';
import type { ExportFormat } from '../server/api/options';
import type { RegionKind } from '../server/core/page';
import type { Correction } from '../server/api/view';
import {
  correctRequest,
  exportRequest,
  regionAtRequest,
  regionRequest,
  resultRequest,
  silentUndoNotification,
  type RegionName,
} from '../server/api/protocol';
import { chooseFlagsToCheck, chooseOtherReading, mayReplaceEdits } from './correctionQuestions';
import { editorsOf, showMarkdown } from './markdownEditor';
import { showFailure, t } from './messages';
import type { Passwords } from './passwords';
import type { Previews } from './preview/previews';
import type { Server } from './server';
import { command, setContext } from './ui';

const STATUS_MS = 5000;

/** A quick fix and a box's menu pass this to a command. The palette passes nothing. */
type RegionTarget = RegionName & { flag?: number };

/** Registers the commands that act on one region. */
export function registerCorrections(server: Server, passwords: Passwords, previews: Previews): vscode.Disposable {
  const activeMarkdown = (): vscode.TextEditor | undefined => {
    const editor = vscode.window.activeTextEditor;
    return editor?.document.uri.scheme === 'file' && editor.document.uri.path.endsWith('.md') ? editor : undefined;
  };

  async function targetOf(given: Partial<RegionTarget> | undefined): Promise<RegionTarget | undefined> {
    if (typeof given?.path === 'string' && typeof given.regionId === 'string') return given as RegionTarget;
    const panel = previews.active;
    if (panel?.selected) return { path: panel.path, regionId: panel.selected };
    const editor = activeMarkdown();
    const { line = 0, character = 0 } = editor?.selection.start ?? {};
    const found =
      editor &&
      (await server.ask(regionAtRequest, { markdownPath: editor.document.uri.fsPath, position: { line, character } }));
    if (found?.isInside) return { ...found, flag: found.flags.length === 1 ? found.flags[0] : undefined };
    void vscode.window.showInformationMessage(t('Select a box in the preview, or put the cursor in parsed text.'));
    return undefined;
  }

  async function correct(path: string, correction: Correction): Promise<void> {
    // The Markdown is opened first, so that the change can be seen and undone.
    const markdownPath = previews.summaryOf(path)?.markdownPath;
    if (markdownPath && editorsOf(markdownPath).length === 0) await showMarkdown(markdownPath);
    const { regionId, changed, editsAtStake } = await passwords.use(path, (password) =>
      server.work(correctRequest, { path, correction, options: { password } }, { path }),
    );
    if (!editsAtStake) void setContext('hasCorrected');
    if (correction.action !== 'draw' && correction.action !== 'read') return;
    if (editsAtStake) {
      if (await mayReplaceEdits(editsAtStake)) await correct(path, { ...correction, replacesEdits: true });
      return;
    }
    if (!changed) vscode.window.setStatusBarMessage(t('The new reading is the same.'), STATUS_MS);
    for (const panel of previews.of(path)) panel.selected = regionId;
    previews.send(path, { type: 'point', how: 'select', regionId });
  }

  async function takeOther({ path, regionId, flag }: RegionTarget): Promise<void> {
    const chosen =
      flag === undefined
        ? await chooseOtherReading(await server.ask(regionRequest, { path, regionId }))
        : { index: flag };
    if (chosen) await correct(path, { action: 'takeOther', regionId, flag: chosen.index });
  }

  async function markChecked({ path, regionId, flag }: RegionTarget): Promise<void> {
    const chosen = flag ?? (await chooseFlagsToCheck(await server.ask(regionRequest, { path, regionId })));
    if (chosen !== undefined) await correct(path, { action: 'check', regionId, flag: chosen });
  }

  const onRegion = (name: string, work: (target: RegionTarget) => Promise<void>): vscode.Disposable =>
    command(name, async (given?: Partial<RegionTarget>) => {
      const target = await targetOf(given);
      if (target) await work(target).catch((error: unknown) => showFailure(target.path, error));
    });
  const readAs = (name: string, kind?: RegionKind): vscode.Disposable =>
    onRegion(name, ({ path, regionId }) => correct(path, { action: 'read', regionId, kind }));
  const copyAs = (name: string, format: ExportFormat): vscode.Disposable =>
    onRegion(name, async ({ path, regionId }) => {
      await vscode.env.clipboard.writeText((await server.ask(exportRequest, { path, regionId, format })).text);
      vscode.window.setStatusBarMessage(t('Copied.'), STATUS_MS);
    });

  /** In these Markdown files Undo must go to Pagefork, since their last correction changed no text. */
  const silent = new Set<string>();
  const updateUndoKey = (): void =>
    void setContext('undoIsSilent', silent.has(activeMarkdown()?.document.uri.fsPath ?? ''));

  return vscode.Disposable.from(
    onRegion('takeOther', takeOther),
    onRegion('markChecked', markChecked),
    readAs('readAgain'),
    readAs('readAsTable', 'table'),
    readAs('readAsFormula', 'formula'),
    readAs('readAsCode', 'code'),
    readAs('readAsText', 'text'),
    copyAs('copyMarkdown', 'markdown'),
    copyAs('copyLatex', 'latex'),
    copyAs('copyCsv', 'csv'),
    command('drawBox', () => previews.active?.send({ type: 'draw' })),
    command('undo', async () => {
      const markdown = activeMarkdown()?.document.uri.fsPath;
      const path =
        previews.active?.path ?? (markdown && (await server.ask(resultRequest, { path: markdown }))?.sourcePath);
      if (path) await correct(path, { action: 'undo' }).catch((error: unknown) => showFailure(path, error));
    }),
    previews.asked.event(({ panel: { path }, message }) => {
      if (message.type === 'correct')
        correct(path, message.correction).catch((error: unknown) => showFailure(path, error));
    }),
    server.started.event((client) =>
      client.onNotification(silentUndoNotification, ({ markdownPath, isSilent }) => {
        silent[isSilent ? 'add' : 'delete'](markdownPath);
        updateUndoKey();
      }),
    ),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0 && silent.delete(document.uri.fsPath)) updateUndoKey();
    }),
    vscode.window.onDidChangeActiveTextEditor(updateUndoKey),
  );
}
