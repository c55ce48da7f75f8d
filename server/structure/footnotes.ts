// A renderer hides a footnote that nothing refers to. So a note is written as one only when its mark is found.
import { FOOTNOTE, markName, printedMark, raised, RAISED_DIGITS as RAISED } from '../text/footnotes';
import type { Page, Region } from '../core/page';
import { MATHS_IN_MARKDOWN } from '../text/text';
import { escapeOpening } from '../markdown/escape';
import { isCued, replaceIn, splice } from './regions';

const OPENING_MARK = new RegExp(
  String.raw`^(?:([${RAISED}]{1,3})|<sup>(\w{1,3})</sup>|((?:\\\*|[∗†‡§¶]){1,3})|(\d{1,3})(?:\\?[.)])?(?= |\p{Lu}))\)? *(?=\S)`,
  'u',
);
// What a raised number is the power of: a number that is no year, a lone letter, or a unit.
const BASE =
  /(?:(?<![\d.,])(?!(?:1\d|20)\d\d$)[\d.,]*\d|(?<![\p{L}’'])(?:[A-Za-zα-ω]|[cdkmµn]m|ft|mi|sin|cos|tan)\**)$/u;
const NO_PLACE_FOR_MARK = new RegExp(
  String.raw`${MATHS_IN_MARKDOWN.source}|(?<!\\)(\x60+).*?\1|\]\(\S*\)|<https?:\S*>|\[\^[\w-]+\]`,
  'g',
);
// A viewer without footnotes would take such a note for the target of a link, and hide it.
const LIKE_LINK_TARGET = /^(\S+|<.*>)( ["'(].*["')])?$/;

type Place = { region: Region; start: number; end: number };

export class Footnotes {
  /** A printed number is its own label for as long as the numbers rise. Any other label names its page. */
  #highest = 0;

  settle(page: Page): void {
    const texts = page.regions.filter(mayHoldMark);
    const taken = new Set<string>();
    for (const note of page.regions.filter(
      (region) => region.kind === 'footnote' && isCued(region) && !region.continues,
    )) {
      const opening = OPENING_MARK.exec(note.markdown);
      const name = opening ? nameOf(opening) : FOOTNOTE.exec(note.markdown)?.[1];
      if (!name || taken.has(name)) continue;
      taken.add(name);
      const rises = Number(name) > this.#highest;
      const label = `[^${rises ? '' : `p${page.number}-`}${name}]`;

      // Text that a person has worked on has its label already, which an earlier page may have taken since.
      const earlier = new RegExp(String.raw`(?<!\\)\[\^(p${page.number}-)?${name}\]`, 'g');
      for (const region of [...texts, note]) replaceIn(region, earlier, () => label);
      if (opening && note.reader === 'user') continue;
      for (const place of marksOf(name, texts).reverse()) tie(place, label);
      if (opening && texts.some(({ markdown }) => markdown.includes(label))) define(note, opening[0].length, label);
      if (rises && note.markdown.startsWith(label)) this.#highest = Number(name);
    }
  }
}

/** Nothing is rendered in a table of HTML. */
function mayHoldMark({ kind, markdown, leftOut }: Region): boolean {
  return !leftOut && !['footnote', 'code', 'formula', 'figure'].includes(kind) && !markdown.startsWith('<table');
}

function nameOf([, high, letters, symbols, digits]: RegExpExecArray): string {
  if (high) return [...high].map((digit) => RAISED.indexOf(digit)).join('');
  return markName(symbols?.replaceAll('∗', '*') ?? letters ?? digits);
}

function marksOf(name: string, texts: readonly Region[]): Place[] {
  const find = (pattern: string): Place[] =>
    texts.filter(({ reader }) => reader !== 'user').flatMap((region) => placesIn(region, new RegExp(pattern, 'gu')));
  if (/^\d+$/.test(name)) {
    const high = find(`(?<=\\S) ?(?<![${RAISED}])${raised(name)}(?![${RAISED}\\p{Ll}])`).filter(
      ({ region, start }) => !BASE.test(region.markdown.slice(Math.max(0, start - 12), start)),
    );
    if (high.length > 0) return high;
    // Some fonts have raised digits of their own, and a reader of pixels may not tell that a number is raised.
    const level = [
      ...find(
        String.raw`(?<=(\p{L}{2}[.,;:?!]|[)”][.,;:]|[\p{L}.,?!][)”])[”"]?)(?<!\b(Fig|No|no|pp|vol|Vol)\.)${name}(?= |$)`,
      ),
      ...find(String.raw`(?<=\p{Ll}{3})${name}(?=[.,;:]?( |$))`).filter(({ region }) => region.cues?.rough),
    ];
    return level.length === 1 ? level : [];
  }
  if (printedMark(name) === name) return find(`<sup>${name}</sup>`);
  const symbols = printedMark(name).replaceAll('*', String.raw`(?:\\\*|∗)`);
  return find(String.raw`(?<=[\p{L}\p{N}.,;:%)”])${symbols}(?![\p{L}\p{N}∗†‡§¶]|\\\*)`);
}

function placesIn(region: Region, pattern: RegExp): Place[] {
  const { markdown, trim: [head, tail] = [0, 0] } = region;
  const prose = markdown.replace(NO_PLACE_FOR_MARK, (markup) => '\0'.repeat(markup.length));
  return Array.from(prose.matchAll(pattern), ({ 0: found, index }) => ({
    region,
    start: index,
    end: index + found.length,
  })).filter(({ start, end }) => start >= head && end <= markdown.length - tail);
}

/** What stands next to the label must not make a link or a picture of it. */
function tie({ region, start, end }: Place, label: string): void {
  const opensLink = /^[([]/.test(region.markdown.slice(end)) && !region.markdown.startsWith('[^', end);
  splice(region, start, end, label + (opensLink ? '\\' : ''));
  if (/(?<!\\)[!^]$/.test(region.markdown.slice(0, start))) splice(region, start - 1, start - 1, '\\');
}

function define(note: Region, markLength: number, label: string): void {
  const text = note.markdown.slice(markLength);
  if (LIKE_LINK_TARGET.test(text) && !note.trim) splice(note, note.markdown.length, note.markdown.length, ' <!-- -->');
  if (escapeOpening(text) !== text) splice(note, markLength, markLength + text.length, escapeOpening(text));
  splice(note, 0, markLength, `${label}: `);
}

export function opensWithMark({ markdown }: Region): boolean {
  return OPENING_MARK.test(markdown) || FOOTNOTE.test(markdown);
}
