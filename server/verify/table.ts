import type { DraftBlock, PagePrimitives } from '../core/analysis';
import type { Block, Cell } from '../core/block';
import { wordsOf, type Word } from '../core/lines';
import type { ModelProfile } from '../core/modelProfile';
import type { Flag } from '../core/page';
import { inRowOrder } from '../core/rows';
import { minBy, sum } from '../util/collections';
import { differencesInAnyOrder, unitsOf } from './differences';
import { Evidence } from './evidence';
import { fillGrid } from './fillGrid';
import { disagreement } from './flags';
import { areOneGrid, misfitOf } from './gridFit';
import { isVerbatim } from './invariant/trust';
import { doubtEvidence } from './oneReader';
import { reconcile, type Comparison } from './reconcile';
import { isStructureFlag, structureFlagsOf } from './structureFlags';
import { isOutsideScripts } from './writingSystems';

/** It is one character, as is the space that `textOf` puts between cells, so spans keep their places. */
const CELL_BREAK = '\u001F';
/** The model may lose or add this share of a table's words before its grid is distrusted too. */
const MAX_UNMATCHED = 0.03;
/** Where the model alone has more words than this, it has misread the table, and they get no flags. */
const MAX_UNSEEN = 3;
/** A flag counts as this many unmatched words, so that a reading without flags always wins. */
const FLAG_COST = 1e6;
const UNCONFIRMED: Flag = {
  code: 'structure',
  message: 'The model did not confirm the rows and columns of this table.',
};

type Table<T> = T & { kind: 'table' };

/** A reading, and where its words differ from the evidence's. */
type ComparedTable = ReturnType<typeof differencesInAnyOrder> & Comparison & { reading: Table<Block> };

/**
 * Takes the model's grid if it holds the page's words and fits their places better, and otherwise the analysis's.
 * The other's words correct it. The draft's `structure` flags stay unless the model's grid is taken or is the same.
 */
export function checkTable(
  draft: Table<DraftBlock>,
  readings: readonly Table<Block>[],
  profile: ModelProfile,
  rules: PagePrimitives['rules'] = { across: [], down: [] },
): Block {
  const evidence = new Evidence(spell(draft.rows), inCellOrder(draft));
  const doubts = doubtEvidence(evidence, draft.lines);
  const compared = readings.map((reading) => compare(reading, evidence, profile));
  const best = minBy(
    compared,
    ({ reading, extra, missing }) => extra.length + missing.length + FLAG_COST * reading.flags.length,
  );
  const isDoubted = draft.needsModel || draft.flags.some(isStructureFlag);
  if (!best || (draft.reader === 'text-layer' && !isDoubted))
    return { ...draft, flags: [...structureFlagsOf(draft, draft), ...doubts] };

  // The analysis places words by where they are, so the model's grid is taken only where it adds something.
  const isConfirmed = areOneGrid(draft.rows, best.reading.rows, draft.lines);
  const isGridInDoubt = isDoubted && !isConfirmed && !isOutsideScripts(evidence.text, profile);
  const inModelGrid = isGridInDoubt ? withModelGrid(draft, best, doubts) : undefined;
  const misfit = ({ rows }: Table<Block>): number => misfitOf(rows, draft.lines, rules);
  if (inModelGrid && misfit(inModelGrid) < misfit(draft)) return inModelGrid;

  const { pairs, extra, missing } = best;
  const inOrder = pairs.toSorted((a, b) => a.theirs.start - b.theirs.start);
  const { text, flags } = reconcile(inOrder, 'evidence', best);
  const isUnconfirmed = ({ span }: Flag): boolean =>
    !span || missing.some(({ start, end }) => start < span.end && end > span.start);
  // The model may have seen a number that the OCR engine missed.
  const unseen =
    draft.reader === 'text-layer' || extra.length > MAX_UNSEEN ? [] : extra.filter((span) => /\d/.test(span.text));
  flags.push(...doubts.filter(isUnconfirmed), ...unseen.map((span) => disagreement(undefined, span.text, 'model')));
  const table = { ...draft, rows: refill(draft.rows, text) };
  const open = isConfirmed ? [] : structureFlagsOf(draft, table);
  return { ...table, flags: [...open, ...flags, ...(isGridInDoubt && open.length === 0 ? [UNCONFIRMED] : [])] };
}

function compare(table: Table<Block>, evidence: Evidence, profile: ModelProfile): ComparedTable {
  const repair = (cell: Cell): Cell => ({ ...cell, text: profile.repairs.text(cell.text, evidence.text) });
  const reading = { ...table, rows: table.rows.map((row) => row.map(repair)) };
  const read = spell(reading.rows);
  const found = differencesInAnyOrder(read, evidence.text);
  return { ...found, reading, read, unsure: reading.unsure, evidence, looseMarks: 0, profile };
}

/** Gives nothing where the model's grid lacks words, or does not match the places in which they are printed. */
function withModelGrid(
  draft: Table<DraftBlock>,
  compared: ComparedTable,
  doubts: readonly Flag[],
): Table<Block> | undefined {
  const { reading, evidence, pairs, extra, missing } = compared;
  const isWhole = extra.length + missing.length <= MAX_UNMATCHED * unitsOf(evidence.text).length;
  if (reading.flags.length > 0 || !isWhole || isPadded(reading.rows, draft.rows)) return undefined;
  const checked = reconcile(pairs, 'model', compared);
  const reconciled = refill(reading.rows, checked.text);
  const rows = fillGrid(reconciled, draft.lines);
  if (!rows) return undefined;
  const flags = checked.flags.flatMap((flag) => moved(flag, reconciled, rows));
  if (!wordsOf(draft.lines).every(isVerbatim)) {
    const left = differencesInAnyOrder(spell(rows), evidence.text);
    flags.push(...left.extra.map((span) => disagreement(span, '', draft.reader)));
    flags.push(...left.missing.map((span) => disagreement(undefined, span.text, draft.reader)));
  }
  return { ...reading, rows, flags: [...flags, ...doubts.filter(({ span }) => !span)] };
}

/** Moves a flag from the text of `before` to that of `after`. It is dropped if its words have left their cell. */
function moved(flag: Flag, before: readonly Cell[][], after: readonly Cell[][]): Flag[] {
  if (!flag.span) return [flag];
  const cells = spell(before).slice(0, flag.span.start).split(CELL_BREAK);
  const index = cells.length - 1;
  const offset = cells[index].length;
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

/** A model may add blank columns at the right, which puts its headers over the wrong ones. */
function isPadded(read: readonly Cell[][], analysed: readonly Cell[][]): boolean {
  const endsBlank = (rows: readonly Cell[][]): boolean =>
    rows.every((row) => row.slice(-1).every(({ text, columnSpan }) => text === '' || columnSpan > 1));
  return read.length === analysed.length && endsBlank(read) && !endsBlank(analysed);
}

/** Lists the table's words in the order of its text, which runs cell by cell. */
function inCellOrder({ rows, lines }: Table<DraftBlock>): Word[] {
  const free = wordsOf(inRowOrder(lines)).filter(({ text }) => text !== '');
  return rows.flat().flatMap(({ text }) => {
    const words: Word[] = [];
    for (let rest = text; rest !== ''; rest = rest.trimStart()) {
      const at = free.findIndex(
        (word) =>
          rest.startsWith(word.text) &&
          (/[-/]$/.test(word.text) || !/^[\dA-Za-z.,]/.test(rest.slice(word.text.length))),
      );
      if (at >= 0) words.push(...free.splice(at, 1));
      rest = at >= 0 ? rest.slice(words[words.length - 1].text.length) : rest.replace(/^\S+/, '');
    }
    return words;
  });
}
