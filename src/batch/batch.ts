import * as vscode from 'vscode';
import { sum } from '../../server/document/collections';
import { shareDone, type Progress } from '../../server/document/progress';
import { parseRequest, planRequest, type ParseResult, type PlannedFile } from '../../server/protocol';
import { causeText, isCancel, showNotices } from '../messages';
import type { Passwords } from '../passwords';
import { failureCode, type Server } from '../server';

const STORAGE_KEY = 'batch';

export interface Item extends PlannedFile {
  state: 'waiting' | 'running' | 'done' | 'failed' | 'cancelled';
  progress?: Progress;
  /** Seconds of work on it, without set-up and waiting. */
  seconds?: number;
  result?: Pick<ParseResult, 'markdownPath' | 'pages' | 'flags'>;
  /** Why it failed. */
  cause?: string;
}

/** The files of "Convert Folder to Markdown", parsed in turn. The list outlives a reload. */
export class Batch {
  readonly changed = new vscode.EventEmitter<void>();
  /** Gives the files that were tried since the queue was last idle. */
  readonly finished = new vscode.EventEmitter<Item[]>();
  items: Item[];
  readonly #server: Server;
  readonly #passwords: Passwords;
  readonly #storage: vscode.Memento;
  /** Nobody may be there to answer a prompt, so only a file that is retried by itself gets one. */
  readonly #mayAsk = new Set<Item>();
  #current: vscode.CancellationTokenSource | undefined;

  constructor(server: Server, passwords: Passwords, storage: vscode.Memento) {
    this.#server = server;
    this.#passwords = passwords;
    this.#storage = storage;
    this.items = storage
      .get<Item[]>(STORAGE_KEY, [])
      .map((item) => ({ ...item, progress: undefined, state: isOpen(item) ? 'cancelled' : item.state }));
  }

  /** Of one file, or else of all. Undefined until there is a pace to go by. */
  secondsLeft(only?: Item): number | undefined {
    const running = this.items.find(({ state }) => state === 'running');
    const share = running?.progress ? shareDone(running.progress) : 0;
    const whole = share > 0 && running?.seconds ? running.seconds / share : undefined;
    if (only) return only === running && whole !== undefined ? whole * (1 - share) : undefined;
    const timed = this.items.filter(({ state, seconds }) => state === 'done' && seconds);
    const known = [...timed.map(({ seconds }) => seconds!), ...(whole === undefined ? [] : [whole])];
    if (known.length === 0) return undefined;
    const usual = sum(known, (seconds) => seconds) / known.length;
    return (
      (running ? (whole ?? usual) * (1 - share) : 0) +
      usual * this.items.filter(({ state }) => state === 'waiting').length
    );
  }

  async add(paths: string[]): Promise<void> {
    const planned = await this.#server.ask(planRequest, { paths });
    const open = new Set(this.items.filter(isOpen).map(({ path }) => path));
    const added = new Map(planned.filter(({ path }) => !open.has(path)).map((file) => [file.path, file]));
    const items = [...added.values()].map(({ path, stemIsShared, problem }): Item => ({
      path,
      stemIsShared,
      problem,
      state: 'waiting',
    }));
    this.items = [...this.items.filter(({ path }) => !added.has(path)), ...items];
    void this.#run();
  }

  cancel(only?: Item): void {
    for (const item of only ? [only] : this.items) {
      if (item.state === 'running') this.#current?.cancel();
      if (item.state === 'waiting') item.state = 'cancelled';
    }
    this.#save();
  }

  /** Each goes on from the page where it stopped. */
  retry(only?: Item): void {
    if (only) this.#mayAsk.add(only);
    for (const item of only ? [only] : this.items)
      if (item.state === 'failed' || item.state === 'cancelled')
        Object.assign(item, { state: 'waiting', cause: undefined });
    void this.#run();
  }

  clear(): void {
    this.items = this.items.filter(isOpen);
    this.#save();
  }

  async #run(): Promise<void> {
    this.#save();
    if (this.#current) return;
    const tried: Item[] = [];
    for (let item; (item = this.items.find(({ state }) => state === 'waiting')); tried.push(item)) {
      this.#current = new vscode.CancellationTokenSource();
      Object.assign(item, { state: 'running', seconds: 0 });
      this.changed.fire();
      Object.assign(item, await this.#convert(item, this.#current.token), { progress: undefined });
      this.#server.log[item.cause ? 'error' : 'info'](`${item.path}: ${item.cause ?? item.state}`);
      this.#save();
    }
    this.#current = undefined;
    this.finished.fire(tried);
  }

  async #convert(item: Item, token: vscode.CancellationToken): Promise<Partial<Item>> {
    const { path, stemIsShared, problem } = item;
    if (problem) return { state: 'failed', cause: causeText(problem) };
    let last = performance.now();
    const count = (): void => {
      const stage = item.progress?.step.stage ?? 'queued';
      if (!['queued', 'lock', 'download', 'build', 'load'].includes(stage))
        item.seconds! += (performance.now() - last) / 1000;
      last = performance.now();
    };
    const onProgress = (progress: Progress): void => {
      count();
      item.progress = progress;
      this.changed.fire();
    };
    const parse = (password: string | undefined): Promise<ParseResult> =>
      this.#server.work(
        parseRequest,
        { path, stemIsShared, keepEdits: true, resume: true, background: true, options: { password } },
        { path, token, onProgress },
      );
    try {
      const parsing = this.#mayAsk.delete(item)
        ? this.#passwords.use(path, parse)
        : this.#passwords.known(path).then(parse);
      const { markdownPath, pages, flags, failures, notices, cancelled } = await parsing;
      count();
      showNotices(notices);
      const state = cancelled ? 'cancelled' : failures.length > 0 ? 'failed' : 'done';
      return { state, result: { markdownPath, pages, flags }, cause: failures.at(0) };
    } catch (error) {
      if (isCancel(error)) return { state: 'cancelled' };
      // With no model, every other file would fail in the same way.
      if (failureCode(error) === 'setup' || failureCode(error) === 'usage') this.cancel();
      return { state: 'failed', cause: causeText(error) };
    }
  }

  #save(): void {
    void this.#storage.update(STORAGE_KEY, this.items);
    this.changed.fire();
  }
}

export function isOpen({ state }: Item): boolean {
  return state === 'waiting' || state === 'running';
}
