import type { Page } from '../core/page';

/** What there is to tell about a document, without its pages. */
export class Tally {
  pages = 0;
  /** A page that failed has one, so 0 means that every page is blank. */
  regions = 0;
  /** One line for each page that could not be read. */
  readonly failures: string[] = [];
  /** One line for each flag on the pages that were read. */
  readonly doubts: string[] = [];
  /** What the user should know about the set-up. */
  readonly notices: string[] = [];

  add({ number, regions, failure }: Page): void {
    this.pages++;
    this.regions += regions.length;
    if (failure) this.failures.push(`page ${number}: ${failure}`);
    else
      for (const { id, flags } of regions)
        for (const { code, message } of flags) this.doubts.push(`${id}: ${code}: ${message}`);
  }
}
