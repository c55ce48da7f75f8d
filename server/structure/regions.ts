// What the steps across pages ask of a region, and how they change one.
import type { Cues } from '../core/cues';
import type { Box } from '../core/geometry';
import { isTouched, type Flag, type Page, type Region } from '../core/page';
import { escapeOpening } from '../markdown/escape';
import { FIGURE_LINK } from '../markdown/figures';

const MARKUP = /\\([!-/:-@[-`{-~])|^ *(?:#+|-) |\[\^[\w-]+\]:?|\]\(\S*\)|<\/?[a-z]+>|[*`[\]]|~~/g;

/** A region from a reader, and not from an older release or a box that the user drew. */
export type Cued = Region & { cues: Cues };

/** Two regions that follow each other in the running text, with something between them. */
export interface Break {
  first: Cued;
  second: Cued;
  between: Region[];
  /** The second's page, after the one before it if that was read. */
  pages: Page[];
  across: 'page' | 'column' | 'float';
  /** The first ends a column that is full. */
  isAtFoot: boolean;
}

/** The first's Markdown less `cut` units at its end, then `joint`, then the second's less `skip` units at its start. */
export interface Seam {
  cut: number;
  joint: string;
  skip: number;
}

export function isCued(region: Region): region is Cued {
  return region.cues !== undefined;
}

/** What belongs together is judged by the page, and not by the user's edits. */
export function asRead({ original, markdown }: Region): string {
  return original || markdown;
}

/** Good enough to judge a text by, and many times quicker than rendering it. */
export function roughlyPlain(markdown: string): string {
  return markdown.replace(FIGURE_LINK, '').replace(MARKUP, '$1').trim();
}

export function uprightBox({ cues, box }: Region): Box {
  return cues?.box ?? box;
}

/** By what share two font sizes may differ and be the same. */
function sizeSlack(a: Cues, b: Cues): number {
  return a.rough || b.rough ? 0.13 : 0.04;
}

export function isSmaller(a: Cues, b: Cues): boolean {
  return a.size * (1 + sizeSlack(a, b)) < b.size;
}

export function isSameSize(a: Cues, b: Cues): boolean {
  return !isSmaller(a, b) && !isSmaller(b, a);
}

function keepAlone(region: Region): void {
  const { kind, markdown, flags, leftOut } = region;
  if (!isTouched(region)) region.alone ??= { kind, markdown, flags, ...(leftOut && { leftOut }) };
}

export function setKind(region: Region, kind: Region['kind'], isLeftOut = false): void {
  if (kind === region.kind && isLeftOut === (region.leftOut ?? false)) return;
  keepAlone(region);
  region.kind = kind;
  if (isLeftOut) region.leftOut = true;
  else delete region.leftOut;
}

export function unhead(region: Region): void {
  replaceIn(region, /^#+ /g, () => '');
  splice(region, 0, region.markdown.length, escapeOpening(region.markdown));
}

/** Replaces a stretch of its Markdown. A flag whose span is changed is then about the whole region. */
export function splice(region: Region, start: number, end: number, text: string): void {
  if (region.markdown.slice(start, end) === text) return;
  keepAlone(region);
  const move = text.length - (end - start);
  const markdown = region.markdown.slice(0, start) + text + region.markdown.slice(end);
  region.flags = region.flags.map((flag): Flag => {
    const { span, ...rest } = flag;
    if (!span || span.end <= start) return flag;
    if (span.start >= end) return { ...flag, span: { ...span, start: span.start + move, end: span.end + move } };
    // The span's text may have come through, as a cell's does when its table is written anew.
    const [before, ...others] = markdown.split(span.text);
    return others.length === 1
      ? { ...flag, span: { ...span, start: before.length, end: before.length + span.text.length } }
      : rest;
  });
  region.markdown = markdown;
}

/** `pattern` is global. */
export function replaceIn(region: Region, pattern: RegExp, spell: (found: string) => string): void {
  for (const { 0: found, index } of [...region.markdown.matchAll(pattern)].reverse())
    splice(region, index, index + found.length, spell(found));
}
