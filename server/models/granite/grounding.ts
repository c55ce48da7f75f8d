import type { Steer } from '../../decode/branch';
import { median, minBy, quantile, sum } from '../../document/collections';
import {
  areaOf,
  centreX,
  centreY,
  grow,
  heightOf,
  holdsCentreOf,
  intersects,
  scaleBox,
  widthOf,
  type Box,
} from '../../document/geometry';
import type { Guide } from '../../document/guide';
import type { Vocabulary } from '../vocabulary';
import { ELEMENTS, GRID, OPEN_HEADER_TOKENS, OPEN_LOCATIONS, readTag } from './elements';
import type { Grammar } from './grammar';

// Steps of the model's grid: how far its boxes miss, and how much blank paper a box of text may start with.
const SLACK = 1.5;
const MAX_MARGIN = 15;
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
  readonly #words: Guide['lines'][number];
  readonly #toPixels: (box: Box) => Box;
  readonly #numbers: number[];
  /** Ink that no box has taken, on the grid. */
  #free: { box: Box; isWord: boolean }[];
  #strayTokens = 0;
  #open: { start: number; box: Box; room: number; written: number } | undefined;

  /** `step` is the size of one step of the grid, in pixels. */
  constructor(
    vocabulary: Vocabulary,
    grammar: Grammar,
    { lines, graphics }: Guide,
    step: readonly [x: number, y: number],
  ) {
    this.#vocabulary = vocabulary;
    this.#grammar = grammar;
    this.#words = lines.flat();
    this.#toPixels = (box) => scaleBox(box, ...step);
    this.#numbers = Array.from({ length: GRID + 1 }, (_, number) => vocabulary.encode(String(number))[0]);
    const onGrid = (box: Box): Box => scaleBox(box, 1 / step[0], 1 / step[1]);
    this.#free = [
      ...this.#words.map(({ box }) => ({ box: onGrid(box), isWord: true })),
      ...graphics.map((box) => ({ box: onGrid(box), isWord: false })),
    ];
  }

  readonly steer: Steer = (tokens, choice, logits) => {
    const vocabulary = this.#vocabulary;
    const element = this.#grammar.openElement(tokens);
    const length = element ? tokens.length - element.start : 0;
    if (element && length < OPEN_HEADER_TOKENS) {
      const written = NUMBER_NEXT.exec(vocabulary.decode(tokens.slice(element.start + 1)));
      return written
        ? this.#chooseNumber(element.name, (written[1].match(/\d+/g) ?? []).map(Number), choice, logits)
        : choice;
    }
    if (element && this.#open?.start !== element.start) this.#enter(element.name, element.start, tokens);

    // A model that writes on and on outside any box has lost its way.
    this.#strayTokens = element ? 0 : this.#strayTokens + 1;
    if (this.#strayTokens > MAX_STRAY_TOKENS) return vocabulary.tag('</doctag>');

    const { name, closes } = readTag(vocabulary.spelling(choice) ?? '');
    if (ELEMENTS.has(name) && !closes && element?.name !== 'code' && this.#free.length === 0)
      return vocabulary.tag('</doctag>');
    return element && !closes && this.#isOverfull(tokens, choice) ? vocabulary.tag(`</${element.name}>`) : choice;
  };

  /** The likeliest number with which the box can still come to hold some free ink. */
  #chooseNumber(name: string, earlier: number[], choice: number, logits: Float32Array): number {
    const isLoose = ['figure', 'table'].includes(ELEMENTS.get(name) ?? '') || /^(form|key_value_region)$/.test(name);
    const isPossible = (number: number): boolean => {
      const [left, top, right = Infinity, bottom = Infinity]: (number | undefined)[] = [...earlier, number];
      return this.#free.some(({ box, isWord }) => {
        const [x, y] = isWord ? [centreX(box), centreY(box)] : [box[0], box[1]];
        const [lastX, lastY] = isWord ? [x, y] : [box[2], box[3]];
        if (lastX < left - SLACK || x > right + SLACK) return false;
        return (
          top === undefined || (lastY >= top - SLACK && y <= bottom + SLACK && (isLoose || box[1] < top + MAX_MARGIN))
        );
      });
    };
    const wanted = this.#numbers.indexOf(choice);
    if (wanted >= 0 && isPossible(wanted)) return choice;
    return (
      minBy(
        this.#numbers.filter((_, number) => isPossible(number)),
        (token) => -logits[token],
      ) ?? choice
    );
  }

  #enter(name: string, start: number, tokens: readonly number[]): void {
    const numbers = OPEN_LOCATIONS.exec(this.#vocabulary.decode(tokens.slice(start + 1, start + OPEN_HEADER_TOKENS)))
      ?.slice(1, 5)
      .map(Number);
    const box: Box = numbers ? [numbers[0], numbers[1], numbers[2], numbers[3]] : [0, 0, GRID, GRID];
    const kind = ELEMENTS.get(name);
    // A picture's or a form's text may follow it as elements of its own.
    const takesWords = kind !== 'figure' && !/^(form|key_value_region)$/.test(name);
    if (numbers)
      this.#free = this.#free.filter(
        (ink) => (ink.isWord && !takesWords) || !holdsCentreOf(grow(box, SLACK / 3), ink.box),
      );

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
    this.#open = { start, box, room: room * (kind === 'formula' ? LATEX_FACTOR : 1), written: 0 };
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
