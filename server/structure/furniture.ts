// Decides what is a running header or footer. Layout labels them from one page, and repetition on nearby pages decides.
import { centreY, heightOf, overlapX, widthOf } from '../core/geometry';
import { isFurniture, isHeading } from '../core/page';
import { PAGE_NUMBER } from '../text/patterns';
import { lettersAndDigits, similarity } from '../text/similarity';
import { memoizeWeakly, minBy } from '../util/collections';
import {
  isInLayout,
  isPinned,
  isSameSize,
  plainText,
  setKind,
  type LayoutNode,
  type PageNode,
  type RegionNode,
} from './nodes';

// These are shares of the page.
const MARGIN = 0.14;
/** LaTeX sets the page number this far in, on paper that is taller than it expects. */
const NUMBER_MARGIN = 0.22;
const LABELLED_MARGIN = 0.3;
const SAME_HEIGHT = 0.025;
const SAME_LOGO_EDGE = SAME_HEIGHT / 3;

const MAX_CHARACTERS = 300;
const MAX_LINES = 2;
const REMEMBERED = { pages: 8, headings: 40 };
/** Type that is this many times the size of the running text is a title's. */
const LARGE_TYPE = 1.3;
/** The least gap between furniture and the page's own text, in font sizes. */
const MIN_GAP = 0.7;
/** A region that is this many times as high as a line is in its way even from the side. */
const TALL_REGION = 3;
/** OCR readings of at least this many letters are the same line above this similarity. */
const MISREAD = { letters: 8, similarity: 0.85 };
/** The similarity from which two pages are copies of each other. */
const SAME_BODY = 0.9;

const NUMBER = /\d+|^[ivxl]+\b|\b[ivxl]+$|^[IVXL]+$/g;
const ROMAN: Record<string, number> = { i: 1, v: 5, x: 10, l: 50 };
/** A page number before a book's title looks like the mark of a footnote. */
const NUMBER_AND_TITLE = /^\d+ .{8}/;

/** A node at the edge of a page, which may be furniture. */
interface EdgeLine {
  node: LayoutNode;
  page: number;
  edge: 'top' | 'bottom' | 'side';
  text: string;
  /** The letters of the text, in lower case. */
  key: string;
  numbers: string[];
  /** Layout labelled the node a header or a footer. */
  isLabelled: boolean;
  /** Slides repeat their titles, but in large type. */
  isLarge: boolean;
  /** The start of the page's longest text. It is absent where the page has nothing but its edges. */
  body?: string;
  /** The number that stands alone at an edge of the page. */
  folio?: string;
}

export class Furniture {
  /** The lines of the latest pages that were not blank. */
  #earlier: EdgeLine[][] = [];
  /** The keys of the latest headings. */
  #headings: string[] = [];

  /** Sets the kinds of the nodes at the page's edges, and finds the page's printed number. */
  find(page: PageNode, ahead: readonly PageNode[]): void {
    if (!page.features) return;
    const lines = edgeLinesOf(page);
    const around = [...this.#earlier, ...ahead.filter(hasContent).map(edgeLinesOf)];
    const others = around.flat();
    const repeated = lines.filter((line) => others.some((other) => repeats(line, other)));
    const found = new Set(repeated.filter((line) => standsApart(line, page, repeated)));
    this.#headings.push(...page.nodes.filter(isHeading).map((node) => keyOf(plainText(node))));
    // A document of one page has only its labels to go by, and a first page's masthead or stamp does not come again.
    const isFirst = page.number === (page.features.fileStart ?? 1);
    const own = (isFirst ? others : []).filter(
      (line) => !others.some((other) => other.page !== line.page && repeats(line, other)),
    );
    const isSure = (line: EdgeLine): boolean =>
      around.length === 0 || repeated.includes(line) || (isFirst && !own.some((other) => isRival(line, other)));
    for (const line of lines.filter(({ isLabelled }) => isLabelled))
      if (isSure(line) || this.#namesPageOrSection(line, others)) found.add(line);
    for (const node of page.nodes.filter((one) => isLineNumbers(one) && !isPinned(one))) node.isLeftOut = true;

    for (const line of lines) {
      if (line.isLabelled && !found.has(line)) setKind(line.node, 'text', page);
      if (!line.isLabelled && found.has(line)) setKind(line.node, line.edge === 'top' ? 'header' : 'footer', page);
    }
    page.label = page.features.label ?? printedNumber([...found], others);
    if (hasContent(page)) this.#earlier = [...this.#earlier, lines].slice(-REMEMBERED.pages);
    this.#headings = this.#headings.slice(-REMEMBERED.headings);
  }

  /** Such a line is furniture even though it does not repeat. Four digits alone are more likely a year. */
  #namesPageOrSection(line: EdgeLine, others: readonly EdgeLine[]): boolean {
    const isNumber = PAGE_NUMBER.test(line.text) && !/^\d{4}$/.test(line.text);
    return (
      isNumber || countingNumber(line, others) !== undefined || (line.key !== '' && this.#headings.includes(line.key))
    );
  }
}

const hasContent = ({ nodes }: PageNode): boolean => nodes.some(({ isBlank }) => !isBlank);
const keyOf = (text: string): string => lettersAndDigits(text.replace(NUMBER, '')).toLowerCase();

const edgeLinesOf = memoizeWeakly(({ number: page, nodes, features }: PageNode): EdgeLine[] => {
  const inner = nodes.filter((node) => !node.isBlank && !edgeOf(node)).map(plainText);
  const body = minBy(inner, ({ length }) => -length)?.slice(0, MAX_CHARACTERS);
  const lines = nodes.filter(isInLayout).flatMap((node) => {
    const edge = edgeOf(node);
    const isLabelled = isFurniture(node.content);
    if (!edge || isLineNumbers(node) || !(isLabelled || (edge !== 'side' && mayBeFurniture(node)))) return [];
    const text = plainText(node);
    const isLarge = node.content.kind !== 'figure' && node.features.size > LARGE_TYPE * (features?.size ?? Infinity);
    return { node, page, edge, text, key: keyOf(text), numbers: text.match(NUMBER) ?? [], isLabelled, isLarge, body };
  });
  const folio = lines.map(({ text }) => PAGE_NUMBER.exec(text)?.[1]).find(Boolean);
  return lines.map((line) => ({ ...line, folio }));
});

/** The numbers of a manuscript's lines are no text, so they are left out even where furniture is kept. */
function isLineNumbers(node: RegionNode): boolean {
  const isTall = (node.features?.lines ?? 0) > 1 && heightOf(node.box) > widthOf(node.box);
  return isFurniture(node.content) && isTall && /^[\d ]+$/.test(plainText(node));
}

/** Where other pages say something else of their own in the same place and type, as in a stack of invoices, so does the first. */
function isRival(line: EdgeLine, other: EdgeLine): boolean {
  return other.isLabelled && isInSamePlace(line, other) && isSameSize(line.node.features, other.node.features);
}

/** A watermark is at no edge, and so keeps the label that layout gave it. */
function edgeOf(node: RegionNode): EdgeLine['edge'] | undefined {
  const [left, top, right, bottom] = node.box;
  const margin = node.features?.lines === 1 && PAGE_NUMBER.test(plainText(node)) ? NUMBER_MARGIN : MARGIN;
  if (bottom < margin) return 'top';
  if (top > 1 - margin) return 'bottom';
  if (right < MARGIN || left > 1 - MARGIN) return 'side';
  if (!isFurniture(node.content)) return undefined;
  // Furniture of several lines reaches further in, and must be checked all the more.
  return bottom < LABELLED_MARGIN ? 'top' : top > 1 - LABELLED_MARGIN ? 'bottom' : undefined;
}

function mayBeFurniture(node: LayoutNode): boolean {
  const { content, features } = node;
  if (content.kind === 'figure') return true;
  const text = plainText(node);
  const isText =
    content.kind === 'text' || isHeading(content) || (content.kind === 'footnote' && NUMBER_AND_TITLE.test(text));
  const isShort = features.lines <= MAX_LINES && text.length <= MAX_CHARACTERS;
  return isText && isShort && !node.isBlank && !features.bookmark && !features.tag;
}

function valueOf(number: string): number {
  if (/\d/.test(number)) return Number(number);
  const values = [...number.toLowerCase()].map((letter) => ROMAN[letter]);
  return values.reduce((total, value, at) => total + (value < values[at + 1] ? -value : value), 0);
}

/** Whether the two numbers differ as those of their pages do. */
const isInStep = (a: EdgeLine, numberOfA: string, b: EdgeLine, numberOfB: string): boolean =>
  valueOf(numberOfA) - a.page === valueOf(numberOfB) - b.page;

function repeats(line: EdgeLine, other: EdgeLine): boolean {
  if (!isInSamePlace(line, other) || !hasSameWords(line, other)) return false;
  const { node, numbers } = line;
  // A number may change only as the page's does, since any other says something new.
  const changed = [...numbers.keys()].filter((at) => numbers[at] !== other.numbers[at]);
  if (!changed.every((at) => isInStep(line, numbers[at], other, other.numbers[at]))) return false;
  if (line.isLabelled || (other.isLabelled && isSameSize(node.features, other.node.features))) return true;
  if (line.isLarge || (line.body === undefined && other.body === undefined)) return false;
  // "Exercise 1" and "Exercise 2" may head a page each.
  if (changed.length > 0) return !isHeading(node.content);
  return node.content.kind !== 'footnote' && !areOnCopies(line, other);
}

function isInSamePlace({ edge, node }: EdgeLine, other: EdgeLine): boolean {
  const { box, content } = other.node;
  const isLogo = node.content.kind === 'figure';
  if (edge !== other.edge || isLogo !== (content.kind === 'figure')) return false;
  return isLogo
    ? node.box.every((side, at) => Math.abs(side - box[at]) <= SAME_LOGO_EDGE)
    : Math.abs(centreY(node.box) - centreY(box)) <= SAME_HEIGHT;
}

function hasSameWords({ node, key, numbers }: EdgeLine, other: EdgeLine): boolean {
  if (numbers.length !== other.numbers.length) return false;
  const mayBeMisread = node.features.rough === true && key.length >= MISREAD.letters;
  return key === other.key || (mayBeMisread && similarity(key, other.key) > MISREAD.similarity);
}

/** On two copies of a page, everything repeats. Pages that are numbered in turn are no copies. */
function areOnCopies(a: EdgeLine, b: EdgeLine): boolean {
  if (a.body === undefined || b.body === undefined) return false;
  return !(a.folio && b.folio && isInStep(a, a.folio, b, b.folio)) && similarity(a.body, b.body) >= SAME_BODY;
}

/** Whether none of the page's own text lies beyond the line, or close to it. */
function standsApart({ node, edge }: EdgeLine, page: PageNode, repeated: readonly EdgeLine[]): boolean {
  const [, top, , bottom] = node.box;
  const minGap = (MIN_GAP * (node.features.size || page.features!.size)) / 1000;
  return page.nodes
    .filter((other) => !isFurniture(other) && !repeated.some((line) => line.node === other))
    .filter(({ box }) => overlapX(box, node.box) > 0 || heightOf(box) > TALL_REGION * heightOf(node.box))
    .every(({ box }) => (edge === 'top' ? box[1] - bottom : top - box[3]) > minGap);
}

/** The number at one of the line's ends that goes up with the pages. */
function countingNumber(line: EdgeLine, others: readonly EdgeLine[]): string | undefined {
  const ends = ({ text, numbers }: EdgeLine): string[] =>
    numbers.filter((number) => text.startsWith(`${number} `) || ` ${text}`.endsWith(` ${number}`));
  return ends(line).find((number) =>
    others.some((other) => other.edge === line.edge && ends(other).some((its) => isInStep(line, number, other, its))),
  );
}

function printedNumber(furniture: readonly EdgeLine[], others: readonly EdgeLine[]): string | undefined {
  const named = furniture.map(({ text }) => (PAGE_NUMBER.exec(text) ?? /\bpage (\d{1,4})\b/i.exec(text))?.[1]);
  return [...named, ...furniture.map((line) => countingNumber(line, others))].find(Boolean);
}
