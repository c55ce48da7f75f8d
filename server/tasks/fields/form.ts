// Sees a page as a form, and tells which entry is beside or under which. Lengths are in font sizes.
import { minBy, shareOf } from '../../util/collections';
import { centreX, centreY, holdsCentreOf, overlapX, overlapY, union, type Box } from '../../core/geometry';
import { isLevel, lineOf, replaceWords } from '../../core/lines';
import { toFragments } from '../../core/rows';
import { bodyOf, isBold, type Body } from '../../core/style';
import { rulingOf, type Ruling } from '../../layout/tables/ruling';
import type { PageText } from '../pageText';
import { spell, wordsIn, type Phrase } from '../phrase';
import { entriesOf, type FormEntry } from './entries';
import { keyOf, type Lexicon } from './labels';

/** Entries of one row overlap vertically by more than this. */
const MIN_ROW_OVERLAP = 0.15;
/** Neighbours may overlap, or miss each other, by this much sideways, and may overlap by this much vertically. */
const SLACK = { x: 0.3, y: 0.45 };
/** A value lies at most this far under its label. */
const MAX_DROP = 2.4;
/** Two lines of one value are at most this far apart, and their edges or centres differ by at most this. */
const MAX_LEADING = 0.85;
const MAX_MISALIGNMENT = 0.6;
/** Font sizes within these ratios can belong to one paragraph, and look the same. */
const MAX_SIZE_RATIO = { paragraph: 1.35, look: 1.2 };
/** These small weights break ties between neighbours, in favour of the upper one and of the better aligned one. */
const TIE_WEIGHT = { top: 0.1, alignment: 0.02 };
/** A text with fewer letters is too short to count as set in capitals. */
const MIN_CAPITALS = 3;

export const lettersOf = ({ label, value }: FormEntry): Phrase => [...label, ...value];
export const isLabel = ({ label }: FormEntry): boolean => label.length > 0;
export const hasDigit = (entry: FormEntry): boolean => /\d/.test(spell(lettersOf(entry)));

export class Form {
  entries: FormEntry[];
  readonly #ruling: Ruling;
  readonly #fills: readonly Box[];
  readonly #body: Body;

  constructor({ lines, analysis: { primitives } }: PageText, lexicon: Lexicon) {
    // A value that is struck out has been withdrawn.
    const level = replaceWords(lines.filter(isLevel), (word) => (word.struck ? [] : word));
    this.#body = bodyOf(level);
    this.#ruling = rulingOf(primitives, this.#body.size);
    this.#fills = primitives.fills;
    this.entries = entriesOf(toFragments(level, this.#ruling.down), lexicon);
    for (const entry of [...this.entries]) this.#joinWrapped(entry, lexicon);
  }

  right(entry: FormEntry): FormEntry | undefined {
    return this.#along(entry, ({ box }) => box[0] - entry.box[2]);
  }

  left(entry: FormEntry): FormEntry | undefined {
    return this.#along(entry, ({ box }) => entry.box[0] - box[2]);
  }

  under(entry: FormEntry): FormEntry | undefined {
    return this.#across(entry, ({ box }) => box[1] - entry.box[3]);
  }

  above(entry: FormEntry): FormEntry | undefined {
    return this.#across(entry, ({ box }) => entry.box[1] - box[3]);
  }

  /** Tells whether the two are lines of one paragraph. */
  areJoined(upper: FormEntry, lower: FormEntry): boolean {
    const size = Math.max(upper.size, lower.size);
    const isAligned = [(box: Box) => box[0], (box: Box) => box[2], centreX].some(
      (edge) => Math.abs(edge(upper.box) - edge(lower.box)) < MAX_MISALIGNMENT * size,
    );
    return (
      isAligned &&
      lower.box[1] - upper.box[3] < MAX_LEADING * size &&
      size < MAX_SIZE_RATIO.paragraph * Math.min(upper.size, lower.size) &&
      !this.#ruling.across.some(
        (rule) =>
          overlapX(rule, lower.box) > 0 && centreY(rule) > centreY(upper.box) && centreY(rule) < centreY(lower.box),
      )
    );
  }

  rulesBetween(left: FormEntry, right: FormEntry): number {
    const y = centreY(left.box);
    return this.#ruling.down.filter(
      (rule) => rule[1] < y && rule[3] > y && centreX(rule) > left.box[2] && centreX(rule) < right.box[0],
    ).length;
  }

  /** Compares how two entries are set. `marked` means that both stand out from the page in the same way. */
  compareLooks(a: FormEntry, b: FormEntry): 'marked' | 'plain' | 'other' {
    const [first, second] = [a, b].map((entry) => {
      const letters = isLabel(entry) ? entry.label : entry.value;
      const cased = letters.filter(({ text }) => text.toLowerCase() !== text.toUpperCase());
      return {
        face: letters[0].word.face,
        marks: [
          isBold([lineOf(wordsIn(letters))], this.#body),
          this.#fills.some((fill) => holdsCentreOf(fill, entry.box)),
          cased.length >= MIN_CAPITALS && shareOf(cased, ({ text }) => text === text.toUpperCase()) === 1,
        ],
      };
    });
    const isSameSize = Math.max(a.size, b.size) < MAX_SIZE_RATIO.look * Math.min(a.size, b.size);
    if (!isSameSize || first.face !== second.face || first.marks.join() !== second.marks.join()) return 'other';
    return first.marks[0] || first.marks[1] ? 'marked' : 'plain';
  }

  #along(entry: FormEntry, gapTo: (other: FormEntry) => number): FormEntry | undefined {
    const row = this.entries.filter(
      (other) =>
        gapTo(other) > -SLACK.x * entry.size &&
        other !== entry &&
        overlapY(other.box, entry.box) > MIN_ROW_OVERLAP * Math.min(entry.size, other.size),
    );
    const nearest = minBy(row, gapTo);
    const column = row.filter(({ box }) => overlapX(box, nearest!.box) > 0);
    return minBy(column, ({ box }) => Math.abs(centreY(box) - centreY(entry.box)) + TIE_WEIGHT.top * box[1]);
  }

  #across(entry: FormEntry, gapTo: (other: FormEntry) => number): FormEntry | undefined {
    const near = this.entries.filter(
      (other) =>
        gapTo(other) > -SLACK.y * Math.min(entry.size, other.size) &&
        gapTo(other) < MAX_DROP * Math.max(entry.size, other.size) &&
        overlapX(other.box, entry.box) > -SLACK.x * entry.size,
    );
    return minBy(near, (other) => gapTo(other) + TIE_WEIGHT.alignment * Math.abs(other.box[0] - entry.box[0]));
  }

  /** A narrow cell breaks its label over two lines, and a title such as "Invoice" may have "No. 12" under it. */
  #joinWrapped(lower: FormEntry, lexicon: Lexicon): void {
    const text = spell(isLabel(lower) ? lower.label : lower.value);
    const [, number = '', rest] = /^(#|no\b\.?|number\b)? ?(.*)/is.exec(text)!;
    const tail = number !== '' && /^\S*\d/.test(rest) ? number : text;
    const upper = lexicon.hasWords(tail) ? this.above(lower) : undefined;
    if (!upper || upper.isMarked || hasDigit(upper) || !lexicon.has(`${spell(lettersOf(upper))} ${tail}`)) return;
    if (number === '' && !this.areJoined(upper, lower)) return;
    if (keyOf(tail) !== 'no' && this.#areSeparateRows(upper, lower)) return;
    const letters = lettersOf(lower);
    const count = tail === text && isLabel(lower) ? lower.label.length : [...tail.replaceAll(' ', '')].length;
    const box = upper.size > MAX_SIZE_RATIO.paragraph * lower.size ? lower.box : union([upper.box, lower.box]);
    const joined = {
      ...lower,
      label: [...lettersOf(upper), ...letters.slice(0, count)],
      value: letters.slice(count),
      box,
    };
    this.entries = this.entries.flatMap((entry) => (entry === upper ? [] : entry === lower ? joined : entry));
  }

  /** Two labels are rows of a table if the upper one has a value to itself. */
  #areSeparateRows(upper: FormEntry, lower: FormEntry): boolean {
    const beside = this.right(upper);
    return !!beside && !isLabel(beside) && /[\d@]/.test(spell(beside.value)) && beside !== this.right(lower);
  }
}
