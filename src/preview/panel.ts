import { dirname, parse } from 'node:path';
import * as vscode from 'vscode';
import { QUICK_SIDE } from '../../server/image/raster';
import { cropRequest, pageJpegRequest, type FromPreview, type ToPreview } from '../../server/api/protocol';
import { causeText } from '../messages';
import type { Passwords } from '../passwords';
import type { Server } from '../server';
import { previewHtml } from './html';

/** One view of a source. It fetches its own pictures, and passes every other message on. */
export class Panel {
  readonly path: string;
  readonly view: vscode.WebviewPanel;
  inView: number[] = [];
  isReady = false;
  /** The region that was last clicked or focused. */
  selected: string | undefined;
  /** The regions that are selected together, if there are several. */
  selection: string[] = [];
  readonly #server: Server;
  readonly #passwords: Passwords;
  /** These are the pending renders by page. One that scrolls away is cancelled, so that fast scrolling leaves no backlog. */
  readonly #renders = new Map<number, vscode.CancellationTokenSource>();
  /** The first page is drawn and sent while the webview loads. It answers one request at most, since the file may change. */
  #first: Promise<{ base64Jpeg: string } | undefined> | undefined;
  readonly #media: vscode.Uri;
  #isDisposed = false;

  constructor(
    view: vscode.WebviewPanel,
    source: vscode.Uri,
    media: vscode.Uri,
    server: Server,
    passwords: Passwords,
    receive: (message: FromPreview) => void,
  ) {
    this.path = source.fsPath;
    this.view = view;
    this.#server = server;
    this.#passwords = passwords;
    const { name, base } = parse(this.path);
    this.#media = media;
    this.#allow([name, base].map((stem) => vscode.Uri.joinPath(source, '..', `${stem}.assets`)));
    view.webview.onDidReceiveMessage((message: FromPreview) => {
      // Without its picture, a flag can still be reviewed.
      if (message.type === 'wantCrop') return this.#sendCrop(message).catch(() => {});
      if (message.type !== 'wantImage' && message.type !== 'dropImage') return receive(message);
      this.#renders.get(message.page)?.cancel();
      this.#renders.delete(message.page);
      if (message.type === 'wantImage') void this.#sendImage(message.page, message.longestSide);
    });
    view.onDidDispose(() => {
      this.#isDisposed = true;
      this.#renders.forEach((render) => render.cancel());
    });
    view.webview.html = previewHtml(view.webview, media, source);
    this.#first = server
      .ask(pageJpegRequest, { path: this.path, page: 1, longestSide: QUICK_SIDE })
      .catch(() => undefined);
  }

  send(message: ToPreview): void {
    if (this.#isDisposed) return;
    const more = message.type === 'view' && { folder: this.#figuresFolder(message.summary.markdownPath) };
    void this.view.webview.postMessage({ ...message, ...more });
    if (message.type === 'view' && message.isWhole && !this.isReady)
      void this.#first?.then((image) => image && this.send({ type: 'image', page: 1, ...image }));
  }

  #allow(figures: readonly vscode.Uri[]): void {
    const localResourceRoots = [this.#media, ...figures];
    this.view.webview.options = { enableScripts: true, enableForms: false, localResourceRoots };
  }

  /** New options reload the webview, so they are set only for a result that the user has renamed or moved. */
  #figuresFolder(markdownPath: string): string {
    const { webview } = this.view;
    const assets = vscode.Uri.file(markdownPath.replace(/\.md$/, '.assets'));
    if (!webview.options.localResourceRoots?.some(({ fsPath }) => fsPath === assets.fsPath)) this.#allow([assets]);
    return webview.asWebviewUri(vscode.Uri.file(dirname(markdownPath))).toString();
  }

  async #sendCrop({ key, page, box }: Extract<FromPreview, { type: 'wantCrop' }>): Promise<void> {
    const { path } = this;
    const password = await this.#passwords.known(path);
    this.send({ type: 'crop', key, ...(await this.#server.ask(cropRequest, { path, page, box, password })) });
  }

  async #sendImage(page: number, longestSide: number): Promise<void> {
    const { path } = this;
    const render = new vscode.CancellationTokenSource();
    const { token } = render;
    this.#renders.set(page, render);
    try {
      const early = page === 1 && longestSide <= QUICK_SIDE ? this.#first : undefined;
      this.#first = undefined;
      const password = await this.#passwords.known(path);
      const image =
        (await early) ?? (await this.#server.ask(pageJpegRequest, { path, page, longestSide, password }, token));
      if (!token.isCancellationRequested) this.send({ type: 'image', page, ...image });
    } catch (error) {
      if (!token.isCancellationRequested) this.send({ type: 'imageFailed', page, message: causeText(error) });
    }
  }
}
