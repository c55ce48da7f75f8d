import { textOf, type Content } from '../../server/core/block';
import { shareOf } from '../../server/util/collections';
import type { Boxed } from '../../server/core/geometry';

const SHINGLE = 32;
const MAX_SEEN_SHARE = 0.35;

/** Notices a page that says much of what earlier pages said, or has no words and an earlier page's layout. */
export class DuplicateFilter {
  readonly #seen = new Set<string>();

  /** Remembers the page if it is new. */
  admit(labels: readonly (Content & Boxed)[]): boolean {
    const text = labels.map(textOf).join(' ').trim();
    const layout = labels.map(({ kind, box }) => `${kind} ${box.map((side) => side.toFixed(1)).join()}`).join();
    // The samples start at words, so that a shift of the text leaves them the same.
    const starts = [...text.matchAll(/(?<=^|[\s，。、])\S/g)].map(({ index }) => index);
    const marks = text === '' ? [layout] : starts.map((start) => text.slice(start, start + SHINGLE));
    if (shareOf(marks, (mark) => this.#seen.has(mark)) > MAX_SEEN_SHARE) return false;
    for (const mark of marks) this.#seen.add(mark);
    return true;
  }
}
