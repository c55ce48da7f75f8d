import type { Box } from './geometry';
import type { Flag, Reader } from './page';

export type Look = 'bold' | 'italic' | 'boldItalic' | 'code';

/** A stretch of a text, in UTF-16 units. Those of one text are in order, and don't overlap. */
export interface Styled {
  start: number;
  end: number;
  look?: Look;
  /** A line is drawn through it. Unlike a look, that changes what the text says, so it is never left out. */
  struck?: boolean;
  /** As the file gives it, so it is not trusted. */
  link?: string;
}

/** A cell at its top-left place. Places that a span covers have no cell of their own. */
export interface Cell {
  text: string;
  styles?: Styled[];
  header: boolean;
  rowSpan: number;
  columnSpan: number;
}

/**
 * What a reader found. Every string is plain text, or LaTeX in a formula; none is Markdown.
 * Outside code, `$_{x}$` is a subscript and `$^{x}$` a superscript, and inline maths is marked as in text.ts.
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
export type Block = Content & {
  box: Box;
  flags: Flag[];
  reader: Reader;
  /** Of its `text`. The check adds them last, so that no comparison meets them. */
  styles?: Styled[];
  /** The words that the model was not sure of, each with the probability of its least likely token. */
  unsure?: { text: string; confidence: number }[];
  /** The model has found its box, and is still reading it. Only a report of progress has these. */
  isPending?: true;
};

/** For a table, the text of all its cells. */
export function textOf(content: Content): string {
  return content.kind === 'table'
    ? content.rows
        .flat()
        .map(({ text }) => text)
        .join(' ')
        .trimEnd()
    : content.text;
}

export function omission(message: string, box: Box): Block {
  return { kind: 'text', text: '', box, reader: 'model', flags: [{ code: 'omitted', message }] };
}
