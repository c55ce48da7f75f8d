// The OCR engine can't tell which way up a script is that it does not know, and the shapes of Devanagari and Hebrew suggest the wrong one.
import { centreX, centreY, heightOf, widthOf } from '../../core/geometry';
import { SCRIPTS } from '../../core/scripts';
import type { Looks } from '../../image/ocr';
import { sum } from '../../util/collections';
import { chainMarks, couldBeLetter } from '../ink/chains';
import type { OcrContext } from '../ocr/context';
import { meanLook } from './detect';

// So many of the longest rows of marks are tried, each over a length in this range, in its heights.
const SAMPLES = 6;
const LENGTH = { least: 2.5, most: 12 };
// A row's box is this many times as high as its marks, as a detected line's is.
const BOX_HEIGHT = 1.25;
// The mean probability of one of these scripts, either way up, from which the page is taken to be in them.
const MIN_LIKENESS = 0.4;

/** Whether a page in a script that Tesseract reads is upside down. It gives nothing for any other page. */
export async function looksUpsideDown({ engine, raster, ink }: OcrContext): Promise<boolean | undefined> {
  const reader = engine.scripts;
  const scripts = reader?.chosen ?? SCRIPTS;
  if (!reader || scripts.length === 0) return undefined;
  const rows = chainMarks(ink.marks.filter((mark) => couldBeLetter(mark, ink.side)))
    .map(({ box }) => box)
    .filter((box) => widthOf(box) > LENGTH.least * heightOf(box))
    .sort((a, b) => widthOf(b) - widthOf(a))
    .slice(0, SAMPLES);
  if (rows.length === 0) return undefined;
  const looksAt = async (angle: number): Promise<Looks[]> => {
    const pieces: Looks[] = [];
    for (const box of rows) {
      const [length, height] = [Math.min(widthOf(box), LENGTH.most * heightOf(box)), BOX_HEIGHT * heightOf(box)];
      pieces.push(...(await reader.classify(raster, { x: centreX(box), y: centreY(box), length, height, angle })));
    }
    return pieces;
  };
  const [asIs, turned] = [await looksAt(0), await looksAt(Math.PI)];
  const likenessOf = (pieces: Looks[]): number => sum(scripts, (script) => meanLook(pieces, script));
  if (Math.max(likenessOf(asIs), likenessOf(turned)) < MIN_LIKENESS) return undefined;
  return meanLook(asIs, 'inverted') > meanLook(turned, 'inverted');
}
