import { textOf, type Block, type Cell } from '../document/block';
import { minBy } from '../document/collections';
import { wordsOf, type Word } from '../document/lines';
import type { Flag } from '../document/page';
import type { DraftBlock } from '../document/survey';
import { differencesInAnyOrder, unitsOf } from './differences';
import { Evidence } from './evidence';
import { disagreement } from './flags';
import { doubtEvidence } from './oneReader';
import { reconcile } from './reconcile';
import { isBeyondModel } from './scripts';

// One character, as is the space that textOf puts between cells, so spans keep their places.
const CELL_BREAK = '\u001F';
// The share of a table's words that the model may lose or add before its grid is distrusted too.
const MAX_STRAY = 0.03;

type Table<T> = T & { kind: 'table' };

/** Takes the model's grid if it holds the words that are on the page, with those words put right. Otherwise the survey's. */
export function checkTable(
  draft: Table<DraftBlock>,
  readings: readonly Table<Block>[],
  cellWords: readonly Word[],
): Block {
  const evidence = new Evidence(textOf(draft), cellWords);
  const own = { ...draft, flags: doubtEvidence(evidence, draft.lines) };
  const isExact = draft.reader === 'text-layer';
  if (readings.length === 0 || (isExact && !draft.needsModel) || isBeyondModel(evidence.text)) return own;

  const checked = readings.map((reading) => {
    const read = reading.rows
      .flat()
      .map(({ text }) => text)
      .join(CELL_BREAK);
    const { pairs, extra, missing } = differencesInAnyOrder(read, evidence.text);
    const { text, flags } = reconcile(pairs, {
      read,
      unsure: reading.unsure,
      evidence,
      leader: 'model',
      hasLooseInk: false,
    });
    const texts = text.split(CELL_BREAK);
    const rows = reading.rows.map((row) => row.map((cell): Cell => ({ ...cell, text: texts.shift() ?? '' })));
    const strays: Flag[] = [
      ...extra.map((span) => disagreement(span, '', draft.reader)),
      ...missing.map(({ text: lost }) => disagreement(undefined, lost, draft.reader)),
    ];
    return {
      block: { ...reading, rows, flags: [...flags, ...strays] },
      strays: strays.length,
      isBroken: reading.flags.length > 0,
    };
  });
  const best = minBy(checked, ({ strays, isBroken }) => strays + (isBroken ? 1e6 : 0))!;
  const allowed = draft.needsModel ? MAX_STRAY * unitsOf(evidence.text).length : 0;
  if (!best.isBroken && best.strays <= allowed && wordsOf(draft.lines).length > 0) return best.block;
  if (!draft.needsModel) return own;
  return {
    ...own,
    flags: [
      ...own.flags,
      { code: 'uncertain', message: 'The model did not confirm the rows and columns of this table.' },
    ],
  };
}
