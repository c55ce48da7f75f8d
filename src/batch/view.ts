import { basename } from 'node:path';
import * as vscode from 'vscode';
import { sum } from '../../server/util/collections';
import { describeProgress } from '../../server/api/progress';
import { flagCount, pageCount, t } from '../messages';
import { isOpen, type Batch, type Item } from './batch';

export const BATCH_VIEW = 'pagefork.batch';

const REDRAW_MS = 300;

const ICONS: Record<Item['state'] | 'flagged', [icon: string, colour?: string]> = {
  waiting: ['circle-large-outline'],
  running: ['loading~spin'],
  done: ['pass', 'testing.iconPassed'],
  flagged: ['warning', 'problemsWarningIcon.foreground'],
  failed: ['error', 'problemsErrorIcon.foreground'],
  cancelled: ['debug-pause'],
};

export function registerBatchView(batch: Batch): vscode.Disposable {
  const redraw = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<Item>(BATCH_VIEW, {
    treeDataProvider: {
      onDidChangeTreeData: redraw.event,
      getChildren: (parent) => (parent ? [] : batch.items),
      getTreeItem: (item) => treeItemOf(item, batch.secondsLeft(item)),
    },
  });

  let timer: NodeJS.Timeout | undefined;
  function update(): void {
    timer = undefined;
    const { items } = batch;
    const open = items.filter(isOpen).length;
    const context = {
      hasBatch: items.length > 0,
      batchIsRunning: open > 0,
      batchCanResume: items.some(({ state }) => state === 'failed' || state === 'cancelled'),
    };
    for (const [key, value] of Object.entries(context))
      void vscode.commands.executeCommand('setContext', `pagefork.${key}`, value);
    view.message = [tally(items), open > 0 && timeLeft(batch.secondsLeft())].filter(Boolean).join(' · ');
    view.badge = open > 0 ? { value: open, tooltip: t('{0} files to convert', open) } : undefined;
    redraw.fire();
  }
  update();

  // A title's button gets the focused row too, so the commands for all files are others than those for one.
  const command = (name: string, work: (item: Item) => void): vscode.Disposable =>
    vscode.commands.registerCommand(`pagefork.${name}`, work);
  return vscode.Disposable.from(
    view,
    batch.changed.event(() => (timer ??= setTimeout(update, REDRAW_MS))),
    batch.finished.event((tried) => {
      if (tried.length === 0 || tried.at(-1)?.state === 'cancelled') return;
      const show = tried.some(({ state }) => state === 'failed')
        ? vscode.window.showWarningMessage
        : vscode.window.showInformationMessage;
      void show(`Pagefork: ${tally(batch.items)}`, t('Show Files')).then(
        (answer) => answer && vscode.commands.executeCommand(`${BATCH_VIEW}.focus`),
      );
    }),
    command('cancelBatch', () => batch.cancel()),
    command('resumeBatch', () => batch.retry()),
    command('clearBatch', () => batch.clear()),
    command('cancelFile', (item) => batch.cancel(item)),
    command('retryFile', (item) => batch.retry(item)),
  );
}

function tally(items: readonly Item[]): string {
  const count = (wanted: Item['state']): number => items.filter(({ state }) => state === wanted).length;
  const flags = sum(items, ({ result }) => result?.flags ?? 0);
  return [
    t('{0} of {1} converted', count('done'), items.length),
    count('failed') > 0 && t('{0} failed', count('failed')),
    flags > 0 && flagCount(flags),
  ]
    .filter(Boolean)
    .join(' · ');
}

function timeLeft(seconds: number | undefined): string | undefined {
  if (seconds === undefined) return undefined;
  if (seconds < 55) return t('{0} s left', 5 * Math.max(1, Math.ceil(seconds / 5)));
  return seconds < 5400 ? t('{0} min left', Math.round(seconds / 60)) : t('{0} h left', Math.round(seconds / 360) / 10);
}

function describe({ state, progress, result, cause }: Item, secondsLeft: number | undefined): string {
  const parts = {
    waiting: [t('waiting')],
    running: [timeLeft(secondsLeft), progress && describeProgress(progress, t)],
    done: [
      result?.unchanged && t('unchanged'),
      result && pageCount(result.pages),
      result && result.flags > 0 && flagCount(result.flags),
    ],
    failed: [cause],
    cancelled: [result ? t('cancelled after {0}', pageCount(result.pages)) : t('cancelled')],
  };
  return parts[state].filter(Boolean).join(' · ');
}

function treeItemOf(item: Item, secondsLeft: number | undefined): vscode.TreeItem {
  const { path, state, result, stemIsShared } = item;
  const [icon, colour] = ICONS[state === 'done' && result?.flags ? 'flagged' : state];
  const description = describe(item, secondsLeft);
  return {
    id: path,
    label: basename(path),
    description,
    tooltip: `${path}\n${description}`,
    iconPath: new vscode.ThemeIcon(icon, colour ? new vscode.ThemeColor(colour) : undefined),
    contextValue: state,
    accessibilityInformation: { label: `${basename(path)}, ${description}` },
    // Opening a file that still waits takes it ahead of the queue.
    command: item.problem
      ? undefined
      : {
          title: t('Open'),
          command: 'pagefork.openFile',
          arguments: [{ path, resume: state === 'waiting', stemIsShared }],
        },
  };
}
