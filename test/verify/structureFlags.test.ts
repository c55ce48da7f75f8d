import { expect, test } from 'vitest';
import { textOf } from '../../server/core/block';
import { severityOf } from '../../server/core/severity';
import { composeRegions } from '../../server/markdown/page';
import { Tally } from '../../server/results/tally';
import { adjudicate } from '../../server/verify/adjudicate';
import { analyseWith, lineAt } from '../support/analysis';
import { GRANITE_PROFILE } from '../support/readings';

const DOUBT = { code: 'structure', message: 'These lines may be two columns.' };
const { blocks, primitives } = analyseWith([
  lineAt(100, 400, 'The river rose in the night and', 'text-layer'),
  lineAt(100, 424, 'fell again before the morning.', 'text-layer'),
]);
const draft = { ...blocks[0], flags: [DOUBT] };
const checkedBy = (...readings) => {
  const read = readings.map((reading) => ({ kind: 'text', box: draft.box, reader: 'model', flags: [], ...reading }));
  return adjudicate({ draft, readings: read }, primitives, GRANITE_PROFILE);
};

test("the layout's doubt is dropped only for a reading of the same kind, with the same words in their order", () => {
  expect(checkedBy().flags).toEqual([DOUBT]);
  expect(checkedBy({ text: textOf(draft) }).flags).toEqual([]);
  expect(checkedBy({ text: textOf(draft), kind: 'caption' }).flags).toEqual([DOUBT]);
  expect(checkedBy({ text: 'The river rose fell again in the night and before the morning.' }).flags).toEqual([DOUBT]);
});

test("a doubt about the layout is reported, and one about a picture's lettering or left-out furniture is not", () => {
  const flags = [{ code: 'uncertain', message: 'It was hard to read.' }];
  const others = ['figure', 'footer'].map((kind) => ({ ...draft, kind, rows: [], flags }));
  const regions = composeRegions([checkedBy(), ...others], { page: 1, tables: 'auto' });
  expect(regions.map((region) => severityOf(region.flags[0], region))).toEqual(['medium', 'low', 'low']);
  const tally = new Tally();
  tally.add({ regions });
  expect(tally.flags).toEqual([`p1r1: structure: ${DOUBT.message}`]);
});

test('a doubt about a number is worse than one about a word', () => {
  const about = (text) => severityOf({ code: 'uncertain', message: '', span: { text } });
  expect([about('31.20'), about('water')]).toEqual(['high', 'medium']);
});
