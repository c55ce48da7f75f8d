/** What a column may hold next. */
export type PartName =
  'long' | 'short' | 'section' | 'list' | 'table' | 'figure' | 'formula' | 'code' | 'form' | 'aside';

export interface Recipe {
  /** Its share of the pages, before the flywheel weights it. */
  share: number;
  columns: readonly number[];
  parts: Partial<Record<PartName, number>>;
  damage?: 'scan' | 'photo';
  /** A full page with narrow margins. Vision costs the same, and the drafter gets twice the tokens. */
  isDense?: boolean;
}

const MIXED = { long: 4, short: 2, section: 2, list: 1, table: 0.5, figure: 0.7 };

export const KINDS = {
  dense: { share: 40, columns: [1, 2, 2], parts: { long: 12, short: 1, section: 1, list: 0.5 }, isDense: true },
  prose: { share: 10, columns: [1], parts: { long: 10, short: 2, section: 2, figure: 0.3 } },
  report: { share: 12, columns: [1], parts: { ...MIXED, aside: 0.7 } },
  columns: { share: 10, columns: [2, 2, 2, 2, 3], parts: { ...MIXED, long: 7, formula: 0.3 } },
  lists: { share: 7, columns: [1, 1, 1, 2], parts: { list: 4, short: 3, section: 2, aside: 0.5 } },
  tables: { share: 9, columns: [1, 1, 1, 2], parts: { table: 4, long: 2, short: 1, section: 2 } },
  figures: { share: 11, columns: [1, 1, 1, 2], parts: { figure: 4, long: 2, short: 1, section: 1.5 } },
  formulas: { share: 4, columns: [1, 1, 2], parts: { formula: 4, short: 4, long: 1, section: 1 } },
  code: { share: 1.5, columns: [1], parts: { code: 3, short: 3, section: 1 } },
  forms: { share: 1.5, columns: [1, 2], parts: { form: 5, section: 1, short: 1, table: 0.5 } },
  slides: { share: 4, columns: [1, 2, 2, 3], parts: { list: 2, figure: 2, short: 1, section: 2, table: 0.5 } },
  references: { share: 3, columns: [1, 2], parts: {} },
  contents: { share: 2, columns: [1], parts: {} },
  scripts: { share: 1.5, columns: [1, 2], parts: { short: 5, section: 2, list: 1 } },
  scan: { share: 3, columns: [1, 1, 2], parts: MIXED, damage: 'scan' },
  photo: { share: 1.5, columns: [1], parts: MIXED, damage: 'photo' },
  wordless: { share: 0.5, columns: [1], parts: {} },
} satisfies Record<string, Recipe>;

export type Kind = keyof typeof KINDS;

export const KIND_NAMES = Object.keys(KINDS) as Kind[];
