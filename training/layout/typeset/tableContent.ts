import type { CellPlace } from '../labels';

export interface TableCell extends CellPlace {
  /** A newline is a forced break. It is empty for a blank cell. */
  text: string;
  align: 'left' | 'centre' | 'right';
  bold: boolean;
  /** Levels of indentation, as of a statement's line items. */
  indent: number;
}

/** A table as any typesetter can set it. A row lists a cell at its top-left position only. */
export interface TableContent {
  rows: TableCell[][];
  /** For each column, whether it holds prose that should wrap. */
  wraps: boolean[];
}
