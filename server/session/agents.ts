import { once } from 'node:events';
import { basename, isAbsolute, resolve } from 'node:path';
import { clamp } from 'es-toolkit';
import { AGENT_LIMITS, type AgentCall, type AgentReply } from '../api/agentTool';
import { cancelled, Failure } from '../util/failure';
import type { ParseOptions } from '../api/options';
import { parsePageRanges, selectPages } from '../api/pageRanges';
import { describeProgress } from '../api/progress';
import { withFrontMatter } from '../markdown/frontMatter';
import { factsOf } from '../results/annotations';
import { AgentJob, storedResult } from './agentJob';
import { excerptOf } from './excerpt';
import type { Session } from './session';
import type { Sessions } from './sessions';
import { UnsavedResult } from './unsavedResult';

/** How long unsaved pages stay in memory after the last job on their source. */
const UNSAVED_MS = 30 * 60_000;

/** Answers agents within their time and size limits, however long a file takes. */
export class Agents {
  readonly #sessions: Sessions;
  readonly #running = new Set<AgentJob>();
  /** The unsaved pages of each source, by its path. */
  readonly #unsaved = new Map<string, { result: UnsavedResult; expiry?: NodeJS.Timeout }>();

  constructor(sessions: Sessions) {
    this.#sessions = sessions;
  }

  async call(call: AgentCall, defaults: ParseOptions, signal: AbortSignal): Promise<AgentReply> {
    const { password, save, waitSeconds = AGENT_LIMITS.waitSeconds.usual } = call;
    if (!isAbsolute(call.path)) throw new Failure('usage', 'give the absolute path of the file');
    // The path is spelt as the editor spells it, so that both work on one session.
    const path = resolve(call.path).replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
    const options = { ...defaults, password, pages: call.pages ? parsePageRanges(call.pages) : undefined };
    const deadline = AbortSignal.timeout(Math.round(1000 * clamp(waitSeconds, 0, AGENT_LIMITS.waitSeconds.most)));
    return this.#sessions.use(path, (session) =>
      awaitReply(call, this.#start(session, options, save), signal, deadline),
    );
  }

  /** Stops the jobs on one source, or else all jobs. Their finished pages are written first. */
  async stop(path?: string): Promise<void> {
    const jobs = path === undefined ? [...this.#running] : this.#jobsOn(path);
    for (const job of jobs) job.stop();
    await Promise.all(jobs.map(({ ended }) => ended));
  }

  #jobsOn(path: string): AgentJob[] {
    return [...this.#running].filter((job) => job.request.session.path === path);
  }

  #start(session: Session, options: ParseOptions, save: boolean | undefined): AgentJob {
    const { path } = session;
    const unsaved = this.#unsaved.get(path) ?? { result: new UnsavedResult() };
    clearTimeout(unsaved.expiry);
    this.#unsaved.set(path, unsaved);
    const job = new AgentJob(
      { session, options, save, unsaved: unsaved.result, others: this.#jobsOn(path) },
      this.#sessions,
    );
    this.#running.add(job);
    void job.ended.then(() => {
      this.#running.delete(job);
      if (this.#jobsOn(path).length === 0)
        unsaved.expiry = setTimeout(() => this.#unsaved.delete(path), UNSAVED_MS).unref();
    });
    return job;
  }
}

async function awaitReply(
  call: AgentCall,
  job: AgentJob,
  signal: AbortSignal,
  deadline: AbortSignal,
): Promise<AgentReply> {
  const answered = new AbortController();
  const waiting = AbortSignal.any([signal, deadline, answered.signal]);
  try {
    while (!signal.aborted) {
      // It listens before it looks, so that no advance is missed.
      const advance = once(job.request.session.events, 'advance', { signal: waiting }).catch(() => {});
      const { reply, isReady } = await replySoFar(call, job);
      if (isReady) return reply;
      if (deadline.aborted) return { ...reply, progress: progressOf(job) };
      await advance;
    }
  } finally {
    answered.abort();
  }
  job.stop();
  throw cancelled();
}

/** Returns what could be answered at this moment. The reply `isReady` if waiting would add nothing to it. */
async function replySoFar(call: AgentCall, job: AgentJob): Promise<{ reply: AgentReply; isReady: boolean }> {
  const { options, session, unsaved } = job.request;
  const { jobs, isSaved, writeFault } = relevantJobs(job);
  // The jobs are looked at before the result, since a job that has ended has committed all its pages.
  const running = jobs.filter(({ isRunning }) => isRunning);
  const { source } = job;
  const stored = await storedResult(session);
  const map = isSaved ? stored : unsaved.over(stored);

  const paths = isSaved ? session.file.paths : undefined;
  const fault = writeFault && call.save !== false ? `The text is not saved: ${writeFault}.` : undefined;
  const notices = [paths?.notice ?? [], fault ?? [], ...jobs.map((other) => other.notices)].flat();
  const facts = { outputPath: paths?.markdown, notices: [...new Set(notices)] };
  // The next call goes on as this one does, without another try at a disk that has failed.
  const save = writeFault ? false : call.save;
  if (!source) {
    if (!running.includes(job)) throw job.error;
    const next = { pages: call.pages, offset: call.offset, save, flags: call.flags };
    return {
      reply: { ...facts, pageCount: 0, pages: '', markdown: '', flags: [], moreFlags: 0, next },
      isReady: false,
    };
  }

  const wanted = selectPages(options.pages, source.pageCount);
  const isClaimed = (number: number): boolean => running.some(({ claimed }) => claimed.has(number));
  const finished = map.pages.filter(
    (page) => page.sourceHash === source.hash && !(page.failure && isClaimed(page.number)),
  );
  const done = new Set(finished.map(({ number }) => number));
  const lacking = wanted.find((number) => !done.has(number));
  const isComing = lacking !== undefined && isClaimed(lacking);
  if (lacking === wanted[0] && !isComing) {
    const cause = jobs.find(({ error }) => error)?.error as Error | undefined;
    throw cause ?? new Failure('input', `page ${lacking} could not be read`);
  }
  const { isFull, next, ...excerpt } = excerptOf(map, wanted, done, { ...call, flags: call.flags ?? options.flags });
  const hasFrontMatter = (call.frontMatter ?? options.frontMatter) && !call.offset && excerpt.pages !== '';
  const head = hasFrontMatter ? factsOf(map).lines(basename(session.path), source.pageCount, excerpt.pages) : [];
  const reply = {
    ...facts,
    pageCount: source.pageCount,
    ...excerpt,
    markdown: withFrontMatter(head, excerpt.markdown),
    next: next && { ...next, save, flags: call.flags },
  };
  return { reply, isReady: isFull || !isComing };
}

/** A reply from the saved result owes nothing to the jobs that keep their pages in memory. */
function relevantJobs(job: AgentJob): { jobs: AgentJob[]; isSaved: boolean; writeFault?: string } {
  const jobs = [...job.request.others, job];
  const writeFault = jobs.find((other) => other.writeFault)?.writeFault;
  const isSaved = job.saves && !writeFault;
  return { jobs: jobs.filter(({ saves }) => saves || !isSaved), isSaved, writeFault };
}

function progressOf(job: AgentJob): string {
  const latest = relevantJobs(job).jobs.findLast(({ isRunning, progress }) => isRunning && progress);
  return describeProgress(latest?.progress ?? { step: { stage: 'queued' } });
}
