import { basename } from 'node:path';
import type { ComposeOptions } from '../api/options';
import { FORMAT_VERSION, type Page } from '../core/page';
import type { PageResult } from '../core/pageResult';
import { CsvTables } from '../markdown/csv';
import { DocumentWriter } from '../markdown/documentWriter';
import { DocumentFacts, withFrontMatter } from '../markdown/frontMatter';
import { NOTES } from '../markdown/markdown';
import { sha256 } from '../util/files';
import { figureAsset } from './assets';
import type { Asset, Chunk } from './commit';
import { partialMark } from './partial';
import { lineCount } from './rawText';
import { PagesChecksum, RecordWriter, type RawLines } from './record';
import { Tally } from './tally';
import { TextChecksum } from './textChecksum';

/** The comment that ends the Markdown of a partial result: it says that the job was cancelled, or which pages are unread. */
export type ClosingNote = 'cancelled' | 'unread';

/**
 * Turns a stream of pages into the chunks of a result's files, and keeps only a few pages in memory. It can't use the merge's
 * `rewrite`, which needs the whole document to place the user's text. Both assemble the pages with `DocumentWriter`.
 */
export class Serializer {
  readonly tally = new Tally();
  readonly #markdown: DocumentWriter;
  readonly #record: RecordWriter;
  readonly #tables: CsvTables | undefined;
  readonly #withRaw: boolean;
  readonly #source: string;
  readonly #isInline: boolean;
  /** The front matter names the pages that were read, so with it the Markdown is held back until the end. */
  readonly #held: { facts: DocumentFacts; markdown: string } | undefined;
  readonly #checksums = { pages: new PagesChecksum(), markdown: new TextChecksum(), raw: new TextChecksum() };
  readonly #assetChecksums: Record<string, string> = {};
  readonly #added: Pick<Page, 'number'>[] = [];
  readonly #rawLines: RawLines = {};

  constructor(source: string, options: ComposeOptions, withRaw = false, sourcePath?: string) {
    this.#markdown = new DocumentWriter(options);
    this.#record = new RecordWriter({ version: FORMAT_VERSION, source: basename(source), sourcePath });
    this.#tables = options.csv ? new CsvTables() : undefined;
    this.#withRaw = withRaw;
    this.#source = basename(source);
    this.#isInline = options.flags === 'inline';
    this.#held = options.frontMatter ? { facts: new DocumentFacts(), markdown: '' } : undefined;
  }

  get isEmpty(): boolean {
    return this.#added.length === 0;
  }

  async *all(results: AsyncIterable<PageResult>, pageCount: number, note: ClosingNote): AsyncGenerator<Chunk> {
    for await (const result of results) yield this.add(result);
    yield this.end(pageCount, note);
  }

  add({ page, raw, figures, notice }: PageResult): Chunk {
    if (notice && !this.tally.notices.includes(notice)) this.tally.notices.push(notice);
    this.#added.push({ number: page.number });
    this.#rawLines[page.number] = lineCount(raw);
    const { pages, markdown } = this.#markdown.add(page);
    const assets = [...figures.map(figureAsset), ...this.#tablesOf(pages)];
    return this.#chunk(pages, this.#unlessHeld(pages, markdown), `${raw}\n`, assets);
  }

  /** Returns what was held back. At least one page must have been added, and `pageCount` is that of the source. */
  end(pageCount: number, note?: ClosingNote): Chunk {
    const { pages, markdown } = this.#markdown.end(note === 'cancelled' ? this.#added.at(-1)!.number : undefined);
    const partial = partialMark(pageCount, this.#added);
    const unread = partial && note === 'unread' ? `\n${NOTES.unread(partial.unread).markdown}\n` : '';
    const rest = this.#unlessHeld(pages, markdown + unread);
    const frontMatter = this.#held?.facts.lines(this.#source, pageCount);
    const text = withFrontMatter(frontMatter ?? [], this.#held?.markdown ?? rest);
    const chunk = this.#chunk(pages, text, '', [...this.#tablesOf(pages), ...(this.#tables?.end() ?? [])]);
    const checksums = {
      pages: this.#checksums.pages.end(),
      markdown: this.#checksums.markdown.end(),
      raw: this.#withRaw ? this.#checksums.raw.end() : undefined,
      figures: this.#assetChecksums,
    };
    const rawLines = this.#withRaw ? this.#rawLines : undefined;
    const annotations = this.#isInline || frontMatter ? { flags: this.#isInline || undefined, frontMatter } : undefined;
    chunk.record += this.#record.end({ partial, rawLines, annotations, checksums });
    return chunk;
  }

  #unlessHeld(pages: readonly Page[], markdown: string): string {
    if (!this.#held) return markdown;
    for (const page of pages) this.#held.facts.add(page, page.regions);
    this.#held.markdown += markdown;
    return '';
  }

  #tablesOf(pages: readonly Page[]): Asset[] {
    return pages.flatMap((page) => this.#tables?.add(page) ?? []);
  }

  #chunk(pages: readonly Page[], markdown: string, raw: string, assets: Asset[]): Chunk {
    for (const page of pages) {
      this.tally.add(page);
      this.#checksums.pages.add(page);
    }
    this.#checksums.markdown.add(markdown);
    this.#checksums.raw.add(raw);
    for (const { name, content } of assets) this.#assetChecksums[name] = sha256(content);
    const record = pages.map((page) => this.#record.add(page)).join('');
    return { markdown, record, raw: this.#withRaw ? raw : undefined, assets };
  }
}
