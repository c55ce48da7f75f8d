// Reads a line of a page with Tesseract, which wants it framed as its training lines were: dark on white, and cut close to its ink.
import { areaOf, centreY, heightOf, union, widthOf, type Box } from '../../../core/geometry';
import { connectedComponents, rowRuns } from '../../../image/components';
import type { ScriptRecogniser } from '../../../image/ocr';
import { WHITE } from '../../../image/raster';
import { minBy, runsOf, sum } from '../../../util/collections';
import { inkOf, stripOf } from './strip';
import type { GreyImage, Tesseract, TesseractWord } from './tesseract';

// In pixels: the height to which a line's box is scaled, and the greatest width.
const BOX_HEIGHT = 48;
const MAX_WIDTH = 8000;
// In heights of the box: how far a line's accents and tails may reach out of it, and how far its first and last letters.
const REACH = { down: 0.25, across: 0.1 };
// In heights of the box: how far from its middle a mark's middle may be, if the strip cuts the mark and if it does not.
const MAX_OFFSET = { cut: 0.35, whole: 0.58 };
// On 0..255, the least ink of a mark. In pixels, its least area, and the width of its soft edge.
const MIN_INK = 100;
const MIN_AREA = 4;
const EDGE = 2;
// In heights of the line's ink: the margins above and below it, and beside it. A line with no tall letters reads better with the second.
const MARGINS = { first: 0.1, second: 0.3, across: 0.2 };
// On 0..100. A line with a lower mean score is tried with the second margin.
const GOOD_SCORE = 80;
// In heights of the box: a rule's greatest mean thickness, and its least length down and across. A corner fills little of its box.
const RULE = { thickness: 0.1, down: 1.05, across: 1.5, fill: 0.15 };

export function recogniserOf(tesseract: Tesseract): ScriptRecogniser {
  return (page, lineBox) => {
    const length = lineBox.length + 2 * REACH.across * lineBox.height;
    const width = Math.ceil(Math.min(MAX_WIDTH, (BOX_HEIGHT * length) / lineBox.height));
    const height = BOX_HEIGHT * (1 + 2 * REACH.down);
    const grown = { ...lineBox, length, height: lineBox.height * (1 + 2 * REACH.down) };
    const values = Uint8Array.from(inkOf(stripOf(page, grown, width, height)), (ink) => WHITE * ink);
    const marks = connectedComponents(rowRuns({ width, height, values }, MIN_INK))
      .filter(({ box, area }) => area >= MIN_AREA && isOfLine(box, height) && !isRule(box, area, width, height))
      .map(({ box }) => box);
    if (marks.length === 0) return [];
    const readWith = (margin: number): { left: number; words: TesseractWord[] } => {
      const { image, left } = framed(values, width, marks, margin);
      return { left, words: tesseract(image).filter(({ text }) => text !== '|') };
    };
    const tries = [readWith(MARGINS.first)];
    if (meanScore(tries[0].words) < GOOD_SCORE) tries.push(readWith(MARGINS.second));
    const { left, words } = minBy(tries, (one) => -meanScore(one.words))!;
    const placeOf = (x: number): number => 0.5 + ((left + x) / width - 0.5) * (length / lineBox.length);
    return runsOf(withoutOverlaps(words), (_, next) => next.isJoined).map((parts) => ({
      // Tesseract spells the Thai vowel am as its two parts.
      text: parts
        .map(({ text }) => text)
        .join('')
        .normalize('NFC')
        .replace(/\u0E4D([\u0E48-\u0E4B]?)\u0E32/g, '$1\u0E33'),
      from: placeOf(Math.min(...parts.map((part) => part.left))),
      to: placeOf(Math.max(...parts.map((part) => part.right))),
      confidence: Math.min(...parts.map(({ score }) => score)) / 100,
      isInDictionary: parts.every(({ isInDictionary }) => isInDictionary),
    }));
  };
}

/** The marks of the lines above and below are cut by the strip's edge, or lie outside the line's box. */
function isOfLine(box: Box, height: number): boolean {
  const isCut = box[1] === 0 || box[3] === height;
  const offset = Math.abs(centreY(box) - height / 2) / BOX_HEIGHT;
  return offset < (isCut ? MAX_OFFSET.cut : MAX_OFFSET.whole);
}

/** A table's rules, alone or joined in a corner. A word whose letters all touch is long too, but is not flat. */
function isRule(box: Box, area: number, stripWidth: number, stripHeight: number): boolean {
  const thickness = RULE.thickness * BOX_HEIGHT;
  const isCut = box[1] === 0 || box[3] === stripHeight;
  if (isCut && (widthOf(box) <= thickness || area < RULE.fill * areaOf(box))) return true;
  if (heightOf(box) > RULE.down * BOX_HEIGHT) return area < 2 * thickness * (heightOf(box) + widthOf(box));
  return heightOf(box) <= thickness && widthOf(box) >= Math.min(stripWidth, RULE.across * BOX_HEIGHT);
}

function meanScore(words: readonly TesseractWord[]): number {
  return sum(words, ({ text, score }) => text.length * score) / (sum(words, ({ text }) => text.length) || 1);
}

/** Tesseract may give the leftmost word of a leftward line the box of the whole line. */
function withoutOverlaps(words: readonly TesseractWord[]): TesseractWord[] {
  return words.map((word) => {
    const inside = words.filter((other) => other !== word && other.left > word.left && other.right <= word.right);
    return word.isJoined ? word : { ...word, right: Math.min(word.right, ...inside.map(({ left }) => left - EDGE)) };
  });
}

/** Draws these marks alone, with a margin. `left` is where the image starts in the strip. */
function framed(
  ink: Uint8Array,
  stripWidth: number,
  marks: readonly Box[],
  margin: number,
): { image: GreyImage; left: number } {
  const inked = union(marks);
  const [across, down] = [MARGINS.across, margin].map((share) =>
    Math.max(EDGE, Math.round(share * (inked[3] - inked[1]))),
  );
  const [left, top] = [inked[0] - across, inked[1] - down];
  const [width, height] = [inked[2] + across - left, inked[3] + down - top];
  const greys = new Uint8Array(width * height).fill(WHITE);
  const stripHeight = ink.length / stripWidth;
  for (const box of marks)
    for (let y = Math.max(0, box[1] - EDGE); y < Math.min(stripHeight, box[3] + EDGE); y++)
      for (let x = Math.max(0, box[0] - EDGE); x < Math.min(stripWidth, box[2] + EDGE); x++)
        greys[(y - top) * width + x - left] = WHITE - ink[y * stripWidth + x];
  return { image: { width, height, greys }, left };
}
