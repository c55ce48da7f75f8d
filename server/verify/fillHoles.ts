// Puts the model's words in the places of unread ink alone, for a reading that may not be taken whole.
import type { DraftBlock, PagePrimitives } from '../core/analysis';
import { textOf, type Block } from '../core/block';
import { widthOf } from '../core/geometry';
import { isUnread, wordsOf, type Word } from '../core/lines';
import { inRowOrder } from '../core/rows';
import { stylesOf } from '../extract/emphasis';
import { reassemble } from '../layout/assembler/assemble';
import { lettersAndDigits, similarity } from '../text/similarity';
import { joinWords, UNSPACED } from '../text/text';
import { minBy, sum } from '../util/collections';
import { Evidence, withUnreadAs } from './evidence';
import { modelOnly, unreadFlag } from './flags';
import { printedWidth } from './inkFit';
import { isGap, isMeasured } from './invariant/trust';
import { doubtEvidence } from './oneReader';

// Unspaced writing may be cut after any character.
const TOKEN = new RegExp(`${UNSPACED.source}|(?:(?!${UNSPACED.source})\\S)+`, 'gu');
// This matches the model's own sign for a checkbox, a redaction or a blank.
const DRAWN = /^(?:[☐☑☒□■█▇✓✔_]+|\[[xX ]?\])$/;
// Each font size of the model's text costs this much if no word takes it, or if it is put down to a gap.
const SKIPPED = 1;
const IN_GAP = 0.2;
// Each word that the model has split, or has not written, costs this much.
const UNEVEN = 0.5;
// A word takes no more of the model's text than its own width and this many font sizes.
const MAX_EXCESS = 6;

export function withHolesFilled(
  draft: DraftBlock,
  readings: readonly Block[],
  primitives: PagePrimitives,
): Block | undefined {
  const reading = minBy(
    readings.filter((one) => textOf(one) !== ''),
    ({ flags }) => flags.length,
  );
  if (!reading || draft.kind === 'formula' || draft.kind === 'figure') return undefined;
  const ordered = draft.kind === 'table' ? inRowOrder(draft.lines) : draft.lines;
  const words = wordsOf(ordered);
  const tokens = (textOf(reading).match(TOKEN) ?? []).filter((token) => !DRAWN.test(token));
  const texts = align(words, tokens);
  const lines = withUnreadAs(ordered, (word) => texts[words.indexOf(word)]);
  const block = reassemble(draft, lines, primitives);
  const evidence = new Evidence(textOf(block), wordsOf(lines));
  const left = wordsOf(lines).filter((word) => isUnread(word) && word.text === '');
  const flags = [
    ...reading.flags,
    ...doubtEvidence(evidence, []),
    ...evidence.words.filter(({ word }) => isUnread(word)).map(({ word, span }) => modelOnly(span, [word])),
    ...(left.length > 0 ? [unreadFlag(left)] : []),
  ];
  const isStruck = block.kind !== 'table' && words.some(({ struck }) => struck);
  return { ...block, flags, styles: isStruck ? stylesOf(textOf(block), wordsOf(lines), primitives.lines) : undefined };
}

/** Gives the model's text for each word, by the cheapest way to deal its tokens out in order. */
function align(words: readonly Word[], tokens: readonly string[]): string[] {
  const widths = tokens.map(printedWidth);
  // For each count of tokens used up, `costs` has the least cost so far, and `taken` the last word's tokens.
  let costs = Float64Array.from({ length: tokens.length + 1 }, (_, end) => SKIPPED * sum(widths.slice(0, end), Number));
  const steps = words.map((word) => {
    const room = widthOf(word.box) / word.size;
    const next = new Float64Array(tokens.length + 1).fill(Infinity);
    const taken = Array.from(next, () => ({ from: 0, to: 0 }));
    for (let to = 0; to <= tokens.length; to++) {
      if (to > 0) [next[to], taken[to]] = [next[to - 1] + SKIPPED * widths[to - 1], taken[to - 1]];
      for (let from = to, width = 0; from >= 0; width += widths[--from] ?? 0) {
        if (width > room + MAX_EXCESS && from < to - 1) break;
        const cost = costs[from] + misfit(word, room, tokens.slice(from, to), width);
        if (cost < next[to]) [next[to], taken[to]] = [cost, { from, to }];
      }
    }
    costs = next;
    return taken;
  });
  const texts = words.map(() => '');
  for (let at = words.length - 1, end = tokens.length; at >= 0; at--) {
    const { from, to } = steps[at][end];
    texts[at] = joinWords(tokens.slice(from, to));
    end = from;
  }
  return texts;
}

/** The cost of giving these tokens to the word. `room` and `width` are the ink's and the tokens', in font sizes. */
function misfit(word: Word, room: number, tokens: readonly string[], width: number): number {
  if (isMeasured(word) && lettersAndDigits(word.text) === '') return (isGap(word) ? IN_GAP : SKIPPED) * width;
  const uneven = UNEVEN * Math.abs(joinWords(tokens).split(' ').filter(Boolean).length - 1);
  if (isUnread(word)) return Math.abs(width - room) + uneven;
  return (
    (1 - similarity(lettersAndDigits(tokens.join('')), lettersAndDigits(word.text))) * Math.max(room, width) + uneven
  );
}
