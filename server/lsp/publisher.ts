import { unwatchFile, watchFile } from 'node:fs';
import type { Connection } from 'vscode-languageserver/node';
import { causeOf } from '../document/failure';
import { findResult } from '../pipeline/outputs/findResult';
import { silentUndoNotification, viewNotification } from '../protocol';
import { SentPages } from '../session/pageViews';
import type { Session } from '../session/session';
import type { Hold, Sessions } from '../session/sessions';
import { diagnosticsOf } from './flags';
import type { ClientFiles } from './openFiles';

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

  constructor(connection: Connection, files: ClientFiles, sessions: Sessions) {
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
    const result = await findResult(markdownPath).catch(() => undefined);
    // A copy of a result names the same source, but is not where that source's changes go.
    if (result) this.changed((await this.#follow(result.sourcePath)).hold.session);
    return this.knownMarkdown(markdownPath);
  }

  knownMarkdown(markdownPath: string): Session | undefined {
    return [...this.#followed.values()].find(({ hold }) => hold.session.file.place.markdown === markdownPath)?.hold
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
    else if (this.#files.find(session.file.place.markdown)) void this.#follow(session.path).then(({ poke }) => poke());
  }

  async #follow(path: string): Promise<Followed> {
    const hold = await this.#sessions.hold(path);
    const known = this.#followed.get(path);
    if (known) return (hold.release(), known);
    const followed: Followed = { hold, poke: () => void this.#sendSoon(followed) };
    this.#followed.set(path, followed);
    // Polled, since a file may be anywhere, and is often replaced and not changed.
    for (const file of filesOf(hold.session)) watchFile(file, { interval: POLL_MS, persistent: false }, followed.poke);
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
      this.#files.find(session.file.place.markdown) ||
      this.#followed.get(session.path) !== followed
    )
      return;
    for (const file of filesOf(session)) unwatchFile(file, followed.poke);
    this.#followed.delete(session.path);
    followed.hold.release();
  }

  async #send(followed: Followed): Promise<void> {
    const { session } = followed.hold;
    const { path, file } = session;
    const [map, isSourceChanged] = [await file.current(), await session.isSourceChanged()];
    const document = this.#files.find(file.place.markdown);
    const telling = [document, map, isSourceChanged];
    if (document && !telling.every((fact, at) => fact === followed.told?.[at])) {
      followed.told = telling;
      await this.#connection.sendDiagnostics({ uri: document.uri, diagnostics: diagnosticsOf(map, isSourceChanged) });
      await this.#connection.sendNotification(silentUndoNotification, {
        markdownPath: file.place.markdown,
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

function filesOf({ path, file: { place } }: Session): string[] {
  return [path, place.record, place.markdown];
}
