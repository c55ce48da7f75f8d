import { expect, test } from 'vitest';
import { composeRegions } from '../../server/markdown/page';
import { analyseWith, lineAt } from '../support/analysis';
import { blocksAfter } from '../support/readings';

async function regionsOf(texts, effort = 'fast', fork = undefined) {
  const analysis = analyseWith(texts.map(([y, text]) => lineAt(100, y, text)));
  const blocks = await blocksAfter(analysis, [], fork, effort);
  return composeRegions(blocks, { page: 1, tables: 'auto', figurePath: (id) => `${id}.png` });
}

test('a word of the dictionary needs less confidence than another, and a number more', async () => {
  const [{ flags }] = await regionsOf([[300, 'The harbour@0.65 at Tonbrdge@0.45 has 1250@0.75 berths for the winter']]);
  expect(flags.map(({ span }) => span.text)).toEqual(['Tonbrdge', '1250']);
});

test('many doubts about words are one flag, and a number keeps its own', async () => {
  const line = 'The ferry leaves frm@0.4 the olcl@0.4 harbour at 1250@0.6 and rcturns@0.4 in the evening by sevcn@0.4';
  expect((await regionsOf([[300, line]]))[0].flags).toMatchObject([
    { span: { text: '1250' } },
    { message: '4 places in this region are in doubt, such as "frm", "olcl", "rcturns", "sevcn".' },
  ]);
});

test('junk becomes one picture with one flag, the model is not asked, and what is read well stays', async () => {
  const junk = 'toubles@0.3 ano@0.3 steudin@0.2 to hns@0.3 owms@0.4 seprite@0.2';
  const typed = 'Received by the secretary on the first of May.';
  const refuse = () => expect.unreachable();
  expect(
    await regionsOf(
      [
        [300, junk],
        [326, junk],
        [352, junk],
        [700, typed],
      ],
      'balanced',
      refuse,
    ),
  ).toMatchObject([
    { markdown: '![Figure](p1r1.png)', flags: [] },
    { markdown: '', flags: [{ code: 'omitted' }] },
    { markdown: typed, flags: [] },
  ]);
});
