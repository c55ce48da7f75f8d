import { isAbsolute, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AGENT_LIMITS, type AgentCall, type AgentReply } from '../api/agentTool';
import { cancelled, Failure } from '../api/failure';
import type { ParseOptions } from '../api/options';
import { parsePageRanges, selectPages } from '../api/pageRanges';
import { describeProgress } from '../api/progress';
import type { OutputPaths } from '../results/outputPaths';
import { AgentJob, storedResult, type AgentOrder } from './agentJob';
import { clamp, excerptOf } from './excerpt';
import type { Sessions } from './sessions';
import { UnsavedResult } from './unsavedResult';

const POLL_MS = 100;
/** How long unsaved pages stay in memory after the last job on their source. */
const UNSAVED_MS = 30 * 60_000;

/** Answers agents within their time and size limits, however long a file takes. */
export class Agents {
  readonly #sessions: Sessions;
  readonly #running = new Set<AgentJob>();
  /** By the source's path. */
  readonly #unsaved = new Map<string, { result: UnsavedResult; expiry?: NodeJS.Timeout }>();

  constructor(sessions: Sessions) {
    this.#sessions = sessions;
  }

  async call(call: AgentCall, defaults: ParseOptions, signal: AbortSignal): Promise<AgentReply> {
    const { password, save, waitSeconds = AGENT_LIMITS.waitSeconds.usual } = call;
    if (!isAbsolute(call.path)) throw new Failure('usage', 'give the absolute path of the file');
    // Spelt as the editor spells it, so that both work on one session.
    const path = resolve(call.path).replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
    const options = { ...defaults, password, pages: call.pages ? parsePageRanges(call.pages) : undefined };
    const deadline = performance.now() + 1000 * clamp(waitSeconds, 0, AGENT_LIMITS.waitSeconds.most);

    return this.#sessions.use(path, async (session) => {
      const { own, unsaved } = this.#start({ path, options, save });
      const all = this.#jobsOn(path);
      for (; ; await sleep(POLL_MS)) {
        if (signal.aborted) {
          own.stop();
          throw cancelled();
        }
        const writeFault = all.find((job) => job.writeFault)?.writeFault;
        const isSaved = own.saves && !writeFault;
        const jobs = all.filter(({ saves }) => saves || !isSaved);
        const live = jobs.filter((job) => this.#running.has(job));
        const stored = await storedResult(session);
        const map = isSaved ? stored : unsaved.over(stored);
        const isLate = performance.now() >= deadline;
        const faults = writeFault && save !== false ? [`The text is not saved: ${writeFault}.`] : [];
        const facts = factsOf(isSaved ? session.file.paths : undefined, [
          ...faults,
          ...jobs.flatMap(({ notices }) => notices),
        ]);
        // The next call goes on as this one does, without another try at a disk that has failed.
        const going = (next: AgentReply['next']): AgentReply['next'] =>
          next && { ...next, save: writeFault ? false : save };
        const progress = describeProgress(
          live.findLast((job) => job.progress)?.progress ?? { step: { stage: 'queued' } },
        );
        if (!own.source) {
          if (!live.includes(own)) throw own.error;
          if (!isLate) continue;
          const next = going({ pages: call.pages, offset: call.offset });
          return { ...facts, pageCount: 0, pages: '', markdown: '', flags: [], moreFlags: 0, next, progress };
        }

        const { pageCount, hash } = own.source;
        const wanted = selectPages(options.pages, pageCount);
        const isClaimed = (number: number): boolean => live.some(({ claimed }) => claimed.has(number));
        const done = new Set(
          map.pages
            .filter((page) => page.sourceHash === hash && !(page.failure && isClaimed(page.number)))
            .map(({ number }) => number),
        );
        const lacking = wanted.find((number) => !done.has(number));
        const isStuck = lacking !== undefined && !isClaimed(lacking);
        if (isStuck && lacking === wanted[0])
          throw (
            (jobs.find(({ error }) => error)?.error as Error | undefined) ??
            new Failure('input', `page ${lacking} could not be read`)
          );
        const { isFull, ...excerpt } = excerptOf(map, wanted, done, call);
        const reply = { ...facts, pageCount, ...excerpt, next: going(excerpt.next) };
        if (isFull || lacking === undefined || isStuck) return reply;
        if (isLate) return { ...reply, progress };
      }
    });
  }

  /** Without `path`, all jobs. The finished pages are written first. */
  async stop(path?: string): Promise<void> {
    const jobs = path === undefined ? [...this.#running] : this.#jobsOn(path);
    for (const job of jobs) job.stop();
    await Promise.all(jobs.map(({ ended }) => ended));
  }

  #jobsOn(path: string): AgentJob[] {
    return [...this.#running].filter((job) => job.path === path);
  }

  #start(order: AgentOrder): { own: AgentJob; unsaved: UnsavedResult } {
    const { path } = order;
    const unsaved = this.#unsaved.get(path) ?? { result: new UnsavedResult() };
    clearTimeout(unsaved.expiry);
    this.#unsaved.set(path, unsaved);
    const own = new AgentJob(order, this.#sessions, unsaved.result, this.#jobsOn(path));
    this.#running.add(own);
    void own.ended.then(() => {
      this.#running.delete(own);
      if (this.#jobsOn(path).length === 0)
        unsaved.expiry = setTimeout(() => this.#unsaved.delete(path), UNSAVED_MS).unref();
    });
    return { own, unsaved: unsaved.result };
  }
}

/** `paths` is where the pages are saved, if they are. */
function factsOf(
  paths: OutputPaths | undefined,
  notices: readonly string[],
): Pick<AgentReply, 'outputPath' | 'notices'> {
  return { outputPath: paths?.markdown, notices: [...new Set([...(paths?.notice ? [paths.notice] : []), ...notices])] };
}
