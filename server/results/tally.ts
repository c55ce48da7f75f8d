import type { Page } from '../core/page';
import { isProblem } from '../core/severity';

/** What there is to report about a document, without its pages. */
export class Tally {
  pages = 0;
  /** A page that failed has one region, so 0 means that every page is blank. */
  regions = 0;
  /** One line for each flag on the pages that were read, but for those of low severity. */
  readonly flags: string[] = [];
  /** One line for each page that could not be read. */
  failures: string[] = [];
  /** What the user should know about the set-up. */
  notices: string[] = [];

  add({ regions, failure }: Page): void {
    this.pages++;
    this.regions += regions.length;
    if (failure) return;
    for (const region of regions)
      for (const { code, message } of region.flags.filter((flag) => isProblem(flag, region)))
        this.flags.push(`${region.id}: ${code}: ${message}`);
  }
}
