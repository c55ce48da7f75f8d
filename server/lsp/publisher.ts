import { existsSync, unwatchFile, watchFile } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection } from 'vscode-languageserver/node';
import { causeOf } from '../util/failure';
import { findResult } from '../results/findResult';
import { pathsOfMarkdown } from '../results/outputPaths';
import { silentUndoNotification, viewNotification } from '../api/protocol';
import { SentPages } from '../session/pageViews';
import type { Session } from '../session/session';
import type { Hold, Sessions } from '../session/sessions';
import { diagnosticsOf, sourceStateOf } from './flags';
import { pathOf } from './positions';
import type { ClientWorkspace } from './workspace';

// Changes that come closer together than this are sent as one.
const GATHER_MS = 40;
const POLL_MS = 1000;

/** A source whose preview or Markdown is open. */
interface Followed extends Hold {
  /** What the preview has been sent. It is present only while a preview is open. */
  pages?: SentPages;
  /** What the open Markdown's diagnostics were made from. */
  diagnosed?: unknown[];
  /** The files whose changes are polled for. */
  polled: string[];
  isDue?: boolean;
  isSending?: boolean;
  refresh: () => void;
}

/** Keeps the client's previews and diagnostics up to date, for each source whose preview or Markdown is open. */
export class Publisher {
  readonly sessions: Sessions;
  readonly workspace: ClientWorkspace;
  readonly #followed = new Map<string, Followed>();
  readonly #connection: Connection;
  /** The open files for which a record under another name has been looked for. */
  readonly #searched = new WeakSet<object>();

  constructor(connection: Connection, sessions: Sessions, workspace: ClientWorkspace) {
    this.workspace = workspace;
    this.#connection = connection;
    this.sessions = sessions;
  }

  sessionOf(path: string): Session | undefined {
    return this.#followed.get(path)?.session;
  }

  /** Returns the session of an open Markdown file, if that file is a result. */
  async sessionOfMarkdown(markdownPath: string): Promise<Session | undefined> {
    const known = this.knownMarkdown(markdownPath);
    if (known || !markdownPath.endsWith('.md')) return known;
    const document = this.workspace.find(markdownPath);
    // This is asked at each key press in any Markdown file.
    if (!existsSync(pathsOfMarkdown(markdownPath).record) && (!document || this.#searched.has(document)))
      return undefined;
    if (document) this.#searched.add(document);
    const finding = this.sessions.rearrange(() => findResult(markdownPath, this.workspace, false));
    const result = await finding.catch(() => undefined);
    // A copy of a result names the same source, but is not where that source's changes go.
    if (result) this.changed((await this.#follow(result.sourcePath)).session);
    return this.knownMarkdown(markdownPath);
  }

  /** After results were moved, an open file may have become another source's. */
  async followOpenFiles(): Promise<void> {
    for (const { uri } of this.workspace.documents.all()) await this.sessionOfMarkdown(pathOf(uri) ?? '');
  }

  knownMarkdown(markdownPath: string): Session | undefined {
    return [...this.#followed.values()].find(({ session }) => session.file.paths.markdown === markdownPath)?.session;
  }

  async watch(path: string, password: string | undefined): Promise<void> {
    const followed = Object.assign(await this.#follow(path), { pages: new SentPages() });
    const { session } = followed;
    session.password = password ?? session.password;
    followed.refresh();
    await session.describe();
  }

  unwatch(path: string): void {
    const followed = this.#followed.get(path);
    if (!followed) return;
    followed.pages = undefined;
    followed.session.setInView([]);
    followed.refresh();
  }

  changed(session: Session): void {
    const followed = this.#followed.get(session.path);
    if (followed) followed.refresh();
    // The Markdown file was open before it became a result.
    else if (this.workspace.find(session.file.paths.markdown))
      void this.#follow(session.path).then(({ refresh }) => refresh());
  }

  async #follow(path: string): Promise<Followed> {
    const hold = await this.sessions.hold(path);
    const known = this.#followed.get(path);
    if (known) {
      hold.release();
      return known;
    }
    const followed: Followed = { ...hold, polled: [], refresh: () => void this.#sendSoon(followed) };
    this.#followed.set(path, followed);
    poll(followed, filesOf(hold.session));
    return followed;
  }

  async #sendSoon(followed: Followed): Promise<void> {
    followed.isDue = true;
    if (followed.isSending) return;
    followed.isSending = true;
    while (followed.isDue) {
      await sleep(GATHER_MS);
      followed.isDue = false;
      await this.#send(followed).catch((error: unknown) => this.#connection.console.error(causeOf(error)));
    }
    followed.isSending = false;
    const { session } = followed;
    const isOpen = followed.pages !== undefined || this.workspace.find(session.file.paths.markdown) !== undefined;
    if (isOpen || this.#followed.get(session.path) !== followed) return;
    poll(followed, []);
    this.#followed.delete(session.path);
    followed.release();
  }

  async #send(followed: Followed): Promise<void> {
    const { session } = followed;
    const { path, file } = session;
    if (this.#followed.get(path) === followed) poll(followed, filesOf(session));
    const [map, source] = [await file.current(), await sourceStateOf(session)];
    const document = this.workspace.find(file.paths.markdown);
    const inputs = [document, map, source];
    if (document && !inputs.every((fact, at) => fact === followed.diagnosed?.[at])) {
      followed.diagnosed = inputs;
      await this.#connection.sendDiagnostics({ uri: document.uri, diagnostics: diagnosticsOf(map, source) });
      await this.#connection.sendNotification(silentUndoNotification, {
        markdownPath: file.paths.markdown,
        isSilent: file.undo === 'silent',
      });
    }
    if (!followed.pages) return;
    const { summary, pages } = await session.view();
    // The preview may have been closed or opened anew meanwhile.
    const changes = this.#followed.get(path)?.pages?.changes(pages);
    if (changes) await this.#connection.sendNotification(viewNotification, { path, summary, ...changes });
  }
}

/** Files are polled, since `fs.watch` misses changes on network disks and loses a file that is replaced by a rename. */
function poll(followed: Followed, files: string[]): void {
  const { polled, refresh } = followed;
  for (const file of polled.filter((one) => !files.includes(one))) unwatchFile(file, refresh);
  for (const file of files.filter((one) => !polled.includes(one)))
    watchFile(file, { interval: POLL_MS, persistent: false }, refresh);
  followed.polled = files;
}

function filesOf({ path, file: { paths } }: Session): string[] {
  return [path, paths.record, paths.markdown];
}
