import { applyPatch, structuredPatch } from 'diff';
import { takeRightWhile } from 'es-toolkit';
import type { OutputRecord } from './record';

const MAX_STEPS = 50;
/** A change is undone around later typing only if this many lines on each side of it are as they were. */
const CONTEXT_LINES = 2;

export interface Version {
  record: OutputRecord;
  text: string;
}

export interface Change {
  before: Version;
  after: Version;
  isCorrection: boolean;
}

/** The last step of each list is the next one to undo, or to redo. */
export interface Steps {
  done: Change[];
  undone: Change[];
}

export type Direction = 'undo' | 'redo';

/** The history holds Pagefork's own changes of a result. The editor undoes their text, and this brings back the boxes and flags that go with it. */
export class History {
  #done: Change[] = [];
  #undone: Change[] = [];

  add(change: Change): void {
    this.#done = [...this.#done, change].slice(-MAX_STEPS);
    this.#undone = [];
  }

  /** The corrections that lie between the nearest parses on either side. */
  get corrections(): Steps {
    const [done, undone] = [this.#done, this.#undone].map((all) => takeRightWhile(all, (one) => one.isCorrection));
    return { done, undone };
  }

  reset(steps?: Steps): void {
    this.#done = steps?.done ?? [];
    this.#undone = steps?.undone ?? [];
  }

  /** Returns the next change to undo or to redo, if it is a correction. */
  next(direction: Direction): Change | undefined {
    const change = (direction === 'undo' ? this.#done : this.#undone).at(-1);
    return change?.isCorrection ? change : undefined;
  }

  /** Returns the version that the next step makes of a text. It keeps what was typed since, and fails if that is in the way. */
  target(direction: Direction, text: string): Version | undefined {
    const change = this.next(direction);
    if (!change) return undefined;
    const [from, to] = direction === 'undo' ? [change.after, change.before] : [change.before, change.after];
    if (from.text === text) return to;
    const patch = structuredPatch('', '', from.text, to.text, '', '', { context: CONTEXT_LINES });
    const patched = applyPatch(text, patch);
    return patched === false ? undefined : { record: to.record, text: patched };
  }

  /** Notes that the next step was taken, from a text to its `target`. */
  step(direction: Direction, text: string, target: Version): void {
    const [from, to] = direction === 'undo' ? [this.#done, this.#undone] : [this.#undone, this.#done];
    const { before, after } = from.pop()!;
    const [left, reached] = [{ ...(direction === 'undo' ? after : before), text }, target];
    to.push({
      ...(direction === 'undo' ? { before: reached, after: left } : { before: left, after: reached }),
      isCorrection: true,
    });
  }

  /** Returns the record that goes with the text, if the text has just been taken back to before a change, or forward to after one. */
  follow(text: string): OutputRecord | undefined {
    const isEdit = ({ before, after }: Change): boolean => before.text !== after.text;
    let redone = this.#undone.findLastIndex((change) => isEdit(change) && change.after.text === text);
    if (redone >= 0) {
      // The corrections that followed it and changed no text are redone too, since the editor knows nothing of them.
      while (redone > 0 && !isEdit(this.#undone[redone - 1])) redone--;
      this.#done.push(...this.#undone.splice(redone).reverse());
      return this.#done[this.#done.length - 1].after.record;
    }
    if (this.#done.at(-1)?.after.text === text) return undefined;
    const undone = this.#done.findLastIndex((change) => isEdit(change) && change.before.text === text);
    if (undone < 0) return undefined;
    this.#undone.push(...this.#done.splice(undone).reverse());
    return this.#undone[this.#undone.length - 1].before.record;
  }
}
