// Gives the checkboxes that a PDF types, where it could have drawn them, the signs of their states.
import { clusters, groupBy } from '../../util/collections';
import { glyphBox, type Font, type Glyph } from '../../core/drawing';
import { grow, holdsCentreOf, onOneLine, overlapX, widthOf } from '../../core/geometry';
import { wholePixels } from '../../image/mask';
import { EMPTY_BOX, IS_EMPTY_BOX, IS_TICKED_BOX, TICK_MARK, TICKED_BOX } from '../../text/ticks';
import type { Ink } from '../ink/ink';
import { isMathsGlyph } from '../maths/symbols';
import { contentOf, shapeOf } from './content';
import { squaresAt, type Square } from './outlines';

// A font that shows more characters than this on a page is one of text.
const MAX_SYMBOLS = 8;
// A share of the page's side.
const MAX_SIZE = 0.07;
// In font sizes.
const MIN_SQUARE = 0.5;
const SLACK = 0.12;
const LABEL_REACH = 3;
const GAUGE_STEP = 1.4;
const COLUMN_REACH = 4.5;
const UNMAPPED = /^[\p{Cc}\p{Co}\uFFFD]?$/u;
const DINGBATS = /wingding|webding|dingbat|awesome/i;
// These are bullets as often as they are boxes or buttons.
const HOLLOW_SQUARE = /^[❏❐❑❒]$/;
const FULL_SQUARE = /^[■◼⬛]$/;
const HOLLOW_ROUND = /^[○◯❍⚪]$/;
const FULL_ROUND = /^[●◉⦿⚫]$/;
const BULLET = /^[•▪■●◆➢\uF0B7\uF0A7]$/;

/** A sign is known from its ink, so whatever is wrong with the font that drew it does not count against it. */
const SIGNS: Font = { id: 'signs', name: '', bold: false, italic: false, monospace: false, embedded: true };

const asSign = (glyph: Glyph, text: string): Glyph => ({ ...glyph, text, font: SIGNS });
const isHollow = ({ text }: Glyph): boolean => IS_EMPTY_BOX.test(text) || HOLLOW_SQUARE.test(text);

/** The glyphs, with a box's sign for each that draws one, and without the ticks that are laid over those. */
export function withCheckboxSigns(glyphs: readonly Glyph[], ink: Ink): Glyph[] {
  const shown = (all: readonly Glyph[]): Glyph[] =>
    all.filter(({ hidden, angle, text }) => !hidden && angle === 0 && text !== ' ');
  return [byShape, byOverlay, byCompany].reduce(
    (all, step) => {
      const changes = step(shown(all), ink);
      return changes.size === 0 ? all : all.flatMap((glyph) => changes.get(glyph) ?? glyph);
    },
    [...glyphs],
  );
}

/** What takes a glyph's place. */
type Changes = Map<Glyph, Glyph[]>;

/** Names the glyphs whose meaning the file does not give, or gives as a letter. */
function byShape(glyphs: readonly Glyph[], ink: Ink): Changes {
  const changes: Changes = new Map();
  for (const [font, own] of groupBy(glyphs, (glyph) => glyph.font)) {
    const isDingbats = DINGBATS.test(font.name);
    const isMaths = isMathsGlyph(own[0]);
    const areFew = new Set(own.map(({ text }) => text)).size <= MAX_SYMBOLS;
    if (!font.embedded || !(isDingbats || areFew)) continue;
    for (const glyph of own) {
      const isUnmapped = UNMAPPED.test(glyph.text) || (isDingbats && !/\p{So}/u.test(glyph.text));
      if (!isUnmapped && !(isMaths ? /^[□⊠]$/ : /^[!-\u02FF]$/).test(glyph.text)) continue;
      // In mathematics, a square is an operator, or ends a proof.
      if (isMaths && !isBeforeWord(glyph, glyphs)) continue;
      const square = squareOf(glyph, ink);
      const sign = square
        ? (square.isWhole || isUnmapped) && squareSign(square, ink)
        : isUnmapped && !isMaths && !/^symbol/i.test(font.name) && markSign(glyph, ink);
      if (sign) changes.set(glyph, [asSign(glyph, sign)]);
    }
  }
  return changes;
}

/** The square that the glyph itself draws. A key cap's is wider than its letter. */
function squareOf(glyph: Glyph, ink: Ink): Square | undefined {
  const inked = ink.extent(glyphBox(glyph));
  if (!inked || widthOf(inked) < MIN_SQUARE * glyph.size) return undefined;
  const place = grow(glyphBox(glyph), SLACK * glyph.size);
  const isOwn = ({ box }: Square): boolean =>
    widthOf(box) >= MIN_SQUARE * glyph.size && overlapX(place, box) >= widthOf(box) && holdsCentreOf(place, box);
  return glyph.size < MAX_SIZE * ink.side ? squaresAt(glyphBox(glyph), ink).find(isOwn) : undefined;
}

function squareSign(square: Square, ink: Ink): string | undefined {
  const content = contentOf(square, ink);
  if (content === 'nothing') return hasShadow(square) ? '❑' : EMPTY_BOX;
  return content === 'solid' ? '■' : /tick|cross/.test(content) ? TICKED_BOX : undefined;
}

function hasShadow({ box, inside }: Square): boolean {
  return box[2] - inside[2] > inside[0] - box[0] + 1;
}

function markSign(glyph: Glyph, ink: Ink): string | undefined {
  const inked = ink.extent(glyphBox(glyph));
  const shape = inked && shapeOf(wholePixels(inked), ink.mask());
  return shape === 'tick' ? '✓' : shape === 'cross' ? '✗' : undefined;
}

/** Ticks the empty boxes that have a mark in them: another glyph, a drawn stroke or an annotation. */
function byOverlay(glyphs: readonly Glyph[], ink: Ink): Changes {
  const changes: Changes = new Map();
  const hollow = glyphs.filter((glyph) => isHollow(glyph) || HOLLOW_ROUND.test(glyph.text));
  const marks = hollow.length > 0 ? glyphs.filter(({ text }) => TICK_MARK.test(text) || IS_TICKED_BOX.test(text)) : [];
  for (const box of hollow) {
    const place = glyphBox(box);
    const over = marks.filter((mark) => holdsCentreOf(place, glyphBox(mark)) || holdsCentreOf(glyphBox(mark), place));
    for (const mark of over) changes.set(mark, []);
    // A font that the file lacks is drawn with a stand-in, whose ink says nothing.
    const square = over.length === 0 && box.font.embedded ? squareOf(box, ink) : undefined;
    if (over.length > 0 || (square && contentOf(square, ink) !== 'nothing'))
      changes.set(box, [asSign(box, TICKED_BOX)]);
  }
  return changes;
}

/** Settles the signs that may be bullets by those in their row and their column: options differ, and bullets don't. */
function byCompany(glyphs: readonly Glyph[]): Changes {
  const changes: Changes = new Map();
  const isFull = ({ text }: Glyph): boolean => FULL_SQUARE.test(text) || FULL_ROUND.test(text);
  const isRound = ({ text }: Glyph): boolean => HOLLOW_ROUND.test(text) || FULL_ROUND.test(text);
  const isTicked = ({ text }: Glyph): boolean => IS_TICKED_BOX.test(text);
  const signs = glyphs.filter((glyph) => isHollow(glyph) || isFull(glyph) || isRound(glyph) || isTicked(glyph));
  // Signs that touch are a rating or a gauge.
  const touchesOther = (sign: Glyph): boolean =>
    signs.some(
      (other) => other !== sign && isInRow(sign, other) && Math.abs(other.x - sign.x) < GAUGE_STEP * sign.size,
    );
  const labelled = signs.filter((sign) => isBesideWord(sign, glyphs) && !touchesOther(sign));
  // A sign that also stands alone, as in a table's cell, may be explained by a key, and stays as it is printed.
  const keyed = new Set(signs.filter((sign) => !labelled.includes(sign)).map(({ text }) => text));
  const areOptions = (a: Glyph, b: Glyph): boolean =>
    (isRound(a) === isRound(b) || isTicked(a) || isTicked(b)) && (isInRow(a, b) || isInColumn(a, b));

  for (const group of clusters(labelled, areOptions)) {
    const hollow = group.filter((sign) => !isFull(sign) && !isTicked(sign));
    const isAnswered = hollow.length > 0 && hollow.length < group.length;
    const isAcross = hollow.some((a) => isHollow(a) && hollow.some((b) => a !== b && isNextInRow(a, b)));
    for (const sign of group.filter((one) => !isTicked(one))) {
      if (IS_EMPTY_BOX.test(sign.text)) {
        if (sign.text !== EMPTY_BOX && !isAnswered && !isAcross && isUnderBullet(sign, glyphs))
          changes.set(sign, [{ ...sign, text: '•' }]);
      } else if ((isAnswered || isAcross) && (isHollow(sign) || !keyed.has(sign.text)))
        changes.set(sign, [asSign(sign, isFull(sign) ? TICKED_BOX : EMPTY_BOX)]);
    }
  }
  return changes;
}

const isInRow = (a: Glyph, b: Glyph): boolean => onOneLine(glyphBox(a), glyphBox(b));
// Further apart, they may be the bullets of two columns.
const isNextInRow = (a: Glyph, b: Glyph): boolean => isInRow(a, b) && Math.abs(a.x - b.x) < 3 * LABEL_REACH * a.size;
const isInColumn = (a: Glyph, b: Glyph): boolean =>
  Math.abs(a.x - b.x) < 2 * SLACK * a.size && Math.abs(a.y - b.y) < COLUMN_REACH * a.size;

function isBesideWord(sign: Glyph, glyphs: readonly Glyph[]): boolean {
  return glyphs.some(
    (glyph) =>
      Math.abs(glyph.y - sign.y) < sign.size / 2 &&
      Math.abs(glyph.x - sign.x) < LABEL_REACH * sign.size &&
      /[\p{L}\p{N}]/u.test(glyph.text),
  );
}

function isBeforeWord(sign: Glyph, glyphs: readonly Glyph[]): boolean {
  const at = glyphs.indexOf(sign);
  const next = glyphs.slice(at + 1, at + 3);
  return next.length === 2 && next.every((glyph) => isBesideWord(sign, [glyph]) && !isMathsGlyph(glyph));
}

/** Whether it marks a lower level of a list: the nearest row above that starts further left starts with a bullet. */
function isUnderBullet(sign: Glyph, glyphs: readonly Glyph[]): boolean {
  const outer = glyphs.slice(0, glyphs.indexOf(sign)).findLast(({ x }) => x < sign.x - sign.size / 2);
  return outer !== undefined && !isInRow(outer, sign) && BULLET.test(glyphs.find((one) => isInRow(one, outer))!.text);
}
