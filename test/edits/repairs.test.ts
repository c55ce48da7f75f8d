import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pageViewsOf } from '../../server/session/pageViews';
import { MUDDLED, prose, resultOf, table } from './muddled';

const REPAIRS = [
  { action: 'setKind', regionId: 'p1r1', kind: 'text' },
  { action: 'setKind', regionId: 'p1r2', kind: 'heading', level: 1 },
  { action: 'move', regionId: 'p1r4', to: 'up' },
  { action: 'split', regionId: 'p1r4', place: { before: 'Each' } },
  { action: 'setKind', regionId: 'p1r4', kind: 'heading', level: 3 },
  { action: 'merge', regionIds: ['p1r5'] },
  { action: 'setKind', regionId: 'p1r5', kind: 'list' },
  {
    action: 'editTable',
    regionId: 'p1r7',
    edits: [
      { add: 'columns', at: 0.45 },
      { add: 'rows', at: 0.536 },
    ],
  },
  { action: 'setKind', regionId: 'p1r8', kind: 'footer' },
];
const RIGHT = `Valley notes

# Rain in the valley

### Method

Each gauge is a funnel. It is read at nine.

The second paragraph is here.

- Empty the bottle every morning.

| Site | May | June |
| --- | --- | --- |
| Ridge | 0 | 0 |
| Old Mill | 0 | 41 |
`;

test('repairs lead to the right Markdown, which a new parse of the source keeps', async () => {
  const result = resultOf(MUDDLED);
  expect(await result.fix(...REPAIRS)).toBe(RIGHT);
  expect(result.map.pages[0].regions.map(({ kind }) => kind).join(' ')).toBe(
    'text title heading text text list table footer',
  );
  expect(result.parseAgain()).toBe(RIGHT);
});

test('repairs outlast a change of the source elsewhere, and a second one', async () => {
  const result = resultOf(MUDDLED);
  await result.fix(...REPAIRS);
  for (const word of ['there', 'gone']) {
    const edition = MUDDLED.with(2, prose('text', 0.3, `The second paragraph is ${word}.`));
    expect(result.parseAgain(edition)).toBe(RIGHT.replace('is here', `is ${word}`));
  }
});

test('repairs keep what was typed, in the regions and between them', async () => {
  const result = resultOf(MUDDLED);
  const edits = [
    ['at nine', 'at *ten*'],
    ['the valley\n', 'the [dale](https://example.com)\n'],
    ['41', '42'],
    ['morning.', 'morning.\n\nA note of mine.'],
  ];
  for (const [from, to] of edits) result.type(from, to);
  const expected = edits.reduce((text, [from, to]) => text.replace(from, to), RIGHT);
  expect(await result.fix(...REPAIRS)).toBe(expected);
  expect(result.parseAgain()).toBe(expected);
});

test('no run of repairs and parses loses or doubles a letter', async () => {
  const lettersOf = ({ map }) =>
    [
      ...[map.text, ...map.pages[0].regions.flatMap((one) => (one.leftOut ? one.markdown : []))]
        .join('')
        .replace(/<.*?>/g, '')
        .replace(/[^\p{L}\d]/gu, ''),
    ]
      .sort()
      .join('');
  const share = fc.integer({ min: 5, max: 75 }).map((n) => n / 100);
  const kinds = fc.constantFrom('text', 'heading', 'title', 'list', 'caption', 'footer', 'table');
  const repair = fc.oneof(
    kinds.map((kind) => ({ action: 'setKind', kind })),
    fc.constantFrom('up', 'down').map((to) => ({ action: 'move', to })),
    fc.tuple(share, share).map((at) => ({ action: 'split', place: { at } })),
    fc.constant({ action: 'merge' }),
    fc
      .record({ add: fc.constantFrom('rows', 'columns'), at: share })
      .map((edit) => ({ action: 'editTable', edits: [edit] })),
  );
  await fc.assert(
    fc.asyncProperty(fc.boolean(), fc.array(fc.tuple(fc.nat(), repair), { maxLength: 6 }), async (isTyped, steps) => {
      const result = resultOf(MUDDLED);
      if (isTyped) for (const word of ['nine', '41']) result.type(word, 'Z');
      const letters = lettersOf(result);
      for (const [pick, step] of steps) {
        const { regions } = result.map.pages[0];
        const { id, kind, content } = regions[pick % regions.length];
        // A table becomes text by a new reading.
        if (content.kind === 'table' && step.action === 'setKind' && kind !== step.kind) continue;
        await result.fix({ ...step, regionId: id, regionIds: [id] }).catch((error) => expect(error.code).toBe('usage'));
        expect(lettersOf(result)).toBe(letters);
      }
      const { text } = result;
      expect(result.parseAgain()).toBe(text);
    }),
    { numRuns: 100, endOnFailure: true },
  );
});

test('a split gives each part its box, its styles and its flags', async () => {
  const flags = [{ code: 'uncertain', message: 'Blurred.', span: { text: 'nine', start: 45, end: 49 } }];
  const result = resultOf([{ ...MUDDLED[3], flags, styles: [{ start: 24, end: 36, look: 'bold' }] }]);
  expect(await result.fix({ action: 'split', regionId: 'p1r1', place: { at: [0.1, 0.226] } })).toBe(
    'Method Each gauge is a f**unnel.**\n\n**It is** read at nine.\n',
  );
  expect([result.region('p1r1'), result.region('p1r2')]).toMatchObject([
    { box: [0.1, 0.2, 0.34, 0.212], flags: [] },
    { box: [0.1, 0.22, 0.252, 0.232], flags: [{ span: { text: 'nine' } }] },
  ]);
});

test("a heading's new level leaves the other headings as they are", async () => {
  const heading = (top, text, size) => [
    prose('heading', top, text, { size }),
    prose('text', top + 0.03, 'Some words stand here.'),
  ];
  const result = resultOf(
    [heading(0.1, 'Report', 30), heading(0.2, 'Part', 20), heading(0.3, 'Detail', 15), heading(0.4, 'End', 20)].flat(),
  );
  const before = result.text;
  expect(await result.fix({ action: 'setKind', regionId: 'p1r3', kind: 'heading', level: 5 })).toBe(
    before.replace(/#+ Part/, '##### Part'),
  );
});

test('printed markup stays text when it comes to open a line', async () => {
  for (const isTyped of [false, true]) {
    const result = resultOf([prose('text', 0.1, 'See item # 1 now')]);
    if (isTyped) result.type('now', 'now!');
    expect(await result.fix({ action: 'split', regionId: 'p1r1', place: { before: '#' } })).toMatch(
      /^See item\n\n\\# 1 now/,
    );
  }
});

test('a deleted region stays deleted', async () => {
  const result = resultOf(MUDDLED);
  const text = await result.fix({ action: 'delete', regionIds: ['p1r2', 'p1r8'] });
  expect([/Rain|Printed/.test(text), result.parseAgain()]).toEqual([false, text]);
});

test('tables on two pages are joined, and detached again', async () => {
  const part = (top, row) => table(top, `Site\tMay\n${row.replace('|', '\t')}`, 'Site|May', row);
  const result = resultOf([part(0.2, 'Ridge|1')], [part(0.5, 'Mill|2')]);
  const apart = result.text;
  const joined = '| Site | May |\n| --- | --- |\n| Ridge | 1 |\n| Mill | 2 |\n';
  expect([await result.fix({ action: 'merge', regionIds: ['p1r1'] }), result.parseAgain()]).toEqual([joined, joined]);
  expect([await result.fix({ action: 'detach', regionId: 'p1r1' }), result.parseAgain()]).toEqual([apart, apart]);
});

test('the preview gets the order of the Markdown, also after a cut and paste to another page', async () => {
  const result = resultOf(
    ['One.', 'Two.', 'Three.'].map((text, at) => prose('text', 0.2 + at / 10, text)),
    ['Four.', 'Five.'].map((text, at) => prose('text', 0.2 + at / 10, text)),
  );
  result.type(/[^]*/, 'Two.\n\nFive.\n\nOne.\n\nThree.\n\nFour.\n');
  const [first, second] = pageViewsOf(result.map);
  expect(first.regions.map(({ id }) => id)).toEqual(['p1r2', 'p1r1', 'p1r3']);
  expect([first.hosted, second.regions[0].hostPage]).toEqual([['p1r2', 'p2r2', 'p1r1', 'p1r3'], 1]);
  const moved = await result.fix({ action: 'move', regionId: 'p1r3', to: { before: 'p1r2' } });
  expect(moved.match(/Three|Two|One/g)).toEqual(['Three', 'Two', 'One']);
  expect(result.parseAgain()).toBe(moved);
});

test.each([
  ['mine', 'It is read at ten.'],
  ['new', 'It is read at noon.'],
])('a conflict shows both versions, and is settled for "%s"', async (keep, sentence) => {
  const page = (time, end = 'End.') => [
    prose('text', 0.2, `Each gauge is a funnel. It is read at ${time}.`),
    prose('text', 0.4, end),
  ];
  const result = resultOf(page('nine'));
  result.type('nine', 'ten');
  result.parseAgain(page('noon'));
  const mine = pageViewsOf(result.map)[0].regions.find(({ rival }) => rival);
  expect([mine.markdown, mine.rival]).toEqual([expect.stringContaining('ten'), expect.stringContaining('noon')]);
  expect(await result.fix({ action: 'resolve', regionId: mine.id, keep })).toBe(
    `Each gauge is a funnel. ${sentence}\n\nEnd.\n`,
  );
  expect(result.parseAgain(page('noon', 'Done.'))).toBe(`Each gauge is a funnel. ${sentence}\n\nDone.\n`);
  expect(result.map.pages[0].regions.flatMap(({ flags }) => flags)).toEqual([]);
});

test('a flagged value is retyped as plain text', async () => {
  const flags = [{ code: 'uncertain', message: 'Blurred.', span: { text: '87', start: 4, end: 6 } }];
  const result = resultOf([prose('text', 0.1, 'Pay 87 now', { flags })]);
  expect(await result.fix({ action: 'retype', regionId: 'p1r1', flag: 0, text: '<b>\n81' })).toBe('Pay \\<b> 81 now\n');
  expect(result.region('p1r1').flags).toEqual([]);
});
