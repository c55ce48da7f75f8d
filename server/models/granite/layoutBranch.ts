import type { Box } from '../../core/geometry';
import type { BranchRequest, Continuation, Steer } from '../../decode/branch';
import { minBy } from '../../util/collections';
import type { Vocabulary } from '../reading/vocabulary';
import { ELEMENTS, LISTS, numberTokens, readTag } from './elements';
import type { FreeInk } from './freeInk';

const MAX_LIST_DEPTH = 6;

export interface LaidRegion {
  name: string;
  /** The box is on the grid. */
  box: Box;
  /** The index of its first fork token. */
  at: number;
}

/**
 * The layout branch writes DocTags with fork tokens for each region's content. The model only chooses among the tags
 * and numbers that may come next, and all else is forced, so the layout is always well formed.
 */
export class LayoutBranch {
  readonly #vocabulary: Vocabulary;
  readonly #ink: FreeInk;
  readonly #forkTokens: readonly number[];
  readonly #fork: (region: LaidRegion) => BranchRequest | undefined;
  /** The lists and the elements that are open, outermost first. */
  readonly #open: string[] = [];
  /** The header that is being written. */
  #header: { name: string; numbers: number[] } | undefined;

  /** `fork` is told of each region as soon as its box is known, and may give it a child. */
  constructor(
    vocabulary: Vocabulary,
    ink: FreeInk,
    forkTokens: readonly number[],
    fork: (region: LaidRegion) => BranchRequest | undefined,
  ) {
    this.#vocabulary = vocabulary;
    this.#ink = ink;
    this.#forkTokens = forkTokens;
    this.#fork = fork;
  }

  readonly steer: Steer = (_, __, logits) => {
    const likeliest = (tokens: readonly number[]): number => minBy(tokens, (token) => -logits.of(token))!;
    if (!this.#header) return likeliest(this.#nextTags().map((tag) => this.#vocabulary.tag(tag)));
    return this.#ink.chooseNumber(
      this.#header.name,
      this.#header.numbers,
      likeliest(numberTokens(this.#vocabulary)),
      logits,
    );
  };

  readonly continuation = (tokens: readonly number[]): Continuation => {
    const vocabulary = this.#vocabulary;
    const token = tokens[tokens.length - 1];
    if (!this.#header) {
      const { name, closes } = readTag(vocabulary.spelling(token)!);
      if (closes) return { forced: this.#close() };
      this.#open.push(name);
      if (LISTS.has(name)) return { forced: [] };
      this.#header = { name, numbers: [] };
      return { forced: vocabulary.encode('<loc_') };
    }
    const { name, numbers } = this.#header;
    if (numbers.push(numberTokens(vocabulary).indexOf(token)) < 4) return { forced: vocabulary.encode('><loc_') };
    this.#header = undefined;
    const box: Box = [numbers[0], numbers[1], numbers[2], numbers[3]];
    this.#ink.take(name, box);
    const closing = takesCaption(name) ? [] : [vocabulary.tag(`</${name}>`), ...this.#close()];
    return { forced: [...this.#forkTokens, ...closing], child: this.#fork({ name, box, at: tokens.length }) };
  };

  #nextTags(): string[] {
    const inside = this.#open.at(-1) ?? 'doctag';
    const lists = this.#open.length < MAX_LIST_DEPTH ? LISTS : [];
    const names = takesCaption(inside) ? ['caption'] : [...ELEMENTS.keys(), ...lists];
    return [`</${inside}>`, ...(this.#ink.isEmpty ? [] : names.map((name) => `<${name}>`))];
  }

  /** Closes the innermost element, and gives the tokens that follow its closing tag. */
  #close(): number[] {
    this.#open.pop();
    return takesCaption(this.#open.at(-1) ?? '') ? [] : this.#vocabulary.encode('\n');
  }
}

function takesCaption(name: string): boolean {
  return ['table', 'figure', 'code'].includes(ELEMENTS.get(name) ?? '');
}
