import { basename } from 'node:path';
import { MarkdownJoiner, NOTES } from '../../compose/markdown';
import { FORMAT_VERSION, type Page } from '../../document/page';
import { sha256 } from '../../files';
import type { PageResult } from '../stages';
import { makeRecord, type OutputRecord } from './record';

/** The text of a job's pages so far, in each format. */
export class Transcript {
  readonly pages: Page[] = [];
  /** One line for each page that could not be read. */
  readonly failures: string[] = [];
  /** One line for each flag on the pages that were read. */
  readonly doubts: string[] = [];
  readonly notices: string[] = [];
  markdown = '';
  raw = '';
  readonly #source: string;
  readonly #joiner = new MarkdownJoiner();
  readonly #figures: Record<string, string> = {};

  constructor(path: string) {
    this.#source = basename(path);
  }

  /** Returns what the page added. */
  add({ page, raw, figures, notice }: PageResult): { md: string; raw: string } {
    const { failure } = page;
    const md = failure ? this.#joiner.write(NOTES.failed(page.number)) : this.#joiner.add(page);
    const added = { md, raw: `${raw}\n` };
    this.pages.push(page);
    if (notice && !this.notices.includes(notice)) this.notices.push(notice);
    this.markdown += added.md;
    this.raw += added.raw;
    if (failure) this.failures.push(`page ${page.number}: ${failure}`);
    else
      this.doubts.push(
        ...page.regions.flatMap(({ id, flags }) => flags.map(({ code, message }) => `${id}: ${code}: ${message}`)),
      );
    for (const { path, png } of figures) this.#figures[basename(path)] = sha256(png);
    return added;
  }

  markCancelled(): void {
    this.markdown += this.#joiner.write(NOTES.cancelled(this.pages[this.pages.length - 1].number));
  }

  /** A page that failed has one, so 0 means that every page is blank. */
  get regionCount(): number {
    return this.pages.reduce((count, { regions }) => count + regions.length, 0);
  }

  record({ withRaw = false } = {}): OutputRecord {
    const document = { version: FORMAT_VERSION, source: this.#source, pages: this.pages } as const;
    return makeRecord(document, this.markdown, this.#figures, withRaw ? this.raw : undefined);
  }
}
