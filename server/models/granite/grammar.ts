import type { Stop } from '../../decode/branch';
import type { Draft, Drafter } from '../../decode/drafter';
import { memoizeWeakly } from '../../util/collections';
import type { Vocabulary } from '../reading/vocabulary';
import type { GuessSide } from './boxGuesses';
import { ELEMENTS, LISTS, numberTokens, OPEN_HEADER_TOKENS, openLocations, readTag } from './elements';

const OPEN_HEADER = /^((?:<loc_\d+>){0,3})<loc_(\d+)$/;
const MAX_SAME_HEADERS = 2;
const SIDES = 4;

/** The place on the grid that each number's token stands for. */
const numberPlaces = memoizeWeakly(
  (vocabulary: Vocabulary) => new Map(numberTokens(vocabulary).map((token, place) => [token, place])),
);

/** The element that a branch is writing. */
export interface OpenElement {
  name: string;
  /** The index of its opening tag. */
  start: number;
}

/** Says where a branch stands in the structure of DocTags, when it must stop, and what is likely to come next. */
export class Grammar {
  readonly #vocabulary: Vocabulary;

  constructor(vocabulary: Vocabulary) {
    this.#vocabulary = vocabulary;
  }

  /** The last element, if it is not closed yet. */
  openElement(tokens: readonly number[]): OpenElement | undefined {
    for (let start = tokens.length - 1; start >= 0; start--) {
      const { name, closes } = this.#tagAt(tokens, start);
      if (ELEMENTS.has(name)) return closes ? undefined : { name, start };
    }
    return undefined;
  }

  /** The number of tokens up to the end of the last element that is closed. */
  closedLength(tokens: readonly number[]): number {
    return 1 + tokens.findLastIndex((_, index) => this.#isElementTag(tokens, index, true));
  }

  /** A page ends at its closing tag. It has looped when it opens the same element on the same box a third time. */
  readonly stopPage = (tokens: readonly number[]): Stop | undefined => {
    const { name } = this.#tagAt(tokens, tokens.length - 1);
    if (name === 'doctag') return { ending: 'complete', drop: 0 };
    if (name === '|end_of_text|') return { ending: 'truncated', drop: 1 };
    const open = this.openElement(tokens);
    if (!open || tokens.length - open.start !== OPEN_HEADER_TOKENS) return undefined;
    const header = tokens.slice(open.start);
    const places = [...tokens.keys()].filter((at) => header.every((token, offset) => tokens[at + offset] === token));
    return places.length > MAX_SAME_HEADERS ? { ending: 'repetition', drop: tokens.length - places[1] } : undefined;
  };

  /** A fork ends where its element does, and never goes on to a caption or another region. */
  readonly stopFork = (tokens: readonly number[]): Stop | undefined => {
    const { name, closes } = this.#tagAt(tokens, tokens.length - 1);
    if (ELEMENTS.has(name) && closes) return { ending: 'complete', drop: 0 };
    const leaves = ELEMENTS.has(name) || LISTS.has(name) || name === 'doctag' || name === '|end_of_text|';
    return leaves ? { ending: 'complete', drop: 1 } : undefined;
  };

  /** Proposes the fixed parts of headers, and guesses that an element is of the last one's kind and as wide. */
  readonly drafter = this.drafterWith();

  /** The same drafter, which also proposes the numbers that `guessSide` gives. */
  drafterWith(guessSide?: GuessSide): Drafter {
    return {
      name: 'grammar',
      propose: (tokens) => {
        const open = this.openElement(tokens);
        return open ? this.#draftHeader(tokens, open, guessSide) : this.#draftNextElement(tokens);
      },
    };
  }

  #draftNextElement(tokens: readonly number[]): Draft[] {
    const vocabulary = this.#vocabulary;
    const last = this.#tagAt(tokens, tokens.length - 1);
    const opening = (name: string): Draft => ({ tokens: [vocabulary.tag(`<${name}>`)], category: `open.${name}` });
    if (last.name === 'caption')
      return ['picture', 'otsl'].map((name) => ({ tokens: [vocabulary.tag(`</${name}>`)], category: `close.${name}` }));
    if (last.closes) return [{ tokens: vocabulary.encode('\n'), category: 'line' }];
    const before = LISTS.has(last.name) ? 'list_item' : this.#tagAt(tokens, tokens.length - 2).name;
    return [opening(before === 'list_item' || before === 'footnote' || before === 'page_footer' ? before : 'text')];
  }

  #draftHeader(tokens: readonly number[], { start }: OpenElement, guessSide?: GuessSide): Draft[] {
    if (tokens.length - start > OPEN_HEADER_TOKENS) return [];
    if (tokens.length - start === OPEN_HEADER_TOKENS)
      return [{ tokens: this.#vocabulary.encode('>'), category: 'end' }];
    const written = this.#vocabulary.decode(tokens.slice(start + 1));
    const encode = (text: string, category: string): Draft[] => [{ tokens: this.#vocabulary.encode(text), category }];
    if (written === '') return encode('<loc_', 'header');
    if (OPEN_HEADER.test(written)) return encode('><loc_', 'header');
    if (!written.endsWith('_')) return [];
    const sides = (written.match(/\d+/g) ?? []).map(Number);
    const earlier = this.#headersBefore(tokens, start);
    const boxes = earlier.map(({ box }) => box);
    const guesses = guessSide?.(boxes, sides) ?? [];
    const like =
      sides.length % 2 === 0 ? (earlier.findLast(({ tag }) => tag === tokens[start]) ?? earlier.at(-1)) : undefined;
    return [
      ...guesses.flatMap((place, rank) => encode(String(place), `block.${sides.length}.${rank}`)),
      ...(like ? encode(String(like.box[sides.length]), `side.${sides.length}`) : []),
    ];
  }

  /** Gives the opening tag and the box of each element before the one at `start`. */
  #headersBefore(tokens: readonly number[], start: number): { tag: number; box: number[] }[] {
    const numbers = numberPlaces(this.#vocabulary);
    return tokens.slice(0, start).flatMap((tag, at) => {
      if (!this.#isElementTag(tokens, at, false)) return [];
      const box = tokens.slice(at + 1, at + OPEN_HEADER_TOKENS).flatMap((token) => numbers.get(token) ?? []);
      return box.length === SIDES ? { tag, box } : [];
    });
  }

  #isElementTag(tokens: readonly number[], index: number, isClosing: boolean): boolean {
    const { name, closes } = this.#tagAt(tokens, index);
    return ELEMENTS.has(name) && closes === isClosing;
  }

  #tagAt(tokens: readonly number[], index: number): { name: string; closes: boolean } {
    const spelling = this.#vocabulary.spelling(tokens[index]);
    return spelling === undefined ? { name: '', closes: false } : readTag(spelling);
  }

  /** Gives the forced start of a branch that reads one box. It sees no other header, or it would copy their pattern. */
  forkOpening(name: string, locations: readonly number[]): number[] {
    const vocabulary = this.#vocabulary;
    return [vocabulary.tag('<doctag>'), vocabulary.tag(`<${name}>`), ...vocabulary.encode(openLocations(locations))];
  }
}
