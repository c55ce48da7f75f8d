// The heirs of one block as one text, which is cut back into them once the user's changes are found in it.
import type { Block } from './blocks';
import type { Lineage } from './lineage';
import type { Splice, Theirs } from './threeWay';

export interface HeirSplices {
  heir: Block;
  /** Of the heir's text. */
  splices: Splice[];
  /** The space that the user's text has where this heir meets the one before it, if a change spans the two. */
  joint?: string;
}

export class Inheritance {
  /** Without the text at either end that comes from other blocks. */
  readonly theirs: Theirs;
  /** Each heir, and where its text starts in that of `theirs`. The first may start before it. */
  readonly #parts: { heir: Block; offset: number }[];

  constructor(block: Block, lineage: Lineage) {
    let length = 0;
    const parts = lineage.heirsOf(block).map((heir) => {
      const offset = length;
      length += heir.text.length + 1;
      return { heir, offset };
    });
    const all = parts.flatMap(({ heir, offset }) => heir.words.map((word) => ({ word, offset, heir })));
    const indices = new Map(all.map(({ word }, at) => [word, at]));
    const places = lineage.successorsOf(block).map((word) => word && indices.get(word));
    let [from, to] = [places.find((at) => at !== undefined) ?? 0, (places.findLast((at) => at !== undefined) ?? 0) + 1];
    while (from > 0 && !lineage.isForeign(all[from - 1].word, block)) from--;
    while (to < all.length && !lineage.isForeign(all[to].word, block)) to++;

    const start = from === 0 ? 0 : all[from].offset + all[from].word.start;
    const end = to >= all.length ? undefined : all[to - 1].offset + all[to - 1].word.end;
    this.#parts = parts.map(({ heir, offset }) => ({ heir, offset: offset - start }));
    this.theirs = {
      text: parts
        .map(({ heir }) => heir.text)
        .join('\n')
        .slice(start, end),
      words: all
        .slice(from, to)
        .map(({ word, offset }) => ({ ...word, start: word.start + offset - start, end: word.end + offset - start })),
      places: places.map((at) => (at === undefined ? at : at - from)),
      repeats: all.flatMap(({ word, heir }, at) => (word.end <= heir.repeated ? at - from : [])),
    };
  }

  /** The source has the block's words as they were, and no others among them. */
  get isUnchanged(): boolean {
    return this.theirs.words.length === this.theirs.places.length && !this.theirs.places.includes(undefined);
  }

  /** A splice that spans heirs takes its stretch out of each, and puts its text into the first that loses a word. */
  divide(splices: readonly Splice[]): HeirSplices[] {
    const shares = this.#parts.map(({ heir }): HeirSplices => ({ heir, splices: [] }));
    for (const { start, end, text } of splices) {
      const met = this.#parts.flatMap(({ heir, offset }, at) => {
        if (start > offset + heir.text.length || end < offset) return [];
        const to = Math.min(heir.text.length, end - offset);
        const from = start < offset ? Math.min(to, heir.text.search(/\S/)) : start - offset;
        return { share: shares[at], from, to, hasWords: heir.text.slice(from, to).trim() !== '' };
      });
      // Only a splice that reaches from one word to the next says what space stands between the two.
      const hasSpace = /\S/.test(this.theirs.text.charAt(end)) && (start > 0 || text !== '');
      const opensNext = /^\s+\S(.*\S)?$/.test(text);
      const holder = met.find(({ hasWords }) => hasWords) ?? met[opensNext ? met.length - 1 : 0];
      for (const [at, part] of met.entries()) {
        const unled = at > 0 ? text.trimStart() : text;
        const own = part !== holder ? '' : at < met.length - 1 ? unled.trimEnd() : unled;
        if (own !== '' || part.from < part.to) part.share.splices.push({ start: part.from, end: part.to, text: own });
        if (at > 0 && hasSpace)
          part.share.joint =
            part === holder ? text.slice(0, text.length - unled.length) : text.slice(text.trimEnd().length);
      }
    }
    return shares;
  }
}
