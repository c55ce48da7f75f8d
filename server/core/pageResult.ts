// What the pipeline gives for a page, and how a stored page is known to need no new reading.
import type { Page } from './page';

/** A figure that was cut out of its page. */
export interface Figure {
  /** The path that the Markdown links to, relative to the Markdown file. */
  path: string;
  png: Uint8Array;
}

export interface PageResult {
  page: Page;
  /** The page model's first reading, in that model's markup. */
  raw: string;
  figures: Figure[];
  /** Something about the set-up that the user should know. */
  notice?: string;
}

/** What the pages of a job are read from and with. */
export interface Origin {
  /** The hash of the source's content. */
  hash: string;
  /** The hashes of the settings whose pages are as good as new ones. */
  settings: readonly string[];
}

/** The fields of a stored page that tell whether it must be read again. */
export type Provenance = Pick<Page, 'sourceHash' | 'settingsHash' | 'failure'>;

/** Whether the page was read without failure from this content, with any settings. */
export function isReadFrom(page: Provenance | undefined, sourceHash: string | undefined): boolean {
  return page !== undefined && !page.failure && page.sourceHash === sourceHash;
}

/** Whether a new reading of the page would give the same result. */
export function isCurrent(page: Provenance | undefined, { hash, settings }: Origin): boolean {
  return isReadFrom(page, hash) && settings.some((settingsHash) => settingsHash === page?.settingsHash);
}
