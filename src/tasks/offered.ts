import * as vscode from 'vscode';
import { goesToChat } from '../../server/api/chat';
import { cardNamed, taskRefusal, type ModelCard } from '../../server/api/modelCards';
import { modelInRequest } from '../../server/api/protocol';
import type { TaskName } from '../../server/api/task';
import type { Server } from '../server';
import { parseOptions } from '../settings';
import { chatOptions, hostOf } from '../sharedServer';
import { setContext } from '../ui';

const NEED_A_MODEL = ['chart', 'translate', 'ask'] as const;

/** Returns the host whose chat model would do the task, if any. */
export function chatHostFor(task: TaskName, card: ModelCard | undefined): string | undefined {
  const [chat, { server = '' }] = [chatOptions(), parseOptions()];
  return goesToChat(task, card?.tasks ?? [], server, chat) ? hostOf(chat.server || server) : undefined;
}

/** Keeps the tasks that no model can do out of the menus. Only the server can tell which model a folder holds. */
export function offerTasks(server: Server): vscode.Disposable {
  async function update(): Promise<void> {
    const { model } = parseOptions();
    const isAsked = !cardNamed(model) && server.isStarted;
    const held = isAsked ? await server.ask(modelInRequest, { folder: model }).catch(() => undefined) : undefined;
    const card = cardNamed(held?.name ?? model);
    if (model !== parseOptions().model) return;
    for (const task of NEED_A_MODEL)
      void setContext(`can.${task}`, !card || !taskRefusal(card, task) || !!chatHostFor(task, card));
  }
  void update();
  return vscode.Disposable.from(
    server.started.event(() => void update()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('pagefork') && void update()),
  );
}
