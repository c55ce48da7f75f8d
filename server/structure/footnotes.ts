// A renderer hides a footnote that nothing refers to, so a note is defined as one only when its mark is found.
import type { Content, Styled } from '../core/block';
import { markName, printedMark, raised, RAISED_DIGITS as RAISED } from '../text/footnotes';
import { INLINE_MATHS, ODD_SPACE } from '../text/text';
import { TracedText } from '../text/tracedText';
import { isInLayout, type PageNode, type RegionNode } from './nodes';

/** Its groups are raised digits, raised letters, symbols and level digits. */
const OPENING_MARK = new RegExp(
  String.raw`^(?:([${RAISED}]{1,3})|\$\^\{([A-Za-z\d]{1,3})\}\$|([*∗†‡§¶]{1,3})|(\d{1,3})[.)]?(?= |\p{Lu}))\)? *(?=\S)`,
  'u',
);
const RAISED_MARK = /\$\^\{(?:\d+|[*∗†‡§¶][*∗†‡§¶, ]*)\}\$/g;
/** A raised number is a power, and no mark, after a number that is no year, a lone letter or a unit. */
const BASE_OF_POWER =
  /(?:(?<![\d.,])(?!(?:1\d|20)\d\d$)[\d.,]*\d|(?<![\p{L}’'])(?:[A-Za-zα-ω]|[cdkmµn]m|ft|mi|sin|cos|tan))$/u;
/** The base is looked for in this many characters before a raised number. */
const BASE_REACH = 12;
const AFTER_PUNCTUATION = String.raw`(?<=(\p{L}{2}[.,;:?!]|[)”][.,;:]|[\p{L}.,?!][)”])[”"]?)(?<!\b(Fig|No|no|pp|vol|Vol)\.)`;

/** A node that may hold marks, with its text as the patterns see it. */
interface Passage {
  node: RegionNode;
  view: TracedText;
}

/** A match, in units of the passage's view. */
interface Mark extends Passage {
  start: number;
  end: number;
}

export class Footnotes {
  /** A printed number is its own label for as long as the numbers rise. Any other label names its page. */
  #highest = 0;

  /** Labels the page's notes, and links each to its marks in the page's text. */
  link(page: PageNode): void {
    const notes = page.nodes.filter((node) => node.kind === 'footnote' && isInLayout(node) && !node.join);
    if (notes.length === 0) return;
    const holders = page.nodes.filter(mayHoldMark);
    const passages = holders.filter(({ opaque }) => !opaque).map((node) => ({ node, view: viewOf(node) }));
    for (const note of notes) {
      const opening = note.opaque ? undefined : openingMarkOf(note);
      const name = opening?.name ?? note.opaque?.defines;
      if (!name || page.noteLabels.has(name)) continue;
      const rises = Number(name) > this.#highest;
      const label = rises ? name : `p${page.number}-${name}`;
      page.noteLabels.set(name, label);

      const marks = marksOf(name, passages);
      for (const mark of marks) {
        const [start, end] = mark.view.slice(mark.start, mark.end).sourceSpan()!;
        mark.node.references.push({ start, end, label });
      }
      const isReferenced = marks.length > 0 || holders.some(({ opaque }) => opaque?.references.includes(name));
      if (opening && isReferenced) note.definition = { label, textStart: opening.textStart };
      if (rises && (isReferenced || note.opaque)) this.#highest = Number(name);
    }
  }
}

export function opensWithMark(note: RegionNode): boolean {
  return openingMarkOf(note) !== undefined || note.opaque?.defines !== undefined;
}

/** Viewers render no footnote in a table of HTML. */
function mayHoldMark({ kind, isLeftOut, isHtml }: RegionNode): boolean {
  return !isLeftOut && !isHtml && !['footnote', 'code', 'formula', 'figure'].includes(kind);
}

function openingMarkOf(note: RegionNode): { name: string; textStart: number } | undefined {
  const view = viewOf(note);
  const match = OPENING_MARK.exec(view.text);
  if (!match) return undefined;
  const [whole, high, letters, symbols, digits] = match;
  const name = high
    ? [...high].map((digit) => RAISED.indexOf(digit)).join('')
    : markName(symbols?.replaceAll('∗', '*') ?? letters ?? digits);
  return { name, textStart: view.origins[whole.length] };
}

/** The node's text, traced to `textOf(content)`. A header that a join leaves out is no part of it. */
function viewOf({ content, join }: RegionNode): TracedText {
  if (content.kind !== 'table') return searchable(content, 0);
  let offset = 0;
  const rows = content.rows.map((cells) =>
    cells.map((cell) => {
      const view = searchable(cell, offset);
      offset += cell.text.length + 1;
      return view;
    }),
  );
  return TracedText.join(['', ...rows.slice(join?.kind === 'table' ? join.repeatedRows : 0).flat()], ' | ');
}

/** Spells raised marks in one way, and masks formulas, code and printed addresses, where no mark can stand. */
function searchable(
  { text, styles = [] }: Pick<Content & { kind: 'text' }, 'text' | 'styles'>,
  offset: number,
): TracedText {
  const mask = (part: string): string => '\0'.repeat(part.length);
  const isLiteral = ({ look, link, start, end }: Styled): boolean =>
    link === undefined ? look === 'code' : link.replace(/\/$/, '') === text.slice(start, end).replace(/\/$/, '');
  const masked = styles
    .filter(isLiteral)
    .reduce((all, { start, end }) => all.slice(0, start) + mask(all.slice(start, end)) + all.slice(end), text);
  return TracedText.source(masked.replace(INLINE_MATHS, mask), offset)
    .replace(RAISED_MARK, (script) =>
      script.slice('$^{'.length, -'}$'.length).replace(/\d/g, ({ text }) => raised(text)),
    )
    .replace(ODD_SPACE, ' ')
    .trim();
}

function marksOf(name: string, passages: readonly Passage[]): Mark[] {
  const find = (pattern: string): Mark[] =>
    passages.flatMap((passage) =>
      Array.from(passage.view.text.matchAll(new RegExp(pattern, 'gu')), ({ 0: found, index }) => ({
        ...passage,
        start: index,
        end: index + found.length,
      })),
    );
  if (/^\d+$/.test(name)) return numberMarks(name, find);
  if (printedMark(name) === name) return find(String.raw`\$\^\{${name}\}\$`);
  const symbols = printedMark(name).replaceAll('*', '[*∗]');
  return find(String.raw`(?<=[\p{L}\p{N}.,;:%)”])${symbols}(?![\p{L}\p{N}*∗†‡§¶])`);
}

function numberMarks(digits: string, find: (pattern: string) => Mark[]): Mark[] {
  const high = find(String.raw`(?<=\S) ?(?<![${RAISED}])${raised(digits)}(?![${RAISED}\p{Ll}])`).filter(
    ({ view, start }) => !BASE_OF_POWER.test(view.text.slice(Math.max(0, start - BASE_REACH), start)),
  );
  if (high.length > 0) return high;
  // Some fonts have raised digits of their own, and OCR may not tell that a number is raised.
  const level = [
    ...find(`${AFTER_PUNCTUATION}${digits}(?= |$)`),
    ...find(String.raw`(?<=\p{Ll}{3})${digits}(?=[.,;:]?( |$))`).filter(({ node }) => node.features?.rough),
  ];
  return level.length === 1 ? level : [];
}
