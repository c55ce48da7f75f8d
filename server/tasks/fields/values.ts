// Decides which text is a label's value. Lengths are in font sizes.
import { minBy } from '../../util/collections';
import { boxAround, centreY, overlapY, widthOf } from '../../core/geometry';
import type { TaskFlag } from '../../api/taskResult';
import { listed } from '../listed';
import { spell, type Phrase } from '../phrase';
import type { FormEntry } from './entries';
import { hasDigit, isLabel, lettersOf, type Form } from './form';
import { meaningOf } from './labels';

export const AMOUNT = /^[-−(]?\s?(\p{Sc}|[A-Z]{1,3}\p{Sc}?)?\s?[-−]?\d[\d.,' ]*\)?\s?(\p{Sc}|[A-Z]{3}|元)?$/u;
const CURRENCY = /^(\p{Sc}|USD|EUR|GBP|CAD|AUD|CHF|INR|JPY|CNY)$/u;
const RATE = /^[(@]? ?[\d.,]+ ?%\)?$/;
/** A number, a date or a code never goes on in the next line. */
const WHOLE = /^\S*\d\S*$|^\d{1,2} \p{L}+\.?,? \d{4}$|^\p{L}+\.? \d{1,2},? \d{4}$|^[\d +()./:-]+$|@/u;
const ADDRESS = /\b(address|to|from)\b|地址/i;
const ITEM_HEADING =
  /^(descriptions?|items?|details|particulars|services?|work|tasks?|products?|activity|qty|quantity|hours|hrs|rate|(unit )?(price|cost)|method|debit|credit)\b/i;
const MAX_LINES = 12;
/** A value that is further than this from its label may well belong to another column. */
const FAR = 14;
/** A label with a colon seldom has its value further under it than this. */
const MAX_MARKED_DROP = 1.3;
/** Two lines are in one row if they overlap by more than this, and a label is centred if it is off by less. */
const ROW_TOLERANCE = 0.3;
/** A line with fewer letters did not break for want of room. */
const MIN_WRAPPED_LETTERS = 40;

/** The evidence against a text being the value adds up to its cost. A negative cost is evidence for it. */
const COST = {
  amountBeside: -1.5,
  hasDigit: -1,
  looksDifferent: -0.5,
  besideMarkedLabel: -0.5,
  besideLabel: -0.1,
  inColumn: 0.5,
  far: 0.6,
  hasValueItself: 0.7,
  farUnderMarkedLabel: 0.9,
  looksLikeLabel: 1.2,
};
const MAX_COST = 1;
/** Two choices whose costs differ by less than this are too close to call. */
const MIN_COST_MARGIN = 0.4;

export interface FieldValue {
  lines: Phrase[];
  flags: TaskFlag[];
}

type ValueChoice = FieldValue & { cost: number };

const isAmount = ({ value }: FormEntry): boolean => AMOUNT.test(spell(value));
const isPrefix = ({ value }: FormEntry): boolean => CURRENCY.test(spell(value)) || RATE.test(spell(value));
const isWhole = (phrase: Phrase): boolean => WHOLE.test(spell(phrase)) || AMOUNT.test(spell(phrase));

export const ambiguous = (message: string): TaskFlag => ({ code: 'ambiguous', message });

export function valueOf(form: Form, label: FormEntry): FieldValue | undefined {
  if (label.value.length > 0 && !isOnlyPrefix(form, label)) return inLine(form, label);
  const choices = [beside(form, label), under(form, label)].flatMap((choice) =>
    choice && choice.cost < MAX_COST ? choice : [],
  );
  const best = minBy(choices, ({ cost }) => cost);
  const other = choices.find((choice) => choice !== best && choice.cost - best!.cost < MIN_COST_MARGIN);
  if (!best || !other) return best;
  return {
    ...best,
    flags: [...best.flags, ambiguous(`The label also has ${listed([spell(other.lines[0])])} next to it.`)],
  };
}

/** Tells whether the label is followed only by a currency or a rate, with the amount further on. */
function isOnlyPrefix(form: Form, label: FormEntry): boolean {
  const next = form.right(label);
  return isPrefix(label) && next !== undefined && isAmount(next);
}

function inLine(form: Form, label: FormEntry): FieldValue {
  const first = { ...label, label: [], box: boxAround(label.value) };
  const hanging = linesUnder(form, first, label);
  const mayWrap = ADDRESS.test(spell(label.label)) || label.label.length + label.value.length >= MIN_WRAPPED_LETTERS;
  const rest = hanging.length === 0 && mayWrap ? linesUnder(form, label, label) : hanging;
  const flags = /\p{L}[:：]( |$)/u.test(spell(label.value))
    ? [ambiguous('The value may run on into the next field.')]
    : [];
  return { lines: [label, ...rest].map(({ value }) => value), flags };
}

function beside(form: Form, label: FormEntry): ValueChoice | undefined {
  const row: FormEntry[] = [];
  for (let next = form.right(label); next && !isLabel(next); next = form.right(next)) row.push(next);
  return amountIn(row) ?? (row.length > 0 ? textBeside(form, label, row[0]) : undefined);
}

/** Takes the last of the amounts that start a row, with its currency. */
function amountIn(row: readonly FormEntry[]): ValueChoice | undefined {
  const end = row.findIndex((entry) => !isAmount(entry) && !isPrefix(entry));
  const amounts = row.slice(0, end < 0 ? row.length : end).filter(isAmount);
  const last = amounts.at(-1);
  if (!last) return undefined;
  const before = row[row.indexOf(last) - 1]?.value ?? [];
  const flags = amounts.length > 1 ? [ambiguous(`The row has ${amounts.length} numbers, and this is the last.`)] : [];
  return { lines: [[...(CURRENCY.test(spell(before)) ? before : []), ...last.value]], flags, cost: COST.amountBeside };
}

function textBeside(form: Form, label: FormEntry, first: FormEntry): ValueChoice | undefined {
  if ((form.rulesBetween(label, first) > 1 && !hasDigit(first)) || isInBlock(form, first)) return undefined;
  const isFar = first.box[0] - label.box[2] > FAR * label.size;
  const cost =
    labelCost(form, label, first, form.under(first)) +
    (isFar ? COST.far : 0) +
    (label.isMarked ? COST.besideMarkedLabel : COST.besideLabel);
  const below = linesUnder(form, first, label);
  const lines = [...linesOver(form, first, below, label), first, ...below];
  return { lines: lines.map(({ value }) => value), flags: [], cost };
}

function under(form: Form, label: FormEntry): ValueChoice | undefined {
  const first = form.under(label);
  if (!first || isLabel(first)) return undefined;
  const rival = labelBefore(form, first);
  const isTaken = rival && first.box[0] - rival.box[2] < FAR * rival.size;
  if (isTaken && !isLabel(form.left(label) ?? first)) return undefined;
  const drop = (first.box[1] - label.box[3]) / Math.max(label.size, first.size);
  const cost =
    labelCost(form, label, first, form.right(first)) +
    (drop > MAX_MARKED_DROP && label.isMarked ? COST.farUnderMarkedLabel : 0);

  const rest = linesUnder(form, first, label);
  const next = form.under(rest.at(-1) ?? first);
  const isColumn =
    (next && !isLabel(next) && hasDigit(first) && shapeOf(first) === shapeOf(next)) || headsItems(form, label);
  const flags = isColumn ? [ambiguous('The label heads a column, and this is only its first row.')] : [];
  return { lines: [first, ...rest].map(({ value }) => value), flags, cost: cost + (isColumn ? COST.inColumn : 0) };
}

/** The cells of one column have the same shape, such as "0 a 0" for dates like "3 May 2024". */
function shapeOf(entry: FormEntry): string {
  return isAmount(entry)
    ? '0'
    : spell(entry.value)
        .replace(/\p{L}+/gu, 'a')
        .replace(/\d+/g, '0');
}

/** Tells whether a date or a total heads a column of a table of items, where even a single row is not the whole bill's. */
function headsItems(form: Form, label: FormEntry): boolean {
  if (label.isMarked || !meaningOf(spell(label.label))) return false;
  return (['left', 'right'] as const).some((side) => {
    for (let next = form[side](label); next && !hasDigit(next) && !next.isMarked; next = form[side](next))
      if (ITEM_HEADING.test(spell(lettersOf(next)))) return true;
    return false;
  });
}

/** Scores how much an entry looks like another label. `partner` is where that label's value would be. */
function labelCost(form: Form, label: FormEntry, entry: FormEntry, partner: FormEntry | undefined): number {
  if (hasDigit(entry)) return COST.hasDigit;
  const look = form.compareLooks(label, entry);
  if (look === 'other') return COST.looksDifferent;
  if (look === 'marked' && !label.isMarked) return COST.looksLikeLabel;
  return partner && !isLabel(partner) && isWhole(partner.value) ? COST.hasValueItself : 0;
}

/** Tells whether the entry is a line of the text under another label. */
function isInBlock(form: Form, entry: FormEntry): boolean {
  for (let lower = entry, count = 0; count < MAX_LINES; count++) {
    const upper = form.above(lower);
    if (!upper || !form.areJoined(upper, lower) || (!isLabel(upper) && labelBefore(form, upper))) return false;
    if (isLabel(upper)) return upper.value.length === 0 && upper.isMarked;
    lower = upper;
  }
  return false;
}

/** Returns the entry to the left, if that is a label which still lacks its value. */
function labelBefore(form: Form, entry: FormEntry): FormEntry | undefined {
  const left = form.left(entry);
  return left && isLabel(left) && left.value.length === 0 ? left : undefined;
}

/** Tells whether a line has a row of its own: something stands before it, in the label's column. */
function startsRow(form: Form, line: FormEntry, label: FormEntry): boolean {
  const left = form.left(line);
  if (!left || left === label || left.box[2] < label.box[0]) return false;
  return overlapY(left.box, line.box) > ROW_TOLERANCE * line.size || centreY(left.box) > centreY(line.box);
}

function linesUnder(form: Form, first: FormEntry, label: FormEntry): FormEntry[] {
  const lines: FormEntry[] = [];
  if (isWhole(first.value)) return lines;
  for (let last = first; lines.length < MAX_LINES;) {
    const next = form.under(last);
    if (!next || isLabel(next) || !form.areJoined(last, next) || startsRow(form, next, label)) break;
    if (isUnknownLabel(form, next, last, label)) break;
    lines.push(next);
    last = next;
  }
  return lines;
}

/** A line is a label that the lexicon lacks if it is set like `label` and unlike the line `above`, or if it has an amount. */
function isUnknownLabel(form: Form, line: FormEntry, above: FormEntry, label: FormEntry): boolean {
  const right = form.right(line);
  const isSetAsLabel = form.compareLooks(label, line) !== 'other' && form.compareLooks(above, line) === 'other';
  if (isSetAsLabel && (right ?? form.under(line))) return true;
  return !!right && isAmount(right) && !isLabel(right) && !hasDigit(line) && widthOf(line.box) < FAR * line.size;
}

/** A table may centre its label on a cell of several lines. */
function linesOver(form: Form, first: FormEntry, below: readonly FormEntry[], label: FormEntry): FormEntry[] {
  const lines: FormEntry[] = [];
  const bottom = (below.at(-1) ?? first).box[3];
  for (let top = first; centreY(label.box) < (top.box[1] + bottom) / 2 - ROW_TOLERANCE * label.size;) {
    const next = form.above(top);
    if (!next || isLabel(next) || !form.areJoined(next, top) || startsRow(form, next, label)) return [];
    lines.unshift(next);
    top = next;
  }
  return lines;
}
