// Decides how much of a page the page model reads.
import type { Effort } from '../api/options';
import type { PageAnalysis } from '../core/analysis';
import { isUnread, wordsOf } from '../core/lines';
import { needsReading } from '../core/needsReading';
import { shareOf } from '../util/collections';

// With a larger share of its words unread, a scan's first layout rests on too little text, and most regions need the model anyway.
const MAX_UNREAD = 0.5;

/** Whether the page model reads the whole page on any device, and not only the blocks that need it. */
export function readsWholePage({ sort, primitives }: PageAnalysis, effort: Effort): boolean {
  return effort === 'thorough' || (sort === 'scan' && shareOf(wordsOf(primitives.lines), isUnread) > MAX_UNREAD);
}

/** Whether the page model may be needed on some device. A GPU or a server reads all of a scan. */
export function mayUseModel({ sort, primitives, blocks }: PageAnalysis, effort: Effort): boolean {
  if (effort === 'fast') return false;
  // The model invents text on a page that has no writing.
  const hasWriting = primitives.lines.length > 0;
  return blocks.some(needsReading) || (hasWriting && (effort === 'thorough' || sort === 'scan'));
}
