import { checkedBlocks } from '../../server/verify/check';
import { analysedCandidates } from '../../server/verify/candidates';
import { composeRegions } from '../../server/markdown/page';
import { onePage } from '../input/support';
import { analysisOf } from './analysis';
import { BASE_PROFILE } from '../../server/core/modelProfile';

export const SIZE = 12;
// Courier's letters are all 0.6 of the size wide, so a place on a line is a count of letters.
export const xOf = (column) => 60 + 0.6 * SIZE * column;
export const yOf = (row) => 640 - 15 * row;

export const text = (row, words, column = 0, before = '') =>
  `q ${before} BT /C ${SIZE} Tf ${xOf(column)} ${yOf(row)} Td (${words}) Tj ET Q`;

/** `bottom` and `height` are in points, from the baseline. */
export const rectangle = (row, from, to, bottom, height) =>
  `${xOf(from)} ${yOf(row) + bottom} ${xOf(to) - xOf(from)} ${height} re`;
export const line = (row, from, to, height) => `${xOf(from)} ${yOf(row) + height} m ${xOf(to)} ${yOf(row) + height} l`;
export const rectOf = (row, from, to) => `/Rect [${xOf(from)} ${yOf(row) - 3} ${xOf(to)} ${yOf(row) + 10}]`;
export const quadOf = (row, from, to) =>
  `${rectOf(row, from, to)} /QuadPoints [${[10, -3].map((y) => [from, to].map((x) => `${xOf(x)} ${yOf(row) + y}`).join(' ')).join(' ')}]`;

/** A ruled table whose rows are every second line, and whose columns start at these letters. */
export function table(rows, columns) {
  const cells = rows.flatMap((row, y) => row.map((cell, x) => text(2 * y, cell, columns[x] + 1)));
  const across = [...rows, []].map((_, y) => line(2 * y, columns[0], columns.at(-1), 18));
  const down = columns.map((x) => `${xOf(x)} ${yOf(0) + 18} m ${xOf(x)} ${yOf(2 * rows.length) + 18} l`);
  return [`${[...across, ...down].join(' ')} S`, ...cells];
}

export const pdfWith = (content, { page = '', ...parts } = {}) =>
  onePage({
    size: '600 800',
    content: content.flat().join('\n'),
    fonts: '/C << /Type /Font /Subtype /Type1 /BaseFont /Courier >>',
    page,
    ...parts,
  });

/** What `fast` gives. */
export async function regionsOf(bytes, { tables = 'auto', longestSide = 1280 } = {}) {
  const analysis = await analysisOf(bytes, { longestSide });
  return composeRegions(checkedBlocks(analysedCandidates(analysis), analysis, BASE_PROFILE), { page: 1, tables });
}

export async function markdownOf(bytes, options) {
  return (await regionsOf(bytes, options)).map(({ markdown }) => markdown).join('\n\n');
}
