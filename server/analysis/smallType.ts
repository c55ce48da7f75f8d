import type { PageAnalysis } from '../core/analysis';
import { wordsOf } from '../core/lines';
import { usualSize } from '../extract/words';

/** A scan in small type is drawn again, this many times as large. */
export const SMALL_TYPE_ENLARGEMENT = 2;
// A font size in pixels. Under it, thin strokes vanish and letters run together, as on a newspaper's page.
const MIN_SIZE = 12;
// Fewer words are the labels of a drawing, and not worth reading the page twice.
const MIN_WORDS = 30;

/** Whether the page is a scan whose usual type has too few pixels for OCR. */
export function hasSmallType({ sort, primitives }: PageAnalysis): boolean {
  const words = wordsOf(primitives.lines);
  return sort === 'scan' && words.length >= MIN_WORDS && usualSize(words) < MIN_SIZE;
}
