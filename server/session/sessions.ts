import { dirname } from 'node:path';
import pLimit from 'p-limit';
import { locateResult, holdsResultOf, type LocatedResult, type Search } from '../results/moved/locateResult';
import type { Pipeline } from '../pipeline/pipeline';
import { Session, type Tools } from './session';

/** A session stays until everyone who holds it has let go. */
export interface Hold {
  session: Session;
  release(): void;
}

type Naming = Pick<Search, 'stemIsShared'>;

interface Entry {
  session: Session;
  count: number;
  naming?: Naming;
}

/** Keeps one session for each source that is in use, so that all who work on a result share its state. */
export class Sessions {
  readonly #held = new Map<string, Entry>();
  readonly #tools: Tools;
  readonly #onChange: (session: Session) => void;
  /** A search may tie a result to another source, so searches and renames run one at a time. */
  readonly #searches = pLimit(1);

  constructor(tools: Tools, onChange: (session: Session) => void = () => {}) {
    this.#tools = tools;
    this.#onChange = onChange;
  }

  get pipeline(): Pipeline {
    return this.#tools.pipeline;
  }

  get all(): Session[] {
    return [...this.#held.values()].map(({ session }) => session);
  }

  /** `path` is the source's. Its outputs lie beside it, unless the user has moved them. */
  async hold(path: string, naming?: Naming): Promise<Hold> {
    const known = this.#held.get(path);
    if (known && (await this.#needsNoSearch(known.session)) && this.#held.get(path) === known) return this.#take(known);
    return this.#searches(async () => {
      const found = await this.#find(path, naming ?? this.#held.get(path)?.naming);
      const entry: Entry = this.#held.get(path) ?? {
        count: 0,
        session: new Session(path, found.paths, this.#tools, () => this.#onChange(entry.session)),
      };
      entry.naming = naming ?? entry.naming;
      entry.session.moveTo(found);
      this.#held.set(path, entry);
      const hold = this.#take(entry);
      const rivals = this.all.filter((other) => other.path !== path && other.file.paths.record === found.paths.record);
      await this.#findAgain(rivals);
      return hold;
    });
  }

  async use<T>(path: string, work: (session: Session) => Promise<T>, naming?: Naming): Promise<T> {
    const hold = await this.hold(path, naming);
    try {
      return await work(hold.session);
    } finally {
      hold.release();
    }
  }

  /** Runs `work`, which may move results or tie them to other sources, and then has each session find its own again. */
  rearrange<T>(work: () => Promise<T>): Promise<T> {
    return this.#searches(() => work().finally(() => this.#findAgain(this.all)));
  }

  #take(entry: Entry): Hold {
    const { session } = entry;
    entry.count++;
    return { session, release: () => void (--entry.count === 0 && this.#held.delete(session.path)) };
  }

  async #needsNoSearch({ isBusy, file, path }: Session): Promise<boolean> {
    return isBusy || holdsResultOf(file.paths, path, this.#tools.workspace);
  }

  #find(path: string, naming: Naming | undefined): Promise<LocatedResult> {
    return locateResult(path, dirname(path), { ...naming, workspace: this.#tools.workspace });
  }

  async #findAgain(sessions: readonly Session[]): Promise<void> {
    for (const session of sessions) {
      if (await this.#needsNoSearch(session)) continue;
      // A fault comes up again when the session is next used.
      const found = await this.#find(session.path, this.#held.get(session.path)?.naming).catch(() => undefined);
      if (found) session.moveTo(found);
    }
  }
}
