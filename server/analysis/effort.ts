// Decides how much of a page the page model reads.
import type { Effort } from '../api/options';
import type { PageAnalysis } from '../core/analysis';
import { looksHandwritten } from '../core/doubtfulWords';
import { isMostlyListings } from '../core/gridWords';
import { hasScript, isUnread, wordsOf } from '../core/lines';
import type { ModelProfile } from '../core/modelProfile';
import { needsReading } from '../core/needsReading';
import { shareOf } from '../util/collections';

// With a larger share of its words unread, a scan's first layout rests on too little text, and most regions need the model anyway.
const MAX_UNREAD = 0.5;
// With a larger share of its words in scripts that Tesseract reads, the model would be of no use.
const MAX_OTHER_SCRIPT = 0.5;

/** Whether the page model reads the whole page on any device, and not only the blocks that need it. */
export function readsWholePage(analysis: PageAnalysis, effort: Effort): boolean {
  if (effort === 'thorough') return true;
  return isScanForModel(analysis) && shareOf(wordsOf(analysis.primitives.lines), isUnread) > MAX_UNREAD;
}

/** Whether the page is a scan with writing that the page model can read. A GPU or a server reads all of such a page. */
export function isScanForModel({ sort, primitives: { lines } }: PageAnalysis): boolean {
  return sort === 'scan' && lines.length > 0 && shareOf(wordsOf(lines), hasScript) <= MAX_OTHER_SCRIPT;
}

/** Whether the page model may be needed on some device. */
export function mayUseModel(analysis: PageAnalysis, effort: Effort): boolean {
  if (effort === 'fast') return false;
  if (isMostlyListings(analysis.primitives.lines))
    return analysis.blocks.some((block) => block.kind === 'formula' && needsReading(block));
  // The model invents text on a page that has no writing.
  const hasWriting = analysis.primitives.lines.length > 0;
  return analysis.blocks.some(needsReading) || (hasWriting && effort === 'thorough') || isScanForModel(analysis);
}

/** Whether the page is handwritten, and the model would read it no better than OCR has. */
export function isBeyondModel({ sort, primitives }: PageAnalysis, effort: Effort, profile: ModelProfile): boolean {
  return effort !== 'thorough' && sort === 'scan' && !profile.readsHandwriting && looksHandwritten(primitives.lines);
}
