// Which text is a label's value. Lengths are in font sizes.
import { minBy } from '../../util/collections';
import { boxAround, centreY, overlapY, widthOf } from '../../core/geometry';
import type { TaskFlag } from '../../api/taskResult';
import { listed } from '../listed';
import { spell, type Phrase } from '../phrase';
import type { Entry } from './entries';
import { hasDigit, isLabel, lettersOf, type Form } from './form';
import { meaningOf } from './labels';

export const AMOUNT = /^[-−(]?\s?(\p{Sc}|[A-Z]{1,3}\p{Sc}?)?\s?[-−]?\d[\d.,' ]*\)?\s?(\p{Sc}|[A-Z]{3}|元)?$/u;
const CURRENCY = /^(\p{Sc}|USD|EUR|GBP|CAD|AUD|CHF|INR|JPY|CNY)$/u;
const RATE = /^[(@]? ?[\d.,]+ ?%\)?$/;
// A number, a date or a code is whole on its line.
const WHOLE = /^\S*\d\S*$|^\d{1,2} \p{L}+\.?,? \d{4}$|^\p{L}+\.? \d{1,2},? \d{4}$|^[\d +()./:-]+$|@/u;
const ADDRESS = /\b(address|to|from)\b|地址/i;
const ITEM_HEADING =
  /^(descriptions?|items?|details|particulars|services?|work|tasks?|products?|activity|qty|quantity|hours|hrs|rate|(unit )?(price|cost)|method|debit|credit)\b/i;
const MAX_LINES = 12;
// A value further than this from its label may well belong to another column.
const FAR = 14;
// Letters. A shorter line did not break for want of room.
const MIN_WRAPPED = 40;
// Two choices whose costs differ by less are too close to call.
const CLOSE = 0.4;

export interface Value {
  lines: Phrase[];
  flags: TaskFlag[];
}

/** A `cost` of 1 or more rules it out. */
type Choice = Value & { cost: number };

const isAmount = ({ value }: Entry): boolean => AMOUNT.test(spell(value));
const isWhole = (phrase: Phrase): boolean => WHOLE.test(spell(phrase)) || AMOUNT.test(spell(phrase));

export const ambiguous = (message: string): TaskFlag => ({ code: 'ambiguous', message });

export function valueOf(form: Form, label: Entry): Value | undefined {
  if (label.value.length > 0 && !isOnlyPrefix(form, label)) return inLine(form, label);
  const choices = [beside(form, label), under(form, label)].filter(
    (own) => own !== undefined && own.cost < 1,
  ) as Choice[];
  const best = minBy(choices, ({ cost }) => cost);
  const other = choices.find((choice) => choice !== best && choice.cost - best!.cost < CLOSE);
  if (!best || !other) return best;
  return {
    ...best,
    flags: [...best.flags, ambiguous(`The label also has ${listed([spell(other.lines[0])])} next to it.`)],
  };
}

/** A currency or a rate, whose amount stands further on. */
function isOnlyPrefix(form: Form, label: Entry): boolean {
  const next = form.right(label);
  return [CURRENCY, RATE].some((mark) => mark.test(spell(label.value))) && next !== undefined && isAmount(next);
}

function inLine(form: Form, label: Entry): Value {
  const first = { ...label, label: [], box: boxAround(label.value) };
  const hanging = linesUnder(form, first, label);
  const mayWrap = ADDRESS.test(spell(label.label)) || label.label.length + label.value.length >= MIN_WRAPPED;
  const rest = hanging.length === 0 && mayWrap ? linesUnder(form, label, label) : hanging;
  const flags = /\p{L}[:：]( |$)/u.test(spell(label.value))
    ? [ambiguous('The value may run on into the next field.')]
    : [];
  return { lines: [label, ...rest].map(({ value }) => value), flags };
}

function beside(form: Form, label: Entry): Choice | undefined {
  const row: Entry[] = [];
  for (let next = form.right(label); next && !isLabel(next); next = form.right(next)) row.push(next);
  const isPrefix = ({ value }: Entry): boolean => CURRENCY.test(spell(value)) || RATE.test(spell(value));
  const end = row.findIndex((entry) => !isAmount(entry) && !isPrefix(entry));
  const amounts = row.slice(0, end < 0 ? row.length : end).filter(isAmount);
  if (amounts.length > 0) {
    const last = amounts[amounts.length - 1];
    const before = row[row.indexOf(last) - 1]?.value ?? [];
    const flags = amounts.length > 1 ? [ambiguous(`The row has ${amounts.length} numbers, and this is the last.`)] : [];
    return { lines: [[...(CURRENCY.test(spell(before)) ? before : []), ...last.value]], flags, cost: -1.5 };
  }

  const first = row.at(0);
  if (!first || (form.rulesBetween(label, first) > 1 && !hasDigit(first)) || isInBlock(form, first)) return undefined;
  const isFar = first.box[0] - label.box[2] > FAR * label.size;
  const cost = labelCost(form, label, first, form.under(first)) + (isFar ? 0.6 : 0) - (label.isMarked ? 0.5 : 0.1);
  const below = linesUnder(form, first, label);
  return {
    lines: [...linesOver(form, first, below, label), first, ...below].map(({ value }) => value),
    flags: [],
    cost,
  };
}

function under(form: Form, label: Entry): Choice | undefined {
  const first = form.under(label);
  if (!first || isLabel(first)) return undefined;
  const left = form.left(first);
  const isTaken = left && isLabel(left) && left.value.length === 0 && first.box[0] - left.box[2] < FAR * left.size;
  if (isTaken && !isLabel(form.left(label) ?? first)) return undefined;
  const drop = (first.box[1] - label.box[3]) / Math.max(label.size, first.size);
  const cost = labelCost(form, label, first, form.right(first)) + (drop > 1.3 && label.isMarked ? 0.9 : 0);

  const rest = linesUnder(form, first, label);
  const next = form.under(rest.at(-1) ?? first);
  const isColumn =
    (next && !isLabel(next) && hasDigit(first) && shapeOf(first) === shapeOf(next)) || headsItems(form, label);
  const flags = isColumn ? [ambiguous('The label heads a column, and this is only its first row.')] : [];
  return { lines: [first, ...rest].map(({ value }) => value), flags, cost: cost + (isColumn ? 0.5 : 0) };
}

/** The cells of one column have the same shape, such as "0 a 0" for dates like "3 May 2024". */
function shapeOf(entry: Entry): string {
  return isAmount(entry)
    ? '0'
    : spell(entry.value)
        .replace(/\p{L}+/gu, 'a')
        .replace(/\d+/g, '0');
}

/** Whether a date or a total heads a column of a table of items, where even a single row is not the whole bill's. */
function headsItems(form: Form, label: Entry): boolean {
  if (label.isMarked || !meaningOf(spell(label.label))) return false;
  return (['left', 'right'] as const).some((side) => {
    for (let next = form[side](label); next && !hasDigit(next) && !next.isMarked; next = form[side](next))
      if (ITEM_HEADING.test(spell(lettersOf(next)))) return true;
    return false;
  });
}

/** How much an entry looks like another label. `partner` is where its own value would be. */
function labelCost(form: Form, label: Entry, entry: Entry, partner: Entry | undefined): number {
  if (hasDigit(entry)) return -1;
  const look = form.compareLooks(label, entry);
  if (look === 'other') return -0.5;
  if (look === 'marked' && !label.isMarked) return 1.2;
  return partner && !isLabel(partner) && isWhole(partner.value) ? 0.7 : 0;
}

/** Whether it is a line of the text under another label. */
function isInBlock(form: Form, entry: Entry): boolean {
  for (let [lower, count] = [entry, 0]; count < MAX_LINES; count++) {
    const upper = form.above(lower);
    if (!upper || !form.areJoined(upper, lower) || (!isLabel(upper) && labelBefore(form, upper))) return false;
    if (isLabel(upper)) return upper.value.length === 0 && upper.isMarked;
    lower = upper;
  }
  return false;
}

/** What stands to its left, if that is a label which waits for its value. */
function labelBefore(form: Form, entry: Entry): Entry | undefined {
  const left = form.left(entry);
  return left && isLabel(left) && left.value.length === 0 ? left : undefined;
}

/** Whether a line has a row of its own: something stands before it, in the label's column. */
function startsRow(form: Form, line: Entry, label: Entry): boolean {
  const left = form.left(line);
  if (!left || left === label || left.box[2] < label.box[0]) return false;
  return overlapY(left.box, line.box) > 0.3 * line.size || centreY(left.box) > centreY(line.box);
}

function linesUnder(form: Form, first: Entry, label: Entry): Entry[] {
  const lines: Entry[] = [];
  if (isWhole(first.value)) return lines;
  for (let last = first; lines.length < MAX_LINES;) {
    const next = form.under(last);
    if (!next || isLabel(next) || !form.areJoined(last, next) || startsRow(form, next, label)) break;
    // It is a label that the lexicon lacks, if it has a value of its own.
    const [right, below] = [form.right(next), form.under(next)];
    const heads = form.compareLooks(label, next) !== 'other' && form.compareLooks(last, next) === 'other';
    const hasAmount =
      right && isAmount(right) && !isLabel(right) && !hasDigit(next) && widthOf(next.box) < FAR * next.size;
    if ((heads && (below ?? right)) || hasAmount) break;
    lines.push((last = next));
  }
  return lines;
}

/** A table may centre its label on a cell of several lines. */
function linesOver(form: Form, first: Entry, below: readonly Entry[], label: Entry): Entry[] {
  const lines: Entry[] = [];
  const bottom = (below.at(-1) ?? first).box[3];
  for (let top = first; centreY(label.box) < (top.box[1] + bottom) / 2 - 0.3 * label.size;) {
    const next = form.above(top);
    if (!next || isLabel(next) || !form.areJoined(next, top) || startsRow(form, next, label)) return [];
    lines.unshift((top = next));
  }
  return lines;
}
