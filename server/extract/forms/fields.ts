// Makes words of a form's fields, and sets each beside its label, so that the layout keeps the two together.
import { median, minBy, runsOf } from '../../util/collections';
import type { PagePrimitives } from '../../core/analysis';
import { ASCENT, glyphBox, type Field, type Glyph } from '../../core/drawing';
import {
  centreY,
  grow,
  heightOf,
  holdsCentreOf,
  onOneLine,
  overlapX,
  shareInside,
  union,
  widthOf,
  type Box,
} from '../../core/geometry';
import { lineOf, PLAIN, type Line, type TextSource, type Word } from '../../core/lines';
import { isPartedBy, toFragments } from '../../core/rows';
import { bodyOf, isExact } from '../../core/style';
import { EMPTY_BOX, TICKED_BOX } from '../../text/ticks';

// In font sizes.
const LETTER_WIDTH = 0.5;
const LEADING = 1.2;
const SPACE = 0.3;
const LABEL_REACH = 3;
const MAX_LABEL_GAP = 25;
// What a page prints as the blank that a field lies over.
const BLANK = /^[_.…☐□❑❏○◯\p{Co}]$/u;

/** A field of the PDF, or a checkbox that was found in the pixels. Only the latter has a `source`, which is that of its label. */
export type FormField = Field & { source?: TextSource };

/** Without the underscores, dots and empty boxes under the fields. */
export function withoutGlyphsUnderFields(glyphs: readonly Glyph[], fields: readonly Field[]): readonly Glyph[] {
  const isBlank = (glyph: Glyph): boolean =>
    fields.some(
      ({ box, value }) => (BLANK.test(glyph.text) || typeof value === 'boolean') && holdsCentreOf(box, glyphBox(glyph)),
    );
  return fields.length > 0 ? glyphs.filter((glyph) => !isBlank(glyph)) : glyphs;
}

/** The scene with the fields' words, and without the frames that the page draws around them. */
export function withFields(primitives: PagePrimitives, fields: readonly FormField[]): PagePrimitives {
  if (fields.length === 0) return primitives;
  const body = bodyOf(primitives.lines);
  const size = primitives.lines.length > 0 ? body.size : 0.7 * median(fields.map(({ box }) => heightOf(box)));
  const isOwn = (mark: Box): boolean => !fields.some(({ box }) => shareInside(grow(box, size / 3), mark) > 0.9);
  const rules = { across: primitives.rules.across.filter(isOwn), down: primitives.rules.down.filter(isOwn) };
  const ticks = fields.filter(({ value }) => typeof value === 'boolean');
  // A frame's ink may have passed for a letter, and a tick may be typed.
  const printed = primitives.lines.flatMap(({ words, angle }) => {
    const kept = words.filter((word) => !ticks.some(({ box }) => holdsCentreOf(box, word.box)));
    return kept.length > 0
      ? lineOf(
          kept.map((word) => (word.glyphs ? word : clearOf(ticks, word))),
          angle,
        )
      : [];
  });
  const lines = toFragments(printed, rules.down).flatMap((line) => partedByFields(line, fields));
  const labels = new Set(lines.filter(({ angle }) => angle === undefined));

  const labelOf = (box: Box, side: 'left' | 'right', reach: number): { line: Line; gap: number } | undefined => {
    const pairWith = (other: Box): [Box, Box] => (side === 'left' ? [other, box] : [box, other]);
    const gapTo = (other: Box): number => pairWith(other)[1][0] - pairWith(other)[0][2];
    const isBeside = (other: Box): boolean => onOneLine(other, box) && gapTo(other) > -size;
    const line = minBy(
      [...labels].filter((label) => isBeside(label.box)),
      (label) => gapTo(label.box),
    );
    if (!line || gapTo(line.box) > reach * size || isPartedBy(rules.down, ...pairWith(line.box))) return undefined;
    const isBetween = (other: Field): boolean =>
      other.box !== box && isBeside(other.box) && gapTo(other.box) < gapTo(line.box);
    return fields.some(isBetween) ? undefined : { line, gap: gapTo(line.box) };
  };
  const replace = (label: Line, words: Word[]): void => {
    labels.delete(label);
    lines[lines.indexOf(label)] = lineOf(words);
  };

  const labelsBefore = new Map(ticks.map(({ box }) => [box, labelOf(box, 'left', LABEL_REACH)?.line]));
  const isEachOneWord = (row: Box): boolean =>
    [...labelsBefore].every(([box, label]) => !onOneLine(box, row) || label?.words.length === 1);

  for (const { box, value, source = 'text-layer' } of ticks.toSorted((a, b) => a.box[0] - b.box[0])) {
    // In a grid of boxes, the row's label is not the first box's.
    const isAlone = !ticks.some((other) => other.box !== box && onOneLine(other.box, box));
    const [left, right] = [
      labelOf(box, 'left', isAlone ? MAX_LABEL_GAP : LABEL_REACH),
      labelOf(box, 'right', LABEL_REACH),
    ];
    // A row that ends in a box has its labels before the boxes.
    const last = minBy(
      ticks.filter((other) => onOneLine(other.box, box)),
      (other) => -other.box[0],
    )!;
    const label = (labelOf(last.box, 'right', LABEL_REACH) ? (right ?? left) : (left ?? right))?.line;
    const level = label ?? { size, baseline: baselineIn(box, size) };
    const mark = { ...wordAt(value ? TICKED_BOX : EMPTY_BOX, box[0], box[2], level, 'tick'), source };
    // A label before one of several boxes may end a question, as in "Insured? Yes", which the box must not head.
    const staysPut = !isAlone && label === left?.line && !isEachOneWord(box);
    if (!label || staysPut) lines.push(lineOf([mark]));
    // The mark reaches to the label's first word, so that no gap parts them.
    else replace(label, [{ ...mark, box: union([mark.box, label.words[0].box]) }, ...label.words]);
  }
  for (const { box, value } of fields) {
    const [first, ...rest] = typeof value === 'string' ? valueLines(value, box, size) : [];
    if (!first) continue;
    const label = labelOf(box, 'left', MAX_LABEL_GAP)?.line;
    lines.push(...rest);
    if (!label || (rest.length > 0 && !onOneLine(label.box, first.box))) lines.push(first);
    else {
      const starts = first.words.map((word, at) => (at === 0 ? label.box[2] + SPACE * size : word.box[0]));
      const words = first.words.map((word, at) =>
        wordAt(word.text, Math.min(starts[at], word.box[0]), word.box[2], label, 'value'),
      );
      replace(label, [...label.words, ...words]);
    }
  }
  const [fills, graphics, bars] = [primitives.fills, primitives.graphics, primitives.bars].map((marks) =>
    marks.filter(isOwn),
  );
  // On a scan, a box's size is no more exact than its label's.
  const glyphs = primitives.lines.length === 0 || primitives.lines.some(isExact) ? [] : undefined;
  // A value must not shift what the layout takes for the page's usual type.
  const asBody = (word: Word): Word => (word.field ? { ...word, weight: body.weight, face: body.face, glyphs } : word);
  return {
    ...primitives,
    lines: lines.map((line) => ({ ...line, words: line.words.map(asBody) })),
    rules,
    fills,
    graphics,
    bars,
  };
}

/** The OCR engine's word may reach over the box beside it. */
function clearOf(ticks: readonly Field[], word: Word): Word {
  const tick = ticks.find(({ box }) => holdsCentreOf(word.box, box))?.box;
  if (!tick) return word;
  const [left, top, right, bottom] = word.box;
  return {
    ...word,
    box: tick[0] - left < right - tick[2] ? [tick[2] + 1, top, right, bottom] : [left, top, tick[0] - 1, bottom],
  };
}

/** A small box may sit in a gap no wider than a space. */
function partedByFields(line: Line, fields: readonly Field[]): Line[] {
  const beside = fields.filter(({ box }) => line.angle === undefined && onOneLine(box, line.box));
  const isParted = (left: Box, right: Box): boolean =>
    beside.some(({ box }) => right[0] > left[2] && overlapX(box, [left[2], 0, right[0], 0]) > widthOf(box) / 2);
  return runsOf(line.words, (run, next) => !isParted(run[run.length - 1].box, next.box)).map((words) =>
    lineOf(words, line.angle),
  );
}

const baselineIn = (box: Box, size: number): number => centreY(box) + (ASCENT - 0.5) * size;

function wordAt(
  text: string,
  left: number,
  right: number,
  { size, baseline }: Pick<Line, 'size' | 'baseline'>,
  field: Word['field'],
): Word {
  const box: Box = [left, baseline - ASCENT * size, right, baseline + (1 - ASCENT) * size];
  return { ...PLAIN, text, box, baseline, size, source: 'text-layer', confidence: 1, weight: 0, glyphs: [], field };
}

/** Wrapped in the box, and squeezed where it does not fit. */
function valueLines(value: string, box: Box, size: number): Line[] {
  const text = value.replace(/[\s\p{Cc}\p{Noncharacter_Code_Point}]+/gu, ' ').trim();
  const room = Math.max(1, Math.floor(heightOf(box) / (LEADING * size)));
  const letter = Math.min(LETTER_WIDTH * size, (room * widthOf(box)) / text.length);
  const rowOf = ({ index }: RegExpExecArray): number => Math.floor((index * letter) / widthOf(box));
  return runsOf([...text.matchAll(/\S+/g)], (run, next) => rowOf(run[0]) === rowOf(next)).map((run, row) => {
    const baseline = room > 1 ? box[1] + (row * LEADING + 1) * size : baselineIn(box, size);
    const xAt = (index: number): number => Math.min(box[2], box[0] + (index - run[0].index) * letter);
    return lineOf(
      run.map(({ 0: word, index }) => wordAt(word, xAt(index), xAt(index + word.length), { size, baseline }, 'value')),
    );
  });
}
