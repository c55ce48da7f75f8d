import * as vscode from 'vscode';
import { clearCachesRequest, statusNotification, type Status } from '../server/api/protocol';
import type { Batch } from './batch/batch';
import { t } from './messages';
import type { Server } from './server';
import { parseOptions } from './settings';
import { serverHost } from './sharedServer';
import { command, setContext } from './ui';

const IDLE: Status = { busy: false, device: 'cpu' };

/** Registers the status item, which appears once Pagefork is used, and its menu. */
export function registerStatus(server: Server, batch: Batch): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('pagefork.status', vscode.StatusBarAlignment.Right, 200);
  item.name = 'Pagefork';
  item.command = 'pagefork.showMenu';
  let shown: Status | undefined;

  function show(status: Status): void {
    shown = status;
    const { busy, device } = status;
    const chosen = parseOptions().model;
    const host = serverHost();
    // The model that is loaded may be one that was chosen before, or be on a server that is no longer set.
    const loaded = status.loaded === chosen && (device === 'server') === (host !== undefined);
    if (loaded) void setContext('hasModel');
    const model = chosen.split(/[\\/]/).findLast(Boolean) ?? '';
    const state = describe(busy, loaded, host);
    const place = host ?? (device === 'gpu' ? 'GPU' : 'CPU');
    const symbol = busy ? '$(sync~spin)' : loaded ? '$(circle-filled)' : '$(circle-outline)';
    item.text = `${symbol} ${model} · ${host ? '$(cloud-upload) ' : ''}${place}`;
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
    command('clearCaches', clearCaches),
    // In a remote window, the user's own tab does not show the settings of a machine.
    command('openMachineSettings', (query: string) =>
      vscode.commands.executeCommand(`workbench.action.open${vscode.env.remoteName ? 'Remote' : ''}Settings`, {
        query,
      }),
    ),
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

function describe(busy: boolean, loaded: boolean, host: string | undefined): string {
  if (host) return t('Pagefork sends the pages that need the model to {0}', host);
  if (busy) return t('Pagefork is working');
  return loaded ? t('Pagefork: the model is loaded') : t('Pagefork: the model is not loaded');
}
