import * as vscode from 'vscode';
import type { PageBox } from '../../server/core/geometry';
import type { ViewSummary } from '../../server/api/view';
import {
  inViewNotification,
  unwatchNotification,
  viewNotification,
  watchRequest,
  type FromPreview,
  type ToPreview,
} from '../../server/api/protocol';
import { diskPath } from '../chosenFiles';
import { VIEW_TYPE } from '../markdownEditor';
import { showFailure } from '../messages';
import type { Passwords } from '../passwords';
import type { Server } from '../server';
import { Panel } from './panel';

/** The page must be large enough to read, so the preview gets this share of a window that Pagefork splits. */
const PREVIEW_WIDTH = 0.64;

interface Showing {
  preserveFocus?: boolean;
  page?: number;
  /** It is marked on that page. */
  box?: PageBox;
  /** The preview gets this as soon as it has the pages. */
  message?: ToPreview;
}

/** Keeps the open previews. They are custom editors, so VS Code brings them back after a reload. */
export class Previews implements vscode.CustomReadonlyEditorProvider {
  /** This fires for each message from a preview that other features handle. */
  readonly asked = new vscode.EventEmitter<{ panel: Panel; message: FromPreview }>();
  readonly updated = new vscode.EventEmitter<{ path: string; summary: ViewSummary }>();
  readonly #panels = new Set<Panel>();
  readonly #summaries = new Map<string, ViewSummary>();
  /** For each preview that is still opening, this holds the message that waits for it. */
  readonly #due = new Map<string, ToPreview>();
  readonly #media: vscode.Uri;
  readonly #server: Server;
  readonly #passwords: Passwords;

  constructor(context: vscode.ExtensionContext, server: Server, passwords: Passwords) {
    this.#media = vscode.Uri.joinPath(context.extensionUri, 'dist', 'media');
    this.#server = server;
    this.#passwords = passwords;
    context.subscriptions.push(
      vscode.window.registerCustomEditorProvider(VIEW_TYPE, this, { supportsMultipleEditorsPerDocument: true }),
      server.started.event((client) => {
        client.onNotification(viewNotification, ({ path, ...update }) => {
          if (this.of(path).length === 0) return;
          this.#summaries.set(path, update.summary);
          this.send(path, { type: 'view', ...update });
          const due = this.#due.get(path);
          if (due && update.isWhole && this.#due.delete(path)) this.send(path, due);
          this.updated.fire({ path, summary: update.summary });
        });
        const ready = [...this.#panels].filter(({ isReady }) => isReady);
        for (const path of new Set(ready.map(({ path }) => path))) void this.watch(path);
      }),
      server.stopped.event(() => {
        const noPages = { pages: [], dropped: [], isWhole: false };
        for (const [path, summary] of this.#summaries)
          this.send(path, { type: 'view', summary: { ...summary, progress: undefined }, ...noPages });
      }),
    );
  }

  get active(): Panel | undefined {
    return [...this.#panels].find(({ view }) => view.active);
  }

  of(path: string): Panel[] {
    return [...this.#panels].filter((panel) => panel.path === path);
  }

  summaryOf(path: string): ViewSummary | undefined {
    return this.#summaries.get(path);
  }

  /** Returns the source of a Markdown file, if its preview is open. */
  sourceOf(markdownPath: string): string | undefined {
    return [...this.#summaries].find(([, summary]) => summary.markdownPath === markdownPath)?.[0];
  }

  send(path: string, message: ToPreview): void {
    for (const panel of this.of(path)) panel.send(message);
  }

  select(path: string, regionId: string | undefined): void {
    for (const panel of this.of(path)) panel.selected = regionId;
    this.send(path, { type: 'point', how: 'select', regionId });
  }

  /** Opens a preview. The first column is left for the Markdown. */
  async show(path: string, { preserveFocus = true, page, box, message }: Showing = {}): Promise<void> {
    const open = this.of(path).at(0);
    message ??= page === undefined ? undefined : { type: 'page', page, box };
    if (message && open?.view.visible && this.#summaries.has(path)) open.send(message);
    else if (message) this.#due.set(path, message);
    if (open) return open.view.reveal(open.view.viewColumn, preserveFocus);
    if (vscode.window.tabGroups.all.length === 1)
      void vscode.commands.executeCommand('vscode.setEditorLayout', {
        orientation: 0,
        groups: [{ size: 1 - PREVIEW_WIDTH }, { size: PREVIEW_WIDTH }],
      });
    const options = { viewColumn: vscode.ViewColumn.Two, preview: false, preserveFocus };
    await vscode.commands.executeCommand('vscode.openWith', vscode.Uri.file(path), VIEW_TYPE, options);
  }

  /** Asks the server to send the whole view, and then its changes. */
  async watch(path: string): Promise<void> {
    try {
      await this.#passwords.use(path, (password) => this.#server.ask(watchRequest, { path, password }));
    } catch (error) {
      showFailure(path, error);
    }
    await this.#tellInView(path);
  }

  openCustomDocument(uri: vscode.Uri): vscode.CustomDocument {
    // This throws for a file that is not on disk.
    diskPath(uri);
    return { uri, dispose: () => {} };
  }

  resolveCustomEditor({ uri }: vscode.CustomDocument, view: vscode.WebviewPanel): void {
    const panel: Panel = new Panel(view, uri, this.#media, this.#server, this.#passwords, (message) => {
      // A hidden webview is destroyed, and says `ready` again when it returns.
      if (message.type === 'ready') {
        Object.assign(panel, { isReady: true, selected: undefined, selection: [] });
        return void this.watch(panel.path);
      }
      if (message.type === 'selection') panel.selection = message.regionIds;
      if (message.type !== 'inView') return this.asked.fire({ panel, message });
      panel.inView = message.pages;
      void this.#tellInView(panel.path);
    });
    this.#panels.add(panel);
    // Messages are queued for the webview, so it has the draft as soon as it has loaded. Any fault is reported then.
    this.#server.ask(watchRequest, { path: panel.path }).catch(() => {});
    view.onDidDispose(() => {
      this.#panels.delete(panel);
      if (this.of(panel.path).length === 0) this.#summaries.delete(panel.path);
      void this.#tellInView(panel.path);
    });
  }

  async #tellInView(path: string): Promise<void> {
    // A server that does not start has been reported already.
    const client = await this.#server.client().catch(() => undefined);
    const panels = this.of(path);
    await (panels.length > 0
      ? client?.sendNotification(inViewNotification, { path, pages: panels.flatMap(({ inView }) => inView) })
      : client?.sendNotification(unwatchNotification, { path }));
  }
}
