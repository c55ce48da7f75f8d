import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textOf } from '../../../server/core/block';
import { ENDING_FLAGS } from '../../../server/models/reading/flags';
import { Grammar } from '../../../server/models/hpd/grammar';
import { forcedHeader, readHeader, toBlocks } from '../../../server/models/hpd/regions';
import { loadVocabulary, templateTokens } from '../../../server/models/reading/vocabulary';
import { tinyFolder } from '../../support/families';

const PAGE = { width: 2000, height: 1000 };
const blocksOf = (...texts) =>
  toBlocks(
    texts.map((text) => ({ text, flags: [] })),
    PAGE,
  );
const codesOf = ({ flags }) => flags.map(({ code }) => code);

test('each label gives its kind, with any spacing and with the corners in any order', () => {
  expect(
    blocksOf(
      ' Title[10,20 , 500,60 ]2. Method',
      'equation [900, 200, 100, 100]\\[ a^2',
      'table [0, 300, 1000, 400]<table><tr><td colspan=2>a<b</td></tr><tr><td>1</td><td>2',
      'chart [0, 400, 1000, 500]|x|1|',
      'table_caption [0, 500, 1000, 520]Table 1',
      'page_number [0, 0, 5000, 10]7',
      'novelty [0, 600, 10, 610]kept',
    ),
  ).toMatchObject([
    { kind: 'heading', text: '2. Method', box: [20, 20, 1000, 60] },
    { kind: 'formula', text: 'a^2', box: [200, 100, 1800, 200] },
    { kind: 'table', rows: [[{ text: 'a<b', columnSpan: 2 }], [{ text: '1' }, { text: '2' }]], flags: [] },
    { kind: 'figure', text: '', rows: [] },
    { kind: 'caption', text: 'Table 1' },
    { kind: 'header', box: [0, 0, 2000, 10] },
    { kind: 'text', text: 'kept' },
  ]);
});

test('a list only groups its items', () => {
  expect(
    blocksOf(
      'list [0, 0, 500, 200]',
      'text [0, 0, 500, 90]• one',
      'text [0, 100, 500, 200]2. two',
      'text [0, 300, 500, 400]3. x',
    ),
  ).toMatchObject([
    { kind: 'list', text: 'one' },
    { kind: 'list', text: 'two', number: 2 },
    { kind: 'text', text: '3. x' },
  ]);
});

test('a refusal is no text, text with no box is kept and flagged, and a cut header flags the region before it', () => {
  const blocks = toBlocks(
    [
      { text: 'text [1, 1, 9, 9][Non-Text]', flags: [] },
      { text: 'text [1, 1, 9]stray words', flags: [] },
      { text: 'text [1, 1, 9, 9]whole', flags: [] },
      { text: 'text [1, 2', flags: ENDING_FLAGS.truncated },
    ],
    PAGE,
  );
  expect(blocks.map((block) => [block.text, ...codesOf(block)])).toEqual([
    ['', 'omitted'],
    ['stray words', 'malformed'],
    ['whole', 'truncated'],
  ]);
});

test('a header that comes twice ends the page, and is dropped', async () => {
  const vocabulary = await loadVocabulary(join(tinyFolder('hpd'), 'tokenizer.json'));
  const [first, second] = [1, 2].map((top) => templateTokens(vocabulary, `<BLOCK>text [1, ${top}, 3, 4]<FORK>`));
  const { stopPage } = new Grammar(vocabulary);
  expect(stopPage([...first, ...second])).toBeUndefined();
  expect(stopPage([...first, ...second, ...first])).toEqual({ ending: 'repetition', drop: first.length });
});

test('a forced header reads back as its box', () =>
  fc.assert(
    fc.property(fc.array(fc.nat(500), { minLength: 4, maxLength: 4 }), ([left, top, across, down]) => {
      const header = forcedHeader({ kind: 'table', box: [2 * left, top, 2 * (left + across), top + down] }, PAGE);
      expect(readHeader(header.replace('<BLOCK>', ''))).toMatchObject({
        label: 'table',
        box: [left, top, left + across, top + down],
      });
    }),
  ));

test('whatever is written, boxes lie on the page, and a word after a header of prose is kept', () => {
  const piece = fc.oneof(
    fc.constantFrom(
      'text',
      'list',
      'table',
      'equation',
      ' [',
      ']',
      ', ',
      '[3, 9999, 70, 8]',
      '<table>',
      '<td>',
      '\\[',
      '$',
      '\n',
    ),
    fc.string({ unit: 'binary', maxLength: 4 }),
  );
  const regions = fc.array(
    fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join('')),
    { maxLength: 5 },
  );
  fc.assert(
    fc.property(regions, regions, (before, after) => {
      const blocks = blocksOf(...before, 'text [1, 2, 3, 4]needle', ...after);
      expect(blocks.map(textOf)).toContain('needle');
      for (const { box } of blocks)
        expect(box[0] >= 0 && box[0] <= box[2] && box[2] <= PAGE.width && box[3] <= PAGE.height).toBe(true);
    }),
    { numRuns: 300 },
  );
});
