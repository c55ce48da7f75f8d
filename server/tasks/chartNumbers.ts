// Checks a chart's table against the numbers that are printed in the chart.
import { groupBy } from '../util/collections';
import { boxAround, centreX, centreY, heightOf, type Box } from '../core/geometry';
import type { TaskFlag } from '../api/taskResult';
import { listed } from './listed';
import { printedOn, type PageText } from './pageText';
import { spell } from './phrase';
import { isNumber, termsOf } from './terms';

export const NUMBER = /^[-−+]?\p{Sc}?[\d.,]+\s?%?$/u;
/** An axis has at least this many numbers, and this share of the steps between them are equal. */
const MIN_TICKS = 3;
const MIN_EQUAL_STEPS = 0.7;
/** The model's estimate from a mark's size may miss by this share of the largest value. */
const ESTIMATE_ERROR = 0.015;

interface PrintedNumber {
  key: string;
  text: string;
  box: Box;
}

interface ChartCell {
  text: string;
  row: number;
  column: number;
}

const amountOf = ({ text }: ChartCell): number => Number(termsOf(text).find(isNumber)?.key);

/** Each printed number confirms one cell, or replaces a close estimate in one. The ticks of an axis confirm none. */
export function checkNumbers(read: readonly string[][], printed: PageText): { rows: string[][]; flags: TaskFlag[] } {
  const free = numbersOffAxes(printed);
  const take = ({ text }: ChartCell): boolean =>
    termsOf(text)
      .filter(isNumber)
      .every(({ key }) => {
        const at = free.findIndex((number) => number.key === key);
        return at >= 0 && free.splice(at, 1);
      });
  const cells = read.flatMap((texts, row) => texts.map((text, column) => ({ text, row, column })));
  const values = cells.filter(
    ({ text, row, column }) => row > 0 && NUMBER.test(text) && (column > 0 || read.length === 2),
  );
  for (const cell of cells) if (!values.includes(cell)) take(cell);
  const unseen = new Set(values.filter((value) => !take(value)));
  if (unseen.size === values.length && free.length < values.length / 2 && values.length > 0) {
    const message = "No value was found in print, so all are the model's estimates.";
    return { rows: [...read], flags: [{ code: 'uncertain', message }] };
  }

  const rows = read.map((texts) => [...texts]);
  const reach = ESTIMATE_ERROR * Math.max(...values.map((value) => Math.abs(amountOf(value)) || 0));
  for (const value of unseen) {
    const near = free.filter(({ key }) => Math.abs(Number(key) - amountOf(value)) <= reach);
    if (new Set(near.map(({ key }) => key)).size !== 1) continue;
    const [{ text }] = free.splice(free.indexOf(near[0]), 1);
    rows[value.row][value.column] = value.text.replace(/\d[\d.,]*/, () => text.replace(/^\D+/, ''));
    unseen.delete(value);
  }
  const notes = [
    unseen.size > 0 && `Not found in print: ${listed([...unseen].map(({ text }) => text))}.`,
    free.length > 0 && `The chart also has ${listed(free.map(({ text }) => text))}.`,
  ].filter(Boolean);
  return { rows, flags: notes.length > 0 ? [{ code: 'uncertain', message: notes.join(' ') }] : [] };
}

function numbersOffAxes(printed: PageText): PrintedNumber[] {
  const text = printedOn(printed);
  const numbers = text.terms.flatMap((term, at) => {
    const letters = text.at(at, 1);
    return isNumber(term) ? { key: term.key, text: spell(letters), box: boxAround(letters) } : [];
  });
  const ticks = ticksAmong(numbers);
  return numbers.filter((number) => !ticks.includes(number));
}

/** Ticks are numbers in one column or one row that rise in equal steps. */
function ticksAmong(numbers: readonly PrintedNumber[]): PrintedNumber[] {
  const edges = [(box: Box) => box[2], (box: Box) => box[0], centreY, centreX];
  return numbers.filter((number) =>
    edges.some((edge) => {
      const inLine = numbers.filter(({ box }) => Math.abs(edge(box) - edge(number.box)) < heightOf(number.box) / 2);
      const values = inLine.map(({ key }) => Number(key)).sort((a, b) => a - b);
      const steps = values.slice(1).map((value, at) => (value - values[at]).toPrecision(6));
      return [...groupBy(steps, (step) => step)].some(
        ([step, { length }]) => Number(step) > 0 && length >= Math.max(MIN_TICKS - 1, MIN_EQUAL_STEPS * steps.length),
      );
    }),
  );
}
