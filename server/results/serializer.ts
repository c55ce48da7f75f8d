import { basename } from 'node:path';
import { CsvTables, type CsvFile } from '../markdown/csv';
import { DocumentWriter, type Settled } from '../markdown/documentWriter';
import { NOTES } from '../markdown/markdown';
import type { ComposeOptions } from '../api/options';
import { FORMAT_VERSION, type Page } from '../core/page';
import { sha256 } from '../util/files';
import type { PageResult } from '../core/pageResult';
import { partialMark } from './partial';
import { lineCount } from './rawText';
import { PagesChecksum, type Checksums, type OutputRecord, type RawLines } from './record';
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

/** What a document that stops short says of it. */
export interface Ending {
  /** The source's. */
  pageCount: number;
  /** The note that ends the Markdown: that it was cancelled, or which pages it lacks, if any. */
  note?: 'cancelled' | 'unread';
}

export interface Extras extends Pick<OutputRecord, 'sourcePath'> {
  withRaw?: boolean;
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
  readonly #added: Pick<Page, 'number'>[] = [];
  readonly #rawLines: RawLines = {};

  constructor(path: string, options: ComposeOptions, { withRaw = false, sourcePath }: Extras = {}) {
    this.#writer = new DocumentWriter(options);
    this.#tables = options.csv ? new CsvTables() : undefined;
    this.#withRaw = withRaw;
    const head = JSON.stringify({ version: FORMAT_VERSION, source: basename(path), sourcePath }, null, 2);
    this.#opening = `${head.slice(0, -'\n}'.length)},\n  "pages": [`;
  }

  get isEmpty(): boolean {
    return this.#added.length === 0;
  }

  add({ page, raw, figures, notice }: PageResult): Pieces {
    const { notices } = this.tally;
    if (notice && !notices.includes(notice)) notices.push(notice);
    this.#added.push({ number: page.number });
    this.#rawLines[page.number] = lineCount(raw);
    const assets = figures.map(({ path, png }) => ({ name: basename(path), content: png }));
    return this.#summed(this.#piecesOf(this.#writer.add(page), { raw: `${raw}\n`, assets }));
  }

  /** Gives what was held back. At least one page must have been added. */
  end({ pageCount, note }: Ending): Pieces & { checksums: Checksums } {
    const cancelledAfter = note === 'cancelled' ? this.#added.at(-1)!.number : undefined;
    const pieces = this.#piecesOf(this.#writer.end(cancelledAfter), { raw: '', assets: [] });
    pieces.assets.push(...(this.#tables?.end() ?? []));
    const partial = partialMark(pageCount, this.#added);
    if (partial && note === 'unread') pieces.md += `\n${NOTES.unread(partial.unread).markdown}\n`;
    this.#summed(pieces);
    const { pages, md, raw } = this.#sums;
    const checksums = {
      pages: pages.end(),
      markdown: md.end(),
      raw: this.#withRaw ? raw.end() : undefined,
      figures: this.#assets,
    };
    const closing = JSON.stringify(
      { partial, rawLines: this.#withRaw ? this.#rawLines : undefined, checksums },
      null,
      2,
    );
    return { ...pieces, json: `${pieces.json}\n  ],${closing.slice('{'.length)}\n`, checksums };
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
