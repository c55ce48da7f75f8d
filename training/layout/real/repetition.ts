// Labels consecutive pages of a document by what repeats across them. Whatever is in doubt has no label.
import type { PagePrimitives } from '../../../server/core/analysis';
import type { PageFacts } from '../../../server/core/facts';
import { centreX, centreY, overlapY, type Box } from '../../../server/core/geometry';
import { isLevel, isProse, plainText, type Line, type Word } from '../../../server/core/lines';
import { flattenScripts } from '../../../server/text/text';
import { minBy, runsOf } from '../../../server/util/collections';
import type { Label } from '../labels';
import { headingsOf } from './bookmarkedHeadings';
import { bodySizeOf, rowsOn, runningLines, type Row } from './runningRows';

export interface ComparedPage {
  primitives: PagePrimitives;
  /** A document's first page may have furniture that no other has. */
  isFirst: boolean;
  bookmarks: PageFacts['bookmarks'];
}

// Shares of the page's height and width, from each edge. No furniture is looked for further in.
const MARGIN = { y: 0.25, x: 0.07 };
// Pixels.
const SLACK = 4;
// In font sizes: the widest gap between two rows of one block.
const MAX_LEADING = 0.6;
// A block of more rows than this is no running head.
const MAX_FURNITURE_ROWS = 4;
// The share of the other pages on which a line must stand in one place to be a fixture.
const MIN_FIXTURE_SHARE = 0.5;
// Against the body's size. Larger text that no other page has is a heading or a slide's title.
const MIN_DISPLAY_SIZE = 1.25;
const LINE_NUMBER_STEPS = [1, 5, 10];
const IMPRINT =
  /©|copyright|\bdoi\b|is[sb]n|licen[sc]e|permission to|preprint|submitted|proceedings|journal|\bvol(ume)?\b|all rights/i;

/** Gives each page's labels, one for each word. */
export function labelByRepetition(pages: readonly ComparedPage[]): (Label | null)[][] {
  const running = runningLines(pages.map(({ primitives }) => primitives));
  const rows = pages.map(({ primitives }, at) => rowsOn(primitives, at).filter(({ lines }) => !running.has(lines[0])));
  const blocks = rows.map((own) =>
    runsOf(own, (run, next) => -overlapY(run.at(-1)!.box, next.box) < MAX_LEADING * next.size),
  );
  const bodySize = bodySizeOf(pages.map(({ primitives }) => primitives));
  const frame = frameOf(blocks.filter((_, at) => !pages[at].isFirst).flat());

  return pages.map(({ primitives, isFirst, bookmarks }, at) => {
    const { width, height, lines } = primitives;
    const others = pages.filter((_, other) => other !== at);
    const isFixture = (line: Line): boolean =>
      others.filter((other) => other.primitives.lines.some((twin) => isTwin(line, twin))).length >=
      Math.max(2, MIN_FIXTURE_SHARE * others.length);
    const isCentral = ({ box }: { box: Box }): boolean => Math.abs(centreY(box) / height - 0.5) < 0.5 - MARGIN.y;
    const isAtSide = ({ box }: Line): boolean => Math.abs(centreX(box) / width - 0.5) > 0.5 - MARGIN.x;
    const isFramed = ({ box }: Row): boolean => box[1] > frame.top - SLACK && box[3] < frame.bottom + SLACK;
    const isUnique = ({ text }: Row): boolean => rows.flat().filter((other) => other.text === text).length === 1;
    const isDisplay = (row: Row): boolean => row.size > MIN_DISPLAY_SIZE * bodySize && /\p{L}{3}/u.test(row.text);
    const isText = (block: Row[]): boolean => block.length > MAX_FURNITURE_ROWS || block.some(isCentral);
    const flowing = blocks[at].filter(isText).flat().filter(isUnique);
    const bodyRows = isFirst
      ? firstPageBody(rows[at], isCentral)
      : rows[at].filter((row) => isFramed(row) || isCentral(row) || (isDisplay(row) && isUnique(row)));
    // On a first page, small print beside or under the text may be an imprint.
    const flowingLines = flowing.flatMap((row) => row.lines).filter(({ size }) => !isFirst || size >= bodySize);
    const body = new Set([...bodyRows.flatMap((row) => row.lines), ...flowingLines]);
    const headings = headingsOf(rows[at], bookmarks, height);
    const counters = countersOf(lines);

    const labelOf = (line: Line): Label | null => {
      if (running.has(line)) return { kind: 'furniture' };
      if (isFixture(line)) return !isLevel(line) && (isAtSide(line) || isSlanted(line)) ? { kind: 'furniture' } : null;
      if (isAtSide(line) || (isFirst && IMPRINT.test(plainText(line)))) return null;
      return headings.get(line) ?? (body.has(line) ? { kind: 'body' } : null);
    };
    return lines.flatMap((line) => {
      const label = labelOf(line);
      return line.words.map((word) => (label?.kind === 'body' && counters.has(word) ? null : label));
    });
  });
}

const isSlanted = ({ angle = 0 }: Line): boolean => Math.abs(Math.sin(2 * angle)) > 0.5;

function isTwin(a: Line, b: Line): boolean {
  return a.box.every((side, at) => Math.abs(side - b.box[at]) < SLACK) && plainText(a) === plainText(b);
}

/** The heights between which the pages set their text, as their long blocks show. */
function frameOf(blocks: readonly Row[][]): { top: number; bottom: number } {
  const rows = blocks.filter(({ length }) => length > MAX_FURNITURE_ROWS).flat();
  return { top: Math.min(...rows.map(({ box }) => box[1])), bottom: Math.max(...rows.map(({ box }) => box[3])) };
}

/** A masthead may stand above the title, and an imprint under the text, so only the middle is sure. */
function firstPageBody(rows: readonly Row[], isCentral: (row: Row) => boolean): Row[] {
  const title = minBy(rows, ({ size }) => -size);
  const isUnderTitle = (row: Row): boolean =>
    row.box[1] >= title!.box[1] && rows.indexOf(row) < rows.findIndex(isCentral);
  // A journal's name may be as large as a title, and has its volume or its ISSN near it.
  const opening = rows.filter(isUnderTitle);
  const isSure = !opening.some(({ text }) => IMPRINT.test(text));
  const middle = rows.filter(isCentral).filter((row) => row.box[1] >= title!.box[1] || row.lines.some(isProse));
  return [...(isSure ? opening : []), ...middle];
}

/** Whole numbers that count down the page may be margin line numbers, which are not `body`. */
function countersOf(lines: readonly Line[]): Set<Word> {
  const valueOf = ({ text }: Word): number => Number(/^\d+(?![\d.,)])/.exec(flattenScripts(text))?.[0]);
  const ends = lines
    .flatMap(({ words }) => [words[0], words.at(-1)!])
    .filter((word) => !word.bold && !Number.isNaN(valueOf(word)));
  const counts = (a: Word, b: Word): boolean =>
    Math.abs(a.box[0] - b.box[0]) < a.size && LINE_NUMBER_STEPS.includes(Math.abs(valueOf(a) - valueOf(b)));
  return new Set(ends.filter((word) => ends.some((other) => counts(word, other))));
}
