import type { Page } from '../core/page';
import { csvNameOf } from './csvNames';
import { writtenText } from './markdown';
import { plainRows } from './readBack';

// Without this mark, Excel reads the file in the system's old code page.
export const BYTE_ORDER_MARK = '\uFEFF';

/** No letter may stand before the digits, since R$12 is also a reference to a cell. A space only groups thousands. */
const SIGNED_AMOUNT = /^[+-] ?(\p{Sc} ?)?([\d.,]|(?<=\d)[ '’\u00A0\u202F](?=\d{3}(?!\d)))*(\s?[%\p{Sc}]| [A-Z]{3})?$/u;

export interface CsvFile {
  name: string;
  content: string;
}

interface OpenTable {
  name: string;
  markdown: string;
  lastPage: number;
}

/** Makes a CSV file of each table in a stream of pages, as the user has it. A joined table is one file, named after its first part. */
export class CsvTables {
  /** The key is the id of any of a table's parts. */
  readonly #open = new Map<string, OpenTable>();

  /** Gives the tables that no later page can carry on. */
  add({ number, regions }: Pick<Page, 'number' | 'regions'>): CsvFile[] {
    const parts = regions.filter(({ kind }) => kind === 'table');
    for (const part of parts) {
      const table = this.#open.get(part.continues ?? '') ?? {
        name: csvNameOf(part, regions),
        markdown: '',
        lastPage: number,
      };
      // A part that the user has deleted leaves no gap.
      table.markdown = [table.markdown, writtenText(part)].filter(Boolean).join(part.joint ?? '');
      this.#open.set(part.id, Object.assign(table, { lastPage: number }));
    }
    return parts.length > 0 ? this.#close((table) => table.lastPage < number) : [];
  }

  end(): CsvFile[] {
    return this.#close(() => true);
  }

  #close(isOver: (table: OpenTable) => boolean): CsvFile[] {
    const over = [...this.#open].filter(([, table]) => isOver(table));
    for (const [id] of over) this.#open.delete(id);
    const tables = new Set(over.map(([, table]) => table));
    return [...tables].flatMap(({ name, markdown }) => {
      const rows = plainRows(markdown);
      return rows ? { name, content: BYTE_ORDER_MARK + csvOf(rows) } : [];
    });
  }
}

export function csvOf(rows: readonly string[][]): string {
  return rows.map((row) => `${row.map(csvField).join()}\r\n`).join('');
}

function csvField(text: string): string {
  // In many countries, Excel starts a cell at each semicolon.
  const safe = text.split(';').map(inert).join(';');
  return /[",\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** A spreadsheet would run a cell that starts like a formula. A signed number or amount stays a number. */
function inert(text: string): string {
  return /^[=+@\t\r＝＋－＠-]/.test(text) && !SIGNED_AMOUNT.test(text) ? `'${text}` : text;
}
