// What the text of a line says about its part in a table.
import { shareOf } from '../../util/collections';
import { isMarker, plainText, type Line } from '../../core/lines';
import { rowsOf } from '../../core/rows';
import { CAPTION, isNumeric } from '../../text/patterns';

// The share of rows that are a marker and an item, beyond which the rows are a list.
const MIN_LIST_SHARE = 0.6;

export const isNumericLine = (line: Line): boolean => isNumeric(plainText(line));
export const isCaptionLine = (line: Line): boolean => CAPTION.test(plainText(line));
export const startsInLowerCase = (line: Line): boolean => /^\p{Ll}/u.test(plainText(line));
export const isBracketed = (text: string): boolean => /^\(.*\)$/.test(text);

export function isMarkedList(lines: readonly Line[]): boolean {
  const rows = rowsOf(lines).filter((row) => row.length > 1);
  return shareOf(rows, (row) => row.length === 2 && isMarker(row[0]) && !isNumericLine(row[1])) > MIN_LIST_SHARE;
}
