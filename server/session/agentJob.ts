import { cancelled, causeOf, hasCode } from '../api/failure';
import type { ParseOptions } from '../api/options';
import type { Progress } from '../api/progress';
import { WriteFailure } from '../results/folder';
import type { Job } from '../pipeline/pipeline';
import { SourceMap } from '../markdown/edits/sourceMap';
import type { Session } from './session';
import type { Sessions } from './sessions';
import type { UnsavedResult } from './unsavedResult';

const ENCRYPTED = 'The PDF is encrypted, so no decrypted copy is saved. If the user wants one, call with "save": true.';
const NOTHING_STORED = new SourceMap({ pages: [], text: '' });

export interface AgentOrder {
  path: string;
  options: ParseOptions;
  /** Absent means yes, unless the source is encrypted. */
  save?: boolean;
}

/** Where the outputs can't even be read, the source still can. */
export function storedResult({ file }: Session): Promise<SourceMap> {
  return file.current().catch(() => NOTHING_STORED);
}

/** A parse that goes on between an agent's calls. It takes the pages that are neither read already nor another job's. */
export class AgentJob {
  readonly path: string;
  readonly ended: Promise<void>;
  claimed = new Set<number>();
  source?: { pageCount: number; hash: string };
  progress?: Progress;
  notices: string[] = [];
  error?: unknown;
  /** Whether its pages go into the outputs. Otherwise they stay in memory. */
  saves: boolean;
  /** Why it stopped saving, where that was the disk's doing. */
  writeFault?: string;
  readonly #stop = new AbortController();
  readonly #others: readonly AgentJob[];

  /** `others` are the jobs that are running on the same source. */
  constructor(order: AgentOrder, sessions: Sessions, unsaved: UnsavedResult, others: readonly AgentJob[]) {
    this.path = order.path;
    this.saves = order.save ?? true;
    this.#others = others;
    this.ended = sessions
      .use(order.path, (session) => this.#run(order, session, sessions.pipeline, unsaved))
      .then(
        (notices) => void this.notices.push(...notices),
        (error: unknown) => void (this.error = error),
      );
  }

  stop(): void {
    this.#stop.abort(cancelled());
  }

  async #run(
    { path, options, save }: AgentOrder,
    session: Session,
    pipeline: Sessions['pipeline'],
    unsaved: UnsavedResult,
  ): Promise<string[]> {
    const job: Job = {
      path,
      options,
      rank: 'agent',
      signal: this.#stop.signal,
      onProgress: (progress) => (this.progress = progress),
      plan: (pages, source) => this.#claim(pages, source),
    };
    if (save === undefined && (await isEncrypted(pipeline, job))) {
      this.saves = false;
      this.notices.push(ENCRYPTED);
    }
    // A full disk shows only once a page has been read, and another try would read that page again.
    const knownFault = this.#others.find(({ writeFault }) => writeFault)?.writeFault;
    if (this.saves && knownFault) this.#stopSaving(knownFault);
    try {
      if (this.saves) return (await session.parse({ ...job, resume: true })).notices;
    } catch (error) {
      if (!(error instanceof WriteFailure) && !hasCode(error, 'edited')) throw error;
      this.#stopSaving(causeOf(error));
    }
    return unsaved.parse(pipeline, job, await storedResult(session));
  }

  #stopSaving(writeFault: string): void {
    [this.saves, this.writeFault] = [false, writeFault];
  }

  #claim(pages: readonly number[], source: AgentJob['source']): number[] {
    // What another job keeps in memory does not reach the outputs.
    const sharers = this.#others.filter(({ saves }) => saves || !this.saves);
    this.source = source;
    this.claimed = new Set(pages.filter((page) => !sharers.some(({ claimed }) => claimed.has(page))));
    return [...this.claimed];
  }
}

/** A parse of no page opens the file at once, where any other request would wait for the jobs that are ahead. */
async function isEncrypted(pipeline: Sessions['pipeline'], job: Job): Promise<boolean> {
  let found = false;
  const plan: Job['plan'] = (_, source) => {
    found = source.isEncrypted;
    return [];
  };
  await pipeline.parse({ ...job, plan }).next();
  return found;
}
