// The OCR engine takes a letter in a square for a bracket or a Chinese character, or passes over it.
import { minBy } from '../../util/collections';
import { centreX, centreY, heightOf, holdsCentreOf, onOneLine, overlapX, widthOf } from '../../core/geometry';
import { lineOf, wordsOf, type Line } from '../../core/lines';
import { lettersAndDigits } from '../../text/similarity';
import type { OcrContext } from '../ocr/readLines';
import type { Square } from './outlines';

// An icon reads as a letter too, but not so surely.
const SURE = 0.9;

/** A line for each key cap among words from pixels whose letter can be read. It is as wide as its cap. */
export async function readKeyCaps(
  caps: readonly Square[],
  lines: readonly Line[],
  loadOcr: () => Promise<OcrContext | undefined>,
): Promise<Line[]> {
  const words = wordsOf(lines.filter(({ angle }) => angle === undefined));
  const keys: Line[] = [];
  for (const { box, inside } of caps) {
    const row = words.filter((word) => onOneLine(word.box, box) && !holdsCentreOf(box, word.box));
    const beside = minBy(row, (word) => -overlapX(word.box, box));
    const ocr = beside?.source === 'line-reader' && (await loadOcr());
    if (!ocr) continue;
    const lineBox = {
      x: centreX(inside),
      y: centreY(inside),
      length: widthOf(inside),
      height: heightOf(inside),
      angle: 0,
    };
    const characters = await ocr.engine.read(ocr.raster, lineBox);
    const text = lettersAndDigits(characters.map((character) => character.text).join(''));
    const confidence = Math.min(...characters.map((character) => character.confidence));
    if (text !== '' && confidence > SURE)
      keys.push(lineOf([{ ...beside, text, confidence, box: [box[0], beside.box[1], box[2], beside.box[3]] }]));
  }
  return keys;
}
