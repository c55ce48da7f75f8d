import { existsSync } from 'node:fs';
import { basename, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { t } from '@vscode/l10n';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { TextDocuments, type Connection, type TextEdit, type WorkspaceEdit } from 'vscode-languageserver/node';
import { Failure } from '../util/failure';
import { replace } from '../util/files';
import type { Workspace } from '../results/moved/workspace';
import { RECORD_SUFFIX } from '../results/outputPaths';
import { filesRequest, saveRequest } from '../api/protocol';
import { pathOf, rangeIn } from './positions';

/** The client's folders and open files. */
export class ClientWorkspace implements Workspace {
  /** What the client said that it can do. */
  abilities = { listsFiles: false, listsFolders: false, renames: false };
  readonly documents = new TextDocuments(TextDocument);
  /** The addresses of the open files that the server is waiting to have saved. */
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

  async write(path: string, before: string, after: string): Promise<boolean> {
    const document = this.find(path);
    if (!document || this.read(path) !== before) return false;
    const { uri, version } = document;
    const edit = { documentChanges: [{ textDocument: { uri, version }, edits: [editBetween(before, after)] }] };
    if (before !== after && !(await this.#apply(edit))) return false;
    this.saving.add(uri);
    // A client that can't save leaves that to its user.
    await this.#connection.sendRequest(saveRequest, { markdownPath: path }).catch(() => {});
    this.saving.delete(uri);
    return true;
  }

  /** The record of an open Markdown file counts too, wherever it lies. */
  async filesEnding(suffix: string): Promise<string[]> {
    const listed = this.abilities.listsFiles ? await this.#connection.sendRequest(filesRequest, { suffix }) : [];
    const open = this.documents.all().flatMap(({ uri }) => pathOf(uri)?.replace(/\.md$/, RECORD_SUFFIX) ?? []);
    return [...new Set([...listed.sort(), ...open.filter((path) => path.endsWith(suffix) && existsSync(path))])];
  }

  async holds(path: string): Promise<boolean> {
    const folders = this.abilities.listsFolders ? await this.#connection.workspace.getWorkspaceFolders() : [];
    return (folders ?? []).flatMap(({ uri }) => pathOf(uri) ?? []).some((folder) => path.startsWith(folder + sep));
  }

  async rename(from: string, to: string): Promise<void> {
    if (!this.abilities.renames) return replace(from, to);
    const [oldUri, newUri] = [from, to].map((path) => pathToFileURL(path).href);
    if (!(await this.#apply({ documentChanges: [{ kind: 'rename', oldUri, newUri }] })))
      throw new Failure('input', t('the editor did not rename {0}', basename(from)));
  }

  async #apply(edit: WorkspaceEdit): Promise<boolean> {
    return (await this.#connection.workspace.applyEdit({ label: 'Pagefork', edit })).applied;
  }
}

/** Returns one edit of only the lines that differ, so that the cursor stays and one Undo takes it back. */
function editBetween(before: string, after: string): TextEdit {
  const [old, fresh] = [before, after].map((text) => text.split(/(?<=\n)/));
  const shorter = Math.min(old.length, fresh.length);
  let head = 0;
  while (head < shorter && old[head] === fresh[head]) head++;
  let tail = 0;
  while (head + tail < shorter && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const [start, kept] = [old.slice(0, head), old.slice(old.length - tail)].map((lines) => lines.join('').length);
  const range = rangeIn({ text: before }, { start, end: before.length - kept });
  return { range, newText: after.slice(start, after.length - kept) };
}
