// OCR makes lines of junk of most handwriting. Such a region is written as its picture, with one flag.
import type { Candidate, DraftBlock } from '../core/analysis';
import { omission, type Block } from '../core/block';
import { isDoubtful } from '../core/doubtfulWords';
import { boxAround, grow, intersects, widthOf } from '../core/geometry';
import { hasScript, isFromOcr, isFromTextLayer, isUnread, wordsOf } from '../core/lines';
import { isScannedMaths } from '../extract/maths/fromOcr';
import { runsOf, sum } from '../util/collections';
import { isMostlyUnread } from './evidence';

/** With a larger share of its length in doubtful or unread words, mending a text is more work than typing it. */
const MAX_DOUBTFUL = 0.6;
/** Fewer doubtful words, such as a signature's, get flags of their own. */
const MIN_DOUBTFUL_WORDS = 4;
/** In font sizes: the margin of the picture, which takes in loops and tails, and the gap between two regions of one picture. */
const MARGIN = 0.4;
const MAX_GAP = 2;

const MESSAGE =
  'This writing could not be read, and may be handwriting. It is left out of the text, and is kept as a picture where figures are saved.';

export function isIllegible({ kind, lines }: DraftBlock): boolean {
  const words = wordsOf(lines);
  if (
    kind === 'figure' ||
    kind === 'formula' ||
    words.some((word) => hasScript(word) || isScannedMaths(word) || isFromTextLayer(word))
  )
    return false;
  const doubtful = words.filter(isDoubtful);
  const [lost, all] = [[...doubtful, ...words.filter(isUnread)], words].map((some) =>
    sum(some, ({ box }) => widthOf(box)),
  );
  return doubtful.length >= MIN_DOUBTFUL_WORDS && lost > MAX_DOUBTFUL * all;
}

/** `blocks` are the adjudicated `candidates`. Illegible ones that the model has not read either become pictures. */
export function withIllegibleAsPictures(candidates: readonly Candidate[], blocks: readonly Block[]): Block[] {
  const regions = candidates.map(({ draft }, at) => {
    const isLost = blocks[at].reader !== 'model' && isIllegible(draft);
    const words = wordsOf(draft.lines);
    // A short or an unread line among illegible ones is more of the same writing.
    const isPoor = isMostlyUnread(draft.lines) || words.filter(isDoubtful).length > words.filter(isFromOcr).length / 2;
    const isReadOtherwise =
      blocks[at].reader === 'model' || words.some((word) => hasScript(word) || isFromTextLayer(word));
    const mayJoin = isLost || (isPoor && draft.kind !== 'figure' && draft.kind !== 'formula' && !isReadOtherwise);
    return { block: blocks[at], box: draft.box, size: draft.lines[0]?.size ?? 0, isLost, mayJoin };
  });
  const runs = runsOf(
    regions,
    (run, next) => run[0].mayJoin && next.mayJoin && intersects(grow(boxAround(run), 0, MAX_GAP * next.size), next.box),
  );
  return runs.flatMap((run): Block[] => {
    if (!run.some(({ isLost }) => isLost)) return run.map(({ block }) => block);
    const box = boxAround(run);
    // The flag has a region of its own, since one on a figure would count as a doubt about its lettering.
    return [
      { kind: 'figure', text: '', rows: [], box: grow(box, MARGIN * run[0].size), flags: [], reader: 'line-reader' },
      { ...omission(MESSAGE, box), reader: 'line-reader' },
    ];
  });
}
