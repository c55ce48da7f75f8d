import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { causeOf, hasCode } from '../server/document/failure';
import { describeProgress, type Progress } from '../server/document/progress';
import { parseProgress, parseRequest, resultRequest, type ParseParams, type ParseResult } from '../server/protocol';
import { showMarkdown } from './markdownEditor';
import { counted, nameOf, plain, showFailure } from './messages';
import type { Passwords } from './passwords';
import type { Previews } from './previews';
import { failureCode, type Server } from './server';
import { parseOptions } from './settings';

// Rough shares of a page's time, and a typical page's length. They only move the bar.
const VISION_SHARE = 0.7;
const TYPICAL_TOKENS = 700;

/** "Parse to Markdown". */
export class ParseCommand {
  readonly #server: Server;
  readonly #passwords: Passwords;
  readonly #previews: Previews;

  constructor(server: Server, passwords: Passwords, previews: Previews) {
    this.#server = server;
    this.#passwords = passwords;
    this.#previews = previews;
  }

  async run(path: string): Promise<void> {
    try {
      const result = await this.#parseUnlessEdited(path);
      if (!result) return;
      await showMarkdown(result.markdownPath);
      await this.#previews.show(path);
      announce(path, result);
    } catch (error) {
      if (failureCode(error) !== 'cancelled' && !hasCode(error, 'cancelled')) showFailure(path, error);
    }
  }

  async #parseUnlessEdited(path: string): Promise<ParseResult | undefined> {
    const stored = await (await this.#server.client()).sendRequest(resultRequest, { path });
    if (
      stored &&
      vscode.workspace.textDocuments.some(({ isDirty, uri }) => isDirty && uri.fsPath === stored.markdownPath)
    ) {
      throw new Error(`${nameOf(stored.markdownPath)} has unsaved changes; save or discard them first`);
    }
    try {
      return await this.#parse({ path });
    } catch (error) {
      if (failureCode(error) !== 'edited') throw error;
      const question = `Replace the existing output with a new parse of ${nameOf(path)}?`;
      const answer = await vscode.window.showWarningMessage(
        question,
        { modal: true, detail: `${causeOf(error)}.` },
        'Replace',
      );
      return answer && this.#parse({ path, overwrite: true });
    }
  }

  #parse(params: ParseParams): Promise<ParseResult> {
    return this.#passwords.use(params.path, async (password) => {
      const notification = {
        location: vscode.ProgressLocation.Notification,
        title: nameOf(params.path),
        cancellable: true,
      };
      return vscode.window.withProgress(notification, async (bar, token) => {
        const client = await this.#server.client();
        const progressToken = randomUUID();
        let percent = 0;
        const listener = client.onProgress(parseProgress, progressToken, (progress) => {
          const increment = Math.max(0, 100 * shareDone(progress) - percent);
          percent += increment;
          bar.report({ message: describeProgress(progress), increment: increment || undefined });
        });
        try {
          return await client.sendRequest(
            parseRequest,
            { ...params, options: { ...parseOptions(), password }, progressToken },
            token,
          );
        } finally {
          listener.dispose();
        }
      });
    });
  }
}

function shareDone({ step, page }: Progress): number {
  if (!page) return 0;
  const inVision = step.stage === 'vision' ? (VISION_SHARE * step.done) / step.total : 0;
  const inDecode = step.stage === 'decode' ? 1 - (1 - VISION_SHARE) * Math.exp(-step.done / TYPICAL_TOKENS) : 0;
  return (page.index + inVision + inDecode) / page.count;
}

function announce(path: string, { pages, regions, flags, failures, notices, cancelled }: ParseResult): void {
  const notes = [
    cancelled && `Cancelled after ${counted(pages, 'page')}.`,
    regions === 0 && 'Every page is blank.',
    failures.length > 0 && `${counted(failures.length, 'page')} could not be read (${plain(failures[0])}).`,
    flags > 0 && `${counted(flags, 'doubt')} to check, marked in the preview.`,
  ].filter(Boolean);
  for (const notice of notices) void vscode.window.showWarningMessage(plain(notice));
  if (notes.length > 0) void vscode.window.showWarningMessage(`${nameOf(path)}: ${notes.join(' ')}`);
}
