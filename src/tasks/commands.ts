import { existsSync } from 'node:fs';
import { stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { compact } from 'es-toolkit';
import * as vscode from 'vscode';
import { cardNamed, taskRefusal, type ModelCard } from '../../server/api/modelCards';
import type { ParseOptions } from '../../server/api/options';
import type { TaskName } from '../../server/api/task';
import { itemsOf } from '../../server/api/taskItems';
import { pagesRequest, taskRequest, type TaskParams, type TaskReply } from '../../server/api/protocol';
import { explain } from '../advice';
import { askForPages } from '../askForPages';
import { activeOrPicked, clickedOrSelected, diskPath, pickedFilesOrFolder } from '../chosenFiles';
import { nameOf, offer, showFailure, showNotices, t, wordingOf } from '../messages';
import type { Passwords } from '../passwords';
import type { Previews } from '../preview/previews';
import type { Server } from '../server';
import { exclusionsFor, parseOptions } from '../settings';
import { chatOptions, serverKey } from '../sharedServer';
import { command, withProgress } from '../ui';
import { Findings } from './findings';
import { chatHostFor, offerTasks } from './offered';
import { askForTask } from './questions';

const COMMANDS: Record<string, TaskName> = {
  spotText: 'spot',
  extractFields: 'fields',
  readCharts: 'chart',
  translate: 'translate',
  ask: 'ask',
};

export function registerTasks(
  server: Server,
  passwords: Passwords,
  previews: Previews,
  { workspaceState, secrets }: vscode.ExtensionContext,
): vscode.Disposable {
  const findings = new Findings(previews);

  async function run(name: TaskName, paths: string[]): Promise<void> {
    const [path] = paths;
    const card = cardNamed(parseOptions().model);
    const chatHost = chatHostFor(name, card);
    if (!chatHost && card && isRefused(name, card)) return;
    const task = await askForTask(name, workspaceState, chatHost);
    if (!task) return;
    const isFolder = (await stat(path)).isDirectory();
    const isOneFile = paths.length === 1 && !isFolder;
    // A field may be on any page.
    const chosen = isOneFile && name !== 'fields' ? await choosePages(path, name === 'ask' && !!chatHost) : {};
    if (!chosen) return;
    const chat = { ...chatOptions(), key: await serverKey(secrets, chatOptions().server) };
    const reply = await perform({ task, chat, paths, exclusions: exclusionsFor(paths), options: chosen });
    showNotices(reply.notices);
    await findings.show(reply);
    await present(reply, paths.length === 1 && isFolder ? path : dirname(path));
  }

  /** Unless `suggestsAll`, it suggests the page in view. */
  async function choosePages(path: string, suggestsAll: boolean): Promise<Pick<ParseOptions, 'pages'> | undefined> {
    const all = await passwords.use(path, (password) => server.work(pagesRequest, { path, options: { password } }));
    if (all.length === 1) return {};
    const inView = suggestsAll ? undefined : previews.of(path).at(0)?.inView.at(0);
    const pages = await askForPages(t('Which pages of {0}?', nameOf(path)), String(inView ?? `1-${all.length}`));
    return pages && { pages };
  }

  function perform(params: TaskParams): Thenable<TaskReply> {
    const [path] = params.paths;
    return withProgress((monitor) => {
      const work = (password?: string): Promise<TaskReply> =>
        server.work(taskRequest, { ...params, options: { ...params.options, password } }, { path, ...monitor });
      return params.paths.length === 1 ? passwords.use(path, work) : work();
    });
  }

  return vscode.Disposable.from(
    findings,
    offerTasks(server),
    ...Object.entries(COMMANDS).map(([name, task]) =>
      command(name, async (clicked?: unknown, selection?: unknown) => {
        const uris =
          (await clickedOrSelected(clicked, selection)) ??
          (task === 'fields' ? await pickedFilesOrFolder() : compact([await activeOrPicked({ takesOutputs: false })]));
        try {
          if (uris.length > 0) await run(task, uris.map(diskPath));
        } catch (error) {
          showFailure(uris[0].fsPath, error);
        }
      }),
    ),
  );
}

/** This spares the user the questions of a task that the model lacks. For a model in a folder, only the server can tell. */
function isRefused(task: TaskName, card: ModelCard): boolean {
  const refusal = taskRefusal(card, task);
  if (!refusal) return false;
  const explanation = explain({ code: 'usage', cause: refusal, translated: taskRefusal(card, task, t) }, t);
  void offer('Warning', wordingOf(explanation), explanation.remedies);
  return true;
}

/** CSV goes to a new file, since an editor would drop the mark by which Excel knows UTF-8. The rest opens unsaved. */
async function present({ results, format, text, cancelled }: TaskReply, folder: string): Promise<void> {
  if (cancelled) void vscode.window.showInformationMessage(t('Cancelled. The finished files are kept.'));
  if (results.every((result) => result.failures.length + itemsOf(result, t).length === 0))
    return void vscode.window.showInformationMessage(t('Nothing was found.'));
  const path = format === 'csv' ? await writeNewCsv(folder, text) : undefined;
  const language = { csv: 'plaintext', json: 'json', md: 'markdown' }[format];
  const document = await (path
    ? vscode.workspace.openTextDocument(path)
    : vscode.workspace.openTextDocument({ content: text, language }));
  await vscode.window.showTextDocument(document, { viewColumn: vscode.ViewColumn.One, preview: false });
}

/** Returns undefined if the file can't be written. */
async function writeNewCsv(folder: string, text: string): Promise<string | undefined> {
  let path = join(folder, 'fields.csv');
  for (let copy = 2; existsSync(path); copy++) path = join(folder, `fields ${copy}.csv`);
  try {
    await writeFile(path, text, { flag: 'wx' });
    return path;
  } catch (error) {
    return void showFailure(path, error);
  }
}
