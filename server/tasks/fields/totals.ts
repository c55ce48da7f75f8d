// A bill prints several sums, and the one that is labelled "Total" may be a subtotal, or what is left after a payment.
import { boxAround, centreY, heightOf, overlapX, overlapY, type Box } from '../../core/geometry';
import { spell, type Phrase } from '../phrase';
import type { FormEntry } from './entries';
import { hasDigit, isLabel, lettersOf, type Form } from './form';
import { meaningOf } from './labels';
import { AMOUNT } from './values';

/** A settlement is money that changes what is owed, and not what the bill comes to. */
const SETTLEMENT =
  /\b(paid|payments?|prepa\w+|deposit|advance|received|credits?|cash|card|tendered|change|refund\w*|previous|arrears|forward|withh\w+|retention)\b/i;
const SUM = /total|\b(sum|amount|balance|due|gross|pay|payable)\b/i;
const DEDUCTION = /\b(discount|rebate|coupon|voucher|promo\w*|savings?)\b/i;
const NEGATIVE = /[-−(]/;
/** Each row may have been rounded by this many hundredths. */
const ROUNDING_PER_ROW = 1;

/** A line of a column of sums: words, and an amount at their right. */
interface AmountRow {
  label: string;
  amount: Phrase;
  box: Box;
}

export interface TotalVerdict {
  /** This is the amount of a later row, if the sum that was asked about is only its subtotal. */
  amount?: Phrase;
  /** `final` says by its label that it is the whole. A `balance` is what remains to be paid. */
  role: 'final' | 'plain' | 'balance';
}

/** Returns the magnitude in hundredths, whether a point or a comma marks the decimals. */
export function hundredthsOf(amount: string): number {
  const [, whole, decimals = ''] = /^(.*?)(?:[.,](\d{1,2}))?\D*$/s.exec(amount)!;
  return 100 * Number(whole.replace(/\D/g, '')) + Number(decimals.padEnd(2, '0'));
}

/** `amount` is the value of `label`, which names a total or an amount due. */
export function judgeTotal(form: Form, label: string, amount: Phrase): TotalVerdict {
  const box = boxAround(amount);
  const column = form.entries
    .flatMap((entry) => rowOf(form, entry) ?? [])
    .filter((row) => overlapX(row.box, box) > 0 && overlapY(row.box, box) < heightOf(box) / 2)
    .sort((a, b) => a.box[1] - b.box[1]);
  const [above, below] = [-1, 1].map((side) => column.filter((row) => side * (centreY(row.box) - centreY(box)) > 0));
  const hundredths = hundredthsOf(spell(amount));
  const meaning = meaningOf(label);
  const isDue = meaning === 'due';
  if (meaning !== 'finalTotal' && ((isDue && hundredths === 0) || followsSettlement(above, isDue)))
    return { role: 'balance' };
  const whole = wholeAfter(hundredths, below);
  if (whole) return { amount: whole.amount, role: 'final' };
  return { role: meaning === 'finalTotal' ? 'final' : 'plain' };
}

function rowOf(form: Form, entry: FormEntry): AmountRow | undefined {
  const { value, box } = entry;
  if (AMOUNT.test(spell(value))) {
    if (isLabel(entry)) return { label: spell(entry.label), amount: value, box };
    let left = form.left(entry);
    // A rate or a currency may stand between the words and the amount.
    while (left && !/\p{L}{2}/u.test(spell(lettersOf(left)))) left = form.left(left);
    return left && { label: spell(lettersOf(left)), amount: value, box };
  }
  const amount = value.filter(({ word }) => word === value.at(-1)?.word);
  if (!hasDigit(entry) || !AMOUNT.test(spell(amount)) || form.right(entry)) return undefined;
  return { label: spell(lettersOf(entry).slice(0, -amount.length)), amount, box };
}

function isSettlement({ label, amount }: AmountRow): boolean {
  return SETTLEMENT.test(label) && !meaningOf(label) && hundredthsOf(spell(amount)) > 0;
}

/** Tells whether a settlement stands between the last sum above and here. Items stand above the first sum, and may have any name. */
function followsSettlement(above: readonly AmountRow[], isDue: boolean): boolean {
  const lastSum = above.findLastIndex(({ label }) => /total/i.test(label) && !SETTLEMENT.test(label));
  return lastSum >= 0 ? above.slice(lastSum + 1).some(isSettlement) : isDue && above.slice(-1).some(isSettlement);
}

/** Finds the last row that the sum comes to with the charges and discounts under it, before anything is paid. */
function wholeAfter(hundredths: number, below: readonly AmountRow[]): AmountRow | undefined {
  let whole: AmountRow | undefined;
  let sum = hundredths;
  let rowsAdded = 0;
  for (const row of below) {
    if (isSettlement(row)) break;
    const amount = hundredthsOf(spell(row.amount));
    if (Math.abs(amount - sum) <= ROUNDING_PER_ROW * rowsAdded) {
      if (amount !== hundredths && SUM.test(row.label)) whole = row;
      sum = amount;
      rowsAdded = 0;
      continue;
    }
    const sign = signOf(row);
    if (!sign) break;
    sum += sign * amount;
    rowsAdded++;
  }
  return whole;
}

/** Tells whether a row adds to the sum or takes from it. Another total, or what may be a payment, does neither. */
function signOf({ label, amount }: AmountRow): 1 | -1 | undefined {
  if (meaningOf(label)) return undefined;
  if (DEDUCTION.test(label)) return -1;
  if (!NEGATIVE.test(spell(amount))) return 1;
  return /\bround/i.test(label) ? -1 : undefined;
}
