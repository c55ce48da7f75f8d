import type { Logits } from '../../../kernels/pass';
import { centreX, centreY, grow, holdsCentreOf, scaleBox, type Box } from '../../core/geometry';
import type { LayoutHints } from '../../core/layoutHints';
import { minBy } from '../../util/collections';
import type { Vocabulary } from '../reading/vocabulary';
import { ELEMENTS, GROUPS, numberTokens, type GridStep } from './elements';

/** The model's boxes miss their ink by up to this many steps of the grid. */
export const SLACK = 1.5;
/** A box takes the words whose centres are within this many steps of it. */
export const WORD_SLACK = SLACK / 3;
/** A box of text may start with this many steps of blank paper. */
const MAX_MARGIN = 15;

interface Ink {
  box: Box;
  isWord: boolean;
}

/** The page's ink that none of a branch's boxes has taken yet. Boxes are on the grid. */
export class FreeInk {
  readonly #numbers: readonly number[];
  #free: Ink[];

  constructor(vocabulary: Vocabulary, { lines, graphics }: LayoutHints, step: GridStep) {
    this.#numbers = numberTokens(vocabulary);
    const onGrid = (box: Box): Box => scaleBox(box, 1 / step[0], 1 / step[1]);
    this.#free = [
      ...lines.flat().map(({ box }) => ({ box: onGrid(box), isWord: true })),
      ...graphics.map((box) => ({ box: onGrid(box), isWord: false })),
    ];
  }

  get isEmpty(): boolean {
    return this.#free.length === 0;
  }

  take(name: string, box: Box): void {
    // A picture's or a form's text may follow it as elements of its own.
    const takesWords = ELEMENTS.get(name) !== 'figure' && !GROUPS.has(name);
    this.#free = this.#free.filter(
      (ink) => (ink.isWord && !takesWords) || !holdsCentreOf(grow(box, WORD_SLACK), ink.box),
    );
  }

  /** Gives the token of the likeliest next coordinate with which the box can still come to hold some free ink. */
  chooseNumber(name: string, earlier: readonly number[], choice: number, logits: Logits): number {
    const isLoose = ['figure', 'table'].includes(ELEMENTS.get(name) ?? '') || GROUPS.has(name);
    const isPossible = (number: number): boolean => this.#free.some(fitsInside([...earlier, number], isLoose));
    const wanted = this.#numbers.indexOf(choice);
    if (wanted >= 0 && isPossible(wanted)) return choice;
    const possible = this.#numbers.filter((_, number) => isPossible(number));
    return minBy(possible, (token) => -logits.of(token)) ?? choice;
  }
}

/** Tests ink against a box of which only the first `sides` are written. A loose box may start far above its ink. */
function fitsInside(sides: readonly number[], isLoose: boolean): (ink: Ink) => boolean {
  const [left, top, right = Infinity, bottom = Infinity] = sides;
  return ({ box, isWord }) => {
    // A word counts by its centre, and other ink by any part of it.
    const [inkLeft, inkTop, inkRight, inkBottom] = isWord
      ? [centreX(box), centreY(box), centreX(box), centreY(box)]
      : box;
    if (inkRight < left - SLACK || inkLeft > right + SLACK) return false;
    if (sides.length === 1) return true;
    return inkBottom >= top - SLACK && inkTop <= bottom + SLACK && (isLoose || box[1] < top + MAX_MARGIN);
  };
}
