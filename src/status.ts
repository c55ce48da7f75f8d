import * as vscode from 'vscode';
import { statusNotification, type Status } from '../server/protocol';
import type { Batch } from './batch/batch';
import { t } from './messages';
import type { Server } from './server';
import { parseOptions } from './settings';

const IDLE: Status = { busy: false, loaded: false, device: 'cpu' };

/** The status item, which appears once Pagefork is used, and its menu. */
export function registerStatus(server: Server, batch: Batch): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('pagefork.status', vscode.StatusBarAlignment.Right, 200);
  item.name = 'Pagefork';
  item.command = 'pagefork.showMenu';
  let isBusy = false;

  function show({ busy, loaded, device }: Status): void {
    isBusy = busy;
    if (loaded) void vscode.commands.executeCommand('setContext', 'pagefork.hasModel', true);
    const model = parseOptions().model.split(/[\\/]/).findLast(Boolean) ?? '';
    const state = busy
      ? t('Pagefork is working')
      : loaded
        ? t('Pagefork: the model is loaded')
        : t('Pagefork: the model is not loaded');
    item.text = `${busy ? '$(sync~spin)' : loaded ? '$(circle-filled)' : '$(circle-outline)'} ${model} · ${device.toUpperCase()}`;
    item.tooltip = state;
    item.accessibilityInformation = { label: `${state}, ${model}, ${device.toUpperCase()}` };
    item.show();
  }

  const command = (name: string, work: () => unknown): vscode.Disposable =>
    vscode.commands.registerCommand(`pagefork.${name}`, work);
  return vscode.Disposable.from(
    item,
    server.stopped.event(() => show(IDLE)),
    server.started.event((client) => {
      show(IDLE);
      client.onNotification(statusNotification, show);
    }),
    command('showLog', () => server.log.show()),
    command('cancel', () => {
      batch.cancel();
      server.cancel();
    }),
    command('showMenu', async () => {
      const choice = await vscode.window.showQuickPick([
        ...(isBusy ? [{ label: `$(debug-stop) ${t('Cancel All Work')}`, run: ['pagefork.cancel'] }] : []),
        { label: `$(output) ${t('Show Log')}`, run: ['pagefork.showLog'] },
        { label: `$(gear) ${t('Open Settings')}`, run: ['workbench.action.openSettings', '@ext:pagefork.pagefork'] },
      ]);
      if (choice) await vscode.commands.executeCommand(choice.run[0], ...choice.run.slice(1));
    }),
  );
}
