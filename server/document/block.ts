import type { Box } from './geometry';
import type { Flag, Reader } from './page';

/** A cell at its top-left place. Places that a span covers have no cell of their own. */
export interface Cell {
  text: string;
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
