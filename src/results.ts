import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { causeOf } from '../server/util/failure';
import type { Previews } from './preview/previews';
import type { Server } from './server';
import { setContext } from './ui';

export const RECORD_SUFFIX = '.pagefork.json';

/** Tells whether a file is Pagefork's JSON, or a Markdown file with that beside it. */
export function hasRecord({ scheme, fsPath }: vscode.Uri): boolean {
  const record = fsPath.replace(/\.md$/, RECORD_SUFFIX);
  return scheme === 'file' && record.endsWith(RECORD_SUFFIX) && existsSync(record);
}

/** A folder that can't be listed has none. */
export function recordsIn(folder: string): string[] {
  try {
    return readdirSync(folder).flatMap((name) => (name.endsWith(RECORD_SUFFIX) ? join(folder, name) : []));
  } catch {
    return [];
  }
}

/** Tells whether a Markdown file lies beside a record that has lost its own, and so may be that one under a new name. */
function mayBeRenamed({ scheme, fsPath }: vscode.Uri): boolean {
  const hasMarkdown = (record: string): boolean => existsSync(`${record.slice(0, -RECORD_SUFFIX.length)}.md`);
  return scheme === 'file' && fsPath.endsWith('.md') && !recordsIn(dirname(fsPath)).every(hasMarkdown);
}

/** Starts the server when a parsed Markdown file is opened, so that it gets its flags back. No other file starts it. */
export function restoreResults(server: Server, previews: Previews): vscode.Disposable {
  const start = (): void => void server.client().catch((error: unknown) => server.log.error(causeOf(error)));
  let told = '';
  const update = (): void => {
    const shown = vscode.window.visibleTextEditors.filter(
      ({ document: { uri } }) => uri.path.endsWith('.md') && hasRecord(uri),
    );
    // On Windows, a remote window's `resourcePath` is not the host's `fsPath`.
    const paths = shown.flatMap(({ document: { uri } }) => [uri.fsPath, uri.path]);
    if (paths.join() === told) return;
    told = paths.join();
    void setContext('results', paths);
    if (shown.length > 0) start();
  };
  const look = (): void => {
    update();
    if (!server.isStarted && vscode.window.visibleTextEditors.some(({ document }) => mayBeRenamed(document.uri)))
      start();
  };
  look();
  return vscode.Disposable.from(
    vscode.window.onDidChangeVisibleTextEditors(look),
    previews.updated.event(update),
    // A renamed file gets its record a moment after it is shown, and then its diagnostics.
    vscode.languages.onDidChangeDiagnostics(update),
  );
}
