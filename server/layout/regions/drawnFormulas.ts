// Some PDFs draw their formulas as curves, among text that is in the text layer. The training pages have none, so rules find them.
import { difference } from 'es-toolkit';
import { isMoreThanText } from '../../core/analysis';
import {
  boxAround,
  grow,
  heightOf,
  holdsCentreOf,
  intersects,
  longerSide,
  mergeNear,
  onOneLine,
  overlapX,
  scaleBox,
  widthOf,
  type Box,
} from '../../core/geometry';
import { isLevel, isProse, isUnread, lineOf, wordsOf, type Line, type Word } from '../../core/lines';
import { isFurniture } from '../../core/page';
import { isExact } from '../../core/style';
import { wordAt } from '../../extract/words';
import { clusters, groupBy, minBy, shareOf } from '../../util/collections';
import { DOUBTFUL, type RegionWithLines } from '../detector';
import type { PageGraph } from '../graph/graph';
import { marginOf } from '../margins';

// With no more than this share of its lines in the text layer, a page is a scan.
const MIN_EXACT_SHARE = 0.2;
// A line that OCR read is text, and no scrap of a formula, if this share of it is words. So is anything this long.
const WORDY = { minShare: 0.7, minLength: 13 };
// A scrap stands for about this many symbols.
const SYMBOLS_PER_SCRAP = 3;
const MIN_SYMBOLS = { afterText: 2, other: 3 };
// These are in font sizes, but for the aspect ratio.
const SYMBOL = { maxSide: 3, gapAcross: 0.9, gapDown: 0.3 };
const INLINE = { minHeight: 0.4, maxHeight: 2, maxGap: 1.1, maxOverlap: 0.5 };
const DISPLAY = { minHeight: 0.6, minWidth: 2.5, minAspect: 1.3, maxUnreadHeight: 4, padding: 0.1 };
const PART_REACH = { across: 1.5, down: -0.3 };
// In body sizes: how near to a figure or a logo, and to a table or a formula, a mark is a part of that.
const OBJECT_REACH = { figure: 3, other: 1 };
// The share of the page's height where marks are a logo.
const MARGIN = 0.08;
// In the search for the region that a formula follows, a distance across counts this much, beside one down.
const ASIDE_WEIGHT = 0.2;

/** A box, and the lines that OCR found in it. */
interface Patch {
  box: Box;
  lines: Line[];
}

interface DrawnText {
  /** The given lines, with an unread word for each inline formula, and without the lines of the other formulas. */
  lines: Line[];
  formulas: Patch[];
}

const isLogo = (region: RegionWithLines): boolean => isFurniture(region) && !region.lines.some(isExact);

/** Adds a region for each drawn display formula, and an unread word for each drawn inline one. */
export function withDrawnFormulas(regions: readonly RegionWithLines[], { page, body }: PageGraph): RegionWithLines[] {
  const reaches = regions
    .filter((region) => isMoreThanText(region) || isLogo(region))
    .map((one) =>
      grow(one.box, (one.kind === 'figure' || isLogo(one) ? OBJECT_REACH.figure : OBJECT_REACH.other) * body.size),
    );
  const isClear = (box: Box): boolean =>
    !marginOf(box, page.height, MARGIN) && !reaches.some((reach) => holdsCentreOf(reach, box));
  const given = regions.flatMap((region) =>
    isMoreThanText(region) ? [] : region.lines.filter(({ box }) => isClear(box)),
  );
  const { lines, formulas } = findDrawnFormulas(given, page.graphics.filter(isClear), body.size);
  const taken = new Set(difference(given, lines));
  const hostOf = ({ box }: Line): Line | undefined =>
    given.find((line) => isExact(line) && isBeside(line.box, box, body.size));
  const inline = groupBy(difference(lines, given), hostOf);

  const result = regions.flatMap((region) => {
    const own = region.lines.filter((line) => !taken.has(line)).flatMap((line) => [line, ...(inline.get(line) ?? [])]);
    return own.length === 0 && region.lines.length > 0 ? [] : { ...region, lines: own };
  });
  for (const formula of formulas) {
    const above = result.filter(({ box }) => box[1] < formula.box[1]);
    const before = minBy(
      above,
      ({ box }) => Math.abs(formula.box[1] - box[3]) - ASIDE_WEIGHT * Math.min(0, overlapX(box, formula.box)),
    );
    result.splice(before ? result.indexOf(before) + 1 : 0, 0, { ...formula, kind: 'formula', score: DOUBTFUL });
  }
  return result;
}

/** `lines` and `graphics` are those outside figures and tables. */
function findDrawnFormulas(lines: readonly Line[], graphics: readonly Box[], size: number): DrawnText {
  const exact = lines.filter(isExact);
  if (exact.length <= MIN_EXACT_SHARE * lines.length) return { lines: [...lines], formulas: [] };
  const scraps = lines.filter((line) => !isExact(line) && isLevel(line) && !isWordy(line));
  const marks = graphics.filter((box) => longerSide(box) < SYMBOL.maxSide * size);

  let rest = [...lines];
  const formulas: Patch[] = [];
  for (const box of groupSymbols([...marks, ...scraps.map(({ box }) => box)], size)) {
    const inside = scraps.filter((line) => holdsCentreOf(box, line.box));
    const symbols = marks.filter((mark) => holdsCentreOf(box, mark)).length + SYMBOLS_PER_SCRAP * inside.length;
    const beside = exact.filter((line) => isBeside(line.box, box, size));
    const isInline = beside.length > 0;
    if (!(isInline ? isInlineFormula(box, beside, symbols, size) : isDisplayFormula(box, inside, symbols, size)))
      continue;
    rest = rest.filter((line) => !inside.includes(line));
    if (isInline) rest.push(lineOf([wordAt(beside[0], box, { text: '', source: 'ink', confidence: 0 })]));
    else formulas.push({ box: grow(box, DISPLAY.padding * size), lines: inside });
  }
  return joinParts({ lines: rest, formulas }, size);
}

function isWordy({ words }: Line): boolean {
  const isWord = ({ text }: Word): boolean =>
    /^\P{L}?\p{L}{3,}\P{L}?$|\p{sc=Han}/u.test(text) || text.length >= WORDY.minLength;
  return shareOf(words, isWord) > WORDY.minShare;
}

/** The gap across is the wider one, so the boxes are squeezed while they are merged. */
function groupSymbols(boxes: readonly Box[], size: number): Box[] {
  const squeeze = SYMBOL.gapDown / SYMBOL.gapAcross;
  const squeezed = boxes.map((box) => scaleBox(box, squeeze, 1));
  return mergeNear(squeezed, SYMBOL.gapDown * size).map((box) => scaleBox(box, 1 / squeeze, 1));
}

function isBeside(line: Box, box: Box, size: number): boolean {
  const overlap = overlapX(line, box);
  return onOneLine(line, box) && overlap > -INLINE.maxGap * size && overlap < INLINE.maxOverlap * size;
}

function isInlineFormula(box: Box, beside: readonly Line[], symbols: number, size: number): boolean {
  if (heightOf(box) <= INLINE.minHeight * size || heightOf(box) >= INLINE.maxHeight * size) return false;
  return beside.length > 1 || symbols >= (beside[0].box[0] < box[0] ? MIN_SYMBOLS.afterText : MIN_SYMBOLS.other);
}

function isDisplayFormula(box: Box, inside: readonly Line[], symbols: number, size: number): boolean {
  const height = heightOf(box);
  // A tall patch of unread ink is likelier a paragraph than a formula.
  const isUnreadProse = inside.length > 0 && wordsOf(inside).every(isUnread) && height > DISPLAY.maxUnreadHeight * size;
  const isWide = widthOf(box) > Math.max(DISPLAY.minWidth * size, DISPLAY.minAspect * height);
  return symbols >= MIN_SYMBOLS.other && isWide && height > DISPLAY.minHeight * size && !isUnreadProse;
}

/** A formula's wordier parts, and the parts beyond a wide space, are still that formula. */
function joinParts({ lines, formulas }: DrawnText, size: number): DrawnText {
  const reaches = (a: Box, b: Box): boolean => intersects(grow(a, PART_REACH.across * size, PART_REACH.down * size), b);
  const wordy = lines.filter(
    (line) => !isExact(line) && !isProse(line) && formulas.some(({ box }) => reaches(box, line.box)),
  );
  const parts = [...formulas, ...wordy.map((line) => ({ box: line.box, lines: [line] }))];
  return {
    lines: lines.filter((line) => !wordy.includes(line)),
    formulas: clusters(parts, (a, b) => reaches(a.box, b.box)).map((group) => ({
      box: boxAround(group),
      lines: group.flatMap((part) => part.lines),
    })),
  };
}
