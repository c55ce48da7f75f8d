import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holdsCentreOf } from '../../server/core/geometry';
import { setUp } from '../support/session';

/** Words in rows of four, each with its box. A row is one font size high. */
function printed(name, [left, top], rows, more = {}) {
  const words = Array.from({ length: 4 * rows }, (_, at) => {
    const [x, y] = [left + 0.1 * (at % 4), top + 0.02 * Math.floor(at / 4)];
    return { text: `${name}${at}`, box: [x, y, x + 0.09, y + 0.02] };
  });
  const markdown = words.map(({ text }) => text).join(' ');
  const box = [left, top, left + 0.39, top + 0.02 * rows].map((side) => Number(side.toFixed(4)));
  return { words, region: { markdown, box, features: { size: 20, lines: rows }, ...more } };
}

// Two columns, whose paragraphs end at different heights.
const PAGE = [
  printed('A', [0.05, 0.1], 3),
  printed('B', [0.05, 0.18], 5),
  printed('C', [0.05, 0.3], 1),
  printed('D', [0.55, 0.1], 6),
];
const WORDS = PAGE.flatMap(({ words }) => words);
const REGIONS = PAGE.map(({ region }) => region);

/** Reads the words whose centres are in the box. */
const reader = {
  async readBox(_, { id, box, kind = 'text' }) {
    const markdown = WORDS.flatMap((word) => (holdsCentreOf(box, word.box) ? word.text : [])).join(' ');
    return { regions: [{ id, kind, box, markdown, reader: 'model', flags: [] }], figures: [] };
  },
};

async function parsedPage(regions = REGIONS) {
  const session = setUp();
  await session.parse([regions]);
  const type = (from, to) => writeFileSync(session.paths.markdown, session.text().replace(from, to));
  const regionsNow = async () => (await session.file.current()).pages[0].regions;
  return { ...session, type, regionsNow, fix: (correction) => session.fix(correction, reader) };
}
const draw = (box) => ({ action: 'draw', page: 1, box });

test('wherever a box is drawn, each word stays in the Markdown exactly once', async () => {
  const { fix, text } = await parsedPage();
  const [across, down] = [fc.nat(100).map((n) => n / 100), fc.nat(150).map((n) => 0.07 + n / 500)];
  const boxes = fc
    .tuple(across, down, across, down)
    .map(([a, b, c, d]) => [Math.min(a, c), Math.min(b, d), Math.max(a, c), Math.max(b, d)]);
  let read = 0;
  await fc.assert(
    fc.asyncProperty(boxes, async (box) => {
      const refusal = await fix(draw(box)).then(
        () => undefined,
        ({ message }) => message,
      );
      expect(text().match(/\w+/g).sort()).toEqual(WORDS.map((word) => word.text).sort());
      if (refusal) return void expect(refusal).toMatch(/cuts across|nothing could be read|not on the page/);
      read++;
      await fix({ action: 'undo' });
    }),
    { numRuns: 60 },
  );
  expect(read).toBeGreaterThan(20);
});

test.each([
  ['Read Region Again', { action: 'read', regionId: 'p1r2' }],
  ['Read as Code', { action: 'read', regionId: 'p1r2', kind: 'code' }],
  ['its box, moved', { action: 'read', regionId: 'p1r2', box: [0.04, 0.175, 0.45, 0.285] }],
  ["a neighbour's box, pulled over it", { action: 'read', regionId: 'p1r1', box: [0.05, 0.1, 0.44, 0.22] }],
  ['a box over all of it', draw([0.02, 0.17, 0.5, 0.29])],
  ['a box over a part of it', draw([0.1, 0.2, 0.3, 0.24])],
])('%s replaces an edit only once the user has agreed', async (_, correction) => {
  const { fix, text, type } = await parsedPage();
  type('B7', 'mine');
  const edited = text();
  expect(await fix(correction)).toEqual({ changed: false, editsAtStake: [expect.stringContaining('B6 mine B8')] });
  expect(text()).toBe(edited);
  await fix({ ...correction, replacesEdits: true });
  expect(text().match(/\w+/g)).toEqual(WORDS.map((word) => word.text));
});

test('a box that only grazes an edited neighbour leaves it alone, without a question', async () => {
  const { fix, text, type, regionsNow } = await parsedPage();
  type('A11', 'mine');
  const edited = text();
  expect(await fix(draw([0.02, 0.155, 0.555, 0.305]))).toEqual({ regionId: 'p1r2', changed: false });
  expect([text(), (await regionsNow())[1].box]).toEqual([edited, [0.02, 0.16, 0.55, 0.3]]);
});

test('a box inside a region reads it as the kind that it is', async () => {
  const { fix, regionsNow } = await parsedPage(REGIONS.with(2, { ...REGIONS[2], kind: 'caption' }));
  await fix(draw([0.1, 0.302, 0.2, 0.318]));
  expect((await regionsNow())[2]).toMatchObject({ ...REGIONS[2], kind: 'caption', corrected: true, features: {} });
});

test('text inside a picture, or where nothing was read, is added, and the picture stays', async () => {
  const picture = { kind: 'figure', markdown: '![Figure](a.assets/p1r2.png)', png: 'png', box: [0, 0.17, 0.5, 0.29] };
  const { fix, text } = await parsedPage([REGIONS[0], picture]);
  await fix(draw([0.04, 0.18, 0.45, 0.2]));
  await fix(draw([0.04, 0.3, 0.45, 0.32]));
  expect(
    text()
      .match(/Figure|[BC]\d+/g)
      .sort()
      .join(' '),
  ).toBe('B0 B1 B2 B3 C0 C1 C2 C3 Figure');
});

test('a region is split by cutting its box short, and drawing over the rest', async () => {
  const { fix, text } = await parsedPage();
  await fix({ action: 'read', regionId: 'p1r1', box: [0.05, 0.1, 0.44, 0.12] });
  await fix(draw([0.04, 0.118, 0.45, 0.165]));
  expect(text()).toMatch(/^A0 A1 A2 A3\n\nA4 [^\n]* A11\n\nB0 /);
});
