import { copyFile, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { describeProgress } from '../server/api/progress';
import { prepareRequest } from '../server/api/protocol';
import { showFailure, showNotices, t } from './messages';
import type { Server } from './server';

const SAMPLE = 'delivery.png';

/** The actions of the walkthrough's steps. */
export function registerWalkthrough(context: vscode.ExtensionContext, server: Server): vscode.Disposable {
  async function download(): Promise<void> {
    const notification = { location: vscode.ProgressLocation.Notification, title: 'Pagefork', cancellable: true };
    const { notices } = await vscode.window.withProgress(notification, (bar, token) =>
      server.work(
        prepareRequest,
        {},
        { token, onProgress: (progress) => bar.report({ message: describeProgress(progress, t) }) },
      ),
    );
    showNotices(notices);
    await vscode.commands.executeCommand('setContext', 'pagefork.hasModel', true);
    if (notices.length === 0) void vscode.window.showInformationMessage(t('The models are ready.'));
  }

  /** A copy, since outputs are written beside their source. */
  async function parseSample(): Promise<void> {
    const folder = join(context.globalStorageUri.fsPath, 'sample');
    await mkdir(folder, { recursive: true });
    await copyFile(context.asAbsolutePath(join('samples', SAMPLE)), join(folder, SAMPLE));
    await vscode.commands.executeCommand('pagefork.parse', vscode.Uri.file(join(folder, SAMPLE)));
  }

  const command = (name: string, work: () => Promise<void>): vscode.Disposable =>
    vscode.commands.registerCommand(`pagefork.${name}`, () =>
      work().catch((error: unknown) => showFailure('Pagefork', error)),
    );
  return vscode.Disposable.from(command('downloadModels', download), command('parseSample', parseSample));
}
