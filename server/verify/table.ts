import type { Block, Cell } from '../core/block';
import { minBy, sum } from '../util/collections';
import { wordsOf, type Word } from '../core/lines';
import type { Flag, Reader, Span } from '../core/page';
import type { DraftBlock } from '../core/analysis';
import { inRowOrder } from '../core/rows';
import { differencesInAnyOrder, unitsOf } from './differences';
import { Evidence } from './evidence';
import { fillGrid } from './fillGrid';
import { disagreement } from './flags';
import { isVerbatim } from './invariant/trust';
import { doubtEvidence } from './oneReader';
import { reconcile } from './reconcile';
import { isOutsideScripts } from './writingSystems';
import type { ModelProfile } from '../core/modelProfile';

// One character, as is the space that textOf puts between cells, so spans keep their places.
const CELL_BREAK = '\u001F';
// The share of a table's words that the model may lose or add before its grid is distrusted too.
const MAX_STRAY = 0.03;
// More words than this that only the model has are a misreading of its own.
const MAX_UNSEEN = 3;
const UNCONFIRMED: Flag = {
  code: 'uncertain',
  message: 'The model did not confirm the rows and columns of this table.',
};

type Table<T> = T & { kind: 'table' };

/** Takes the model's grid if it holds the words that are on the page, and otherwise the analysis's. Either is put right by the other's words. */
export function checkTable(draft: Table<DraftBlock>, readings: readonly Table<Block>[], profile: ModelProfile): Block {
  const evidence = new Evidence(spell(draft.rows), inCellOrder(draft));
  const doubts = doubtEvidence(evidence, draft.lines);
  const mend = (cell: Cell): Cell => ({ ...cell, text: profile.repairs.text(cell.text, evidence.text) });
  const mended = readings.map((reading) => ({ ...reading, rows: reading.rows.map((row) => row.map(mend)) }));
  const compared = mended.map((reading) => ({ reading, ...differencesInAnyOrder(spell(reading.rows), evidence.text) }));
  const best = minBy(
    compared,
    ({ reading, extra, missing }) => extra.length + missing.length + 1e6 * reading.flags.length,
  );
  if (!best || (draft.reader === 'text-layer' && !draft.needsModel)) return { ...draft, flags: doubts };

  const { reading, pairs, extra, missing } = best;
  const comparison = { read: spell(reading.rows), unsure: reading.unsure, evidence, looseMarks: 0, profile };
  const isUnreadable = isOutsideScripts(evidence.text, profile);
  const isConfirmed = haveOneShape(draft.rows, reading.rows);
  const isWhole =
    reading.flags.length === 0 && extra.length + missing.length <= MAX_STRAY * unitsOf(evidence.text).length;
  // The analysis places words by where they are, so the model's grid is taken only where it adds something.
  if (draft.needsModel && !isUnreadable && !isConfirmed && isWhole && !isPadded(reading.rows, draft.rows)) {
    const checked = reconcile(pairs, { ...comparison, leader: 'model' });
    const reconciled = refill(reading.rows, checked.text);
    const rows = fillGrid(reconciled, draft.lines);
    if (rows) {
      const left = differencesInAnyOrder(spell(rows), evidence.text);
      const flags = [
        ...checked.flags.flatMap((flag) => moved(flag, reconciled, rows)),
        ...(wordsOf(draft.lines).every(isVerbatim) ? [] : strayFlags(left, draft.reader)),
        ...doubts.filter(({ span }) => !span),
      ];
      return { ...reading, rows, flags };
    }
  }

  const { text, flags } = reconcile(
    pairs.toSorted((a, b) => a.theirs.start - b.theirs.start),
    { ...comparison, leader: 'evidence' },
  );
  const isUnread = ({ span }: Flag): boolean =>
    !span || missing.some(({ start, end }) => start < span.end && end > span.start);
  // The model may have seen a number that the OCR engine missed.
  const unseen =
    draft.reader === 'text-layer' || extra.length > MAX_UNSEEN ? [] : extra.filter((span) => /\d/.test(span.text));
  flags.push(...doubts.filter(isUnread), ...unseen.map((span) => disagreement(undefined, span.text, 'model')));
  if (draft.needsModel && !isUnreadable && !isConfirmed) flags.push(UNCONFIRMED);
  return { ...draft, rows: refill(draft.rows, text), flags };
}

function strayFlags({ extra, missing }: { extra: Span[]; missing: Span[] }, reader: Reader): Flag[] {
  return [
    ...extra.map((span) => disagreement(span, '', reader)),
    ...missing.map((span) => disagreement(undefined, span.text, reader)),
  ];
}

/** A flag on the text of `before`, at its place in that of `after`. There is none if its words are gone from their cell. */
function moved(flag: Flag, before: readonly Cell[][], after: readonly Cell[][]): Flag[] {
  if (!flag.span) return [flag];
  const cells = spell(before).slice(0, flag.span.start).split(CELL_BREAK);
  const [index, offset] = [cells.length - 1, cells[cells.length - 1].length];
  const texts = after.flat().map(({ text }) => text);
  const found = texts[index].startsWith(flag.span.text, offset) ? offset : texts[index].indexOf(flag.span.text);
  const start = sum(texts.slice(0, index), ({ length }) => length + CELL_BREAK.length) + found;
  return found < 0 ? [] : [{ ...flag, span: { ...flag.span, start, end: start + flag.span.text.length } }];
}

function spell(rows: readonly Cell[][]): string {
  return rows
    .flat()
    .map(({ text }) => text)
    .join(CELL_BREAK);
}

function refill(rows: readonly Cell[][], spelt: string): Cell[][] {
  const texts = spelt.split(CELL_BREAK);
  return rows.map((row) =>
    row.map((cell) => {
      const text = texts.shift() ?? '';
      return text === cell.text ? cell : { ...cell, text, styles: undefined };
    }),
  );
}

/** The model may add blank columns at the right, which puts its headers over the wrong ones. */
function isPadded(read: readonly Cell[][], analysed: readonly Cell[][]): boolean {
  const endsBlank = (rows: readonly Cell[][]): boolean =>
    rows.every((row) => row.slice(-1).every(({ text, columnSpan }) => text === '' || columnSpan > 1));
  return read.length === analysed.length && endsBlank(read) && !endsBlank(analysed);
}

function haveOneShape(a: readonly Cell[][], b: readonly Cell[][]): boolean {
  const shapeOf = (rows: readonly Cell[][]): string =>
    rows.map((row) => row.map(({ rowSpan, columnSpan }) => `${rowSpan}x${columnSpan}`).join()).join('\n');
  return shapeOf(a) === shapeOf(b);
}

/** The table's words in the order of its text, which is cell by cell. */
function inCellOrder({ rows, lines }: Table<DraftBlock>): Word[] {
  const free = wordsOf(inRowOrder(lines)).filter(({ text }) => text !== '');
  return rows.flat().flatMap(({ text }) => {
    const own: Word[] = [];
    for (let rest = text; rest !== ''; rest = rest.trimStart()) {
      const at = free.findIndex(
        (word) =>
          rest.startsWith(word.text) &&
          (/[-/]$/.test(word.text) || !/^[\dA-Za-z.,]/.test(rest.slice(word.text.length))),
      );
      if (at >= 0) own.push(...free.splice(at, 1));
      rest = at >= 0 ? rest.slice(own[own.length - 1].text.length) : rest.replace(/^\S+/, '');
    }
    return own;
  });
}
