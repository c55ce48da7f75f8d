// The page model reads one printed row of mathematics well, and loops on a box of many. So a scan's formulas are read row by row.
import type { DraftBlock, PagePrimitives } from '../../core/analysis';
import {
  centreX,
  centreY,
  grow,
  heightOf,
  holdsCentreOf,
  intersects,
  overlapX,
  union,
  type Box,
} from '../../core/geometry';
import { isFromTextLayer, isLevel, lineText, plainText, wordsOf, type Line, type Word } from '../../core/lines';
import { inRowOrder } from '../../core/rows';
import { mayBeMaths } from '../../extract/maths/fromOcr';
import { usualSize } from '../../extract/words';
import { SURE_OCR } from '../../image/ocr';
import { buildBlock } from '../../layout/assembler/blocks';
import { SURE } from '../../layout/detector';
import { runsOf, shareOf } from '../../util/collections';

// All lengths are in font sizes. A symbol holds its row together this far from its middle.
const CORE = 0.3;
// The middle of a numerator or a denominator lies between these distances from its bar.
const FRACTION = { least: 0.25, most: 1.15 };
// A taller mark, such as a matrix's bracket, holds rows together. Its ends may reach this far into other rows.
const BRACKET = { minHeight: 2.2, overhang: 0.7 };
// A scrap has lines of at most this many characters, and lies this near to its row.
const SCRAP = { characters: 3, reach: 0.8 };
// A row's box has this margin.
const MARGIN = 0.15;
// In a row of mathematics, at least this share of the words may be maths.
const MIN_MATHS_SHARE = 0.7;
const OPERATOR = /[=+<>≤≥±×÷√∫∑]/;
const MISREAD_OPERATOR = /[二十]/;
const PROSE_WORD = /\p{L}{3}|\p{sc=Han}{2}/u;

/** A line or a mark, and the stretch of the y axis in which it holds its row together. */
interface Piece {
  box: Box;
  top: number;
  bottom: number;
  line?: Line;
}

/**
 * Gives a block for each row of a scan's formulas. With `isAmongMaths`, a block of another kind that is all formulas counts as one,
 * since OCR's scraps of fractions look like a table, a listing or a figure.
 */
export function withFormulaRows(
  blocks: readonly DraftBlock[],
  primitives: PagePrimitives,
  isAmongMaths: boolean,
): DraftBlock[] {
  const size = usualSize(wordsOf(primitives.lines));
  const fractionBars = primitives.bars.filter((bar) => termsOf(bar, primitives.lines, size).length === 2);
  const formulas = blocks.filter(({ kind }) => kind === 'formula');
  const isFormula = ({ kind, box, lines }: DraftBlock): boolean => {
    const words = wordsOf(lines);
    if (words.length === 0 || words.some((word) => isFromTextLayer(word) || word.struck)) return false;
    if (kind === 'formula') return true;
    if (!isAmongMaths || kind === 'header' || kind === 'footer') return false;
    if (kind !== 'figure' && kind !== 'table' && isGarbled(lines)) return true;
    // Equations with a few words before them line up as a listing's lines do.
    const isFalseListing = kind === 'code' && !words.some(({ monospace }) => monospace);
    if (!isFalseListing && shareOf(words, mayBeMaths) < MIN_MATHS_SHARE) return false;
    if (formulas.some((formula) => intersects(formula.box, box))) return true;
    const isStacked = fractionBars.some((bar) => holdsCentreOf(box, bar));
    const equations = shareOf(lines, (line) => OPERATOR.test(lineText(line)));
    return kind === 'code' || kind === 'table' ? equations > (isStacked ? 1 / 4 : 1 / 2) : isStacked && equations > 0;
  };
  const chosen = new Set(blocks.filter(isFormula));
  const areOneDisplay = (run: DraftBlock[], next: DraftBlock): boolean =>
    chosen.has(run[0]) && chosen.has(next) && run.some(({ box }) => intersects(grow(box, size, 0), next.box));
  return runsOf(blocks, areOneDisplay).flatMap((run) => (chosen.has(run[0]) ? rowsIn(run, primitives, size) : run));
}

/** OCR makes junk of fractional exponents and of integrals, and often takes "=" and "+" there for the Han numerals. */
function isGarbled(lines: readonly Line[]): boolean {
  const words = wordsOf(lines);
  const isProse = (word: Word): boolean =>
    word.confidence >= SURE_OCR && PROSE_WORD.test(word.text) && !mayBeMaths(word);
  return (
    !words.some(isProse) &&
    words.some((word) => !mayBeMaths(word) && word.confidence < SURE_OCR) &&
    words.some(({ text }) => OPERATOR.test(text) || MISREAD_OPERATOR.test(text))
  );
}

/** Finds the line just over a bar and the one just under it. A fraction's bar has both. */
function termsOf(bar: Box, lines: readonly Line[], size: number): Line[] {
  return [-1, 1].flatMap((side) => {
    const isTerm = ({ box }: Line): boolean => {
      const distance = (side * (centreY(box) - centreY(bar))) / size;
      return distance > FRACTION.least && distance < FRACTION.most && overlapX(box, bar) > 0;
    };
    return lines.find(isTerm) ?? [];
  });
}

function rowsIn(blocks: readonly DraftBlock[], primitives: PagePrimitives, size: number): DraftBlock[] {
  const around = union(blocks.map(({ box }) => box));
  const pieces = piecesOf(blocks, around, primitives, size).sort((a, b) => a.top - b.top);
  const bands = runsOf(pieces, (row, next) => row.some(({ bottom }) => next.top < bottom));
  const rows = withoutScraps(bands, size).filter((row) => row.some(({ line }) => line));
  // A sign that OCR has missed may stand outside the block.
  if (rows.length === 1 && blocks.length === 1 && blocks[0].kind === 'formula')
    return [{ ...blocks[0], box: grow(union([around, ...rows[0].map(({ box }) => box)]), MARGIN * size) }];
  const cuts = rows.slice(1).map(([{ top }], at) => (top + Math.max(...rows[at].map(({ bottom }) => bottom))) / 2);
  return rows.map((row, at) => {
    const [left, top, right, bottom] = grow(union(row.map(({ box }) => box)), MARGIN * size);
    const box: Box = [left, Math.max(top, cuts[at - 1] ?? 0), right, Math.min(bottom, cuts[at] ?? Infinity)];
    const lines = inRowOrder(row.flatMap(({ line }) => line ?? []));
    const hasOperator = lines.some((line) => OPERATOR.test(lineText(line)));
    const isProse =
      shareOf(wordsOf(lines), mayBeMaths) < 1 / 2 && (lines.length === 1 || !hasOperator) && !isGarbled(lines);
    return buildBlock({ kind: isProse ? 'text' : 'formula', box, lines, score: SURE }, primitives);
  });
}

/** A lone numerator or limit, whose bar or sign was missed, goes to the nearer of the rows beside it. */
function withoutScraps(bands: readonly Piece[][], size: number): Piece[][] {
  const isScrap = (band: readonly Piece[]): boolean =>
    band.every(({ line }) => !line || (plainText(line).length <= SCRAP.characters && !OPERATOR.test(lineText(line))));
  const gapAfter = (at: number): number =>
    at < 0 || at + 1 >= bands.length
      ? Infinity
      : bands[at + 1][0].top - Math.max(...bands[at].map(({ bottom }) => bottom));
  const joinsNext = (at: number): boolean =>
    gapAfter(at) < SCRAP.reach * size &&
    ((isScrap(bands[at]) && gapAfter(at) < gapAfter(at - 1)) ||
      (isScrap(bands[at + 1]) && gapAfter(at) <= gapAfter(at + 1)));
  return runsOf([...bands.keys()], (_, next) => joinsNext(next - 1)).map((run) => run.flatMap((at) => bands[at]));
}

function piecesOf(
  blocks: readonly DraftBlock[],
  around: Box,
  { graphics, bars, rules }: PagePrimitives,
  size: number,
): Piece[] {
  const lines = blocks.flatMap((block) => block.lines);
  const isInside = (box: Box): boolean => holdsCentreOf(grow(around, size, 0), box);
  const pieceOf = (box: Box, line?: Line): Piece => {
    const isTall = heightOf(box) > BRACKET.minHeight * size && (!line || !isLevel(line));
    const reach = isTall ? heightOf(box) / 2 - BRACKET.overhang * size : Math.min(CORE * size, heightOf(box) / 2);
    return { box, line, top: centreY(box) - reach, bottom: centreY(box) + reach };
  };
  // An equals sign or a minus lies inside a line, and is no fraction's bar.
  const isInLine = (bar: Box): boolean =>
    wordsOf(lines).some(
      ({ box }) =>
        centreX(bar) > box[0] && centreX(bar) < box[2] && Math.abs(centreY(box) - centreY(bar)) < FRACTION.least * size,
    );
  const fractions = bars
    .filter((bar) => isInside(bar) && !isInLine(bar))
    .map((bar) => {
      const middles = [bar, ...termsOf(bar, lines, size).map(({ box }) => box)].map(centreY);
      return { box: bar, top: Math.min(...middles), bottom: Math.max(...middles) };
    });
  const marks = [...graphics, ...rules.down].filter((box) => isInside(box) && heightOf(box) <= heightOf(around) + size);
  return [...lines.map((line) => pieceOf(line.box, line)), ...marks.map((box) => pieceOf(box)), ...fractions];
}
