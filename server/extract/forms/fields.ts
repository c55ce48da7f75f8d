// Makes words of a form's fields, and sets each beside its label, so that the layout keeps the two together.
import { median, minBy, runsOf } from '../../util/collections';
import type { PagePrimitives } from '../../core/analysis';
import { glyphBox, type Field, type Glyph } from '../../core/drawing';
import {
  boxAround,
  centreY,
  grow,
  heightOf,
  holdsCentreOf,
  leftToRight,
  onOneLine,
  overlapX,
  shareInside,
  widthOf,
  type Box,
  type Boxed,
} from '../../core/geometry';
import { isLevel, lineOf, PLAIN, replaceWords, type Line, type TextSource, type Word } from '../../core/lines';
import { isPartedBy, toFragments } from '../../core/rows';
import { bodyOf, isExact } from '../../core/style';
import { EMPTY_BOX, TICKED_BOX } from '../../text/ticks';
import { baselineAt, keepMarks, wordBox } from '../words';

// In font sizes: how a field's value is set.
const LETTER_WIDTH = 0.5;
const LEADING = 1.2;
const SPACE = 0.3;
// In font sizes: the gap from a field to its label, in a row of options and elsewhere, and to the frame around it.
const LABEL_REACH = { option: 3, alone: 25 };
const FRAME_SLACK = 1 / 3;
// The share of a mark that lies that near a field, if it is part of the frame.
const MIN_IN_FRAME = 0.9;
// In heights of a field: the size of its font, on a page with no other text.
const FIELD_FONT_SIZE = 0.7;
// A page prints these as the blank that a field lies over.
const PRINTED_BLANK = /^[_.…☐□❑❏○◯\p{Co}]$/u;

/** A field of the PDF, or a checkbox that was found in the pixels. Only the latter has a `source`, which is that of its label. */
export type FormField = Field & { source?: TextSource };

const isCheckboxField = ({ value }: Field): boolean => typeof value === 'boolean';

/** Drops the underscores, dots and empty boxes that lie under fields. */
export function withoutGlyphsUnderFields(glyphs: readonly Glyph[], fields: readonly Field[]): readonly Glyph[] {
  const liesUnderField = (glyph: Glyph, field: Field): boolean =>
    (PRINTED_BLANK.test(glyph.text) || isCheckboxField(field)) && holdsCentreOf(field.box, glyphBox(glyph));
  return glyphs.filter((glyph) => !fields.some((field) => liesUnderField(glyph, field)));
}

/** Adds the fields' words, and drops the frames that the page draws around them. */
export function withFields(primitives: PagePrimitives, fields: readonly FormField[]): PagePrimitives {
  if (fields.length === 0) return primitives;
  const hasText = primitives.lines.length > 0;
  const body = bodyOf(primitives.lines);
  const size = hasText ? body.size : FIELD_FONT_SIZE * median(fields.map(({ box }) => heightOf(box)));
  const unframed = keepMarks(primitives, (mark) =>
    fields.every(({ box }) => shareInside(grow(box, FRAME_SLACK * size), mark) <= MIN_IN_FRAME),
  );
  const checkboxes = fields.filter(isCheckboxField);
  const printed = replaceWords(primitives.lines, (word) => clearOf(checkboxes, word));
  const lines = toFragments(printed, unframed.rules.down).flatMap((line) => partedByFields(line, fields));
  const form = new FormLines(lines, fields, unframed.rules.down, size);
  form.addCheckboxes(checkboxes);
  for (const { box, value } of fields) if (typeof value === 'string') form.addValue(value, box);

  // On a scan, a field's size is no more exact than its label's.
  const glyphs = !hasText || primitives.lines.some(isExact) ? [] : undefined;
  // A value must not shift what the layout takes for the page's usual type.
  const asBody = (word: Word): Word => (word.field ? { ...word, weight: body.weight, face: body.face, glyphs } : word);
  return { ...unframed, lines: replaceWords(form.lines, asBody) };
}

/** A page's lines, to which fields are added one by one. Each line is the label of at most one field. */
class FormLines {
  readonly #freeLabels: Set<Line>;

  constructor(
    readonly lines: Line[],
    readonly fields: readonly Field[],
    readonly verticalRules: readonly Box[],
    readonly size: number,
  ) {
    this.#freeLabels = new Set(lines.filter(isLevel));
  }

  addCheckboxes(checkboxes: readonly FormField[]): void {
    const wordy = checkboxes.filter(({ box }) => this.#labelOf(box, 'left', LABEL_REACH.option)?.words.length !== 1);
    for (const { box, value, source = 'text-layer' } of checkboxes.toSorted(leftToRight)) {
      const row = checkboxes.filter((other) => onOneLine(other.box, box));
      // In a grid of boxes, the row's label is not the first box's.
      const isAlone = row.every((other) => other.box === box);
      const left = this.#labelOf(box, 'left', isAlone ? LABEL_REACH.alone : LABEL_REACH.option);
      const right = this.#labelOf(box, 'right', LABEL_REACH.option);
      // A row that ends in a box has its labels before the boxes.
      const last = minBy(row, (other) => -other.box[0])!;
      const label = this.#labelOf(last.box, 'right', LABEL_REACH.option) ? (right ?? left) : (left ?? right);
      const level = label ?? { size: this.size, baseline: baselineAt(centreY(box), this.size) };
      const sign = { ...fieldWord(value ? TICKED_BOX : EMPTY_BOX, box[0], box[2], level, 'checkbox'), source };
      // A label before one of several boxes may end a question, as in "Insured? Yes", which the box must not head.
      const staysPut = !isAlone && label === left && wordy.some((other) => onOneLine(other.box, box));
      if (!label || staysPut) this.lines.push(lineOf([sign]));
      // The sign reaches to the label's first word, so that no gap parts them.
      else this.#replace(label, [{ ...sign, box: boxAround([sign, label.words[0]]) }, ...label.words]);
    }
  }

  addValue(value: string, box: Box): void {
    const [first, ...rest] = valueLines(value, box, this.size);
    if (!first) return;
    const label = this.#labelOf(box, 'left', LABEL_REACH.alone);
    this.lines.push(...rest);
    if (!label || (rest.length > 0 && !onOneLine(label.box, first.box))) return void this.lines.push(first);
    const start = Math.min(label.box[2] + SPACE * this.size, first.box[0]);
    const words = first.words.map(({ text, box: [left, , right] }, at) =>
      fieldWord(text, at === 0 ? start : left, right, label, 'value'),
    );
    this.#replace(label, [...label.words, ...words]);
  }

  /** Returns the nearest free line on that side, unless a rule or another field stands between. `reach` is in font sizes. */
  #labelOf(box: Box, side: 'left' | 'right', reach: number): Line | undefined {
    const inOrder = (other: Box): [Box, Box] => (side === 'left' ? [other, box] : [box, other]);
    const gapTo = (other: Boxed): number => (side === 'left' ? box[0] - other.box[2] : other.box[0] - box[2]);
    const isBeside = (other: Boxed): boolean => onOneLine(other.box, box) && gapTo(other) > -this.size;
    const line = minBy([...this.#freeLabels].filter(isBeside), gapTo);
    if (!line || gapTo(line) > reach * this.size || isPartedBy(this.verticalRules, ...inOrder(line.box)))
      return undefined;
    const isBetween = (other: Field): boolean => other.box !== box && isBeside(other) && gapTo(other) < gapTo(line);
    return this.fields.some(isBetween) ? undefined : line;
  }

  #replace(label: Line, words: Word[]): void {
    this.#freeLabels.delete(label);
    this.lines[this.lines.indexOf(label)] = lineOf(words);
  }
}

/** Drops a word that is a typed tick, or a frame that passed for a letter, and trims an OCR word that reaches over a checkbox. */
function clearOf(checkboxes: readonly Field[], word: Word): Word | [] {
  if (checkboxes.some(({ box }) => holdsCentreOf(box, word.box))) return [];
  const under = checkboxes.find(({ box }) => holdsCentreOf(word.box, box))?.box;
  if (!under || word.glyphs) return word;
  const [left, top, right, bottom] = word.box;
  const isAtStart = under[0] - left < right - under[2];
  return { ...word, box: isAtStart ? [under[2] + 1, top, right, bottom] : [left, top, under[0] - 1, bottom] };
}

/** A small box may sit in a gap no wider than a space. */
function partedByFields(line: Line, fields: readonly Field[]): Line[] {
  const beside = fields.filter(({ box }) => isLevel(line) && onOneLine(box, line.box));
  const isParted = (left: Box, right: Box): boolean =>
    beside.some(({ box }) => right[0] > left[2] && overlapX(box, [left[2], 0, right[0], 0]) > widthOf(box) / 2);
  const runs = runsOf(line.words, (run, next) => !isParted(run.at(-1)!.box, next.box));
  return runs.map((words) => lineOf(words, line.angle));
}

function fieldWord(
  text: string,
  left: number,
  right: number,
  { size, baseline }: Pick<Line, 'size' | 'baseline'>,
  field: Word['field'],
): Word {
  const box = wordBox(left, right, baseline, size);
  return { ...PLAIN, text, box, baseline, size, source: 'text-layer', confidence: 1, weight: 0, glyphs: [], field };
}

/** Wraps the value in its box, and squeezes it where it does not fit. */
function valueLines(value: string, box: Box, size: number): Line[] {
  const [left, top, right] = box;
  const text = value.replace(/[\s\p{Cc}\p{Noncharacter_Code_Point}]+/gu, ' ').trim();
  const rows = Math.max(1, Math.floor(heightOf(box) / (LEADING * size)));
  const letterWidth = Math.min(LETTER_WIDTH * size, (rows * widthOf(box)) / text.length);
  const rowOf = ({ index }: RegExpExecArray): number => Math.floor((index * letterWidth) / widthOf(box));
  return runsOf([...text.matchAll(/\S+/g)], ([first], next) => rowOf(first) === rowOf(next)).map((run, row) => {
    const level = { size, baseline: rows > 1 ? top + (row * LEADING + 1) * size : baselineAt(centreY(box), size) };
    const xAt = (index: number): number => Math.min(right, left + (index - run[0].index) * letterWidth);
    return lineOf(
      run.map(({ 0: word, index }) => fieldWord(word, xAt(index), xAt(index + word.length), level, 'value')),
    );
  });
}
