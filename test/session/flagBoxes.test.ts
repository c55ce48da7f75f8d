import { expect, test } from 'vitest';
import { cropOf } from '../../server/api/flagPlace';
import { holdsCentreOf, multiply, rotation, toDisplayedBox, widthOf } from '../../server/core/geometry';
import { composeRegions } from '../../server/markdown/page';
import { withFlagBoxes } from '../../server/pipeline/flagBoxes';
import { analyseWith, lineAt } from '../support/analysis';

const LINES = [lineAt(100, 100, 'Pay 87 now and pay the'), lineAt(100, 124, 'other 87 within 3O days')];
const TEXT = 'Pay 87 now and pay the other 87 within 30 days';
const TURNED = multiply([1, 0, 0, 1, 1, 0], multiply(rotation(Math.PI / 2), [0.001, 0, 0, 0.001, 0, 0]));

test.each([
  ['the second of two equal words', 29, LINES[1].words[1], undefined],
  ['a word that the model read another way', 39, LINES[1].words[3], undefined],
  ['a word of a page that lies on its side', 4, LINES[0].words[1], TURNED],
])('a flag gets the box of %s', (_, start, word, turned) => {
  const analysis = { ...analyseWith(LINES), ...(turned && { toDisplayed: turned }) };
  const flags = [{ code: 'uncertain', message: '', span: { text: '', start, end: start + 2 } }];
  const block = { kind: 'text', text: TEXT, flags, box: toDisplayedBox(analysis.toDisplayed, [90, 90, 400, 150]) };
  const page = { width: 1000, height: 1000 };
  const [region] = withFlagBoxes(composeRegions([block], { page: 1 }), [{ ...page, analysis }]);
  const printed = toDisplayedBox(analysis.toDisplayed, word.box);
  expect(region.flags[0].box).toEqual(printed.map((side) => expect.closeTo(side, 3)));
  const crop = cropOf(page, region, region.flags[0]);
  expect([holdsCentreOf(crop, printed), widthOf(crop) < 0.2]).toEqual([true, true]);
});
