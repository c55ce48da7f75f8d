import type { Stop } from '../../decode/branch';
import type { Drafter } from '../../decode/drafter';
import { spellOut, type Vocabulary } from '../reading/vocabulary';
import { readHeader, type Header } from './regions';

/** Even at a token for each byte, a header takes fewer than this. */
const MAX_HEADER_TOKENS = 64;
const COMPLETE: Stop = { ending: 'complete', drop: 1 };

/**
 * `<BLOCK>label [box]` starts a region. Its content follows `<CHILD>`, in this branch or in one that `<FORK>` starts.
 */
export class Grammar {
  readonly block: number;
  readonly fork: number;
  readonly child: number;
  readonly end: number;
  readonly #vocabulary: Vocabulary;

  constructor(vocabulary: Vocabulary) {
    this.#vocabulary = vocabulary;
    const tags = ['<BLOCK>', '<FORK>', '<CHILD>', '<|im_end|>'].map((spelling) => vocabulary.tag(spelling));
    [this.block, this.fork, this.child, this.end] = tags;
  }

  isControl(token: number): boolean {
    return token === this.block || token === this.fork || token === this.child || token === this.end;
  }

  /** Gives the header of the last region, once it is whole. */
  lastHeader(tokens: readonly number[]): Header | undefined {
    const start = tokens.lastIndexOf(this.block) + 1;
    return start > 0
      ? readHeader(spellOut(this.#vocabulary, tokens.slice(start, start + MAX_HEADER_TOKENS)))
      : undefined;
  }

  /** A header that comes twice ends the page at once, since each turn of such a loop would fork a child. */
  readonly stopPage = (tokens: readonly number[]): Stop | undefined => {
    const last = tokens[tokens.length - 1];
    if (last === this.end) return COMPLETE;
    if (last !== this.fork && last !== this.child) return undefined;
    const start = tokens.lastIndexOf(this.block);
    const header = tokens.slice(start);
    const isRepeat =
      start > 0 && tokens.some((_, from) => from < start && header.every((token, at) => token === tokens[from + at]));
    return isRepeat ? { ending: 'repetition', drop: header.length } : undefined;
  };

  readonly stopContent = (tokens: readonly number[]): Stop | undefined =>
    this.isControl(tokens[tokens.length - 1]) ? COMPLETE : undefined;

  /** Proposes the tags after a header, and the start of the commonest one. `opener` is expected to end a header. */
  drafter(opener: number): Drafter {
    const next = [this.block, ...this.#vocabulary.encode('text [')];
    return {
      name: 'grammar',
      propose: (tokens) => {
        const last = tokens[tokens.length - 1];
        if (last === this.fork) return [{ tokens: next, category: 'next' }];
        if (last === this.block) return [{ tokens: next.slice(1), category: 'label' }];
        const isInHeader = tokens.findLast((token) => this.isControl(token)) === this.block;
        return isInHeader && this.lastHeader(tokens) ? [{ tokens: [opener], category: 'opener' }] : [];
      },
    };
  }
}
