// Finds the checkboxes that are glyphs of a PDF's text, and gives each the sign of its state.
import { clusters, groupBy } from '../../util/collections';
import { glyphBox, isAscii, type Font, type Glyph } from '../../core/drawing';
import { grow, holdsCentreOf, onOneLine, overlapX, widthOf } from '../../core/geometry';
import { hasLetterOrDigit } from '../../text/text';
import { EMPTY_BOX, IS_EMPTY_BOX, IS_TICKED_BOX, TICK_MARK, TICKED_BOX } from '../../text/ticks';
import type { Ink } from '../ink/ink';
import { tickOrCrossIn } from '../ink/markShapes';
import { isMathsGlyph } from '../maths/symbols';
import { isDingbatFont } from '../textLayer/clean';
import { showsAtMost } from '../words';
import { isTickOrCross, squareContent } from './content';
import { squaresAt, type Square } from './outlines';

// A font that shows more characters than this on a page is one of text.
const MAX_SYMBOLS = 8;
// The size of the largest font, as a share of the page's side.
const MAX_SIZE = 0.07;
// In font sizes: a square's least width, and how far it may lie outside its glyph's box.
const MIN_SQUARE = 0.5;
const SLACK = 0.12;
// In font sizes: the distances from a sign to its label, to the next sign of a gauge, and to the next option in a row or a column.
const REACH = { label: 3, gauge: 1.4, row: 9, column: 4.5 };
const UNMAPPED = /^[\p{Cc}\p{Co}\uFFFD]?$/u;

// These are bullets as often as they are boxes or buttons.
const HOLLOW_SQUARE = /^[❏❐❑❒]$/;
const FULL_SQUARE = /^[■◼⬛]$/;
const HOLLOW_ROUND = /^[○◯❍⚪]$/;
const FULL_ROUND = /^[●◉⦿⚫]$/;
const OUTER_BULLET = /^[•▪■●◆➢\uF0B7\uF0A7]$/;

/** A sign is known from its ink, so whatever is wrong with the font that drew it does not count against it. */
const SIGNS: Font = { id: 'signs', name: '', bold: false, italic: false, monospace: false, embedded: true };

const asSign = (glyph: Glyph, text: string): Glyph => ({ ...glyph, text, font: SIGNS });
const isHollow = ({ text }: Glyph): boolean => IS_EMPTY_BOX.test(text) || HOLLOW_SQUARE.test(text);
const signsAmong = (glyphs: readonly Glyph[]): Glyph[] => glyphs.filter(({ text }) => !isAscii(text));

/** Each entry gives the glyphs that take the place of one. */
type Changes = Map<Glyph, Glyph[]>;

/** Gives a box's sign to each glyph that draws one, and drops the ticks that are laid over those. */
export function withCheckboxSigns(glyphs: readonly Glyph[], ink: Ink): readonly Glyph[] {
  const shownOf = (all: readonly Glyph[]): Glyph[] =>
    all.filter(({ hidden, angle, text }) => !hidden && angle === 0 && text !== ' ');
  let shown = shownOf(glyphs);
  for (const findChanges of [byShape, byOverlay, byCompany]) {
    const changes = findChanges(shown, ink);
    if (changes.size === 0) continue;
    glyphs = glyphs.flatMap((glyph) => changes.get(glyph) ?? glyph);
    shown = shownOf(glyphs);
  }
  return glyphs;
}

/** Names the glyphs whose meaning the file does not give, or gives as a letter. */
function byShape(glyphs: readonly Glyph[], ink: Ink): Changes {
  const changes: Changes = new Map();
  for (const [font, ofFont] of groupBy(glyphs, (glyph) => glyph.font)) {
    if (!font.embedded || (!isDingbatFont(font) && !showsAtMost(ofFont, MAX_SYMBOLS))) continue;
    const isMaths = isMathsGlyph(ofFont[0]);
    for (const glyph of ofFont) {
      const sign = signByShape(glyph, isMaths, glyphs, ink);
      if (sign) changes.set(glyph, [asSign(glyph, sign)]);
    }
  }
  return changes;
}

function signByShape(glyph: Glyph, isMaths: boolean, glyphs: readonly Glyph[], ink: Ink): string | undefined {
  const { text, font } = glyph;
  const isUnmapped = UNMAPPED.test(text) || (isDingbatFont(font) && !/\p{So}/u.test(text));
  if (!isUnmapped && !(isMaths ? /^[□⊠]$/ : /^[!-\u02FF]$/).test(text)) return undefined;
  // In mathematics, a square is an operator, or ends a proof.
  if (isMaths && !isBeforeWord(glyph, glyphs)) return undefined;
  const square = squareOf(glyph, ink);
  if (square) return square.isWhole || isUnmapped ? squareSign(square, ink) : undefined;
  const inked = isUnmapped && !isMaths && !/^symbol/i.test(font.name) && ink.extent(glyphBox(glyph));
  return inked ? tickOrCrossIn(inked, ink.mask()) : undefined;
}

/** Returns the square that the glyph itself draws. A key cap's is wider than its letter. */
function squareOf(glyph: Glyph, ink: Ink): Square | undefined {
  const inked = ink.extent(glyphBox(glyph));
  if (!inked || widthOf(inked) < MIN_SQUARE * glyph.size) return undefined;
  const place = grow(glyphBox(glyph), SLACK * glyph.size);
  const isInPlace = ({ box }: Square): boolean =>
    widthOf(box) >= MIN_SQUARE * glyph.size && overlapX(place, box) >= widthOf(box) && holdsCentreOf(place, box);
  return glyph.size < MAX_SIZE * ink.side ? squaresAt(glyphBox(glyph), ink).find(isInPlace) : undefined;
}

function squareSign(square: Square, ink: Ink): string | undefined {
  const content = squareContent(square, ink);
  if (content === 'nothing') return hasShadow(square) ? '❑' : EMPTY_BOX;
  return content === 'solid' ? '■' : isTickOrCross(content) ? TICKED_BOX : undefined;
}

function hasShadow({ box, inside }: Square): boolean {
  return box[2] - inside[2] > inside[0] - box[0] + 1;
}

/** Ticks the empty boxes that have a mark in them: another glyph, a drawn stroke or an annotation. */
function byOverlay(glyphs: readonly Glyph[], ink: Ink): Changes {
  const changes: Changes = new Map();
  const hollow = signsAmong(glyphs).filter((glyph) => isHollow(glyph) || HOLLOW_ROUND.test(glyph.text));
  const marks = hollow.length > 0 ? glyphs.filter(({ text }) => TICK_MARK.test(text) || IS_TICKED_BOX.test(text)) : [];
  for (const box of hollow) {
    const place = glyphBox(box);
    const over = marks.filter((mark) => holdsCentreOf(place, glyphBox(mark)) || holdsCentreOf(glyphBox(mark), place));
    for (const mark of over) changes.set(mark, []);
    // A font that the file lacks is drawn with a stand-in, whose ink says nothing.
    const square = over.length === 0 && box.font.embedded ? squareOf(box, ink) : undefined;
    if (over.length > 0 || (square && squareContent(square, ink) !== 'nothing'))
      changes.set(box, [asSign(box, TICKED_BOX)]);
  }
  return changes;
}

/** Decides the signs that may be bullets by those in their row and their column: options differ, and bullets don't. */
function byCompany(glyphs: readonly Glyph[]): Changes {
  const changes: Changes = new Map();
  const isFull = ({ text }: Glyph): boolean => FULL_SQUARE.test(text) || FULL_ROUND.test(text);
  const isRound = ({ text }: Glyph): boolean => HOLLOW_ROUND.test(text) || FULL_ROUND.test(text);
  const isTicked = ({ text }: Glyph): boolean => IS_TICKED_BOX.test(text);
  const signs = signsAmong(glyphs).filter(
    (glyph) => isHollow(glyph) || isFull(glyph) || isRound(glyph) || isTicked(glyph),
  );
  // Signs that touch are a rating or a gauge.
  const touchesOther = (sign: Glyph): boolean =>
    signs.some(
      (other) => other !== sign && isInRow(sign, other) && Math.abs(other.x - sign.x) < REACH.gauge * sign.size,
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
const isNextInRow = (a: Glyph, b: Glyph): boolean => isInRow(a, b) && Math.abs(a.x - b.x) < REACH.row * a.size;
const isInColumn = (a: Glyph, b: Glyph): boolean =>
  Math.abs(a.x - b.x) < 2 * SLACK * a.size && Math.abs(a.y - b.y) < REACH.column * a.size;

function isBesideWord(sign: Glyph, glyphs: readonly Glyph[]): boolean {
  return glyphs.some(
    (glyph) =>
      Math.abs(glyph.y - sign.y) < sign.size / 2 &&
      Math.abs(glyph.x - sign.x) < REACH.label * sign.size &&
      hasLetterOrDigit(glyph.text),
  );
}

function isBeforeWord(sign: Glyph, glyphs: readonly Glyph[]): boolean {
  const at = glyphs.indexOf(sign);
  const next = glyphs.slice(at + 1, at + 3);
  return next.length === 2 && next.every((glyph) => isBesideWord(sign, [glyph]) && !isMathsGlyph(glyph));
}

/** Whether the sign marks a lower level of a list: the nearest row above that starts further left starts with a bullet. */
function isUnderBullet(sign: Glyph, glyphs: readonly Glyph[]): boolean {
  const outer = glyphs.slice(0, glyphs.indexOf(sign)).findLast(({ x }) => x < sign.x - sign.size / 2);
  return (
    outer !== undefined && !isInRow(outer, sign) && OUTER_BULLET.test(glyphs.find((one) => isInRow(one, outer))!.text)
  );
}
