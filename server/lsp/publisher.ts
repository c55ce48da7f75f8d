import { existsSync, unwatchFile, watchFile } from 'node:fs';
import type { Connection } from 'vscode-languageserver/node';
import { causeOf } from '../api/failure';
import { findResult } from '../results/findResult';
import { pathsOfMarkdown } from '../results/outputPaths';
import type { Workspace } from '../results/moved/workspace';
import { silentUndoNotification, viewNotification } from '../api/protocol';
import { SentPages } from '../session/pageViews';
import type { Session } from '../session/session';
import type { Hold, Sessions } from '../session/sessions';
import { diagnosticsOf, sourceStateOf } from './flags';
import { pathOf, type ClientFiles } from './openFiles';

// Changes that come closer together than this are sent as one.
const GATHER_MS = 40;
const POLL_MS = 1000;

interface Followed {
  hold: Hold;
  /** Present while a preview is open. */
  pages?: SentPages;
  isWhole?: boolean;
  /** What the open Markdown's diagnostics were made from. */
  told?: unknown[];
  /** The files whose changes are polled for. */
  polled: string[];
  isDue?: boolean;
  isSending?: boolean;
  poke: () => void;
}

/** Keeps the client's previews and diagnostics up to date, for each source whose preview or Markdown is open. */
export class Publisher {
  readonly #followed = new Map<string, Followed>();
  readonly #connection: Connection;
  readonly #files: ClientFiles;
  readonly #sessions: Sessions;
  readonly #workspace: Workspace;
  /** The open files for which a record under another name has been looked for. */
  readonly #searched = new WeakSet<object>();

  constructor(connection: Connection, files: ClientFiles, sessions: Sessions, workspace: Workspace) {
    this.#workspace = workspace;
    this.#connection = connection;
    this.#files = files;
    this.#sessions = sessions;
  }

  sessionOf(path: string): Session | undefined {
    return this.#followed.get(path)?.hold.session;
  }

  /** The session of an open Markdown file, if it is a result. */
  async sessionOfMarkdown(markdownPath: string): Promise<Session | undefined> {
    const known = this.knownMarkdown(markdownPath);
    if (known || !markdownPath.endsWith('.md')) return known;
    const document = this.#files.find(markdownPath);
    // This is asked at each key press in any Markdown file.
    if (!existsSync(pathsOfMarkdown(markdownPath).record) && (!document || this.#searched.has(document)))
      return undefined;
    if (document) this.#searched.add(document);
    const finding = this.#sessions.rearrange(() => findResult(markdownPath, this.#workspace, false));
    const result = await finding.catch(() => undefined);
    // A copy of a result names the same source, but is not where that source's changes go.
    if (result) this.changed((await this.#follow(result.sourcePath)).hold.session);
    return this.knownMarkdown(markdownPath);
  }

  /** After results were moved, an open file may have become another source's. */
  async followOpenFiles(): Promise<void> {
    for (const { uri } of this.#files.documents.all()) await this.sessionOfMarkdown(pathOf(uri) ?? '');
  }

  knownMarkdown(markdownPath: string): Session | undefined {
    return [...this.#followed.values()].find(({ hold }) => hold.session.file.paths.markdown === markdownPath)?.hold
      .session;
  }

  async watch(path: string, password: string | undefined): Promise<void> {
    const followed = Object.assign(await this.#follow(path), { pages: new SentPages(), isWhole: true });
    const { session } = followed.hold;
    session.password = password ?? session.password;
    followed.poke();
    await session.describe();
  }

  unwatch(path: string): void {
    const followed = this.#followed.get(path);
    if (!followed) return;
    followed.pages = undefined;
    followed.hold.session.setInView([]);
    followed.poke();
  }

  changed(session: Session): void {
    const followed = this.#followed.get(session.path);
    if (followed) followed.poke();
    // A file that was open before it became a result.
    else if (this.#files.find(session.file.paths.markdown)) void this.#follow(session.path).then(({ poke }) => poke());
  }

  async #follow(path: string): Promise<Followed> {
    const hold = await this.#sessions.hold(path);
    const known = this.#followed.get(path);
    if (known) return (hold.release(), known);
    const followed: Followed = { hold, polled: [], poke: () => void this.#sendSoon(followed) };
    this.#followed.set(path, followed);
    poll(followed, filesOf(hold.session));
    return followed;
  }

  async #sendSoon(followed: Followed): Promise<void> {
    followed.isDue = true;
    if (followed.isSending) return;
    followed.isSending = true;
    while (followed.isDue) {
      await new Promise((resolve) => setTimeout(resolve, GATHER_MS));
      followed.isDue = false;
      await this.#send(followed).catch((error: unknown) => this.#connection.console.error(causeOf(error)));
    }
    followed.isSending = false;
    const { session } = followed.hold;
    if (
      followed.pages ||
      this.#files.find(session.file.paths.markdown) ||
      this.#followed.get(session.path) !== followed
    )
      return;
    poll(followed, []);
    this.#followed.delete(session.path);
    followed.hold.release();
  }

  async #send(followed: Followed): Promise<void> {
    const { session } = followed.hold;
    const { path, file } = session;
    if (this.#followed.get(path) === followed) poll(followed, filesOf(session));
    const [map, source] = [await file.current(), await sourceStateOf(session)];
    const document = this.#files.find(file.paths.markdown);
    const telling = [document, map, source];
    if (document && !telling.every((fact, at) => fact === followed.told?.[at])) {
      followed.told = telling;
      await this.#connection.sendDiagnostics({ uri: document.uri, diagnostics: diagnosticsOf(map, source) });
      await this.#connection.sendNotification(silentUndoNotification, {
        markdownPath: file.paths.markdown,
        isSilent: file.undo === 'silent',
      });
    }
    if (!followed.pages) return;
    const { summary, pages } = await session.view();
    const { isWhole = false, pages: sent } = followed;
    followed.isWhole = false;
    if (sent)
      await this.#connection.sendNotification(viewNotification, { path, summary, isWhole, ...sent.changes(pages) });
  }
}

/** Polled, since a file may be anywhere, and is often replaced and not changed. */
function poll(followed: Followed, files: string[]): void {
  const { polled, poke } = followed;
  for (const file of polled.filter((one) => !files.includes(one))) unwatchFile(file, poke);
  for (const file of files.filter((one) => !polled.includes(one)))
    watchFile(file, { interval: POLL_MS, persistent: false }, poke);
  followed.polled = files;
}

function filesOf({ path, file: { paths } }: Session): string[] {
  return [path, paths.record, paths.markdown];
}
