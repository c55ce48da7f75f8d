// Writes one node as Markdown. The result is traced to the text of the node's content.
import { needsHtml, type Content, type Styled } from '../core/block';
import { isHeading } from '../core/page';
import { openingOf } from '../structure/lists';
import type { RegionNode } from '../structure/nodes';
import { traced, TracedText, type TextLike } from '../text/tracedText';
import { backslashed, escapeHeading, escapeInline, escapeLatex, escapeOpening, fenceCode, struckCode } from './escape';
import { figureLink, LETTERING_MARKS } from './figures';
import { spellMarker, type ItemMarker } from './list';
import { stylesFrom, stylesOfHead } from './styles';
import { continuedTable, tableMarkdown, withHeaderRow } from './table';

/** A section is written `##`, so this level gets Markdown's last, `######`. */
const MAX_LEVEL = 5;
// A viewer without footnotes would take such a note for the target of a link, and hide it.
const LIKE_LINK_TARGET = /^(\S+|<.*>)( ["'(].*["')])?$/;

/** A list item needs its `marker`, and is otherwise written at the top level. */
export function writeNode(node: RegionNode, marker?: ItemMarker): TracedText {
  return node.references.reduce(withReference, writeContent(node, marker));
}

function writeContent(node: RegionNode, marker: ItemMarker = { indent: 0, sign: '-' }): TracedText {
  const { content } = node;
  if (content.kind === 'table') return writeTable(node).markdown;
  const source = TracedText.source(content.text);
  const { styles = [] } = content;
  const isPart = node.join?.kind === 'paragraph' || node.nextJoin?.kind === 'paragraph';
  const paragraph = (start = 0, kept = styles): TracedText =>
    escapeOpening(escapeInline(source.slice(start), stylesFrom(kept, start), isPart));
  const indent = ' '.repeat(marker.indent);

  if (content.kind === 'figure') return writeFigure(content, paragraph());
  if (content.kind === 'checkbox') {
    const box = `${indent}- [${content.checked ? 'x' : ' '}]`;
    return TracedText.join([box, paragraph()].filter(isWritten), ' ');
  }
  if (content.text === '') return source;
  if (isHeading(node)) return traced`${'#'.repeat(1 + levelOf(node))} ${escapeHeading(source, styles)}`;
  if (node.definition) return writeNote(source, styles, node, isPart);
  switch (content.kind) {
    case 'title':
    case 'heading':
      return paragraph(0, stylesOfHead(content.text, styles));
    case 'list': {
      const { numberStart, textStart } = openingOf(content);
      return traced`${indent}${source.slice(numberStart, textStart).spelt(spellMarker(marker))}${paragraph(textStart)}`;
    }
    case 'formula':
      return traced`$$${escapeLatex(source)}$$`;
    case 'code':
      return styles.some(({ struck }) => struck)
        ? struckCode(source, styles)
        : writeListing(source, content.language, node);
    case 'text':
    case 'caption':
    case 'footnote':
    case 'header':
    case 'footer':
      return paragraph();
  }
}

const isWritten = (part: TextLike): boolean => part.toString() !== '';

function writeListing(code: TracedText, language: string, { join, nextJoin }: RegionNode): TracedText {
  const indent = join?.kind === 'listing' ? ' '.repeat(join.indent) : '';
  const indented = indent === '' ? code : code.replace(/^.+/gm, (line) => traced`${indent}${line}`);
  return fenceCode(indented, language || (nextJoin?.kind === 'listing' ? nextJoin.language : ''));
}

/** The title has the level 0. */
function levelOf({ kind, level, content }: RegionNode): number {
  const stated = content.kind === 'heading' ? content.level : undefined;
  return kind === 'title' ? 0 : Math.min(MAX_LEVEL, level ?? stated ?? 1);
}

/** `head` is the start that a join leaves out. */
export function writeTable({ content, isHtml, join }: RegionNode): { markdown: TracedText; head: string } {
  if (content.kind !== 'table') return { markdown: traced``, head: '' };
  // With pipes, the first row would have been the header.
  const rows = isHtml && !needsHtml(content) ? withHeaderRow(content.rows, true) : content.rows;
  if (join?.kind === 'table' && rows.length > 0) return continuedTable(rows, isHtml, join.repeatedRows);
  return { markdown: tableMarkdown(rows, isHtml), head: '' };
}

function writeFigure(figure: Content & { kind: 'figure' }, text: TracedText): TracedText {
  // The flags of a figure count units of its text, and not of its table.
  const table = tableMarkdown(figure.rows, needsHtml(figure)).text;
  const link = figureLink(figure.file, figure.alt);
  const lettering =
    figure.isUnquoted || !isWritten(text) ? text : traced`${LETTERING_MARKS[link ? 'underLink' : 'alone']}${text}`;
  return TracedText.join([link, lettering, table].filter(isWritten), '\n\n');
}

/** The label takes the place of the printed mark. */
function writeNote(source: TracedText, styles: readonly Styled[], node: RegionNode, isPart: boolean): TracedText {
  const { label, textStart } = node.definition!;
  const afterMark = styles.map((style) => ({ ...style, start: Math.max(textStart, style.start) }));
  // The whole is escaped, since the dollars of a raised mark count among those that may pair.
  const whole = escapeInline(source, afterMark, isPart);
  const text = escapeOpening(whole.slice(whole.locate(0, textStart)?.[1] ?? 0));
  const endsInWord = node.nextJoin?.kind === 'paragraph' && node.nextJoin.dropsHyphen;
  return traced`[^${label}]: ${text}${LIKE_LINK_TARGET.test(text.text) && !endsInWord ? ' <!-- -->' : ''}`;
}

/** Puts a footnote's label in the place of its mark. What stands next to the label must not make a link or a picture of it. */
function withReference(markdown: TracedText, { start, end, label }: RegionNode['references'][number]): TracedText {
  const place = markdown.locate(start, end);
  if (!place) return markdown;
  // Markup may lie between a mark and the space before it.
  const from = markdown.origins.slice(0, place[1]).findLastIndex((origin) => origin < start || origin >= end) + 1;
  const before = markdown.slice(0, from).replace(/(?<!\\)[!^]$/g, backslashed);
  const after = markdown.slice(place[1]).replace(/^(\(|\[(?!\^))/g, backslashed);
  return traced`${before}${markdown.slice(from, place[1]).spelt(`[^${label}]`)}${after}`;
}
