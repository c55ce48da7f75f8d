import { cancelled, causeOf, hasCode } from '../api/failure';
import type { ParseOptions } from '../api/options';
import type { Progress } from '../api/progress';
import { SourceMap } from '../markdown/edits/sourceMap';
import { parseInto, type Parser } from '../pipeline/driver';
import type { Job } from '../pipeline/pipeline';
import { WriteFailure } from '../results/folder';
import type { Session } from './session';
import type { Sessions } from './sessions';
import type { UnsavedResult } from './unsavedResult';

const ENCRYPTED = 'The PDF is encrypted, so no decrypted copy is saved. If the user wants one, call with "save": true.';
const NOTHING_STORED = new SourceMap({ pages: [], text: '' });

export interface AgentRequest {
  path: string;
  options: ParseOptions;
  /** By default the pages are saved, unless the source is encrypted. */
  save?: boolean;
}

/** Returns an empty result if the outputs can't even be read, since the source still can. */
export function storedResult({ file }: Session): Promise<SourceMap> {
  return file.current().catch(() => NOTHING_STORED);
}

/** A parse that goes on between an agent's calls. It takes the pages that are neither read already nor another job's. */
export class AgentJob {
  readonly path: string;
  readonly ended: Promise<void>;
  readonly notices: string[] = [];
  isRunning = true;
  claimed = new Set<number>();
  /** It is known once the source is open. */
  source?: { pageCount: number; hash: string };
  progress?: Progress;
  error?: unknown;
  /** Whether its pages go into the outputs. Otherwise they stay in memory. */
  saves: boolean;
  /** Why it stopped saving, if the outputs could not be written. */
  writeFault?: string;
  readonly #stop = new AbortController();
  readonly #others: readonly AgentJob[];
  readonly #announce: () => void;

  /** `others` are the jobs that are running on the same source. The job tells of its advances through the session's events. */
  constructor(
    request: AgentRequest,
    session: Session,
    sessions: Sessions,
    unsaved: UnsavedResult,
    others: readonly AgentJob[],
  ) {
    this.path = request.path;
    this.saves = request.save ?? true;
    this.#others = others;
    this.#announce = () => void session.events.emit('advance');
    // The job outlives the call that started it, so it holds the session itself.
    this.ended = sessions
      .use(request.path, () => this.#run(request, session, sessions.pipeline, unsaved))
      .then(
        (notices) => void this.notices.push(...notices),
        (error: unknown) => void (this.error = error),
      )
      .finally(() => {
        this.isRunning = false;
        this.#announce();
      });
  }

  stop(): void {
    this.#stop.abort(cancelled());
  }

  async #run(
    { path, options, save }: AgentRequest,
    session: Session,
    parser: Parser,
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
    if (save === undefined && (await isEncrypted(parser, job))) {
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
    const writer = unsaved.writerOver(await storedResult(session));
    const { notices, stoppedBy } = await parseInto(writer, parser, { ...job, onCommit: this.#announce });
    if (stoppedBy) throw stoppedBy;
    return notices;
  }

  #stopSaving(writeFault: string): void {
    this.saves = false;
    this.writeFault = writeFault;
  }

  #claim(pages: readonly number[], source: AgentJob['source']): number[] {
    // What another job keeps in memory does not reach the outputs.
    const sharers = this.#others.filter(({ saves }) => saves || !this.saves);
    this.source = source;
    this.claimed = new Set(pages.filter((page) => !sharers.some(({ claimed }) => claimed.has(page))));
    this.#announce();
    return [...this.claimed];
  }
}

/** A parse of no page opens the file at once, whereas any other request would wait for the jobs that are ahead. */
async function isEncrypted(parser: Parser, job: Job): Promise<boolean> {
  let found = false;
  const plan: Job['plan'] = (_, source) => {
    found = source.isEncrypted;
    return [];
  };
  await parser.parse({ ...job, plan }).next();
  return found;
}
