import { fork, type ChildProcess } from 'node:child_process';
import { constants, setPriority } from 'node:os';
import { Failure } from '../api/failure';
import type { Monitor } from '../api/progress';
import type { FromChild, Service, ToChild } from './messages';

// Silence is counted in ticks, and a sleep of the machine, however long, is one.
const WATCHDOG_TICKS = 20;

export interface ChildSettings {
  script: string;
  /** How an error names the process, such as "the renderer". */
  role: string;
  /** A busy child that says nothing for this long is killed. */
  silenceMs: number;
  /** Gets what libraries print. */
  log: (text: string) => void;
  /** It lets other programs have the CPU first. */
  yields?: boolean;
  /** It answers several calls at once, so a crash is no one call's alone. */
  isConcurrent?: boolean;
}

interface Call {
  request: ToChild;
  signal: AbortSignal;
  resolve: (result: never) => void;
  reject: (error: unknown) => void;
  report: Monitor['report'];
}

/** A service in another process. It starts on the first call, and again after a crash. */
export class Child<S extends Service> {
  readonly #settings: ChildSettings;
  readonly #calls = new Map<number, Call>();
  #process: ChildProcess | undefined;
  #watchdog: NodeJS.Timeout | undefined;
  #nextId = 0;
  /** How often the process has ended by itself, was killed from outside, or fell silent amid several calls. */
  crashes = 0;
  /** How often it was killed for its silence in one call. */
  hangs = 0;

  constructor(settings: ChildSettings) {
    this.#settings = settings;
  }

  get isRunning(): boolean {
    return this.#process !== undefined;
  }

  /** A cancel rejects at once. The child follows at its next pass or tile. */
  async call<M extends keyof S & string>(
    method: M,
    input: Parameters<S[M]>[0],
    { signal, report }: Monitor,
  ): Promise<Awaited<ReturnType<S[M]>>> {
    signal.throwIfAborted();
    const child = (this.#process ??= this.#start());
    const id = this.#nextId++;
    const cancel = (): void => {
      this.#calls.get(id)?.reject(signal.reason);
      this.#process?.send({ id, cancel: true }, () => {});
    };
    signal.addEventListener('abort', cancel);
    try {
      return await new Promise<never>((resolve, reject) => {
        const request = { id, method, input };
        this.#calls.set(id, { request, signal, resolve, reject, report: (step) => signal.aborted || report(step) });
        if (this.#calls.size === 1) this.#resetWatchdog();
        child.send(request, () => {});
      });
    } finally {
      signal.removeEventListener('abort', cancel);
    }
  }

  stop(cause = 'was stopped'): void {
    this.#process?.kill('SIGKILL');
    this.#process = undefined;
    for (const call of this.#calls.values()) call.reject(new Error(`${this.#settings.role} ${cause}`));
    this.#calls.clear();
    this.#resetWatchdog();
  }

  /** The calls that only waited behind the one at fault go to a new process. */
  #lose(cause: string): void {
    const waiting = this.#settings.isConcurrent
      ? []
      : [...this.#calls].slice(1).filter(([, { signal }]) => !signal.aborted);
    for (const [id] of waiting) this.#calls.delete(id);
    this.stop(cause);
    for (const [id, call] of waiting) {
      this.#calls.set(id, call);
      (this.#process ??= this.#start()).send(call.request, () => {});
    }
    this.#resetWatchdog();
  }

  #start(): ChildProcess {
    const child = fork(this.#settings.script, {
      serialization: 'advanced',
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      execArgv: [],
    });
    if (this.#settings.yields) lowerPriority(child);
    const lost = (cause: string): void => {
      if (this.#process !== child) return;
      this.crashes++;
      this.#settings.log(`${this.#settings.role} ${cause}`);
      this.#lose(cause);
    };
    for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', this.#settings.log);
    child.on('message', (message: FromChild) => this.#receive(message));
    child.on('error', (error) => lost(`could not start (${error.message})`));
    child.on('exit', (code, signal) => lost(`crashed (${signal ?? `exit code ${code}`})`));
    return child;
  }

  #receive(message: FromChild): void {
    const call = this.#calls.get(message.id);
    if (!call) return;
    if ('step' in message) {
      try {
        call.report(message.step);
      } catch (error) {
        call.reject(error);
      }
    } else {
      this.#calls.delete(message.id);
      if (!('error' in message)) call.resolve(message.result as never);
      else
        call.reject(
          message.error.code
            ? new Failure(message.error.code, message.error.message)
            : new Error(message.error.message),
        );
    }
    this.#resetWatchdog();
  }

  #resetWatchdog(): void {
    const { silenceMs, isConcurrent } = this.#settings;
    clearInterval(this.#watchdog);
    if (this.#calls.size === 0) return;
    let ticks = 0;
    this.#watchdog = setInterval(() => {
      if (++ticks < WATCHDOG_TICKS) return;
      // Any of several calls may be at fault, so each is worth another try, as after a crash.
      if (isConcurrent && this.#calls.size > 1) this.crashes++;
      else this.hangs++;
      this.#lose(`did not answer in ${silenceMs / 1000} s`);
    }, silenceMs / WATCHDOG_TICKS);
  }
}

function lowerPriority({ pid }: ChildProcess): void {
  try {
    if (pid) setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // It is lower already.
  }
}
