// Every reading of the model's keeps these rules, whichever check chose it.
//
// 1. It changes a region's kind, or joins its lines, only where the page supports that (kinds.ts, for candidates.ts).
// 2. It never replaces trusted words (trust.ts).
// 3. Its loops are never written (loops.ts).
import type { Candidate, DraftBlock, PagePrimitives } from '../../core/analysis';
import type { Block } from '../../core/block';
import { isUnread, wordsOf } from '../../core/lines';
import type { Flag } from '../../core/page';
import { rowsOf } from '../../core/rows';
import { withHolesFilled } from '../fillHoles';
import { withoutLoops } from './loops';
import { isTick, keepsTrustedWords } from './trust';

const GUESSED_TICK: Flag = { code: 'uncertain', message: 'The model alone says whether this box is ticked.' };

/** Gives what `choose` makes of a region if that keeps the rules, and otherwise the analysis's own words. */
export function chooseSafely(
  { draft, readings: all }: Candidate,
  primitives: PagePrimitives,
  choose: (candidate: Candidate) => Block,
): Block {
  if (all.length === 0) return choose({ draft, readings: [] });
  const words = wordsOf(draft.lines);
  const readings = all.map((reading) => withoutLoops(reading, draft));
  const chosen = choose({ draft, readings });
  if (keepsTrustedWords(chosen, draft) && keepsLines(chosen, draft)) {
    const isGuess = chosen.kind === 'checkbox' && !words.some(isTick);
    return isGuess ? { ...chosen, flags: [...chosen.flags, GUESSED_TICK] } : chosen;
  }
  const filled = words.some(isUnread) ? withHolesFilled(draft, readings, primitives) : undefined;
  return filled ?? choose({ draft, readings: [] });
}

/** Only a listing's lines are part of its text. */
function keepsLines(chosen: Block, draft: DraftBlock): boolean {
  if (draft.kind !== 'code' || draft.lines.length === 0) return true;
  if (chosen.kind !== 'code') return false;
  const [written, read] = [chosen, draft].map(
    ({ text }) => text.split('\n').filter((line) => line.trim() !== '').length,
  );
  // Unread ink may be cut into rows wrongly, but several rows are never one line.
  return wordsOf(draft.lines).some(isUnread)
    ? written >= Math.max(read, Math.min(2, rowsOf(draft.lines).length))
    : written === read;
}
