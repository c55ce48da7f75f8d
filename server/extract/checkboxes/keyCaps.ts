// OCR takes a letter in a square for a bracket or a Chinese character, or skips it, so the inside is read alone.
import { holdsCentreOf, onOneLine } from '../../core/geometry';
import { isFromOcr, lineOf, type Line } from '../../core/lines';
import { SURE_OCR } from '../../image/ocr';
import { lettersAndDigits } from '../../text/similarity';
import { lineBoxAround, type LoadOcr } from '../ocr/readLines';
import { levelWords, nearestAcross, spelling } from '../words';
import type { Square } from './outlines';

/** Returns a line, as wide as its cap, for each key cap among OCR's words whose letter can be read. */
export async function readKeyCaps(caps: readonly Square[], lines: readonly Line[], loadOcr: LoadOcr): Promise<Line[]> {
  const words = levelWords(lines);
  const keys: Line[] = [];
  for (const { box, inside } of caps) {
    const row = words.filter((word) => onOneLine(word.box, box) && !holdsCentreOf(box, word.box));
    const beside = nearestAcross(box, row);
    const ocr = beside && isFromOcr(beside) && (await loadOcr());
    if (!ocr) continue;
    const characters = await ocr.engine.read(ocr.raster, lineBoxAround(inside, { across: 0, down: 0 }));
    const text = lettersAndDigits(spelling(characters));
    const confidence = Math.min(...characters.map((character) => character.confidence));
    // An icon reads as a letter too, but not so surely.
    if (text !== '' && confidence > SURE_OCR)
      keys.push(lineOf([{ ...beside, text, confidence, box: [box[0], beside.box[1], box[2], beside.box[3]] }]));
  }
  return keys;
}
