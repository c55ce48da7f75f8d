// Decides the title and the heading levels. A section has the level 1. Bookmarks and tags count first, then numbers, then fonts.
import type { RegionFeatures } from '../core/features';
import { centreX } from '../core/geometry';
import { isFurniture, isHeading } from '../core/page';
import { minBy } from '../util/collections';
import { isInContents } from './contents';
import { isInLayout, isSameSize, isSmaller, plainText, setKind } from './nodes';
import type { LayoutNode, PageNode, RegionNode } from './nodes';

const MAX_FONTS = 64;
const MAX_COVER_REGIONS = 12;
const LAST_TITLE_PAGE = 3;
/** A heading needs this many capitals, and no small letter, to count as set in capitals. */
const MIN_CAPITALS = 6;
/** At one size, these shares of it put capitals first, then bold type, then italics, and a run-in heading last. */
const PROMINENCE = { capitals: 0.02, bold: 0.01, italic: -0.005, runIn: -0.04 };
/** A region is centred within this share of the page's width. */
const CENTRE_TOLERANCE = 0.05;
/** A region with this many lines counts as running text, also without a full stop. */
const MIN_LINES = { body: 4, prose: 3 };

const DECLARATIONS = ['bookmark', 'tag'] as const;
const DOTTED_NUMBER = /^(?:(?:section|appendix|§) ?)?(?:\d{1,2}|[A-Z])((?:\.\d{1,2})+)(?![\d%])/i;
const CHAPTER =
  /^(?:(?:chapter|appendix|annexe?|kapitel|anhang|chapitre|cap[ií]tulo) (?:\d+|[A-Z]|[IVX]+)\b|第.{1,4}章|附录)/i;
const PLAIN_NUMBER = /^(?:\d{1,2}\.?|[IVX]{1,4}\.) /;
const FIRST_NUMBER = /^(1|I)\.? /;
const SENTENCE = /\p{Ll}{3}[.!?]$|。/u;
const RUN_IN_HEADING = /\p{Ll}{3}\.$/u;
// Papers set these sections in all manner of type.
const NAMED_SECTION =
  /^(?:abstract|(?:table of )?contents|references|bibliography|acknowledge?ments?|摘要|目录|参考文献):?$/i;
const ABSTRACT = /^(?:abstract|摘要)[:.]?$/i;

type Font = RegionFeatures & { isCapitals: boolean };

interface Heading {
  node: LayoutNode;
  page: PageNode;
  text: string;
  font: Font;
  /** How many parts its printed number has: 2 for 3.1. */
  depth?: number;
}

export class Outline {
  /** A font keeps the level that it first got. */
  readonly #fonts: { font: Font; level: number }[] = [];
  /** The least level that the file declares for any heading but the title. */
  readonly #top = { bookmark: Infinity, tag: Infinity };
  /** How many levels lie above the numbered ones, and the font of the first numbered level. */
  #numbering: { above: number; font?: Font } | undefined;
  /** The headings that the next one may come under. `rank` is the level before gaps are closed. */
  #open: { rank: number; level: number }[] = [];
  /** Whether the pages start with the document's first, so that no higher heading can have been missed. */
  #isFromStart: boolean | undefined;
  #isPastTitle: boolean;

  /** A file in a portfolio has its name as its title. */
  constructor({ hasTitle = false } = {}) {
    this.#isPastTitle = hasTitle;
    if (hasTitle) this.#isFromStart = true;
  }

  /** Makes each node of the page that is labelled a heading the title, a heading with a level, or text. */
  assignLevels(page: PageNode, ahead: readonly PageNode[]): void {
    this.#isFromStart ??= page.number === 1;
    const headings = headingsOf(page);
    if (headings.length === 0) return;
    const coming = ahead.flatMap(headingsOf);
    const hasMorePages = ahead.length > 0;
    const mayHaveTitle = !this.#isPastTitle && page.number <= LAST_TITLE_PAGE;
    this.#isPastTitle = true;

    const title = mayHaveTitle ? titleAmong(headings, coming, hasMorePages) : undefined;
    const byline = title ? bylineOf(title, headings) : [];
    const sections = headings.filter(
      (one) => one !== title && !byline.includes(one) && !headsNothing(one, title !== undefined, hasMorePages),
    );
    // What is left of a cover must not push the sections down.
    const isOnCover = (one: Heading): boolean => !!title && coming.length > 0 && hasNoProseAfter(one);
    this.#learnTop([...sections, ...coming]);
    this.#learnFonts([...sections.filter((one) => !isOnCover(one)), ...coming]);

    for (const heading of headings) {
      const isSection = sections.includes(heading);
      if (isSection) heading.node.level = this.#place(heading);
      setKind(heading.node, heading === title ? 'title' : isSection ? 'heading' : 'text', page);
    }
  }

  #learnTop(sections: readonly Heading[]): void {
    for (const { font } of sections)
      for (const source of DECLARATIONS) this.#top[source] = Math.min(this.#top[source], font[source] ?? Infinity);
  }

  /** Declared headings are learnt first, and then the most prominent. */
  #learnFonts(sections: Heading[]): void {
    const isDeclared = ({ font }: Heading): number => Number(this.#declaredLevel(font) !== undefined);
    sections.sort((a, b) => isDeclared(b) - isDeclared(a) || prominenceOf(b.font) - prominenceOf(a.font));
    for (const heading of sections) {
      const { font, depth, text } = heading;
      if (depth) {
        const level = this.#declaredLevel(font) ?? (CHAPTER.test(text) ? 1 : this.#levelByFont(heading));
        this.#numbering ??= { above: Math.max(0, level - depth) };
        if (depth === 1) this.#numbering.font ??= font;
      }
      const isOneOff = !depth && NAMED_SECTION.test(text);
      if (!isOneOff && this.#knownLevel(font) === undefined && this.#fonts.length < MAX_FONTS)
        this.#fonts.push({ font, level: this.#statedLevel(heading) ?? this.#levelByFont(heading) });
    }
  }

  /** Gives the heading's level. One that only the font tells lies right under the heading above it. */
  #place(heading: Heading): number {
    const stated = this.#statedLevel(heading);
    const isRunIn = !heading.font.runsIn && this.#numbering !== undefined && RUN_IN_HEADING.test(heading.text);
    const rank = stated ?? this.#levelByFont(heading) + Number(isRunIn);
    this.#open = this.#open.filter((outer) => outer.rank < rank);
    const above = this.#open.at(-1)?.level ?? (this.#isFromStart ? 0 : rank);
    const level = stated ?? Math.min(rank, above + 1);
    this.#open.push({ rank, level });
    return level;
  }

  /** The level that a bookmark, a tag or the printed number gives. */
  #statedLevel({ font, depth }: Heading): number | undefined {
    const declared = this.#declaredLevel(font);
    const { above = 0, font: chapter = font } = this.#numbering ?? {};
    // Some files have all their bookmarks on one level.
    if (depth && depth > 1) return Math.max(declared ?? 0, above + depth);
    // The steps inside a section may be numbered from 1 too, but in smaller type.
    return declared ?? (depth && !isSmaller(font, chapter) ? above + 1 : undefined);
  }

  #declaredLevel(font: Font): number | undefined {
    const source = DECLARATIONS.find((one) => font[one] !== undefined);
    return source && font[source]! - (this.#isFromStart ? this.#top[source] - 1 : 0);
  }

  #knownLevel(font: Font): number | undefined {
    const alike = this.#fonts.filter((known) => isSameFont(known.font, font));
    return minBy(alike, (known) => Math.abs(known.font.size - font.size))?.level;
  }

  /** A new font lies one level under all the more prominent ones. */
  #levelByFont({ font, text }: Heading): number {
    const higher = this.#fonts.filter((known) => prominenceOf(known.font) > prominenceOf(font));
    const byProminence = 1 + Math.max(0, ...higher.map(({ level }) => level));
    return this.#knownLevel(font) ?? (NAMED_SECTION.test(text) ? 1 : byProminence);
  }
}

function headingsOf(page: PageNode): Heading[] {
  return page.nodes
    .filter(isInLayout)
    .filter((node) => isHeading(node) && !node.isBlank)
    .map((node) => {
      const text = plainText(node);
      const isCapitals = !/\p{Ll}/u.test(text) && (text.match(/\p{Lu}/gu)?.length ?? 0) >= MIN_CAPITALS;
      const isNumbered = CHAPTER.test(text) || PLAIN_NUMBER.test(text);
      const depth = DOTTED_NUMBER.exec(text)?.[1].split('.').length ?? (isNumbered ? 1 : undefined);
      return { node, page, text, font: { ...node.features, isCapitals }, depth };
    });
}

function isSameFont(a: Font, b: Font): boolean {
  const isSameFace = a.rough || b.rough || (a.bold === b.bold && a.italic === b.italic);
  return isSameSize(a, b) && isSameFace && a.isCapitals === b.isCapitals && a.runsIn === b.runsIn;
}

function prominenceOf({ size, bold, italic, isCapitals, runsIn }: Font): number {
  const { capitals, bold: heavy, italic: slanted, runIn } = PROMINENCE;
  return size * (1 + (isCapitals ? capitals : 0) + (bold ? heavy : 0) + (italic ? slanted : 0) + (runsIn ? runIn : 0));
}

/** The title stands out on the first page with headings, and no later page has its like. */
function titleAmong(
  headings: readonly Heading[],
  coming: readonly Heading[],
  hasMorePages: boolean,
): Heading | undefined {
  // A paper's title may be set like its sections, but it comes before the abstract.
  const [first, second] = headings;
  const opensPaper = second && ABSTRACT.test(second.text) && !hasStatedLevel(first) && isCentred(first.node);
  if (opensPaper && !NAMED_SECTION.test(first.text)) return first;
  const labelled = headings.filter(({ node }) => node.kind === 'title');
  const best = minBy(labelled.length > 0 ? labelled : headings, ({ font }) => -font.size)!;
  const isSection = [DOTTED_NUMBER, CHAPTER, NAMED_SECTION, FIRST_NUMBER].some((pattern) => pattern.test(best.text));
  const hasPeer = coming.some(({ font, depth }) => !depth && isSameFont(font, best.font));
  if (coming.length > 0 && (isSection || hasPeer)) return undefined;
  if (labelled.length > 0) return best;
  const others = [...headings, ...coming].filter((heading) => heading !== best);
  const standsOut = others.length > 0 && others.every(({ font }) => isSmaller(font, best.font));
  return standsOut && !isSection && best === headings[0] && hasMorePages ? best : undefined;
}

/** The authors and the date of an article are centred between its title and its first section. */
function bylineOf(title: Heading, headings: readonly Heading[]): Heading[] {
  const { nodes } = title.page;
  const bodyStart = nodes.findIndex((node, at) => at > nodes.indexOf(title.node) && isBody(node));
  const before = headings.slice(headings.indexOf(title) + 1).filter(({ node }) => nodes.indexOf(node) < bodyStart);
  const section = before.pop();
  if (!section) return [];
  const isSure = hasStatedLevel(section) || NAMED_SECTION.test(section.text);
  return before.filter(
    (one) =>
      !hasStatedLevel(one) && isCentred(one.node) && (isSure || prominenceOf(one.font) < prominenceOf(section.font)),
  );
}

/** The authors and the date on a cover are large but no headings, and so may a number be that stands alone. */
function headsNothing(heading: Heading, isUnderTitle: boolean, hasMorePages: boolean): boolean {
  const { node, page, text } = heading;
  if (isInContents(node, page)) return true;
  if (hasStatedLevel(heading)) return false;
  const nodes = page.nodes.filter((other) => !isFurniture(other) && other.kind !== 'figure');
  const next = nodes.at(nodes.indexOf(node) + 1);
  if (!/\p{L}/u.test(text)) return !next || !isHeading(next);
  const isCover = isUnderTitle && nodes.length <= MAX_COVER_REGIONS && !nodes.some(isBody);
  return isCover && (!next || isCentred(node) || hasMorePages);
}

function hasStatedLevel({ depth, font }: Heading): boolean {
  return Boolean(depth ?? font.bookmark ?? font.tag);
}

function isRunningText(node: RegionNode, minLines: number): boolean {
  return (node.kind !== 'table' && SENTENCE.test(plainText(node))) || (node.features?.lines ?? 0) >= minLines;
}

function isBody(node: RegionNode): boolean {
  return node.kind === 'text' ? isRunningText(node, MIN_LINES.body) : !isHeading(node);
}

function hasNoProseAfter({ node, page }: Heading): boolean {
  const after = page.nodes.slice(page.nodes.indexOf(node) + 1);
  return !after.some((other) => !isHeading(other) && isRunningText(other, MIN_LINES.prose));
}

function isCentred({ box }: RegionNode): boolean {
  return Math.abs(centreX(box) - 0.5) < CENTRE_TOLERANCE;
}
