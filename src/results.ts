import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { causeOf } from '../server/document/failure';
import type { Server } from './server';

/** Whether a file is Pagefork's JSON, or a Markdown file with that beside it. */
export function hasRecord({ scheme, fsPath }: vscode.Uri): boolean {
  const record = fsPath.replace(/\.md$/, '.pagefork.json');
  return scheme === 'file' && record.endsWith('.pagefork.json') && existsSync(record);
}

/** A parsed Markdown file that is opened gets its flags back. No other file starts the server. */
export function restoreResults(server: Server): vscode.Disposable {
  const update = (): void => {
    const isResult = (editor?: vscode.TextEditor): boolean =>
      editor !== undefined && editor.document.uri.path.endsWith('.md') && hasRecord(editor.document.uri);
    const shown = vscode.window.visibleTextEditors.filter(isResult);
    void vscode.commands.executeCommand(
      'setContext',
      'pagefork.results',
      shown.map(({ document }) => document.uri.fsPath),
    );
    if (shown.length > 0) server.client().catch((error: unknown) => server.log.error(causeOf(error)));
  };
  update();
  return vscode.window.onDidChangeVisibleTextEditors(update);
}
