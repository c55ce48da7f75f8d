// Real figures are often screenshots, whose lettering looks like headings, lists and tables, and is still the figure's.
import { marksBy, type PagePrimitives } from '../../../server/core/analysis';
import { grow, heightOf, intersects, shareInside, transformBox, widthOf } from '../../../server/core/geometry';
import type { Box, Matrix } from '../../../server/core/geometry';
import { isLevel, isProse, lineOf, wordsOf, type Line } from '../../../server/core/lines';
import { shareOf } from '../../../server/util/collections';
import type { Dice } from '../../generator/dice';
import { placed } from './refurnish';
import type { PageTruth } from './truth';

const SCALE = { least: 0.45, most: 0.95 };
/** What a screenshot shows: its fewest lines, and the largest shares of them that are prose and a table's. */
const CONTENT = { minLines: 5, maxProse: 0.5, maxTable: 0.8 };
const TRIES = 8;
// The share of a word or a mark that lies in a box that holds it.
const MIN_INSIDE = 0.95;
// Pixels by which a figure's own marks may overhang it.
const SLACK = 4;

/** Fills one of the page's figures with a small copy of another part of the page. `read` gives its lines as OCR does. */
export function withScreenshot(
  page: PagePrimitives,
  truth: PageTruth,
  dice: Dice,
  read: (lines: Line[]) => Line[],
): PagePrimitives | undefined {
  if (!truth.figures?.length) return undefined;
  const { box, piece } = dice.pick(truth.figures);
  const holds = (outer: Box, inner: Box): boolean => shareInside(outer, inner) > MIN_INSIDE;
  for (let tries = 0; tries < TRIES; tries++) {
    const scale = dice.between(SCALE.least, SCALE.most);
    const [width, height] = [widthOf(box) / scale, heightOf(box) / scale];
    const [left, top] = [dice.next() * (page.width - width), dice.next() * (page.height - height)];
    const window: Box = [left, top, left + width, top + height];
    const shown = page.lines
      .filter((line) => isLevel(line) && !intersects(box, line.box))
      .map(({ words }) => words.filter((word) => holds(window, word.box)))
      .flatMap((words) => (words.length > 0 ? lineOf(words) : []));
    const tableShare = shareOf(shown, ({ words }) => truth.words.get(words[0])?.kind === 'table');
    if (shown.length < CONTENT.minLines || shareOf(shown, isProse) > CONTENT.maxProse || tableShare > CONTENT.maxTable)
      continue;

    const matrix: Matrix = [scale, 0, 0, scale, box[0] - scale * left, box[1] - scale * top];
    const copies = shown.map(({ words }) => lineOf(words.map((word) => placed({ ...word }, matrix))));
    for (const word of wordsOf(copies)) truth.words.set(word, { kind: 'figure', piece });
    const marks = marksBy((boxesOf) => {
      const others = boxesOf(page).filter((mark) => !holds(grow(box, SLACK), mark));
      return [...others, ...others.filter((mark) => holds(window, mark)).map((mark) => transformBox(matrix, mark))];
    });
    const rest = page.lines.filter(({ words }) => truth.words.get(words[0])?.piece !== piece);
    return { ...page, ...marks, lines: [...rest, ...read(copies)], pictures: [...marks.pictures, box] };
  }
  return undefined;
}
