import { cancelled, causeOf, hasCode } from '../util/failure';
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
  session: Session;
  options: ParseOptions;
  /** By default the pages are saved, unless the source is encrypted. */
  save?: boolean;
  unsaved: UnsavedResult;
  /** The jobs that are running on the same source. */
  others: readonly AgentJob[];
}

/** Returns an empty result if the outputs can't even be read, since the source still can. */
export function storedResult({ file }: Session): Promise<SourceMap> {
  return file.current().catch(() => NOTHING_STORED);
}

/** A parse that goes on between an agent's calls. It takes the pages that are neither read already nor another job's. */
export class AgentJob {
  readonly request: AgentRequest;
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

  constructor(request: AgentRequest, sessions: Sessions) {
    this.request = request;
    this.saves = request.save ?? true;
    // The job outlives the call that started it, so it holds the session itself.
    this.ended = sessions
      .use(request.session.path, () => this.#run(sessions.pipeline))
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

  async #run(parser: Parser): Promise<string[]> {
    const { session, options, save, unsaved, others } = this.request;
    const job: Job = {
      path: session.path,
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
    const knownFault = others.find(({ writeFault }) => writeFault)?.writeFault;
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

  readonly #announce = (): void => void this.request.session.events.emit('advance');

  #stopSaving(writeFault: string): void {
    this.saves = false;
    this.writeFault = writeFault;
  }

  #claim(pages: readonly number[], source: AgentJob['source']): number[] {
    // What another job keeps in memory does not reach the outputs.
    const sharers = this.request.others.filter(({ saves }) => saves || !this.saves);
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
