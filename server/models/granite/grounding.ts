import type { Steer } from '../../decode/branch';
import { median, quantile, sum } from '../../util/collections';
import { areaOf, grow, heightOf, intersects, scaleBox, widthOf, type Box } from '../../core/geometry';
import type { LayoutHints } from '../../core/layoutHints';
import type { Vocabulary } from '../reading/vocabulary';
import { ELEMENTS, GRID, OPEN_HEADER_TOKENS, OPEN_LOCATIONS, readTag } from './elements';
import { FreeInk, SLACK } from './freeInk';
import type { Grammar } from './grammar';

// A box holds at most this many characters for each square of its font's size. LaTeX is longer than what it draws.
const CHARACTERS_AN_EM = 3;
const LATEX_FACTOR = 4;
const SPARE_CHARACTERS = 48;
// Tokens. An overfull box is closed as soon as this much of it is a repeat, and otherwise at twice its room.
const REPEAT = 24;
const MAX_STRAY_TOKENS = 200;
const NUMBER_NEXT = /^((?:<loc_\d+>){0,3})<loc_$/;

/** Keeps one branch on the page's ink. It leaves alone a branch that is on it. */
export class Grounding {
  /** The boxes, on the grid, that were closed because the model wrote more than they can hold. */
  readonly overfull: Box[] = [];
  readonly #vocabulary: Vocabulary;
  readonly #grammar: Grammar;
  readonly #words: LayoutHints['lines'][number];
  readonly #toPixels: (box: Box) => Box;
  readonly #ink: FreeInk;
  #strayTokens = 0;
  #open: { start: number; box: Box; room: number; written: number } | undefined;

  /** `step` is the size of one step of the grid, in pixels. */
  constructor(vocabulary: Vocabulary, grammar: Grammar, hints: LayoutHints, step: readonly [x: number, y: number]) {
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

    // A model that writes on and on outside any box has lost its way.
    this.#strayTokens = element ? 0 : this.#strayTokens + 1;
    if (this.#strayTokens > MAX_STRAY_TOKENS) return vocabulary.tag('</doctag>');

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
    const size =
      quantile(
        inside.map((word) => word.size),
        0.25,
      ) ||
      median(this.#words.map((word) => word.size)) ||
      heightOf(area);
    // Much of a large table may be blank.
    const inked = inside.length > 0 ? 2 * sum(inside, (word) => widthOf(word.box) / size) + 130 : Infinity;
    const room = CHARACTERS_AN_EM * Math.min(areaOf(area) / size ** 2, inked) + SPARE_CHARACTERS;
    this.#open = { start, box, room: room * (name === 'formula' ? LATEX_FACTOR : 1), written: 0 };
  }

  #isOverfull(tokens: readonly number[], choice: number): boolean {
    const open = this.#open!;
    const text = this.#vocabulary.spelling(choice) ? '|' : this.#vocabulary.decode([choice]);
    // Leaders and indentation are narrow.
    open.written += text.length - 0.75 * text.replace(/[^. ]/g, '').length;
    if (open.written <= open.room) return false;
    const tail = `,${tokens.slice(-REPEAT).join()},`;
    if (open.written <= 2 * open.room && !`,${tokens.slice(open.start, -1).join()},`.includes(tail)) return false;
    this.overfull.push(open.box);
    return true;
  }
}
