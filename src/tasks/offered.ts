import * as vscode from 'vscode';
import { cardNamed, taskRefusal } from '../../server/api/modelCards';
import { modelInRequest } from '../../server/api/protocol';
import type { Server } from '../server';
import { parseOptions } from '../settings';
import { setContext } from '../ui';

const NEED_A_MODEL = ['chart', 'translate', 'ask'] as const;

/** Keeps the tasks that the chosen model can't do out of the menus. Only the server can tell which model a folder holds. */
export function offerTasks(server: Server): vscode.Disposable {
  async function update(): Promise<void> {
    const { model } = parseOptions();
    const isAsked = !cardNamed(model) && server.isStarted;
    const held = isAsked ? await server.ask(modelInRequest, { folder: model }).catch(() => undefined) : undefined;
    const card = cardNamed(held?.name ?? model);
    if (model !== parseOptions().model) return;
    for (const task of NEED_A_MODEL) void setContext(`can.${task}`, !card || !taskRefusal(card, task));
  }
  void update();
  return vscode.Disposable.from(
    server.started.event(() => void update()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('pagefork') && void update()),
  );
}
