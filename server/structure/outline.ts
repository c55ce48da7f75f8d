// Heading levels. A section is level 1, and is written `##`. The file's own word goes first, then numbers, then fonts.
import { minBy } from '../util/collections';
import type { Cues } from '../core/cues';
import { centreX } from '../core/geometry';
import { isFurniture, isTouched, type Page, type Region } from '../core/page';
import { isHeading } from '../markdown/declaredHeadings';
import {
  isCued,
  isSameSize,
  isSmaller,
  replaceIn,
  roughlyPlain,
  setKind,
  unhead,
  uprightBox,
  type Cued,
} from './regions';

const MAX_LEVEL = 5;
const MAX_LOOKS = 64;
const MAX_COVER_REGIONS = 12;
const LAST_TITLE_PAGE = 3;
const SOURCES = ['bookmark', 'tag'] as const;
const DOTTED = /^(?:(?:section|appendix|§) ?)?(?:\d{1,2}|[A-Z])((?:\.\d{1,2})+)(?![\d%])/i;
const CHAPTER =
  /^(?:(?:chapter|appendix|annexe?|kapitel|anhang|chapitre|cap[ií]tulo) (?:\d+|[A-Z]|[IVX]+)\b|第.{1,4}章|附录)/i;
const PLAIN_NUMBER = /^(?:\d{1,2}\.?|[IVX]{1,4}\.) /;
const SENTENCE = /\p{Ll}{3}[.!?]$|。/u;
// Papers set these in all manner of type.
const NAMED_SECTION =
  /^(?:abstract|(?:table of )?contents|references|bibliography|acknowledge?ments?|摘要|目录|参考文献)$/i;

interface Heading {
  region: Cued;
  page: Page;
  text: string;
  look: Look;
  /** The parts of its number: 2 for 3.1. */
  depth?: number;
}

type Look = Cues & { isCapitals: boolean };

export class Outline {
  /** A look keeps the level that it first got. */
  readonly #looks: { look: Look; level: number }[] = [];
  /** The least level that the file gives any heading but the title. */
  readonly #top = { bookmark: Infinity, tag: Infinity };
  /** How many levels lie above the numbered ones, and how the first of those looks. */
  #numbering: { above: number; look?: Look } | undefined;
  /** The headings that the next one may come under. `rank` is the level before gaps are closed. */
  #open: { rank: number; level: number }[] = [];
  #isFromStart: boolean | undefined;
  #isPastTitle: boolean;

  /** A file in a portfolio has its name as its title. */
  constructor({ hasTitle = false } = {}) {
    this.#isPastTitle = hasTitle;
    if (hasTitle) this.#isFromStart = true;
  }

  settle(page: Page, ahead: readonly Page[]): void {
    this.#isFromStart ??= page.number === 1;
    const [own, coming] = [headingsOf(page), ahead.flatMap(headingsOf)];
    if (own.length === 0) return;
    const title =
      this.#isPastTitle || page.number > LAST_TITLE_PAGE ? undefined : titleAmong(own, coming, ahead.length > 0);
    this.#isPastTitle = true;
    const byline = title ? bylineOf(title, own) : [];
    const idle = own.filter(
      (one) => one !== title && (byline.includes(one) || headsNothing(one, title !== undefined, ahead.length > 0)),
    );
    const sections = [...own, ...coming].filter((heading) => heading !== title && !idle.includes(heading));
    for (const { look } of sections)
      for (const source of SOURCES) this.#top[source] = Math.min(this.#top[source], look[source] ?? Infinity);
    const isDeclared = ({ look }: Heading): number => Number(this.#declared(look) !== undefined);
    // What is left of a cover must not push the sections down.
    const telling = sections.filter((one) => !(title && one.page === page && coming.length > 0 && hasNoProse(one)));
    for (const heading of telling.sort((a, b) => isDeclared(b) - isDeclared(a) || weightOf(b.look) - weightOf(a.look)))
      this.#learn(heading);

    for (const { region } of idle.filter((heading) => !isTouched(heading.region))) {
      unhead(region);
      setKind(region, 'text');
    }
    for (const heading of own.filter((one) => !idle.includes(one))) {
      const level = heading === title ? 0 : this.#place(heading);
      if (isTouched(heading.region)) continue;
      setKind(heading.region, heading === title ? 'title' : 'heading');
      replaceIn(heading.region, /^#+/g, () => '#'.repeat(1 + Math.min(MAX_LEVEL, level)));
    }
  }

  #learn(heading: Heading): void {
    const { look, depth, text } = heading;
    if (depth) {
      const level = this.#declared(look) ?? (CHAPTER.test(text) ? 1 : this.#byLook(heading));
      this.#numbering ??= { above: Math.max(0, level - depth) };
      if (depth === 1) this.#numbering.look ??= look;
    }
    const isOneOff = !depth && NAMED_SECTION.test(text);
    if (!isOneOff && this.#known(look) === undefined && this.#looks.length < MAX_LOOKS)
      this.#looks.push({ look, level: this.#stated(heading) ?? this.#byLook(heading) });
  }

  /** A level that only the font gives lies right under the heading above it. */
  #place(heading: Heading): number {
    const stated = this.#stated(heading);
    // One that ends in a full stop only opens a paragraph.
    const rank =
      stated ?? this.#byLook(heading) + Number(this.#numbering !== undefined && /\p{Ll}{3}\.$/u.test(heading.text));
    this.#open = this.#open.filter((outer) => outer.rank < rank);
    const above = this.#open.at(-1)?.level ?? (this.#isFromStart ? 0 : rank);
    const level = stated ?? Math.min(rank, above + 1);
    this.#open.push({ rank, level });
    return level;
  }

  #stated({ look, depth }: Heading): number | undefined {
    const declared = this.#declared(look);
    const { above = 0, look: chapter = look } = this.#numbering ?? {};
    // Some files have all their bookmarks on one level.
    if (depth && depth > 1) return Math.max(declared ?? 0, above + depth);
    // Steps inside a section may be numbered from 1 too.
    return declared ?? (depth && !isSmaller(look, chapter) ? above + 1 : undefined);
  }

  #declared(look: Look): number | undefined {
    const source = SOURCES.find((one) => look[one] !== undefined);
    return source && look[source]! - (this.#isFromStart ? this.#top[source] - 1 : 0);
  }

  #known(look: Look): number | undefined {
    const alike = this.#looks.filter((known) => isAlike(known.look, look));
    return minBy(alike, (known) => Math.abs(known.look.size - look.size))?.level;
  }

  #byLook({ look, text }: Heading): number {
    const larger = this.#looks.filter((known) => weightOf(known.look) > weightOf(look));
    return this.#known(look) ?? (NAMED_SECTION.test(text) ? 1 : 1 + Math.max(0, ...larger.map(({ level }) => level)));
  }
}

function headingsOf(page: Page): Heading[] {
  return page.regions
    .filter(isCued)
    .filter((region) => isHeading(region) && region.markdown !== '')
    .map((region) => {
      const text = roughlyPlain(region.markdown);
      const isCapitals = !/\p{Ll}/u.test(text) && (text.match(/\p{Lu}/gu)?.length ?? 0) > 5;
      const depth =
        DOTTED.exec(text)?.[1].split('.').length ?? (CHAPTER.test(text) || PLAIN_NUMBER.test(text) ? 1 : undefined);
      return { region, page, text, look: { ...region.cues, isCapitals }, depth };
    });
}

function isAlike(a: Look, b: Look): boolean {
  const isSameFace = a.rough || b.rough || (a.bold === b.bold && a.italic === b.italic);
  return isSameSize(a, b) && isSameFace && a.isCapitals === b.isCapitals;
}

/** The size decides, and at one size, capitals and bold type go first. */
function weightOf({ size, bold, italic, isCapitals }: Look): number {
  return size * (1 + (isCapitals ? 0.02 : 0) + (bold ? 0.01 : 0) - (italic ? 0.005 : 0));
}

/** The authors and the date on a cover are large, and so may a number be that stands alone. */
function headsNothing(heading: Heading, isUnderTitle: boolean, hasMorePages: boolean): boolean {
  const { region, page, text } = heading;
  if (isStated(heading)) return false;
  const regions = page.regions.filter((other) => !isFurniture(other) && other.kind !== 'figure');
  const next = regions.at(regions.indexOf(region) + 1);
  if (!/\p{L}/u.test(text)) return !next || !isHeading(next);
  return (
    isUnderTitle &&
    regions.length <= MAX_COVER_REGIONS &&
    !regions.some(isBody) &&
    (!next || isCentred(region) || hasMorePages)
  );
}

/** The authors and the date of an article are centred between its title and its first section. */
function bylineOf(title: Heading, own: readonly Heading[]): Heading[] {
  const { regions } = title.page;
  const prose = regions.findIndex((region, at) => at > regions.indexOf(title.region) && isBody(region));
  const before = own.slice(own.indexOf(title) + 1).filter(({ region }) => regions.indexOf(region) < prose);
  const first = before.pop();
  if (!first) return [];
  const isSure = isStated(first) || NAMED_SECTION.test(first.text);
  return before.filter(
    (one) => !isStated(one) && isCentred(one.region) && (isSure || weightOf(one.look) < weightOf(first.look)),
  );
}

function isStated({ depth, look }: Heading): boolean {
  return Boolean(depth ?? look.bookmark ?? look.tag);
}

function isBody({ kind, markdown, cues }: Region): boolean {
  return kind === 'text' ? SENTENCE.test(markdown) || (cues?.lines ?? 0) > 3 : !isHeading({ kind });
}

function hasNoProse({ region, page }: Heading): boolean {
  const after = page.regions.slice(page.regions.indexOf(region) + 1);
  return !after.some((other) => !isHeading(other) && (SENTENCE.test(other.markdown) || (other.cues?.lines ?? 0) > 2));
}

function isCentred(region: Region): boolean {
  return Math.abs(centreX(uprightBox(region)) - 0.5) < 0.05;
}

/** It stands out on the first page with headings, and no later page has its like. */
function titleAmong(own: readonly Heading[], coming: readonly Heading[], hasMorePages: boolean): Heading | undefined {
  const marked = own.filter(({ region }) => region.kind === 'title');
  const best = minBy(marked.length > 0 ? marked : own, ({ look }) => -look.size)!;
  const others = [...own, ...coming].filter((heading) => heading !== best);
  const isSection = [DOTTED, CHAPTER, NAMED_SECTION, /^(1|I)\.? /].some((pattern) => pattern.test(best.text));
  const hasPeer = coming.some(({ look, depth }) => !depth && isAlike(look, best.look));
  if (coming.length > 0 && (isSection || hasPeer)) return undefined;
  const standsOut = others.length > 0 && !isSection && others.every(({ look }) => isSmaller(look, best.look));
  return marked.length > 0 || (standsOut && best === own[0] && hasMorePages) ? best : undefined;
}
