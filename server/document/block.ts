import { WHOLE_PAGE, type Box } from './geometry';
import type { Flag } from './page';

/** A cell at its top-left place. Places that a span covers have no cell of their own. */
export interface Cell {
  text: string;
  header: boolean;
  rowSpan: number;
  columnSpan: number;
}

/**
 * What a reader found. Every string is plain text, or LaTeX in a formula; none is Markdown.
 * Outside code, `$_{x}$` is a subscript and `$^{x}$` a superscript.
 */
export type Content =
  | { kind: 'title' | 'text' | 'caption' | 'footnote' | 'header' | 'footer' | 'formula'; text: string }
  | { kind: 'heading'; text: string; level: number }
  | { kind: 'list'; text: string; depth: number; number?: number }
  | { kind: 'checkbox'; text: string; checked: boolean }
  | { kind: 'code'; text: string; language: string }
  | { kind: 'table'; rows: Cell[][] }
  | { kind: 'figure'; text: string; rows: Cell[][] };

/** A region before it is written as Markdown. */
export type Block = Content & { box: Box; flags: Flag[] };

/** For a table, the text of all its cells. */
export function textOf(content: Content): string {
  return content.kind === 'table'
    ? content.rows
        .flat()
        .map(({ text }) => text)
        .join('')
    : content.text;
}

/** An `omitted` flag for the whole page. */
export function omission(message: string): Block {
  return { kind: 'text', text: '', box: WHOLE_PAGE, flags: [{ code: 'omitted', message }] };
}
