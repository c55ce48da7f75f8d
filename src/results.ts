import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { causeOf } from '../server/document/failure';
import type { Previews } from './preview/previews';
import type { Server } from './server';

/** Whether a file is Pagefork's JSON, or a Markdown file with that beside it. */
export function hasRecord({ scheme, fsPath }: vscode.Uri): boolean {
  const record = fsPath.replace(/\.md$/, '.pagefork.json');
  return scheme === 'file' && record.endsWith('.pagefork.json') && existsSync(record);
}

/** A parsed Markdown file that is opened gets its flags back. No other file starts the server. */
export function restoreResults(server: Server, previews: Previews): vscode.Disposable {
  let told = '';
  const update = (): void => {
    const isResult = (editor?: vscode.TextEditor): boolean =>
      editor !== undefined && editor.document.uri.path.endsWith('.md') && hasRecord(editor.document.uri);
    const shown = vscode.window.visibleTextEditors.filter(isResult);
    // On Windows, a remote window's `resourcePath` is not the host's `fsPath`.
    const paths = shown.flatMap(({ document: { uri } }) => [uri.fsPath, uri.path]);
    if (paths.join() === told) return;
    told = paths.join();
    void vscode.commands.executeCommand('setContext', 'pagefork.results', paths);
    if (shown.length > 0) server.client().catch((error: unknown) => server.log.error(causeOf(error)));
  };
  update();
  return vscode.Disposable.from(vscode.window.onDidChangeVisibleTextEditors(update), previews.updated.event(update));
}
