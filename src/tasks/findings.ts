import * as vscode from 'vscode';
import { itemsOf, type TaskItem } from '../../server/api/taskItems';
import type { TaskResult } from '../../server/api/taskResult';
import type { TaskReply } from '../../server/api/protocol';
import { flagCount, showFailure, t } from '../messages';
import type { Previews } from '../preview/previews';
import { dotted, ERROR_ICON, icon, setContext, WARNING_ICON } from '../ui';

const VIEW = 'pagefork.findings';
const SHOW = 'pagefork.showFinding';

/** A file's result, a thing that was found in it, or why it was not read. */
type FindingRow = { result: TaskResult } | { item: TaskItem } | { failure: string };

/** Lists the last task's values, lines or quotations. A click shows one on its page. */
export class Findings implements vscode.TreeDataProvider<FindingRow>, vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.#changed.event;
  readonly #registered: vscode.Disposable;
  #reply: Pick<TaskReply, 'results' | 'sources'> = { results: [], sources: [] };

  constructor(previews: Previews) {
    this.#registered = vscode.Disposable.from(
      vscode.window.registerTreeDataProvider(VIEW, this),
      vscode.commands.registerCommand(SHOW, (path: string, { page, box }: TaskItem) =>
        previews.show(path, { page, box }).catch((error: unknown) => showFailure(path, error)),
      ),
    );
  }

  async show(reply: TaskReply): Promise<void> {
    this.#reply = reply;
    this.#changed.fire();
    await setContext('hasFindings');
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  getChildren(parent?: FindingRow): FindingRow[] {
    const { results } = this.#reply;
    if (parent) return 'result' in parent ? rowsOf(parent.result) : [];
    return results.length === 1 ? rowsOf(results[0]) : results.map((result) => ({ result }));
  }

  getTreeItem(row: FindingRow): vscode.TreeItem {
    if ('failure' in row) return { label: row.failure, iconPath: icon(...ERROR_ICON) };
    if ('result' in row) return fileRow(row.result);
    const { name, value, source, page, flags } = row.item;
    const path = this.#reply.sources.find((known) => known.name === source)?.path;
    const doubts = flags.map(({ message }) => message);
    return {
      label: name,
      description: dotted(value ?? undefined, ...doubts),
      tooltip: [value ?? name, page && `${source}, ${t('Page {0}', page)}`, ...doubts].filter(Boolean).join('\n'),
      iconPath: flags.length > 0 ? icon(...WARNING_ICON) : icon('location'),
      command: path && page ? { title: t('Open'), command: SHOW, arguments: [path, row.item] } : undefined,
    };
  }

  dispose(): void {
    this.#registered.dispose();
  }
}

function rowsOf(result: TaskResult): FindingRow[] {
  return [...result.failures.map((failure) => ({ failure })), ...itemsOf(result, t).map((item) => ({ item }))];
}

function fileRow(result: TaskResult): vscode.TreeItem {
  const flags = itemsOf(result, t).flatMap((item) => item.flags).length;
  const doubt = result.failures.at(0) ?? (flags > 0 ? flagCount(flags) : undefined);
  return {
    label: result.task === 'ask' ? result.question : result.source,
    description: doubt,
    iconPath: doubt ? icon(...WARNING_ICON) : icon('file'),
    collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
  };
}
