import { fork, type ChildProcess } from 'node:child_process';
import { constants, setPriority } from 'node:os';
import { createBirpc, type BirpcReturn } from 'birpc';
import { Failure } from '../util/failure';
import type { Monitor, Step } from '../api/progress';
import { unlessAborted } from '../util/unlessAborted';
import type { CallRequest, ChildFunctions, ParentFunctions, Service } from './messages';
import { endWithThisProcess } from './parentWatch';

/** The watchdog counts ticks and not time, so that a sleep of the machine, however long, counts as one tick. */
const WATCHDOG_TICKS = 20;

export interface ChildSettings {
  script: string;
  /** An error names the process by this, such as "the renderer". */
  role: string;
  /** A busy child that sends nothing for this long is killed. */
  silenceMs: number;
  /** Receives what the child prints. */
  log: (text: string) => void;
  /** Is called once the process has been lost. */
  onCrash?: () => void;
  /** The child runs at a low priority, so that other programs get the CPU first. */
  yields?: boolean;
  /** The child works on several calls at once, so a crash can't be blamed on one of them. */
  isConcurrent?: boolean;
  /** Options for the child's Node.js. */
  execArgv?: string[];
}

/** One run of the child process. `calls` holds those that it has not answered, oldest first. */
interface Connection {
  process: ChildProcess;
  rpc: BirpcReturn<ChildFunctions, ParentFunctions>;
  calls: Map<number, Monitor>;
  /** The ids of the calls that were only queued when the process was lost. */
  blameless?: number[];
}

/** A service in another process, which starts on the first call and again after a crash. */
export class Child<S extends Service> {
  readonly #settings: ChildSettings;
  #connection: Connection | undefined;
  #watchdog: NodeJS.Timeout | undefined;
  #nextId = 0;
  /** How often the process has exited, was killed from outside, or fell silent amid several calls. */
  crashes = 0;
  /** How often the watchdog killed it for its silence in a single call. */
  hangs = 0;

  constructor(settings: ChildSettings) {
    this.#settings = settings;
  }

  get isRunning(): boolean {
    return this.#connection !== undefined;
  }

  /** A cancel rejects the call at once. The child stops at its next pass or tile. */
  async call<M extends keyof S & string>(
    method: M,
    input: Parameters<S[M]>[0],
    { signal, report }: Monitor,
  ): Promise<Awaited<ReturnType<S[M]>>> {
    signal.throwIfAborted();
    const id = this.#nextId++;
    const reply = new Promise<never>((resolve, reject) => {
      const onStep = (step: Step): void => {
        try {
          if (!signal.aborted) report(step);
        } catch (error) {
          reject(error instanceof Error ? error : new Error(String(error)));
        }
      };
      this.#send({ id, method, input }, { signal, report: onStep }).then(resolve, reject);
    });
    return unlessAborted(reply, signal, () => void this.#connection?.rpc.cancel(id));
  }

  /** Kills the process, and rejects its calls with `cause`. */
  stop(cause = 'was stopped'): void {
    this.#connection?.process.kill('SIGKILL');
    this.#connection?.rpc.$close(new Error(`${this.#settings.role} ${cause}`));
    this.#connection = undefined;
    this.#resetWatchdog();
  }

  async #send(request: CallRequest, monitor: Monitor): Promise<never> {
    const connection = (this.#connection ??= this.#start());
    if (connection.calls.set(request.id, monitor).size === 1) this.#resetWatchdog();
    let outcome;
    try {
      outcome = await connection.rpc.run(request);
    } catch (error) {
      if (!connection.blameless?.includes(request.id) || monitor.signal.aborted) throw error;
      return this.#send(request, monitor);
    } finally {
      connection.calls.delete(request.id);
      this.#resetWatchdog();
    }
    if ('result' in outcome) return outcome.result as never;
    const { code, message } = outcome.error;
    throw code ? new Failure(code, message) : new Error(message);
  }

  /** Fails the call that was running. Those that were queued behind it are sent to a new process. */
  #lose(connection: Connection, cause: string): void {
    if (!this.#settings.isConcurrent) connection.blameless = [...connection.calls.keys()].slice(1);
    this.stop(cause);
  }

  #start(): Connection {
    const { script, role, log, yields, execArgv = [] } = this.#settings;
    const child = fork(script, { serialization: 'advanced', stdio: ['ignore', 'pipe', 'pipe', 'ipc'], execArgv });
    endWithThisProcess(child);
    if (yields) lowerPriority(child);
    const report: ParentFunctions['report'] = (id, step) => {
      connection.calls.get(id)?.report(step);
      this.#resetWatchdog();
    };
    const rpc = createBirpc<ChildFunctions, ParentFunctions>(
      { report },
      {
        post: (message: object) => child.send(message, () => {}),
        on: (receive) => void child.on('message', receive),
        eventNames: ['cancel'],
        // A call may take any time, as long as the watchdog sees progress.
        timeout: -1,
      },
    );
    const connection: Connection = { process: child, rpc, calls: new Map() };
    const onCrash = (cause: string): void => {
      if (this.#connection !== connection) return;
      this.crashes++;
      log(`${role} ${cause}`);
      this.#lose(connection, cause);
      this.#settings.onCrash?.();
    };
    for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', log);
    child.on('error', (error) => onCrash(`could not start (${error.message})`));
    child.on('exit', (code, signal) => onCrash(`crashed (${signal ?? `exit code ${code}`})`));
    return connection;
  }

  #resetWatchdog(): void {
    const { silenceMs, isConcurrent } = this.#settings;
    const connection = this.#connection;
    clearInterval(this.#watchdog);
    if (!connection?.calls.size) return;
    let ticks = 0;
    this.#watchdog = setInterval(() => {
      if (++ticks < WATCHDOG_TICKS) return;
      // Any of several calls may be at fault, so each is worth another try, as after a crash.
      if (isConcurrent && connection.calls.size > 1) this.crashes++;
      else this.hangs++;
      this.#lose(connection, `did not answer in ${silenceMs / 1000} s`);
    }, silenceMs / WATCHDOG_TICKS);
  }
}

function lowerPriority({ pid }: ChildProcess): void {
  try {
    if (pid) setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // Its priority is lower already, and raising one needs privileges.
  }
}
