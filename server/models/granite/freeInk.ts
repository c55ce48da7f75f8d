import type { Logits } from '../../../kernels/pass';
import { minBy } from '../../util/collections';
import { centreX, centreY, grow, holdsCentreOf, scaleBox, type Box } from '../../core/geometry';
import type { LayoutHints } from '../../core/layoutHints';
import type { Vocabulary } from '../reading/vocabulary';
import { ELEMENTS, GROUPS, numberTokens } from './elements';

// Steps of the model's grid: how far its boxes miss, and how much blank paper a box of text may start with.
export const SLACK = 1.5;
const MAX_MARGIN = 15;

/** The page's ink that none of a branch's boxes has taken yet. Boxes are on the grid. */
export class FreeInk {
  readonly #numbers: readonly number[];
  #free: { box: Box; isWord: boolean }[];

  /** `step` is the size of one step of the grid, in pixels. */
  constructor(vocabulary: Vocabulary, { lines, graphics }: LayoutHints, step: readonly [x: number, y: number]) {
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
      (ink) => (ink.isWord && !takesWords) || !holdsCentreOf(grow(box, SLACK / 3), ink.box),
    );
  }

  /** The token of the likeliest number with which the box can still come to hold some free ink. */
  chooseNumber(name: string, earlier: readonly number[], choice: number, logits: Logits): number {
    const isLoose = ['figure', 'table'].includes(ELEMENTS.get(name) ?? '') || GROUPS.has(name);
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
        (token) => -logits.of(token),
      ) ?? choice
    );
  }
}
