import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { causeOf } from '../server/document/failure';
import { pageImageRequest, type FromPreview, type StoredResult, type ToPreview } from '../server/protocol';
import { revealRegion } from './markdownEditor';
import { nameOf, showFailure } from './messages';
import type { Passwords } from './passwords';
import type { Server } from './server';

/** One source's pages with their boxes. */
export class PreviewPanel {
  readonly #panel: vscode.WebviewPanel;
  readonly #webview: vscode.Webview;
  readonly #server: Server;
  readonly #passwords: Passwords;
  /** By page. Renders share a process with the parse, so one that is no longer wanted is cancelled. */
  readonly #renders = new Map<number, vscode.CancellationTokenSource>();
  #result: StoredResult;

  constructor(
    panel: vscode.WebviewPanel,
    media: vscode.Uri,
    result: StoredResult,
    server: Server,
    passwords: Passwords,
  ) {
    this.#panel = panel;
    this.#webview = panel.webview;
    this.#result = result;
    this.#server = server;
    this.#passwords = passwords;
    this.#webview.onDidReceiveMessage((message: FromPreview) => this.#receive(message));
    panel.onDidDispose(() => this.#renders.forEach((render) => render.cancel()));
    this.#webview.html = pageHtml(this.#webview, media);
  }

  show(result: StoredResult): void {
    this.#result = result;
    this.#panel.reveal(undefined, true);
    this.#send({ type: 'pages', pages: result.pages });
  }

  #receive(message: FromPreview): void {
    const { pages, markdownPath } = this.#result;
    // A hidden webview is destroyed, and says `ready` again when it returns.
    if (message.type === 'ready') this.#send({ type: 'pages', pages });
    if ('page' in message) this.#renders.get(message.page)?.cancel();
    if (message.type === 'wantImage') void this.#sendImage(message.page);
    if (message.type === 'reveal') {
      const regions = pages.flatMap((page) => page.regions);
      revealRegion(markdownPath, regions, message.regionId).catch((error: unknown) => showFailure(markdownPath, error));
    }
  }

  async #sendImage(page: number): Promise<void> {
    const path = this.#result.sourcePath;
    const render = new vscode.CancellationTokenSource();
    const { token } = render;
    this.#renders.set(page, render);
    try {
      const client = await this.#server.client();
      const image = await this.#passwords.use(path, (password) =>
        client.sendRequest(pageImageRequest, { path, page, password }, token),
      );
      if (!token.isCancellationRequested) this.#send({ type: 'image', page, ...image });
    } catch (error) {
      if (token.isCancellationRequested) return;
      this.#send({ type: 'imageFailed', page, message: `${nameOf(path)}: ${causeOf(error)}` });
    }
  }

  #send(message: ToPreview): void {
    void this.#webview.postMessage(message);
  }
}

function pageHtml(webview: vscode.Webview, media: vscode.Uri): string {
  const nonce = randomUUID();
  const link = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(media, name)).toString();
  const policy = `default-src 'none'; img-src data:; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'`;
  return `<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <link rel="stylesheet" href="${link('preview.css')}">
</head>
<body><main></main><script nonce="${nonce}" src="${link('preview.js')}"></script></body>
</html>`;
}
