import { copyFile, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { prepareRequest } from '../server/api/protocol';
import { showNotices, t } from './messages';
import { hasRecord } from './results';
import type { Server } from './server';
import { command, setContext, withProgress } from './ui';

const SAMPLE = 'delivery.png';

/** Registers the actions of the walkthrough's steps. */
export function registerWalkthrough(context: vscode.ExtensionContext, server: Server): vscode.Disposable {
  async function download(): Promise<void> {
    const { notices } = await withProgress((monitor) => server.work(prepareRequest, {}, monitor));
    showNotices(notices);
    await setContext('hasModel');
    if (notices.length === 0) void vscode.window.showInformationMessage(t('The models are ready.'));
  }

  /** This parses a copy, since outputs are written beside their source. */
  async function parseSample(): Promise<void> {
    const folder = join(context.globalStorageUri.fsPath, 'sample');
    await mkdir(folder, { recursive: true });
    await copyFile(context.asAbsolutePath(join('samples', SAMPLE)), join(folder, SAMPLE));
    await vscode.commands.executeCommand('pagefork.parse', vscode.Uri.file(join(folder, SAMPLE)));
  }

  // Pagefork's own edits replace whole lines, so a change inside a line is the user's.
  const typing = vscode.workspace.onDidChangeTextDocument(({ document: { uri }, contentChanges }) => {
    const isTyped = contentChanges.some(({ range, text }) => range.isSingleLine && !text.includes('\n'));
    if (!isTyped || !uri.path.endsWith('.md') || !hasRecord(uri)) return;
    void setContext('hasCorrected');
    typing.dispose();
  });

  return vscode.Disposable.from(typing, command('downloadModels', download), command('parseSample', parseSample));
}
