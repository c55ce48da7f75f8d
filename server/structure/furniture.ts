// Running headers and footers. One page can only guess at them, and repetition decides.
import { minBy, memoizeWeakly } from '../util/collections';
import { centreY, heightOf, overlapX, type Box } from '../core/geometry';
import { isFurniture, isTouched, type Page, type Region } from '../core/page';
import { lettersAndDigits, similarity } from '../text/similarity';
import { isHeading } from '../markdown/declaredHeadings';
import { isCued, isSameSize, roughlyPlain, setKind, unhead, uprightBox, type Cued } from './regions';
import { PAGE_NUMBER } from '../text/patterns';

// Shares of the page.
const MARGIN = 0.14;
// LaTeX sets it this far in, on paper that is taller than it expects.
const NUMBER_MARGIN = 0.22;
const SAME_PLACE = 0.025;
const MAX_LENGTH = 300;
const REMEMBERED = { pages: 8, headings: 40 };
const NUMBER = /\d+|^[ivxl]+\b|\b[ivxl]+$|^[IVXL]+$/g;
const ROMAN: Record<string, number> = { i: 1, v: 5, x: 10, l: 50 };

/** Something at the edge of a page. */
interface Line {
  region: Cued;
  page: number;
  edge: 'top' | 'bottom' | 'side';
  box: Box;
  text: string;
  /** Its letters. */
  key: string;
  numbers: string[];
  /** Its page alone took it for furniture. */
  isGuessed: boolean;
  kind: Region['kind'];
  /** Slides repeat their titles, but in large type. */
  isLarge: boolean;
  /** The start of the page's longest text, or nothing on a page that has no other. */
  body: string;
  /** The number that stands alone at an edge of its page. */
  folio?: string;
}

export class Furniture {
  /** Of the latest pages that were not blank. */
  #earlier: Line[][] = [];
  #headings: string[] = [];

  /** Also finds the page's printed number. */
  settle(page: Page, ahead: readonly Page[]): void {
    if (!page.cues) return;
    const lines = linesOf(page);
    const around = [...this.#earlier, ...ahead.filter(hasContent).map(linesOf)];
    const others = around.flat();
    const repeated = lines.filter((line) => others.some((other) => repeats(line, other)));
    const found = new Set(repeated.filter((line) => standsApart(line, page, repeated)));
    this.#headings = [
      ...this.#headings,
      ...page.regions.filter(isHeading).map(({ markdown }) => keyOf(roughlyPlain(markdown))),
    ];
    for (const line of lines.filter(({ isGuessed }) => isGuessed))
      if (around.length === 0 || repeated.includes(line) || this.#belongs(line, others)) found.add(line);

    for (const line of lines.filter(({ region }) => !isTouched(region))) {
      if (!found.has(line)) {
        if (line.isGuessed) setKind(line.region, 'text');
      } else if (!line.isGuessed) makeFurniture(line, page);
    }
    const label = page.cues.label ?? printedNumber([...found], others);
    if (label === undefined) delete page.label;
    else page.label = label;
    if (hasContent(page)) this.#earlier = [...this.#earlier, lines].slice(-REMEMBERED.pages);
    this.#headings = this.#headings.slice(-REMEMBERED.headings);
  }

  /** It does not come again, but is a page number, holds one, or names its section. */
  #belongs(line: Line, others: readonly Line[]): boolean {
    const isNumber = PAGE_NUMBER.test(line.text) && !/^\d{4}$/.test(line.text);
    return (
      isNumber || countingNumber(line, others) !== undefined || (line.key !== '' && this.#headings.includes(line.key))
    );
  }
}

const hasContent = ({ regions }: Page): boolean => regions.some(({ markdown }) => markdown !== '');
const keyOf = (text: string): string => lettersAndDigits(text.replace(NUMBER, '')).toLowerCase();

/** It is first asked for before the page is changed. */
const linesOf = memoizeWeakly((page: Page): Line[] => {
  const inner = page.regions.filter((region) => !edgeOf(region));
  const body = minBy(inner, ({ markdown }) => -markdown.length)?.markdown.slice(0, MAX_LENGTH) ?? '';
  const lines = page.regions.filter(isCued).flatMap((region) => {
    const { kind, markdown } = asFound(region);
    const [edge, isGuessed] = [edgeOf(region), isFurniture({ kind })];
    if (!edge || !(isGuessed || (edge !== 'side' && mayRun(region)))) return [];
    const text = roughlyPlain(markdown);
    const [box, numbers] = [uprightBox(region), text.match(NUMBER) ?? []];
    const isLarge = kind !== 'figure' && region.cues.size > 1.3 * page.cues!.size;
    return { region, page: page.number, edge, box, text, key: keyOf(text), numbers, isGuessed, kind, isLarge, body };
  });
  const folio = lines.map(({ text }) => PAGE_NUMBER.exec(text)?.[1]).find(Boolean);
  return lines.map((line) => ({ ...line, folio }));
});

function asFound({ alone, kind, original, markdown }: Region): Pick<Region, 'kind' | 'markdown'> {
  return alone ?? { kind, markdown: original ?? markdown };
}

/** A watermark is at none. */
function edgeOf(region: Region): Line['edge'] | undefined {
  const [left, top, right, bottom] = uprightBox(region);
  const isNumber = region.cues?.lines === 1 && PAGE_NUMBER.test(roughlyPlain(asFound(region).markdown));
  const margin = isNumber ? NUMBER_MARGIN : MARGIN;
  if (bottom < margin) return 'top';
  if (top > 1 - margin) return 'bottom';
  return right < MARGIN || left > 1 - MARGIN ? 'side' : undefined;
}

function mayRun({ kind, cues, markdown }: Cued): boolean {
  if (kind === 'figure') return true;
  const isPlain = cues.lines <= 2 && !cues.bookmark && !cues.tag;
  // A page number before a book's title looks like the mark of a note.
  const isText = kind === 'text' || isHeading({ kind }) || (kind === 'footnote' && /^\d+ .{8}/.test(markdown));
  return isPlain && isText && markdown !== '' && markdown.length <= MAX_LENGTH;
}

function valueOf(number: string): number {
  if (/\d/.test(number)) return Number(number);
  const values = [...number.toLowerCase()].map((letter) => ROMAN[letter]);
  return values.reduce((total, value, at) => total + (value < values[at + 1] ? -value : value), 0);
}

const isInStep = (a: Line, inA: string, b: Line, inB: string): boolean =>
  valueOf(inA) - a.page === valueOf(inB) - b.page;

/** A number may change only as the page's does, since any other says something new. */
function repeats(line: Line, other: Line): boolean {
  const { box, key, numbers, region, kind } = line;
  if (line.edge !== other.edge || Math.abs(centreY(box) - centreY(other.box)) > SAME_PLACE) return false;
  if ((kind === 'figure') !== (other.kind === 'figure') || numbers.length !== other.numbers.length) return false;
  if (kind === 'figure' && box.some((side, at) => Math.abs(side - other.box[at]) > SAME_PLACE / 3)) return false;
  const isMisread = region.cues.rough === true && key.length >= 8 && similarity(key, other.key) > 0.85;
  if (key !== other.key && !isMisread) return false;
  const changed = [...numbers.keys()].filter((at) => numbers[at] !== other.numbers[at]);
  if (!changed.every((at) => isInStep(line, numbers[at], other, other.numbers[at]))) return false;
  if (line.isGuessed || (other.isGuessed && isSameSize(region.cues, other.region.cues))) return true;
  if (line.isLarge || (line.body === '' && other.body === '')) return false;
  // "Exercise 1" and "Exercise 2" may head a page each.
  return changed.length > 0 ? !isHeading(line) : kind !== 'footnote' && !areOfCopies(line, other);
}

/** On two copies of a page, everything repeats. Pages that are numbered in turn are none. */
function areOfCopies(a: Line, b: Line): boolean {
  return !(a.folio && b.folio && isInStep(a, a.folio, b, b.folio)) && similarity(a.body, b.body) >= 0.9;
}

/** None of the page's own text lies beyond it, or close to it. */
function standsApart({ region, edge, box }: Line, page: Page, repeated: readonly Line[]): boolean {
  const gap = (0.7 * (region.cues.size || page.cues!.size)) / 1000;
  return page.regions
    .filter((other) => !isFurniture(other) && !repeated.some((line) => line.region === other))
    .map(uprightBox)
    .filter((other) => overlapX(other, box) > 0 || heightOf(other) > 3 * heightOf(box))
    .every((other) => (edge === 'top' ? other[1] - box[3] : box[1] - other[3]) > gap);
}

function makeFurniture({ region, edge }: Line, page: Page): void {
  if (isHeading(region)) unhead(region);
  setKind(region, edge === 'top' ? 'header' : 'footer', !page.cues!.keepsFurniture);
}

/** The number at one of its ends that goes up with the pages. */
function countingNumber(line: Line, others: readonly Line[]): string | undefined {
  const ends = ({ text, numbers }: Line): string[] =>
    numbers.filter((number) => text.startsWith(`${number} `) || ` ${text}`.endsWith(` ${number}`));
  return ends(line).find((number) =>
    others.some((other) => other.edge === line.edge && ends(other).some((its) => isInStep(line, number, other, its))),
  );
}

function printedNumber(furniture: readonly Line[], others: readonly Line[]): string | undefined {
  const named = furniture.map(({ text }) => (PAGE_NUMBER.exec(text) ?? /\bpage (\d{1,4})\b/i.exec(text))?.[1]);
  return [...named, ...furniture.map((line) => countingNumber(line, others))].find(Boolean);
}
