// Joins a block's counterparts into the "theirs" of a three-way merge, and deals the resulting splices back out to them.
import type { Splice, Theirs } from '../diff/threeWay';
import type { DiffWord } from '../diff/words';
import type { Alignment } from './alignment';
import type { DiffBlock } from './blocks';

export interface BlockSplices {
  counterpart: DiffBlock;
  /** The offsets are in the counterpart's text. */
  splices: Splice[];
  /** If a splice spans this counterpart and the one before it, this is the space that the user's text has between them. */
  joint?: string;
}

/** It leaves out the text at either end that comes from other blocks. */
export class TheirText implements Theirs {
  readonly text: string;
  readonly words: DiffWord[];
  readonly matches: (number | undefined)[];
  readonly repeats: number[];
  /** Each counterpart starts at its `offset` in `text`. The first offset may be negative. */
  readonly #parts: { counterpart: DiffBlock; offset: number }[];

  constructor(block: DiffBlock, alignment: Alignment) {
    let joined = '';
    const parts = alignment.counterpartsOf(block).map((counterpart, at) => {
      joined += (at > 0 ? '\n' : '') + counterpart.text;
      return { counterpart, offset: joined.length - counterpart.text.length };
    });
    const all = parts.flatMap((part) => part.counterpart.words.map((word) => ({ word, ...part })));
    const indices = new Map(all.map(({ word }, at) => [word, at]));
    const matches = alignment.laterWordsOf(block).map((word) => word && indices.get(word));
    const found = matches.filter((at) => at !== undefined);
    let from = found.at(0) ?? 0;
    let to = (found.at(-1) ?? 0) + 1;
    while (from > 0 && !alignment.isForeign(all[from - 1].word, block)) from--;
    while (to < all.length && !alignment.isForeign(all[to].word, block)) to++;

    const start = from === 0 ? 0 : all[from].offset + all[from].word.start;
    const end = to >= all.length ? undefined : all[to - 1].offset + all[to - 1].word.end;
    this.#parts = parts.map(({ counterpart, offset }) => ({ counterpart, offset: offset - start }));
    this.text = joined.slice(start, end);
    this.words = all
      .slice(from, to)
      .map(({ word, offset }) => ({ ...word, start: word.start + offset - start, end: word.end + offset - start }));
    this.matches = matches.map((at) => (at === undefined ? at : at - from));
    this.repeats = all.flatMap(({ word, counterpart }, at) =>
      word.end <= counterpart.repeatedHeaderLength ? at - from : [],
    );
  }

  /** Tells whether the source has the block's words as they were, and no others among them. */
  get isUnchanged(): boolean {
    return this.words.length === this.matches.length && !this.matches.includes(undefined);
  }

  distribute(splices: readonly Splice[]): BlockSplices[] {
    const results = this.#parts.map(({ counterpart }): BlockSplices => ({ counterpart, splices: [] }));
    for (const splice of splices) this.#distributeOne(splice, results);
    return results;
  }

  /** A splice that spans counterparts deletes its stretch from each, and puts its text into the first that loses a word. */
  #distributeOne({ start, end, text }: Splice, results: readonly BlockSplices[]): void {
    const touched = this.#parts.flatMap(({ counterpart: { text: whole }, offset }, at) => {
      if (start > offset + whole.length || end < offset) return [];
      const to = Math.min(whole.length, end - offset);
      const from = start < offset ? Math.min(to, whole.search(/\S/)) : start - offset;
      return { result: results[at], from, to, losesWords: whole.slice(from, to).trim() !== '' };
    });
    // Only a splice that reaches from one word to the next says what space stands between the two.
    const setsJoint = /\S/.test(this.text.charAt(end)) && (start > 0 || text !== '');
    const opensNext = /^\s+\S(.*\S)?$/.test(text);
    const receiver = touched.find(({ losesWords }) => losesWords) ?? touched.at(opensNext ? -1 : 0);
    for (const [at, part] of touched.entries()) {
      const { result, from, to } = part;
      let inserted = part === receiver ? text : '';
      if (at > 0) inserted = inserted.trimStart();
      if (at < touched.length - 1) inserted = inserted.trimEnd();
      if (inserted !== '' || from < to) result.splices.push({ start: from, end: to, text: inserted });
      if (at > 0 && setsJoint)
        result.joint = part === receiver ? /^\s*/.exec(text)![0] : text.slice(text.trimEnd().length);
    }
  }
}
