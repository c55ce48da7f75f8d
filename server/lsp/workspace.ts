import { existsSync } from 'node:fs';
import { basename, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { t } from '@vscode/l10n';
import type { Connection } from 'vscode-languageserver/node';
import { Failure } from '../api/failure';
import { replace } from '../util/files';
import type { Workspace } from '../results/moved/workspace';
import { RECORD_SUFFIX } from '../results/outputPaths';
import { filesRequest } from '../api/protocol';
import { pathOf, type ClientFiles } from './openFiles';

/** The client's folders and open files. */
export class ClientWorkspace implements Workspace {
  /** What the client said that it can do. */
  abilities = { listsFiles: false, listsFolders: false, renames: false };
  readonly #connection: Connection;
  readonly #files: ClientFiles;

  constructor(connection: Connection, files: ClientFiles) {
    this.#connection = connection;
    this.#files = files;
  }

  read(path: string): string | undefined {
    return this.#files.read(path);
  }

  write(path: string, before: string, after: string): Promise<boolean> {
    return this.#files.write(path, before, after);
  }

  /** The record of an open Markdown file counts too, wherever it lies. */
  async filesEnding(suffix: string): Promise<string[]> {
    const listed = this.abilities.listsFiles ? await this.#connection.sendRequest(filesRequest, { suffix }) : [];
    const open = this.#files.documents.all().flatMap(({ uri }) => pathOf(uri)?.replace(/\.md$/, RECORD_SUFFIX) ?? []);
    return [...new Set([...listed.sort(), ...open.filter((path) => path.endsWith(suffix) && existsSync(path))])];
  }

  async holds(path: string): Promise<boolean> {
    const folders = this.abilities.listsFolders ? await this.#connection.workspace.getWorkspaceFolders() : [];
    return (folders ?? []).flatMap(({ uri }) => pathOf(uri) ?? []).some((folder) => path.startsWith(folder + sep));
  }

  async rename(from: string, to: string): Promise<void> {
    if (!this.abilities.renames) return replace(from, to);
    const [oldUri, newUri] = [from, to].map((path) => pathToFileURL(path).href);
    const edit = { documentChanges: [{ kind: 'rename' as const, oldUri, newUri }] };
    const { applied } = await this.#connection.workspace.applyEdit({ label: 'Pagefork', edit });
    if (!applied) throw new Failure('input', t('the editor did not rename {0}', basename(from)));
  }
}
