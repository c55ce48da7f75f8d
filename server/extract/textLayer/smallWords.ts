import type { Glyph } from '../../core/drawing';
import { runsOf } from '../../util/collections';
import { isScript, type LineMetrics } from '../maths/inline';
import { isMathsGlyph } from '../maths/symbols';
import { spelling } from '../words';

// A raised or lowered phrase with a word this long is prose, and no index or note mark.
const PLAIN_WORD = /\p{L}{4}/u;

/** Small print beside large type often has a baseline of its own. Its words are put on the line's, so that they are no scripts. */
export function withSmallWordsLevel(words: Glyph[][], line: LineMetrics): Glyph[][] {
  const isSmall = (word: readonly Glyph[]): boolean => word.every((glyph) => isScript(glyph, line));
  if (!words.some(isSmall)) return words;
  return runsOf(words, ([first], next) => isSmall(first) && isSmall(next)).flatMap((run) => {
    const isProse =
      run.length > 1 && run.some((word) => PLAIN_WORD.test(spelling(word))) && !run.flat().some(isMathsGlyph);
    return isProse ? run.map((word) => word.map((glyph) => ({ ...glyph, y: line.baseline }))) : run;
  });
}
