// Two neighbouring characters may pass for a square. A shape whose ink OCR reads as a part of a word is no checkbox, whatever its geometry.
import { SURE_OCR } from '../../image/ocr';
import { lettersAndDigits, longestCommonSubsequence } from '../../text/similarity';
import { hasLetterOrDigit } from '../../text/text';
import { lineBoxAround, type LoadOcr } from '../ocr/readLines';
import { spelling } from '../words';
import { READ_FOR_BOX } from './boxOrLetter';
import type { CheckboxCandidate } from './candidates';
import { paintedOut } from './rereadLabels';
import { isFromOcr } from '../../core/lines';

// In heights of a word: margins that keep its neighbours out of its reading.
const PADDING = { across: 0.1, down: 0.15 };

/** Keeps the candidates whose words lose no letter or digit when they are read again with the candidates painted out. */
export async function confirmByOcr(candidates: CheckboxCandidate[], loadOcr: LoadOcr): Promise<CheckboxCandidate[]> {
  // A word of one character may be what OCR made of the box itself.
  const suspects = candidates.filter(({ word }) => word && isFromOcr(word) && lettersAndDigits(word.text).length > 1);
  const ocr = suspects.length > 0 && (await loadOcr());
  if (!ocr) return candidates;
  const boxes = suspects.map(({ box }) => box);
  const raster = paintedOut(boxes, ocr);
  const losses = await Promise.all(
    suspects.map(async ({ word, square }) => {
      const { text, box, confidence } = word!;
      const reread = spelling(await ocr.engine.read(raster, lineBoxAround(box, PADDING)));
      if (square?.isWhole === false) return lostLetters(text, reread, false);
      // OCR may unsurely take a closed outline for one letter, such as a D.
      return lostLetters(text, reread, true) - Number(confidence < SURE_OCR);
    }),
  );
  const refuted = suspects.filter((_, at) => losses[at] > 0);
  return candidates.filter((candidate) => !refuted.includes(candidate));
}

/** Letters are matched and not just counted, since what is left of a painted letter is often read as another one. */
function lostLetters(text: string, reread: string, skipsBoxLike: boolean): number {
  const [before, after] = [text, reread].map((reading) =>
    [...reading].filter((letter) => hasLetterOrDigit(letter) && !(skipsBoxLike && READ_FOR_BOX.test(letter))),
  );
  return before.length - longestCommonSubsequence(before, after).length;
}
