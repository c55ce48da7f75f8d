// A page as a form: which entry is beside or under which. Lengths are in font sizes.
import { minBy, shareOf } from '../../util/collections';
import { centreX, centreY, holdsCentreOf, overlapX, overlapY, union, type Box } from '../../core/geometry';
import { lineOf, type Line } from '../../core/lines';
import { toFragments } from '../../core/rows';
import { bodyOf, isBold, type Body } from '../../core/style';
import { rulingOf, type Ruling } from '../../layout/tables/ruling';
import type { PageText } from '../pageText';
import { spell, wordsIn, type Phrase } from '../phrase';
import { entriesOf, type Entry } from './entries';
import { keyOf, type Lexicon } from './labels';

const MIN_ROW_OVERLAP = 0.15;
// The most space between a label and the value under it, and between two lines of one value.
const MAX_DROP = 2.4;
const MAX_LEADING = 0.85;
const ALIGNED = 0.6;

export const lettersOf = ({ label, value }: Entry): Phrase => [...label, ...value];
export const isLabel = ({ label }: Entry): boolean => label.length > 0;
export const hasDigit = (entry: Entry): boolean => /\d/.test(spell(lettersOf(entry)));

/** A value that is struck out has been withdrawn. */
function withoutStruckWords(line: Line): Line[] {
  const words = line.words.filter(({ struck }) => !struck);
  return words.length === line.words.length ? [line] : words.length > 0 ? [lineOf(words)] : [];
}

export class Form {
  entries: Entry[];
  readonly #ruling: Ruling;
  readonly #fills: readonly Box[];
  readonly #body: Body;

  constructor({ lines, analysis: { primitives } }: PageText, lexicon: Lexicon) {
    const level = lines.filter(({ angle }) => angle === undefined).flatMap(withoutStruckWords);
    this.#body = bodyOf(level);
    this.#ruling = rulingOf(primitives, this.#body.size);
    this.#fills = primitives.fills;
    this.entries = entriesOf(toFragments(level, this.#ruling.down), lexicon);
    for (const entry of [...this.entries]) this.#joinWrapped(entry, lexicon);
  }

  right(entry: Entry): Entry | undefined {
    return this.#along(entry, ({ box }) => box[0] - entry.box[2]);
  }

  left(entry: Entry): Entry | undefined {
    return this.#along(entry, ({ box }) => entry.box[0] - box[2]);
  }

  under(entry: Entry): Entry | undefined {
    return this.#across(entry, ({ box }) => box[1] - entry.box[3]);
  }

  above(entry: Entry): Entry | undefined {
    return this.#across(entry, ({ box }) => entry.box[1] - box[3]);
  }

  /** Whether the two are lines of one paragraph. */
  areJoined(upper: Entry, lower: Entry): boolean {
    const size = Math.max(upper.size, lower.size);
    const isAligned = [(box: Box) => box[0], (box: Box) => box[2], centreX].some(
      (edge) => Math.abs(edge(upper.box) - edge(lower.box)) < ALIGNED * size,
    );
    return (
      isAligned &&
      lower.box[1] - upper.box[3] < MAX_LEADING * size &&
      size < 1.35 * Math.min(upper.size, lower.size) &&
      !this.#ruling.across.some(
        (rule) =>
          overlapX(rule, lower.box) > 0 && centreY(rule) > centreY(upper.box) && centreY(rule) < centreY(lower.box),
      )
    );
  }

  rulesBetween(left: Entry, right: Entry): number {
    const y = centreY(left.box);
    return this.#ruling.down.filter(
      (rule) => rule[1] < y && rule[3] > y && centreX(rule) > left.box[2] && centreX(rule) < right.box[0],
    ).length;
  }

  /** How two entries are set: `marked` where they stand out from the page in the same way. */
  compareLooks(a: Entry, b: Entry): 'marked' | 'plain' | 'other' {
    const [first, second] = [a, b].map((entry) => {
      const letters = isLabel(entry) ? entry.label : entry.value;
      const cased = letters.filter(({ text }) => text.toLowerCase() !== text.toUpperCase());
      return {
        face: letters[0].word.face,
        marks: [
          isBold([lineOf(wordsIn(letters))], this.#body),
          this.#fills.some((fill) => holdsCentreOf(fill, entry.box)),
          cased.length > 2 && shareOf(cased, ({ text }) => text === text.toUpperCase()) === 1,
        ],
      };
    });
    const isSameSize = Math.max(a.size, b.size) < 1.2 * Math.min(a.size, b.size);
    if (!isSameSize || first.face !== second.face || first.marks.join() !== second.marks.join()) return 'other';
    return first.marks[0] || first.marks[1] ? 'marked' : 'plain';
  }

  #along(entry: Entry, gapTo: (other: Entry) => number): Entry | undefined {
    const row = this.entries.filter(
      (other) =>
        gapTo(other) > -0.3 * entry.size &&
        other !== entry &&
        overlapY(other.box, entry.box) > MIN_ROW_OVERLAP * Math.min(entry.size, other.size),
    );
    const nearest = minBy(row, gapTo);
    const column = row.filter(({ box }) => overlapX(box, nearest!.box) > 0);
    return minBy(column, ({ box }) => Math.abs(centreY(box) - centreY(entry.box)) + 0.1 * box[1]);
  }

  #across(entry: Entry, gapTo: (other: Entry) => number): Entry | undefined {
    const near = this.entries.filter(
      (other) =>
        gapTo(other) > -0.45 * Math.min(entry.size, other.size) &&
        gapTo(other) < MAX_DROP * Math.max(entry.size, other.size) &&
        overlapX(other.box, entry.box) > -0.3 * entry.size,
    );
    return minBy(near, (other) => gapTo(other) + 0.02 * Math.abs(other.box[0] - entry.box[0]));
  }

  /** A narrow cell breaks its label over two lines, and a title such as "Invoice" may have "No. 12" under it. */
  #joinWrapped(lower: Entry, lexicon: Lexicon): void {
    const text = spell(isLabel(lower) ? lower.label : lower.value);
    const [, number = '', rest] = /^(#|no\b\.?|number\b)? ?(.*)/is.exec(text)!;
    const tail = number !== '' && /^\S*\d/.test(rest) ? number : text;
    const upper = lexicon.hasWords(tail) ? this.above(lower) : undefined;
    if (!upper || upper.isMarked || hasDigit(upper) || !lexicon.has(`${spell(lettersOf(upper))} ${tail}`)) return;
    if (number === '' && !this.areJoined(upper, lower)) return;
    const hasValue = (entry: Entry): boolean => {
      const beside = this.right(entry);
      return beside !== undefined && !isLabel(beside) && /[\d@]/.test(spell(beside.value));
    };
    // Each is then a row of a table.
    if (hasValue(upper) && this.right(upper) !== this.right(lower) && keyOf(tail) !== 'no') return;
    const letters = lettersOf(lower);
    const count = tail === text && isLabel(lower) ? lower.label.length : [...tail.replaceAll(' ', '')].length;
    const box = upper.size > 1.35 * lower.size ? lower.box : union([upper.box, lower.box]);
    const joined = {
      ...lower,
      label: [...lettersOf(upper), ...letters.slice(0, count)],
      value: letters.slice(count),
      box,
    };
    this.entries = this.entries.flatMap((entry) => (entry === upper ? [] : entry === lower ? joined : entry));
  }
}
