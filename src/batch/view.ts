import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { sum } from '../../server/util/collections';
import { describeProgress } from '../../server/api/progress';
import { flagCount, offer, pageCount, t } from '../messages';
import { command, dotted, ERROR_ICON, icon, setContext, WARNING_ICON } from '../ui';
import { isOpen, type Batch, type QueuedFile } from './batch';

export const BATCH_VIEW = 'pagefork.batch';

const REDRAW_MS = 300;
/** The time left is shown in steps of five seconds up to the first of these, and in minutes up to the second. */
const MAX_SECONDS = { inSeconds: 55, inMinutes: 90 * 60 };

const ICONS: Record<QueuedFile['state'] | 'flagged', Readonly<Parameters<typeof icon>>> = {
  waiting: ['circle-large-outline'],
  running: ['loading~spin'],
  done: ['pass', 'testing.iconPassed'],
  flagged: WARNING_ICON,
  failed: ERROR_ICON,
  cancelled: ['debug-pause'],
};

export function registerBatchView(batch: Batch): vscode.Disposable {
  const redraw = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<QueuedFile>(BATCH_VIEW, {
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
    void setContext('hasBatch', items.length > 0);
    void setContext('batchIsRunning', open > 0);
    void setContext(
      'batchCanResume',
      items.some(({ state }) => state === 'failed' || state === 'cancelled'),
    );
    view.message = dotted(tally(items), open > 0 && timeLeft(batch.secondsLeft()));
    view.badge = open > 0 ? { value: open, tooltip: t('{0} files to convert', open) } : undefined;
    redraw.fire();
  }
  update();
  void offerToResume(batch);

  return vscode.Disposable.from(
    view,
    batch.changed.event(() => (timer ??= setTimeout(update, REDRAW_MS))),
    batch.finished.event(announce),
    // A button in the title is passed the focused row too, so one command can't serve both a file and all files.
    command('cancelBatch', () => batch.cancel()),
    command('resumeBatch', () => batch.retry()),
    command('clearBatch', () => batch.clear()),
    command('cancelFile', (item: QueuedFile) => batch.cancel(item)),
    command('retryFile', (item: QueuedFile) => batch.retry(item)),
  );
}

async function offerToResume(batch: Batch): Promise<void> {
  const { length } = batch.interrupted;
  if (length === 0) return;
  const message = t('Pagefork was interrupted, with {0} of {1} files still to convert.', length, batch.items.length);
  if (await vscode.window.showInformationMessage(message, t('Resume'))) batch.resume(batch.interrupted);
}

/** `tried` are the files of this batch. The list may also hold those of earlier ones. */
function announce(tried: readonly QueuedFile[]): void {
  if (tried.length === 0 || tried.at(-1)?.state === 'cancelled') return;
  const failed = tried.filter(({ state }) => state === 'failed');
  void offer(failed.length > 0 ? 'Warning' : 'Information', `Pagefork: ${tally(tried)}`, [
    ...(failed.find(({ remedies }) => remedies?.length)?.remedies ?? []),
    { title: t('Show Files'), run: [`${BATCH_VIEW}.focus`] },
  ]);
}

/** A file at the top of the workspace needs none. */
function folderOf(path: string): string | undefined {
  const folder = dirname(vscode.workspace.asRelativePath(path));
  return folder === '.' ? undefined : folder;
}

function tally(items: readonly QueuedFile[]): string {
  const count = (wanted: QueuedFile['state']): number => items.filter(({ state }) => state === wanted).length;
  const flags = sum(items, ({ result }) => result?.flags ?? 0);
  return dotted(
    t('{0} of {1} converted', count('done'), items.length),
    count('failed') > 0 && t('{0} failed', count('failed')),
    flags > 0 && flagCount(flags),
  );
}

function timeLeft(seconds: number | undefined): string | undefined {
  if (seconds === undefined) return undefined;
  if (seconds < MAX_SECONDS.inSeconds) return t('{0} s left', 5 * Math.max(1, Math.ceil(seconds / 5)));
  return seconds < MAX_SECONDS.inMinutes
    ? t('{0} min left', Math.round(seconds / 60))
    : t('{0} h left', Math.round(seconds / 360) / 10);
}

function describe({ state, progress, result, cause }: QueuedFile, secondsLeft: number | undefined): string {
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
  return dotted(...parts[state]);
}

function treeItemOf(item: QueuedFile, secondsLeft: number | undefined): vscode.TreeItem {
  const { path, folder, state, result, stemIsShared } = item;
  const description = dotted(folderOf(path), describe(item, secondsLeft));
  // Opening a file that still waits takes it ahead of the queue. That parse is by hand, and so would write beside the file.
  const opening =
    folder === undefined
      ? { path, resume: state === 'waiting', stemIsShared }
      : result && { path, markdownPath: result.markdownPath };
  return {
    id: path,
    label: basename(path),
    description,
    tooltip: `${path}\n${describe(item, secondsLeft)}`,
    iconPath: icon(...ICONS[state === 'done' && result?.flags ? 'flagged' : state]),
    contextValue: state,
    accessibilityInformation: { label: `${basename(path)}, ${description}` },
    command:
      opening && !item.problem ? { title: t('Open'), command: 'pagefork.openFile', arguments: [opening] } : undefined,
  };
}
