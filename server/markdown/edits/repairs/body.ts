// A body is a region's text without the marks of its kind. Repairs cut and join bodies, and styles and flags go along.
import { omit } from 'es-toolkit';
import { textOf, type Content, type Styled } from '../../../core/block';
import type { Flag, Region, RegionKind } from '../../../core/page';
import { PRINTED_BULLET } from '../../../text/patterns';
import { IS_TICKED_BOX, LEADING_BOX } from '../../../text/ticks';
import { escapeOpening } from '../../escape';

/** A paragraph of one of these kinds can become any other of them, with no new reading. */
const PROSE_KINDS = [
  'title',
  'heading',
  'text',
  'list',
  'checkbox',
  'caption',
  'footnote',
  'header',
  'footer',
] as const satisfies RegionKind[];
/** A list item's number is not among these marks, since it is printed. */
const LEAD = /^ *(#{1,6} |[-+*] (?!\[[ xX]\])|\[\^[\w-]+\]: )?/;
const TASK_BOX = /^[-+*] \[([ xX])\] ?/;
const ITEM_NUMBER = /^\d{1,9}\\?[.)] /;
const FENCES = /^(`{3,}.*\n)[^]*(\n`{3,})$/;

export interface Body {
  text: string;
  styles: Styled[];
  /** Each flag's `contentSpan` counts units of `text`. */
  flags: Flag[];
  /** The text is Markdown that must be kept as it is, since the user may have typed it. */
  isMarkdown?: boolean;
}

export const isProse = (kind: RegionKind): boolean => PROSE_KINDS.some((one) => one === kind);
/** A repair settles the doubts about a region's structure. */
export const unsettled = (flags: readonly Flag[]): Flag[] => flags.filter(({ code }) => code !== 'structure');
export const isOpaque = ({ reader, content }: Region): boolean => reader === 'user' || !content;

/** The region must have the user's text, and be prose or code. A checkbox's text starts with the box's sign. */
export function bodyOf(region: Region, asMarkdown = isOpaque(region)): Body {
  if (asMarkdown) return markdownBodyOf(region);
  const content = region.content!;
  const body = { text: textOf(content), styles: content.styles ?? [], flags: region.flags };
  if (content.kind === 'checkbox') return joinBodies(signOf(content.checked), body, ' ');
  return content.kind === 'list' ? withoutLead(body, PRINTED_BULLET) : body;
}

function markdownBodyOf({ kind, markdown, flags }: Region): Body {
  const spanned = flags.map((flag): Flag => ({ ...flag, contentSpan: flag.span && [flag.span.start, flag.span.end] }));
  const whole = { text: markdown, styles: [], flags: spanned, isMarkdown: true };
  const [, opening = '', closing = ''] = FENCES.exec(markdown) ?? [];
  if (kind === 'code') return sliceBody(whole, opening.length, markdown.length - closing.length);
  const body = withoutLead(whole, LEAD);
  const tick = TASK_BOX.exec(body.text)?.[1];
  return tick ? joinBodies(signOf(tick !== ' '), withoutLead(body, TASK_BOX), ' ') : body;
}

export const plainBody = (text: string): Body => ({ text, styles: [], flags: [] });
const signOf = (isChecked: boolean): Body => plainBody(isChecked ? '☑' : '☐');

function withoutLead(body: Body, lead: RegExp): Body {
  const found = lead.exec(body.text);
  return found?.index === 0 ? sliceBody(body, found[0].length) : body;
}

/** A flag goes with the slice in which its span starts. Every slice keeps the flags that are about the whole. */
export function sliceBody(body: Body, from: number, to = body.text.length): Body {
  const shifted = (offset: number): number => Math.min(to, Math.max(from, offset)) - from;
  const styles = body.styles
    .map((style) => ({ ...style, start: shifted(style.start), end: shifted(style.end) }))
    .filter(({ start, end }) => start < end);
  const flags = body.flags.flatMap((flag): Flag | Flag[] => {
    if (!flag.contentSpan) return flag;
    const [start, end] = flag.contentSpan;
    const isHere = start < to ? start >= from : to === body.text.length;
    return isHere ? { ...flag, contentSpan: [shifted(start), shifted(end)] } : [];
  });
  return { ...body, text: body.text.slice(from, to), styles, flags };
}

export function joinBodies(first: Body, second: Body, joint: string): Body {
  const shift = first.text.length + joint.length;
  const isRepeated = (flag: Flag): boolean =>
    first.flags.some(({ contentSpan, message }) => !contentSpan && !flag.contentSpan && message === flag.message);
  const flags = second.flags.filter((flag) => !isRepeated(flag)).map((flag) => shiftedFlag(flag, shift));
  const styles = second.styles.map((style) => ({ ...style, start: style.start + shift, end: style.end + shift }));
  return {
    text: first.text + joint + second.text,
    styles: [...first.styles, ...styles],
    flags: [...first.flags, ...flags],
    isMarkdown: first.isMarkdown ?? second.isMarkdown,
  };
}

export function shiftedFlag(flag: Flag, shift: number): Flag {
  const { contentSpan } = flag;
  return contentSpan ? { ...flag, contentSpan: [contentSpan[0] + shift, contentSpan[1] + shift] } : flag;
}

/** `level` counts a heading's `#` marks, or how deep a list item lies, from 1. Without it, the region keeps its own. */
export function withBody(region: Region, whole: Body, kind = region.kind, level?: number): Region {
  const body = kind === 'checkbox' ? withoutLead(whole, LEADING_BOX) : whole;
  const shape = { kind, level, checked: IS_TICKED_BOX.test(whole.text) };
  // The writer gives a typed region its Markdown, and its flags their spans.
  if (!body.isMarkdown)
    return {
      ...region,
      kind,
      markdown: '',
      flags: unsettled(body.flags),
      content: contentOf(body, shape, region.content),
    };

  const [lead, tail] = marksOf(region, shape, body);
  const opensLine = lead === '' && kind !== 'list';
  const text = opensLine ? body.text.replace(/.*/, (line) => escapeOpening(line).text) : withItemNumber(body, kind);
  const markdown = lead + text + tail;
  const flags = unsettled(body.flags).map((flag) =>
    spannedFlag(shiftedFlag(flag, lead.length + text.length - body.text.length), markdown),
  );
  const read = region.content && { text: textOf(region.content), styles: region.content.styles ?? [], flags: [] };
  const content = read && contentOf(read, shape, region.content);
  return { ...region, kind, markdown, flags, content, reader: 'user', original: region.original ?? region.markdown };
}

interface Shape {
  kind: RegionKind;
  level?: number;
  checked: boolean;
}

function contentOf({ text, styles }: Body, { kind, level, checked }: Shape, old: Content | undefined): Content {
  const styled = { text, ...(styles.length > 0 && { styles }) };
  if (kind === 'checkbox') return { kind, ...styled, checked };
  if (kind === 'code') return { kind, ...styled, language: old?.kind === kind ? old.language : '' };
  if (kind === 'heading') return { kind, ...styled, level: level ? level - 1 : old?.kind === kind ? old.level : 1 };
  if (kind !== 'list') return { kind, ...styled } as Content;
  const { depth = 0, number } = old?.kind === kind ? old : {};
  return { kind, ...styled, depth: level ? level - 1 : depth, number };
}

/** Returns what stands before and after a body of Markdown. */
function marksOf(region: Region, { kind, level, checked }: Shape, { text }: Body): [string, string] {
  const [, opening = '', closing = ''] = FENCES.exec(region.markdown) ?? [];
  if (kind === 'code') return [opening, closing];
  const own = kind === region.kind ? LEAD.exec(region.markdown)![0] : '';
  const indent = level ? '  '.repeat(level - 1) : /^ */.exec(own)![0];
  if (kind === 'checkbox') return [`${indent}- [${checked ? 'x' : ' '}] `, ''];
  if (kind === 'list') return [indent + (ITEM_NUMBER.test(text) ? '' : '- '), ''];
  if (kind === 'title') return ['# ', ''];
  if (kind === 'heading') return [level ? `${'#'.repeat(level)} ` : own || '## ', ''];
  return [kind === 'footnote' ? own : '', ''];
}

/** The number that opens a paragraph is escaped, and that of a list item is not. */
function withItemNumber({ text }: Body, kind: RegionKind): string {
  return kind === 'code' ? text : text.replace(ITEM_NUMBER, (number) => number.replace('\\', ''));
}

function spannedFlag({ contentSpan, ...flag }: Flag, markdown: string): Flag {
  if (!contentSpan) return flag;
  const [start, end] = contentSpan;
  const text = markdown.slice(start, end);
  return text === flag.span?.text ? { ...flag, span: { text, start, end } } : omit(flag, ['span', 'other']);
}
