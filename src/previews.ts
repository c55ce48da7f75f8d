import { basename } from 'node:path';
import * as vscode from 'vscode';
import { resultRequest } from '../server/protocol';
import { nameOf } from './messages';
import type { Passwords } from './passwords';
import { PreviewPanel } from './previewPanel';
import type { Server } from './server';

/** The open previews, one for each source. */
export class Previews {
  readonly #panels = new Map<string, PreviewPanel>();
  readonly #media: vscode.Uri;
  readonly #server: Server;
  readonly #passwords: Passwords;

  constructor(context: vscode.ExtensionContext, server: Server, passwords: Passwords) {
    this.#media = vscode.Uri.joinPath(context.extensionUri, 'dist', 'media');
    this.#server = server;
    this.#passwords = passwords;
  }

  /** `path` is a source or one of its outputs. */
  async show(path: string): Promise<void> {
    const result = await (await this.#server.client()).sendRequest(resultRequest, { path });
    if (!result) return void offerToParse(path);
    const { sourcePath } = result;
    const open = this.#panels.get(sourcePath);
    if (open) return open.show(result);
    const panel = vscode.window.createWebviewPanel(
      'pagefork.preview',
      `Preview ${basename(sourcePath)}`,
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, localResourceRoots: [this.#media] },
    );
    this.#panels.set(sourcePath, new PreviewPanel(panel, this.#media, result, this.#server, this.#passwords));
    panel.onDidDispose(() => this.#panels.delete(sourcePath));
  }
}

async function offerToParse(path: string): Promise<void> {
  const actions = /\.(md|json)$/i.test(path) ? [] : ['Parse to Markdown'];
  const answer = await vscode.window.showInformationMessage(`Pagefork has no result for ${nameOf(path)}.`, ...actions);
  if (answer) await vscode.commands.executeCommand('pagefork.parse', vscode.Uri.file(path));
}
