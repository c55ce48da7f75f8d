import { basename } from 'node:path';
import { CsvTables, type CsvFile } from '../../compose/csv';
import { DocumentWriter, type Settled } from '../../compose/documentWriter';
import { NOTES } from '../../compose/markdown';
import type { ComposeOptions } from '../../document/options';
import { FORMAT_VERSION } from '../../document/page';
import { formatPages } from '../../document/pageRanges';
import { sha256 } from '../../files';
import type { PageResult } from '../stages';
import { PagesChecksum, type Checksums } from './record';
import { Tally } from './tally';
import { TextChecksum } from './textChecksum';

/** The next piece of each output. */
export interface Pieces {
  md: string;
  json: string;
  raw: string;
  /** Whole files for the assets folder. */
  assets: { name: string; content: string | Uint8Array }[];
}

/** Why a document stops short. `unread` are the pages that are still to come. */
export interface Ending {
  cancelled?: boolean;
  unread?: readonly number[];
}

/** Turns a job's pages into the pieces of its outputs, and keeps neither. */
export class Transcript {
  readonly tally = new Tally();
  readonly #writer: DocumentWriter;
  readonly #tables: CsvTables | undefined;
  readonly #withRaw: boolean;
  readonly #sums = { pages: new PagesChecksum(), md: new TextChecksum(), raw: new TextChecksum() };
  readonly #assets: Record<string, string> = {};
  readonly #opening: string;
  #lastPage: number | undefined;

  constructor(path: string, options: ComposeOptions, { withRaw = false } = {}) {
    this.#writer = new DocumentWriter(options);
    this.#tables = options.csv ? new CsvTables() : undefined;
    this.#withRaw = withRaw;
    this.#opening = `{\n  "version": ${FORMAT_VERSION},\n  "source": ${JSON.stringify(basename(path))},\n  "pages": [`;
  }

  get isEmpty(): boolean {
    return this.#lastPage === undefined;
  }

  add({ page, raw, figures, notice }: PageResult): Pieces {
    const { notices } = this.tally;
    if (notice && !notices.includes(notice)) notices.push(notice);
    this.#lastPage = page.number;
    const assets = figures.map(({ path, png }) => ({ name: basename(path), content: png }));
    return this.#summed(this.#piecesOf(this.#writer.add(page), { raw: `${raw}\n`, assets }));
  }

  /** Gives what was held back. At least one page must have been added. */
  end({ cancelled = false, unread = [] }: Ending = {}): Pieces & { checksums: Checksums } {
    const pieces = this.#piecesOf(this.#writer.end(cancelled ? this.#lastPage : undefined), { raw: '', assets: [] });
    pieces.assets.push(...(this.#tables?.end() ?? []));
    if (!cancelled && unread.length > 0) pieces.md += `\n${NOTES.unread(formatPages(unread)).markdown}\n`;
    this.#summed(pieces);
    const { pages, md, raw } = this.#sums;
    const checksums = {
      pages: pages.end(),
      markdown: md.end(),
      raw: this.#withRaw ? raw.end() : undefined,
      figures: this.#assets,
    };
    return { ...pieces, json: `${pieces.json}\n  ],\n  "checksums": ${indented(checksums, '  ')}\n}\n`, checksums };
  }

  #piecesOf({ pages, markdown }: Settled, { raw, assets }: Pick<Pieces, 'raw' | 'assets'>): Pieces {
    const tables: CsvFile[] = [];
    let json = '';
    for (const page of pages) {
      json += `${this.tally.pages === 0 ? this.#opening : ','}\n    ${indented(page, '    ')}`;
      this.tally.add(page);
      this.#sums.pages.add(page);
      tables.push(...(this.#tables?.add(page) ?? []));
    }
    return { md: markdown, json, raw, assets: [...assets, ...tables] };
  }

  #summed(pieces: Pieces): Pieces {
    for (const part of ['md', 'raw'] as const) this.#sums[part].add(pieces[part]);
    for (const { name, content } of pieces.assets) this.#assets[name] = sha256(content);
    return pieces;
  }
}

/** As it would stand in formatRecord's text, at this depth. */
function indented(value: unknown, indent: string): string {
  return JSON.stringify(value, null, 2).replaceAll('\n', `\n${indent}`);
}
