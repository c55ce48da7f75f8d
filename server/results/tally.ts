import type { Page } from '../core/page';

/** What there is to report about a document, without its pages. */
export class Tally {
  pages = 0;
  /** A page that failed has one region, so 0 means that every page is blank. */
  regions = 0;
  /** One line for each flag on the pages that were read. */
  readonly flags: string[] = [];
  /** One line for each page that could not be read. */
  failures: string[] = [];
  /** What the user should know about the set-up. */
  notices: string[] = [];

  add({ regions, failure }: Page): void {
    this.pages++;
    this.regions += regions.length;
    if (failure) return;
    for (const { id, flags } of regions)
      this.flags.push(...flags.map(({ code, message }) => `${id}: ${code}: ${message}`));
  }
}
