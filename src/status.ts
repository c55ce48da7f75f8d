import * as vscode from 'vscode';
import { clearCachesRequest, statusNotification, type Status } from '../server/api/protocol';
import type { Batch } from './batch/batch';
import { showFailure, t } from './messages';
import type { Server } from './server';
import { parseOptions } from './settings';
import { serverHost } from './sharedServer';

const IDLE: Status = { busy: false, loaded: false, device: 'cpu' };

/** The status item, which appears once Pagefork is used, and its menu. */
export function registerStatus(server: Server, batch: Batch): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('pagefork.status', vscode.StatusBarAlignment.Right, 200);
  item.name = 'Pagefork';
  item.command = 'pagefork.showMenu';
  let shown: Status | undefined;

  function show(status: Status): void {
    const [{ busy, loaded, device }, host] = [(shown = status), serverHost()];
    if (loaded) void vscode.commands.executeCommand('setContext', 'pagefork.hasModel', true);
    const model = parseOptions().model.split(/[\\/]/).findLast(Boolean) ?? '';
    const state = host
      ? t('Pagefork sends the pages that need the model to {0}', host)
      : busy
        ? t('Pagefork is working')
        : loaded
          ? t('Pagefork: the model is loaded')
          : t('Pagefork: the model is not loaded');
    const place = host ?? (device === 'gpu' ? 'GPU' : 'CPU');
    const icon = busy ? '$(sync~spin)' : loaded ? '$(circle-filled)' : '$(circle-outline)';
    item.text = `${icon} ${model} · ${host ? '$(cloud-upload) ' : ''}${place}`;
    item.backgroundColor = host && busy ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    item.tooltip = state;
    item.accessibilityInformation = { label: `${state}, ${model}, ${place}` };
    item.show();
  }

  async function clearCaches(): Promise<void> {
    const { freedBytes } = await server.ask(clearCachesRequest, {});
    void vscode.window.showInformationMessage(
      t('The caches are cleared, which freed {0} MB.', Math.ceil(freedBytes / 1e6)),
    );
  }

  const command = (name: string, work: () => unknown): vscode.Disposable =>
    vscode.commands.registerCommand(`pagefork.${name}`, work);
  return vscode.Disposable.from(
    item,
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration('pagefork') && shown && show(shown),
    ),
    server.stopped.event(() => show(IDLE)),
    server.started.event((client) => {
      show(IDLE);
      client.onNotification(statusNotification, show);
    }),
    command('showLog', () => server.log.show()),
    command('clearCaches', () => clearCaches().catch((error: unknown) => showFailure('Pagefork', error))),
    command('cancel', () => {
      batch.cancel();
      server.cancel();
    }),
    command('showMenu', async () => {
      const choice = await vscode.window.showQuickPick([
        ...(shown?.busy ? [{ label: `$(debug-stop) ${t('Cancel All Work')}`, run: ['pagefork.cancel'] }] : []),
        { label: `$(chip) ${t('Choose a Model')}`, run: ['pagefork.chooseModel'] },
        { label: `$(output) ${t('Show Log')}`, run: ['pagefork.showLog'] },
        { label: `$(gear) ${t('Open Settings')}`, run: ['workbench.action.openSettings', '@ext:pagefork.pagefork'] },
      ]);
      if (choice) await vscode.commands.executeCommand(choice.run[0], ...choice.run.slice(1));
    }),
  );
}
