import type { PageFacts } from '../../../server/core/facts';
import { plainText, type Line } from '../../../server/core/lines';
import { haveLikeSizes } from '../../../server/core/rows';
import { SECTION_NUMBER } from '../../../server/text/patterns';
import { lettersAndDigits } from '../../../server/text/similarity';
import type { Label } from '../labels';
import type { Row } from './runningRows';

// A heading lies within this share of the page's height from its bookmark, and has at most this many rows.
const BOOKMARK = { reach: 0.12, rows: 3 };
// In font sizes. Text that follows a heading more closely makes it a run-in heading.
const RUN_IN_GAP = 3;

/** Finds the lines that spell a bookmark's title, with or without a number before it. */
export function headingsOf(rows: readonly Row[], bookmarks: PageFacts['bookmarks'], height: number): Map<Line, Label> {
  const spelling = (text: string): string => lettersAndDigits(text.replace(SECTION_NUMBER, '')).toLowerCase();
  const headings = new Map<Line, Label>();
  bookmarks.forEach(({ title, top }, region) => {
    const near = rows.filter(({ box }) => top === undefined || Math.abs(box[1] / height - top) < BOOKMARK.reach);
    const starts = near.flatMap((row) => row.lines.map((line) => linesFrom(line, row, rows)));
    const matches = starts.flatMap((lines) => {
      const end = lines.findIndex(
        (_, at) =>
          spelling(
            lines
              .slice(0, at + 1)
              .map(plainText)
              .join(' '),
          ) === spelling(title),
      );
      return end < 0 ? [] : [lines.slice(0, end + 1)];
    });
    // A number that stands apart gives a second match with the same last line. Any other makes the place unsure.
    if (!spelling(title) || new Set(matches.map((lines) => lines.at(-1))).size !== 1) return;
    const [lines] = matches;
    const row = rows.find((each) => each.lines.includes(lines.at(-1)!))!;
    const next = row.lines[row.lines.indexOf(lines.at(-1)!) + 1];
    if (next && next.box[0] - lines.at(-1)!.box[2] < RUN_IN_GAP * next.size) return;
    for (const line of lines) headings.set(line, { kind: 'heading', region });
  });
  return headings;
}

/** A line, with the text after it if it is only a number, and then the lines of its size that stand under that. */
function linesFrom(first: Line, row: Row, rows: readonly Row[]): Line[] {
  const after = row.lines[row.lines.indexOf(first) + 1];
  const isNumber =
    plainText(first).replace(SECTION_NUMBER, '') === '' && after !== undefined && haveLikeSizes(first, after);
  const start = isNumber ? [first, after] : [first];
  const { box, size } = start.at(-1)!;
  const under = rows
    .slice(rows.indexOf(row) + 1, rows.indexOf(row) + BOOKMARK.rows)
    .flatMap(({ lines }) => lines.filter((line) => line.size === size && line.box[0] < box[2] && line.box[2] > box[0]));
  return [...start, ...under];
}
