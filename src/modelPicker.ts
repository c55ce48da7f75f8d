import * as vscode from 'vscode';
import { cardNamed, describeCard, gigabytes, memoryOf, type ModelCard } from '../server/api/modelCards';
import { modelInRequest, modelsRequest } from '../server/api/protocol';
import { offer, showFailure, t } from './messages';
import type { Server } from './server';
import { parseOptions } from './settings';
import { command, dotted } from './ui';

export function registerModelPicker(server: Server): vscode.Disposable {
  return command('chooseModel', () => chooseModel(server));
}

async function chooseModel(server: Server): Promise<void> {
  const { memory, models } = await server.ask(modelsRequest, null);
  const { model: current, precision = 'auto' } = parseOptions();
  const items = models.map((state) => {
    const card = cardNamed(state.name)!;
    return { ...itemOf(card, state.isDownloaded, card.name === current), state, card };
  });
  const folder = { label: `$(folder) ${t('A Folder…')}`, description: cardNamed(current) ? undefined : current };
  const title = t('Choose the model that reads pages');
  const choice = await vscode.window.showQuickPick<(typeof items)[number] | typeof folder>([...items, folder], {
    title,
    matchOnDescription: true,
    matchOnDetail: true,
  });
  if (!choice) return;
  if (!('card' in choice)) {
    const chosen = await vscode.window.showOpenDialog({ title, canSelectFiles: false, canSelectFolders: true });
    return chosen && useFolder(server, chosen[0].fsPath);
  }

  const { card, state } = choice;
  if (state.isDownloaded) return use(card.name);
  const needed = memoryOf(card, precision);
  if (needed > memory)
    return void offer(
      'Error',
      `${t('Choose another model.')} ${t('{0} needs {1} of memory, and this machine has {2}.', card.title, gigabytes(needed), gigabytes(memory))}`,
      [{ title: t('Choose a Model'), run: ['pagefork.chooseModel'] }],
    );
  if (state.awaitsAcceptance && !(await server.askLicence(card))) return;
  await use(card.name);
  const notice = t('{0} is downloaded when a page first needs it.', card.title);
  void vscode.window
    .showInformationMessage(notice, t('Download Now'))
    .then((answer) => answer && vscode.commands.executeCommand('pagefork.downloadModels'));
}

/** An item has two short lines, so the caveat comes first. */
function itemOf(card: ModelCard, isDownloaded: boolean, isCurrent: boolean): vscode.QuickPickItem {
  const { size, scripts, pageLimit, memory, abilities, caveat } = describeCard(card, t);
  return {
    label: `$(${isCurrent ? 'check' : 'blank'}) ${card.title}`,
    description: dotted(caveat, size, isDownloaded && t('downloaded'), card.licence),
    detail: dotted(memory, scripts, pageLimit, abilities),
  };
}

async function useFolder(server: Server, folder: string): Promise<void> {
  try {
    await server.ask(modelInRequest, { folder });
  } catch (error) {
    return showFailure(folder, error);
  }
  await use(folder);
}

async function use(model: string): Promise<void> {
  await vscode.workspace.getConfiguration('pagefork').update('model', model, vscode.ConfigurationTarget.Global);
}
