import { fileURLToPath } from 'node:url';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { TextDocuments, type Connection, type Range } from 'vscode-languageserver/node';
import { memoizeWeakly } from '../util/collections';
import { saveRequest } from '../api/protocol';
import type { Snapshot, Extent } from '../markdown/edits/sourceMap';
import type { OpenFiles } from '../results/markdownFile';

export function pathOf(uri: string): string | undefined {
  return uri.startsWith('file:') ? fileURLToPath(uri) : undefined;
}

/** Lines and characters are the same whichever line ends the editor's copy has. */
export const linesOf = memoizeWeakly(({ text }: Pick<Snapshot, 'text'>): TextDocument =>
  TextDocument.create('', 'markdown', 0, text),
);

export function rangeIn(edition: Pick<Snapshot, 'text'>, { start, end }: Extent): Range {
  return { start: linesOf(edition).positionAt(start), end: linesOf(edition).positionAt(end) };
}

/** The Markdown files that the client has open. */
export class ClientFiles implements OpenFiles {
  readonly documents = new TextDocuments(TextDocument);
  /** The addresses of those that the server is waiting to have saved. */
  readonly saving = new Set<string>();
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.documents.listen(connection);
  }

  find(path: string): TextDocument | undefined {
    return this.documents.all().find(({ uri }) => pathOf(uri) === path);
  }

  read(path: string): string | undefined {
    return this.find(path)?.getText().replaceAll('\r\n', '\n');
  }

  /** As one small edit, so that the cursor stays and one Undo takes it back. */
  async write(path: string, before: string, after: string): Promise<boolean> {
    const document = this.find(path);
    if (!document || this.read(path) !== before) return false;
    const [old, fresh] = [before, after].map((text) => text.split(/(?<=\n)/));
    let [head, tail] = [0, 0];
    const most = Math.min(old.length, fresh.length);
    while (head < most && old[head] === fresh[head]) head++;
    while (head + tail < most && old[old.length - 1 - tail] === fresh[fresh.length - 1 - tail]) tail++;
    const [start, kept] = [old.slice(0, head), old.slice(old.length - tail)].map((lines) => lines.join('').length);
    const edit = {
      range: rangeIn({ text: before }, { start, end: before.length - kept }),
      newText: after.slice(start, after.length - kept),
    };

    const { uri, version } = document;
    const { applied } =
      before === after
        ? { applied: true }
        : await this.#connection.workspace.applyEdit({
            label: 'Pagefork',
            edit: { documentChanges: [{ textDocument: { uri, version }, edits: [edit] }] },
          });
    this.saving.add(uri);
    // A client that can't save leaves that to its user.
    if (applied) await this.#connection.sendRequest(saveRequest, { markdownPath: path }).catch(() => {});
    this.saving.delete(uri);
    return applied;
  }
}
