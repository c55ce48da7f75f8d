import { differenceBy } from 'es-toolkit';
import * as vscode from 'vscode';
import { sum } from '../../server/util/collections';
import { shareDone, type Progress } from '../../server/api/progress';
import { renamed, type Rename } from '../../server/api/rename';
import { parseRequest, type ParseResult } from '../../server/api/protocol';
import type { PlannedFile } from '../../server/api/plan';
import type { Remedy } from '../advice';
import { explanationOf, failureCode, isCancel, showNotices, wordingOf } from '../messages';
import type { Passwords } from '../passwords';
import type { Server, WorkOptions } from '../server';
import { parseOptions } from '../settings';

const STORAGE_KEY = 'batch';
/** Time in these stages says nothing about the pace of the work. */
const SETUP_STAGES = ['queued', 'lock', 'download', 'build', 'load'];

/** Only a file whose outputs do not go beside it has a `folder`. */
export type NewFile = Omit<PlannedFile, 'folder' | 'skipped'> & { folder?: string };

export interface QueuedFile extends NewFile {
  state: 'waiting' | 'running' | 'done' | 'failed' | 'cancelled';
  progress?: Progress;
  /** Seconds of work on it, without set-up and waiting. */
  seconds?: number;
  result?: Pick<ParseResult, 'markdownPath' | 'pages' | 'flags' | 'unchanged'>;
  /** What to do about its failure, and why it failed. */
  cause?: string;
  remedies?: Remedy[];
}

/** Parses the files of "Convert Folder to Markdown" in turn. The list outlives a reload. */
export class Batch {
  readonly changed = new vscode.EventEmitter<void>();
  /** This fires with the files that were tried since the queue was last idle. */
  readonly finished = new vscode.EventEmitter<QueuedFile[]>();
  items: QueuedFile[];
  /** The files that were waiting or running when the window was last closed. */
  readonly interrupted: QueuedFile[];
  readonly #server: Server;
  readonly #passwords: Passwords;
  readonly #storage: vscode.Memento;
  /** Nobody may be there to answer a prompt, so only a file that is retried by itself gets one. */
  readonly #mayAsk = new Set<QueuedFile>();
  readonly #running = new Map<QueuedFile, vscode.CancellationTokenSource>();
  readonly #tried: QueuedFile[] = [];
  /** One answer to a model's terms holds until the queue is idle. */
  #termsAnswer: Promise<boolean> | undefined;

  constructor(server: Server, passwords: Passwords, storage: vscode.Memento) {
    this.#server = server;
    this.#passwords = passwords;
    this.#storage = storage;
    this.items = storage.get<QueuedFile[]>(STORAGE_KEY, []).map((item) => ({ ...item, progress: undefined }));
    this.interrupted = this.items.filter(isOpen);
    for (const item of this.interrupted) item.state = 'cancelled';
    if (this.interrupted.length > 0) this.#save();
  }

  /** Estimates the time left for one file, or else for all. It is undefined until there is a pace to go by. */
  secondsLeft(only?: QueuedFile): number | undefined {
    const shareOf = ({ progress }: QueuedFile): number => (progress ? shareDone(progress) : 0);
    const wholeOf = (item: QueuedFile): number | undefined =>
      shareOf(item) > 0 && item.seconds ? item.seconds / shareOf(item) : undefined;
    if (only) return wholeOf(only) && wholeOf(only)! * (1 - shareOf(only));
    const known = this.items.flatMap(
      (item) => (item.state === 'done' && !item.result?.unchanged ? item.seconds : wholeOf(item)) || [],
    );
    if (known.length === 0) return undefined;
    const usual = sum(known, (seconds) => seconds) / known.length;
    return sum(this.items.filter(isOpen), (item) => (wholeOf(item) ?? usual) * (1 - shareOf(item)));
  }

  add(files: readonly NewFile[]): void {
    const open = new Set(this.items.filter(isOpen).map(({ path }) => path));
    const items = [...new Map(files.map((file) => [file.path, file])).values()]
      .filter(({ path }) => !open.has(path))
      .map((file): QueuedFile => ({ ...file, state: 'waiting' }));
    this.items = [...differenceBy(this.items, items, ({ path }) => path), ...items];
    this.#save();
    this.#advance();
  }

  cancel(only?: QueuedFile): void {
    for (const item of only ? [only] : this.items) {
      this.#running.get(item)?.cancel();
      if (item.state === 'waiting') item.state = 'cancelled';
    }
    this.#save();
  }

  /** Each file resumes at the page where it stopped. */
  retry(only?: QueuedFile): void {
    if (only) this.#mayAsk.add(only);
    this.resume(only ? [only] : this.items);
  }

  resume(items: readonly QueuedFile[]): void {
    for (const item of items)
      if (item.state === 'failed' || item.state === 'cancelled')
        Object.assign(item, { state: 'waiting', cause: undefined, remedies: undefined });
    this.#save();
    this.#advance();
  }

  /** Brings the row of a file that was parsed by hand up to date. That parse wrote nothing to an output folder. */
  noteParsed(path: string, result: ParseResult): void {
    const item = this.items.find((one) => one.path === path && one.folder === undefined && one.state !== 'running');
    if (!item || (result.cancelled && item.state === 'waiting')) return;
    Object.assign(item, outcomeOf(result), { problem: undefined });
    this.#save();
  }

  /** The files of the list stay in it under their new names. */
  followRenames(renames: readonly Rename[]): void {
    for (const item of this.items) {
      item.path = renamed(item.path, renames);
      item.folder &&= renamed(item.folder, renames);
      if (item.result) item.result.markdownPath = renamed(item.result.markdownPath, renames);
    }
    this.#save();
  }

  clear(): void {
    this.items = this.items.filter(isOpen);
    this.#save();
  }

  /** The next file starts once those before it are at their last page, so that it is analysed while the model reads. */
  #advance(): void {
    const isEnding = ({ progress }: QueuedFile): boolean =>
      !!progress?.page && progress.page.index === progress.page.count - 1;
    const next = [...this.#running.keys()].every(isEnding) && this.items.find(({ state }) => state === 'waiting');
    if (next) void this.#run(next);
    else if (this.#running.size === 0) {
      this.#termsAnswer = undefined;
      this.finished.fire([...new Set(this.#tried.splice(0))]);
    }
  }

  async #run(item: QueuedFile): Promise<void> {
    const source = new vscode.CancellationTokenSource();
    this.#running.set(item, source);
    Object.assign(item, { state: 'running', seconds: 0 });
    this.#save();
    Object.assign(item, await this.#convert(item, source.token), { progress: undefined });
    this.#server.log[item.cause ? 'error' : 'info'](`${item.path}: ${item.cause ?? item.state}`);
    this.#running.delete(item);
    this.#tried.push(item);
    this.#save();
    this.#advance();
  }

  async #convert(item: QueuedFile, token: vscode.CancellationToken): Promise<Partial<QueuedFile>> {
    const { path, folder, stemIsShared, problem } = item;
    if (problem) return failedWith(problem);
    let last = performance.now();
    const count = (): void => {
      if (!SETUP_STAGES.includes(item.progress?.step.stage ?? 'queued'))
        item.seconds! += (performance.now() - last) / 1000;
      last = performance.now();
    };
    const onProgress = (progress: Progress): void => {
      count();
      item.progress = progress;
      this.changed.fire();
      this.#advance();
    };
    // With the cache off, only a file that this list has begun is resumed.
    const resume = item.result !== undefined || parseOptions(path).cache !== false;
    const answerTerms: WorkOptions['answerTerms'] = (show) => (this.#termsAnswer ??= show());
    const parse = (password: string | undefined): Promise<ParseResult> =>
      this.#server.work(
        parseRequest,
        { path, folder, stemIsShared, resume, background: true, options: { password } },
        { path, token, onProgress, answerTerms },
      );
    try {
      const parsing = this.#mayAsk.delete(item)
        ? this.#passwords.use(path, parse)
        : this.#passwords.known(path).then(parse);
      const result = await parsing;
      count();
      showNotices(result.notices);
      return outcomeOf(result);
    } catch (error) {
      if (isCancel(error)) return { state: 'cancelled' };
      // A wrong setting fails every file in the same way. A missing model fails only those that need it.
      if (failureCode(error) === 'usage') this.cancel();
      return failedWith(error);
    }
  }

  #save(): void {
    void this.#storage.update(STORAGE_KEY, this.items);
    this.changed.fire();
  }
}

function outcomeOf({ markdownPath, pages, flags, failures, cancelled, unchanged }: ParseResult): Partial<QueuedFile> {
  const state = cancelled ? 'cancelled' : failures.length > 0 ? 'failed' : 'done';
  return { state, result: { markdownPath, pages, flags, unchanged }, cause: failures.at(0), remedies: undefined };
}

function failedWith(error: unknown): Partial<QueuedFile> {
  const explanation = explanationOf(error);
  return { state: 'failed', cause: wordingOf(explanation), remedies: explanation.remedies };
}

export function isOpen({ state }: QueuedFile): boolean {
  return state === 'waiting' || state === 'running';
}
