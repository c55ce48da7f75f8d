import type { Box, Space } from './geometry';
import type { Flag, Reader } from './page';

export type Look = 'bold' | 'italic' | 'boldItalic' | 'code';

/** A styled stretch of a text, in UTF-16 units. The stretches of one text are in order, and don't overlap. */
export interface Styled {
  start: number;
  end: number;
  look?: Look;
  /** A line is drawn through the text. That changes its meaning, so a strike is written even where a look is not. */
  struck?: boolean;
  /** The address as the file gives it, which is untrusted. */
  link?: string;
}

/** A row lists a cell at its top-left position only, and has no entry for the positions that a span covers. */
export interface Cell {
  text: string;
  styles?: Styled[];
  header: boolean;
  rowSpan: number;
  columnSpan: number;
}

interface Tabular {
  rows: Cell[][];
  /** HTML was asked for. A table with spanning cells is written as HTML in any case. */
  isHtml?: true;
}

/** The kinds whose content has no field of its own beside `text`. */
export const TEXT_ONLY_KINDS = ['title', 'text', 'caption', 'footnote', 'header', 'footer', 'formula'] as const;

/**
 * What a region holds. Every string is plain text, or LaTeX in a formula; none is Markdown.
 * Outside code, `$_{x}$` is a subscript and `$^{x}$` a superscript, and inline maths is marked as in text/text.ts.
 * The kinds `title`, `heading`, `header` and `footer` are labels from one page, which structure/ may overrule.
 */
export type Content = {
  /** The styles of `text`. Verification adds them last, so that they disturb no comparison. */
  styles?: Styled[];
} & (
  | { kind: (typeof TEXT_ONLY_KINDS)[number]; text: string }
  // Only a model states a level, from 1. It counts where no outline gives one.
  | { kind: 'heading'; text: string; level?: number }
  // The text includes the printed bullet or number. `number` is a model's count, for an item that shows none.
  | { kind: 'list'; text: string; depth: number; number?: number }
  | { kind: 'checkbox'; text: string; checked: boolean }
  | { kind: 'code'; text: string; language: string }
  | ({ kind: 'table' } & Tabular)
  // `file` is the path of the picture, relative to the Markdown, and `alt` is taken from the caption.
  // In a result of release 0.1.0 the lettering `isUnquoted`, and stays so.
  | ({ kind: 'figure'; text: string; file?: string; alt?: string; isUnquoted?: true } & Tabular)
);

/** A region while its page is being read. The spans of its flags count units of `textOf(block)`. */
export type Block<S extends Space = 'pixels'> = Content & {
  box: Box<S>;
  flags: Flag[];
  reader: Reader;
  /** The words that the model was not sure of, each with the probability of its least likely token. */
  unsure?: { text: string; confidence: number }[];
  /** The model has found its box, and is still reading it. Only a report of progress has these. */
  isPending?: true;
};

/** A block whose box has been converted for storing. */
export type PageBlock = Block<'page'>;

/** The text of a table is that of its cells, with one space after each but the last. */
export function textOf(content: Content): string {
  return content.kind === 'table'
    ? content.rows
        .flat()
        .map(({ text }) => text)
        .join(' ')
        .trimEnd()
    : content.text;
}

/** A position in a table. A spanning cell is at each position that it covers, and `isOrigin` at the top-left one. */
export interface GridPosition {
  cell: Cell;
  isOrigin: boolean;
}

/** Lays the cells out on a grid whose rows are all as wide as the widest. */
export function gridOf(rows: readonly Cell[][]): (GridPosition | undefined)[][] {
  const grid = rows.map((): GridPosition[] => []);
  for (const [y, cells] of rows.entries()) {
    let x = 0;
    for (const cell of cells) {
      while (grid[y][x]) x++;
      for (const [down, row] of grid.slice(y, y + cell.rowSpan).entries())
        for (let across = 0; across < cell.columnSpan; across++)
          row[x + across] = { cell, isOrigin: down + across === 0 };
    }
  }
  const length = Math.max(0, ...grid.map((row) => row.length));
  return grid.map((row) => Array.from({ length }, (_, x) => row[x]));
}

/** The text at each position of a table. A spanning cell fills its first position, and leaves the others empty. */
export function textGridOf(rows: readonly Cell[][]): string[][] {
  return gridOf(rows).map((row) => row.map((position) => (position?.isOrigin ? position.cell.text : '')));
}

/** Whether the table is written as HTML, and not with pipes. */
export function needsHtml({ rows, isHtml }: Tabular): boolean {
  return (
    isHtml === true || rows.some((cells) => cells.some(({ rowSpan, columnSpan }) => rowSpan > 1 || columnSpan > 1))
  );
}

/** An empty block that only carries a flag about what could not be read. */
export function omission<S extends Space>(message: string, box: Box<S>): Block<S> {
  return { kind: 'text', text: '', box, reader: 'model', flags: [{ code: 'omitted', message }] };
}
