// Where its shape leaves a doubt about a cell, as between 0 and O or 1 and l, its row and its contrast have a say.
import { ALPHABET, BOX_DRAWING } from './alphabet';
import { isSure, textOfCells, withScores, type Cell } from './readCells';

const SORTS = { digit: /\d/, small: /\p{Ll}/u, capital: /\p{Lu}/u, frame: new RegExp(`[${BOX_DRAWING}]`) };
type Sort = keyof typeof SORTS | undefined;

// In log probability: what fitting its neighbours adds to a character, and what faintness adds to a space or strength to an underscore.
// The network's own view of the neighbours is weak, since half of its training rows are random.
const BONUS = { neighbours: 1.2, blank: 2.5 };
// Shares of the usual contrast. A fainter cell may hold only noise or a guide, and a low line in a stronger one is no frame.
const CONTRAST = { faint: 0.25, strong: 0.6 };
// A cell that is read with more probability is left alone.
const SETTLED = 0.999;
// Some fonts draw ASCII like these signs: a quote that is curly on its own, and the x of 0x1F or 4x3.
const DRAWN_FOR_ASCII: [sign: string, typed: string, isMeant: (before: string, after: string) => boolean][] = [
  ['‘', '`', (_, after) => after.includes('’')],
  ['’', "'", (before) => before.includes('‘')],
  ['“', '"', (_, after) => after.includes('”')],
  ['”', '"', (before) => before.includes('“')],
  ['×', 'x', (before) => !/\d$/.test(before)],
];

const sortOf = (character: string): Sort =>
  (Object.keys(SORTS) as (keyof typeof SORTS)[]).find((sort) => SORTS[sort].test(character));
const SORT_OF_CLASS = ALPHABET.map(sortOf);

/** How well a character of this sort goes between two others, from -1 to 1. */
function fit(before: Sort, own: Sort, after: Sort): number {
  const beside = [before, after].filter((sort) => sort !== undefined);
  if (own === undefined || beside.length === 0) return 0;
  if (beside.every((sort) => sort === own) || (own === 'capital' && !before && after === 'small')) return 1;
  // A capital may open a word, and a digit may close one.
  const isUsual = {
    capital: after === 'small',
    small: before === 'capital' && after !== 'capital',
    digit: after === undefined,
    frame: false,
  };
  return isUsual[own] || beside.includes(own) ? 0 : -1;
}

/** `contrast` is that of the listing's usual ink, on 0..255. */
export function inContext(cells: readonly Cell[], contrast: number): Cell[] {
  const sortAt = (at: number): Sort => (at in cells && isSure(cells[at]) ? sortOf(cells[at].text) : undefined);
  const row = textOfCells(cells);
  return cells.map((cell, at) => {
    const drawn = DRAWN_FOR_ASCII.filter(([sign]) => sign === cell.text || sign === cell.rival);
    if (!cell.scores || (cell.confidence > SETTLED && drawn.length === 0)) return cell;
    const [before, after] = [sortAt(at - 1), sortAt(at + 1)];
    const scores = cell.scores.map(
      (score, index) => score + BONUS.neighbours * fit(before, SORT_OF_CLASS[index], after),
    );
    const strength = cell.patch.contrast / contrast;
    if (strength < CONTRAST.faint) scores[ALPHABET.indexOf(' ')] += BONUS.blank;
    else if (strength > CONTRAST.strong && [cell.text, cell.rival].includes('_'))
      scores[ALPHABET.indexOf('_')] += BONUS.blank;
    for (const [sign, typed, isMeant] of drawn) {
      if (isMeant(row.slice(0, at), row.slice(at + 1))) continue;
      const [from, to] = [sign, typed].map((character) => ALPHABET.indexOf(character));
      [scores[to], scores[from]] = [Math.max(scores[to], scores[from]), Math.min(...scores)];
    }
    return withScores(cell, scores);
  });
}
