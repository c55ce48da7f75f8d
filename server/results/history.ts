import type { OutputRecord } from './record';

const MAX_STEPS = 50;

export interface Version {
  record: OutputRecord;
  text: string;
}

export interface Change {
  before: Version;
  after: Version;
  isCorrection: boolean;
}

/** The history holds Pagefork's own changes of a result. The editor undoes their text, and this brings back the boxes and flags that go with it. */
export class History {
  #done: Change[] = [];
  #undone: Change[] = [];

  add(change: Change): void {
    this.#done = [...this.#done, change].slice(-MAX_STEPS);
    this.#undone = [];
  }

  clear(): void {
    this.#done = [];
    this.#undone = [];
  }

  /** Returns the last change, if it is a correction and nothing was typed since. */
  undoable(text: string): Change | undefined {
    const last = this.#done.at(-1);
    return last?.isCorrection && last.after.text === text ? last : undefined;
  }

  undoLast(): void {
    this.#undone.push(this.#done.pop()!);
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
