import { dirname } from 'node:path';
import { choosePlace } from '../pipeline/outputs/place';
import type { Pipeline } from '../pipeline/pipeline';
import { Session, type Tools } from './session';

/** A session stays until everyone who holds it has let go. */
export interface Hold {
  session: Session;
  release(): void;
}

/** One session for each source that is in use, so that all who work on a result take turns. */
export class Sessions {
  readonly #held = new Map<string, { session: Session; count: number }>();
  readonly #tools: Tools;
  readonly #onChange: (session: Session) => void;

  constructor(tools: Tools, onChange: (session: Session) => void = () => {}) {
    this.#tools = tools;
    this.#onChange = onChange;
  }

  get pipeline(): Pipeline {
    return this.#tools.pipeline;
  }

  /** `path` is the source's. Its outputs lie beside it. */
  async hold(path: string, where: { stemIsShared?: boolean } = {}): Promise<Hold> {
    const place =
      this.#held.get(path)?.session.file.place ?? (await choosePlace(path, dirname(path), where.stemIsShared));
    const entry: { session: Session; count: number } = this.#held.get(path) ?? {
      count: 0,
      session: new Session(path, place, this.#tools, () => this.#onChange(entry.session)),
    };
    this.#held.set(path, entry);
    entry.count++;
    return { session: entry.session, release: () => void (--entry.count === 0 && this.#held.delete(path)) };
  }

  async use<T>(path: string, work: (session: Session) => Promise<T>, where?: { stemIsShared?: boolean }): Promise<T> {
    const hold = await this.hold(path, where);
    try {
      return await work(hold.session);
    } finally {
      hold.release();
    }
  }
}
