import { isInlineMaths } from '../text/text';
import type { DraftBlock } from './analysis';
import { isDoubtful } from './doubtfulWords';
import { hasScript, isFromOcr, isFromTextLayer, isUnread, wordsOf } from './lines';
import { isFurniture } from './page';

/** Whether a reading of the block's own box is expected to better it. */
export function needsReading({ kind, lines, needsModel }: DraftBlock): boolean {
  const words = wordsOf(lines);
  if (words.some(hasScript)) return false;
  // On no benchmark has the model bettered a table whose words are all in the text layer.
  if (kind === 'table' && words.length > 0 && words.every(isFromTextLayer)) return false;
  if (kind === 'table' || kind === 'formula' || kind === 'figure' || !words.some(isFromOcr)) return needsModel;
  // Furniture is mostly left out, and its doubts are not shown, so they are not worth the model's seconds.
  if (isFurniture({ kind })) return words.some(isUnread);
  // A reading of one box settles neither its kind nor its edges, so only a doubt about its words counts.
  return words.some((word) => isUnread(word) || word.blurred || (isDoubtful(word) && !isInlineMaths(word.text)));
}
