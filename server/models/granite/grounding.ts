import { areaOf, grow, heightOf, intersects, scaleBox, widthOf, type Box } from '../../core/geometry';
import type { LayoutHints } from '../../core/layoutHints';
import type { Steer } from '../../decode/branch';
import { median, quantile, sum } from '../../util/collections';
import type { Vocabulary } from '../reading/vocabulary';
import { ELEMENTS, GRID, OPEN_HEADER_TOKENS, OPEN_LOCATIONS, readTag, type GridStep } from './elements';
import { FreeInk, SLACK } from './freeInk';
import type { Grammar } from './grammar';

/** A box holds at most this many characters for each square of its font's size, and `SPARE_CHARACTERS` more. */
const CHARACTERS_AN_EM = 3;
const SPARE_CHARACTERS = 48;
/** Much of a large table may be blank, so the area counted is at most `factor` times the words' and `spare` squares. */
const INKED_AREA = { factor: 2, spare: 130 };
/** A box's room is worked out for its small words, whose size is this quantile of all its words' sizes. */
const SMALL_WORDS = 0.25;
/** LaTeX is this many times longer than what it draws. */
const LATEX_FACTOR = 4;
/** A dot or a space, as in leaders and indentation, counts as this share of a character. */
const NARROW = 0.25;
/** An overfull box is closed as soon as its last `REPEAT` tokens are a repeat, and otherwise at twice its room. */
const REPEAT = 24;
/** A model that writes more tokens than this outside any box has lost its way. */
const MAX_UNPLACED_TOKENS = 200;
const NUMBER_NEXT = /^((?:<loc_\d+>){0,3})<loc_$/;

/**
 * Steers one branch so that its boxes lie on the page's ink, and its text fits them. A branch that does is left alone.
 */
export class Grounding {
  /** The boxes, on the grid, that were closed because the model wrote more than they can hold. */
  readonly overfull: Box[] = [];
  readonly #vocabulary: Vocabulary;
  readonly #grammar: Grammar;
  readonly #words: LayoutHints['lines'][number];
  readonly #toPixels: (box: Box) => Box;
  readonly #ink: FreeInk;
  #unplacedTokens = 0;
  #open: { start: number; box: Box; room: number; written: number } | undefined;

  constructor(vocabulary: Vocabulary, grammar: Grammar, hints: LayoutHints, step: GridStep) {
    this.#vocabulary = vocabulary;
    this.#grammar = grammar;
    this.#words = hints.lines.flat();
    this.#ink = new FreeInk(vocabulary, hints, step);
    this.#toPixels = (box) => scaleBox(box, ...step);
  }

  readonly steer: Steer = (tokens, choice, logits) => {
    const vocabulary = this.#vocabulary;
    const element = this.#grammar.openElement(tokens);
    const length = element ? tokens.length - element.start : 0;
    if (element && length < OPEN_HEADER_TOKENS) {
      const written = NUMBER_NEXT.exec(vocabulary.decode(tokens.slice(element.start + 1)));
      return written
        ? this.#ink.chooseNumber(element.name, (written[1].match(/\d+/g) ?? []).map(Number), choice, logits)
        : choice;
    }
    if (element && this.#open?.start !== element.start) this.#enter(element.name, element.start, tokens);

    this.#unplacedTokens = element ? 0 : this.#unplacedTokens + 1;
    if (this.#unplacedTokens > MAX_UNPLACED_TOKENS) return vocabulary.tag('</doctag>');

    const { name, closes } = readTag(vocabulary.spelling(choice) ?? '');
    if (ELEMENTS.has(name) && !closes && element?.name !== 'code' && this.#ink.isEmpty)
      return vocabulary.tag('</doctag>');
    return element && !closes && this.#isOverfull(tokens, choice) ? vocabulary.tag(`</${element.name}>`) : choice;
  };

  #enter(name: string, start: number, tokens: readonly number[]): void {
    const numbers = OPEN_LOCATIONS.exec(this.#vocabulary.decode(tokens.slice(start + 1, start + OPEN_HEADER_TOKENS)))
      ?.slice(1, 5)
      .map(Number);
    const box: Box = numbers ? [numbers[0], numbers[1], numbers[2], numbers[3]] : [0, 0, GRID, GRID];
    if (numbers) this.#ink.take(name, box);

    const area = this.#toPixels(grow(box, SLACK));
    const inside = this.#words.filter((word) => intersects(area, word.box));
    const sizesOf = (words: typeof inside): number[] => words.map((word) => word.size);
    const size = quantile(sizesOf(inside), SMALL_WORDS) || median(sizesOf(this.#words)) || heightOf(area);
    const wordWidths = sum(inside, (word) => widthOf(word.box) / size);
    const inked = inside.length > 0 ? INKED_AREA.factor * wordWidths + INKED_AREA.spare : Infinity;
    const room = CHARACTERS_AN_EM * Math.min(areaOf(area) / size ** 2, inked) + SPARE_CHARACTERS;
    this.#open = { start, box, room: room * (name === 'formula' ? LATEX_FACTOR : 1), written: 0 };
  }

  #isOverfull(tokens: readonly number[], choice: number): boolean {
    const open = this.#open!;
    const text = this.#vocabulary.spelling(choice) ? '|' : this.#vocabulary.decode([choice]);
    open.written += text.length - (1 - NARROW) * text.replace(/[^. ]/g, '').length;
    if (open.written <= open.room) return false;
    const tail = `,${tokens.slice(-REPEAT).join()},`;
    if (open.written <= 2 * open.room && !`,${tokens.slice(open.start, -1).join()},`.includes(tail)) return false;
    this.overfull.push(open.box);
    return true;
  }
}
