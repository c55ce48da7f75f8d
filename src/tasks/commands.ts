import { existsSync } from 'node:fs';
import { stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { cardNamed, taskRefusal } from '../../server/api/modelCards';
import type { ParseOptions } from '../../server/api/options';
import { describeProgress } from '../../server/api/progress';
import type { TaskName } from '../../server/api/task';
import { itemsOf } from '../../server/api/taskItems';
import { pagesRequest, taskRequest, type TaskParams, type TaskReply } from '../../server/api/protocol';
import { askForPages } from '../askForPages';
import { activeOrPicked, diskPath, selected, sourcesAndFolders } from '../chosenFiles';
import { nameOf, showFailure, showNotices, t } from '../messages';
import type { Passwords } from '../passwords';
import type { Previews } from '../preview/previews';
import type { Server } from '../server';
import { parseOptions } from '../settings';
import { Findings } from './findings';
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
  memory: vscode.Memento,
): vscode.Disposable {
  const findings = new Findings(previews);

  async function run(name: TaskName, paths: string[]): Promise<void> {
    const [path] = paths;
    if (await isRefused(name, path)) return;
    const task = await askForTask(name, memory);
    if (!task) return;
    const isFolder = (await stat(path)).isDirectory();
    const isOneFile = paths.length === 1 && !isFolder;
    // A field may be on any page.
    const chosen = isOneFile && name !== 'fields' ? await choosePages(path) : {};
    if (!chosen) return;
    const reply = await perform({ task, paths, options: chosen });
    showNotices(reply.notices);
    await findings.show(reply);
    await present(reply, paths.length === 1 && isFolder ? path : dirname(path));
  }

  async function choosePages(path: string): Promise<Pick<ParseOptions, 'pages'> | undefined> {
    const all = await passwords.use(path, (password) => server.work(pagesRequest, { path, options: { password } }));
    if (all.length === 1) return {};
    const inView = previews.of(path).at(0)?.inView.at(0);
    const pages = await askForPages(t('Which pages of {0}?', nameOf(path)), String(inView ?? `1-${all.length}`));
    return pages && { pages };
  }

  function perform(params: TaskParams): Thenable<TaskReply> {
    const [path] = params.paths;
    const notification = { location: vscode.ProgressLocation.Notification, title: 'Pagefork', cancellable: true };
    return vscode.window.withProgress(notification, (bar, token) => {
      const work = (password?: string): Promise<TaskReply> =>
        server.work(
          taskRequest,
          { ...params, options: { ...params.options, password } },
          { path, token, onProgress: (progress) => bar.report({ message: describeProgress(progress, t) }) },
        );
      return params.paths.length === 1 ? passwords.use(path, work) : work();
    });
  }

  return vscode.Disposable.from(
    findings,
    ...Object.entries(COMMANDS).map(([command, task]) =>
      vscode.commands.registerCommand(`pagefork.${command}`, async (clicked?: unknown, selection?: unknown) => {
        const uris = await chosenSources(clicked, selection);
        try {
          if (uris.length > 0) await run(task, uris.map(diskPath));
        } catch (error) {
          showFailure(uris[0].fsPath, error);
        }
      }),
    ),
  );
}

async function chosenSources(clicked: unknown, selection: unknown): Promise<vscode.Uri[]> {
  if (selected(selection).length > 1) return sourcesAndFolders(selected(selection));
  const uri = clicked instanceof vscode.Uri ? clicked : await activeOrPicked({ takesOutputs: false });
  return uri ? [uri] : [];
}

/** Before any question is asked. The server says the same of a model in a folder. */
async function isRefused(task: TaskName, path: string): Promise<boolean> {
  const card = cardNamed(parseOptions(path).model);
  const refusal = card && taskRefusal(card, task, t);
  if (refusal && (await vscode.window.showWarningMessage(refusal, t('Choose a Model'))))
    await vscode.commands.executeCommand('pagefork.chooseModel');
  return refusal !== undefined;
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

/** Undefined where the folder takes no file. */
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
