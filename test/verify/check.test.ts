import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HPD_MODEL } from '../../server/api/modelCards';
import { composeRegions } from '../../server/markdown/page';
import { textOf } from '../../server/core/block';
import { profileOf } from '../../server/models/profiles';
import { readPage } from '../../server/pipeline/readPage';
import { adjudicate } from '../../server/verify/adjudicate';
import { lineAt, analyseWith } from '../support/analysis';
import { GRANITE_PROFILE } from '../support/readings';

const row = (y) => [95, y - 2, 900, y + 22];
const said = (text, y, rest = {}) => ({ kind: 'text', text, box: row(y), flags: [], reader: 'model', ...rest });
const codes = ({ flags }) => flags.map(({ code }) => code);

/** `page` is the model's reading of the page, and `fork` its reading of one box. */
async function check(analysis, page, options = {}) {
  const { fork = () => '', effort = 'balanced', profile = GRANITE_PROFILE, isOnCpu = false } = options;
  const calls = [];
  const reading = (blocks) => ({ blocks, raw: 'raw', seconds: 0, tokens: 1, passes: 1, branches: 1, drafters: {} });
  const model = {
    profile,
    isAccelerated: async () => !isOnCpu,
    open: async (only) => (calls.push(['open', only]), { tiles: 1, seconds: {} }),
    read: async () => (calls.push(['read']), reading(page)),
    async readBoxes(boxes) {
      calls.push(['fork', boxes.length]);
      return reading(boxes.map((request) => ({ ...said(fork(request), 0), ...request })));
    },
  };
  const { blocks } = await readPage(analysis, effort, model);
  return { calls, regions: composeRegions(blocks, { page: 1, tables: 'auto' }) };
}

test('with no second reader, a letter in a number is flagged', async () => {
  const { regions } = await check(analyseWith([lineAt(100, 300, 'Step Ø1 of the plan', 'ink')]), [
    said('Step Ø1 of the plan', 300, { box: [95, 298, 290, 322] }),
  ]);
  expect(regions[0].flags).toMatchObject([{ code: 'uncertain', span: { text: 'Ø1' } }]);
});

const one = async (seen, read, rest) =>
  (await check(analyseWith([lineAt(100, 300, seen)]), [said(read, 300, rest)])).regions[0];

describe('against the line reader', () => {
  test.each([
    [
      'a typo stays as printed',
      'We recieve the goods on Monday',
      'We receive the goods on Monday',
      'We recieve the goods on Monday',
    ],
    [
      'skipped words come back',
      'The red ferry leaves at seven',
      'The ferry leaves at seven',
      'The red ferry leaves at seven',
    ],
    [
      'words with no ink go',
      'The ferry leaves at seven sharp',
      'The ferry never ever leaves at seven sharp',
      'The ferry leaves at seven sharp',
    ],
    [
      'so does a short one',
      'The tenant is liable for it',
      'The tenant is not liable for it',
      'The tenant is liable for it',
    ],
    [
      'signs are compared',
      'Pay -€500 if the dose is < .5 mg',
      'Pay $500 if the dose is > 5 mg',
      'Pay -€500 if the dose is < .5 mg',
    ],
    [
      'a zero is not an o',
      'Printed in 2oo9 in the north',
      'Printed in 2009 in the north',
      'Printed in 2009 in the north',
    ],
    [
      'spacing and quotes are no doubt',
      'He said “ten , or more” twice',
      "He said 'ten, or more' twice",
      "He said 'ten, or more' twice",
    ],
  ])('%s', async (_, seen, read, markdown) => expect(await one(seen, read)).toMatchObject({ markdown, flags: [] }));

  test.each([
    ['1,250.00@0.95', '1,260.00'],
    ['1,250.00@0.95', '1.250.00'],
    ['-125@0.95', '125'],
  ])('%s against %s is flagged, with its span and the other reading', async (seen, read) => {
    const { markdown, flags } = await one(`* Total due now ${seen} in euros`, `* Total due now ${read} in euros`);
    expect(flags).toMatchObject([{ code: 'disagreement', other: { text: read, reader: 'model' } }]);
    expect(markdown.slice(flags[0].span.start, flags[0].span.end)).toBe(seen.split('@')[0]);
  });

  test('a fresh reading that agrees resolves the doubt', async () => {
    const analysis = analyseWith([lineAt(100, 300, 'The total is 1250@0.95 euros')]);
    const { regions, calls } = await check(analysis, [said('The total is 1260 euros', 300)], {
      fork: () => 'The total is 1250 euros',
    });
    expect(regions).toMatchObject([{ markdown: 'The total is 1250 euros', flags: [] }]);
    expect(calls.map(([name]) => name)).toEqual(['open', 'read', 'fork']);
  });

  test('a skipped paragraph is put in its place, and an invented one is dropped', async () => {
    const texts = ['The first paragraph is here.', 'The model skips this one.', 'The last paragraph follows it.'];
    const analysis = analyseWith(texts.map((text, at) => lineAt(100, 300 + 100 * at, text)));
    const { regions } = await check(analysis, [
      said(texts[0], 300),
      said(texts[2], 500),
      said('I was born in a small town.', 700),
    ]);
    expect(regions.map(({ markdown, reader }) => [markdown, reader])).toEqual(
      texts.map((text, at) => [text, at === 1 ? 'line-reader' : 'model']),
    );
  });

  test('text in the middle of the page is never furniture', async () => {
    expect(await one('Keep this line', 'Keep this line', { kind: 'footer' })).toMatchObject({ kind: 'text' });
  });

  test('a table has the printed digits, each in its own cell', async () => {
    const cells = [
      ['Site', 'May', 'June'],
      ['Ridge', '112', '96'],
      ['Mill', '87', '71'],
    ];
    const analysis = analyseWith(
      cells.flatMap((texts, y) => texts.map((text, x) => lineAt(100 + 200 * x, 300 + 30 * y, text))),
    );
    const rows = cells.map((texts) =>
      texts.map((text) => ({ text: { 112: '172', 87: '71', 71: '87' }[text] ?? text, rowSpan: 1, columnSpan: 1 })),
    );
    const { regions } = await check(analysis, [{ ...said('', 0), kind: 'table', rows, box: [90, 290, 600, 390] }]);
    expect(regions).toMatchObject([
      { markdown: expect.stringContaining('| Ridge | 112 | 96 |\n| Mill | 87 | 71 |'), flags: [] },
    ]);
  });

  test.each([
    ['x = \\frac { 12 } { y }', []],
    ['x = \\frac { 17 } { y }', ['disagreement']],
    ['x = \\frac { 1200 } { y }', ['disagreement']],
    ['x = \\frac { 12 } { y', ['malformed']],
  ])('the formula %s gets %j', async (latex, expected) =>
    expect(codes(await one('x = 12 y', latex, { kind: 'formula' }))).toEqual(expected),
  );

  test.each([
    ['Target = 12', []],
    ['Targe = 12', ['disagreement']],
  ])('a word in the formula %s gets %j', async (latex, expected) =>
    expect(codes(await one('Target = 12', latex, { kind: 'formula' }))).toEqual(expected),
  );

  test('a formula that is read from marks with no writing is flagged, though both readings agree', async () => {
    const analysis = analyseWith([], { sort: 'digital' });
    analysis.blocks = [{ ...said('', 300, { kind: 'formula', reader: 'line-reader' }), lines: [], needsModel: true }];
    const { regions } = await check(analysis, [], { fork: () => 'x = y' });
    expect(regions.map(codes)).toEqual([['invented']]);
  });

  test.each([
    ['m-1', '$$m-1$$', []],
    ['m-2', '$$m\\square 1$$', ['disagreement']],
  ])("the model's %s for a formula with an unnamed glyph gives %s", async (latex, markdown, expected) => {
    const line = lineAt(100, 300, 'm?1', 'text-layer');
    line.words[0].glyphs = [...'m\uFFFD1'].map((text) => ({ text }));
    const analysis = analyseWith([], { sort: 'digital' });
    const draft = said('m\\square 1', 300, { kind: 'formula', reader: 'text-layer' });
    analysis.blocks = [{ ...draft, lines: [line], needsModel: true }];
    const { regions } = await check(analysis, [], { fork: () => latex });
    expect([regions[0].markdown, codes(regions[0])]).toEqual([markdown, expected]);
  });

  test('whatever the model says, each sure word is in the output once', () => {
    const word = fc.stringMatching(/^[bcdfghkmnp]{4,8}$/);
    const block = fc.record({
      y: fc.integer({ min: 250, max: 620 }),
      words: fc.array(fc.oneof(word, fc.nat(23)), { maxLength: 8 }),
      kind: fc.constantFrom('text', 'list', 'caption', 'figure', 'code', 'checkbox', 'table', 'heading', 'footer'),
    });
    return fc.assert(
      fc.asyncProperty(
        fc.uniqueArray(word, { minLength: 24, maxLength: 24 }),
        fc.array(block, { maxLength: 6 }),
        async (words, blocks) => {
          const analysis = analyseWith(
            [0, 1, 2, 3].map((at) => lineAt(100, 300 + 80 * at, words.slice(6 * at, 6 * at + 6).join(' '))),
          );
          const page = blocks.map(({ y, kind, words: own }) =>
            said(own.map((pick) => words[pick] ?? pick).join(' '), y, {
              kind,
              rows: [],
              depth: 0,
              level: 1,
              language: '',
              checked: false,
            }),
          );
          const written = (await check(analysis, page)).regions.flatMap(
            ({ markdown }) => markdown.match(/[a-z]+/g) ?? [],
          );
          expect(written.sort()).toEqual(words.toSorted());
        },
      ),
    );
  });
});

describe('against ink alone', () => {
  const PRINTED = 'Ferries sail hourly from 0700 onwards';
  const analysis = analyseWith([lineAt(100, 300, PRINTED, 'ink')]);
  const regionFor = async (first, second, rest) =>
    (await check(analysis, [said(first, 300, { box: analysis.blocks[0].box, ...rest })], { fork: () => second }))
      .regions[0];

  test('a sure reading of the right length has no flag', async () => {
    expect(await regionFor(PRINTED, '')).toMatchObject({ markdown: PRINTED, flags: [] });
  });

  test('an unsure number is read again, and the surer reading is flagged where the two differ', async () => {
    const { flags } = await regionFor(PRINTED, PRINTED.replace('0700', '0100'), {
      unsure: [{ text: '0700', confidence: 0.55 }],
    });
    expect(flags).toMatchObject([{ code: 'disagreement', span: { text: '0100' }, other: { text: '0700' } }]);
  });

  test('a reading that is too long or too short for its ink is flagged', async () => {
    const long = `${PRINTED} and all through the long winter nights`;
    expect([codes(await regionFor(long, long)), codes(await regionFor('Ferries sail', 'Ferries sail'))]).toEqual([
      ['invented'],
      ['omitted'],
    ]);
  });

  test('equal rows are counted by their lines', async () => {
    const rows = analyseWith([0, 1, 2, 3].map((at) => lineAt(100, 300 + 24 * at, PRINTED, 'ink')));
    const { regions } = await check(rows, [], { fork: () => Array(9).fill(PRINTED).join(' ') });
    expect(regions).toMatchObject([{ markdown: Array(4).fill(PRINTED).join(' ') }]);
  });

  test("a table's equal rows are counted by their lines too", async () => {
    const lines = [0, 1, 2, 3].map((at) => lineAt(100, 300 + 24 * at, PRINTED, 'ink'));
    const rows = Array(6).fill([{ text: PRINTED, header: false, rowSpan: 1, columnSpan: 1 }]);
    const table = said('', 300, { kind: 'table', rows, box: [95, 298, 900, 394] });
    const draft = { ...table, rows: [], lines, reader: 'ink' };
    const block = adjudicate({ draft, readings: [table] }, analyseWith(lines).primitives, GRANITE_PROFILE);
    expect(block.rows).toHaveLength(4);
  });

  test('ink that the model skipped is forked, and flagged if that reads nothing', async () => {
    expect((await check(analysis, [], { fork: () => PRINTED })).regions).toMatchObject([
      { markdown: PRINTED, flags: [] },
    ]);
    expect((await check(analysis, [])).regions).toMatchObject([{ markdown: '', flags: [{ code: 'omitted' }] }]);
  });
});

test("the model's box is shown as being read before it has any text", async () => {
  const analysis = analyseWith([
    lineAt(100, 300, 'A heading of unread ink', 'ink'),
    lineAt(100, 900, 'More of it', 'ink'),
  ]);
  const shown = [];
  const model = {
    profile: GRANITE_PROFILE,
    open: async () => ({ tiles: 1, seconds: {} }),
    async read(onFinished) {
      onFinished([said('', 300, { kind: 'heading', level: 1, isPending: true })]);
      throw new Error('enough');
    },
  };
  await expect(readPage(analysis, 'thorough', model, (blocks) => shown.push(blocks))).rejects.toThrow('enough');
  expect(shown[1][0]).toMatchObject({ kind: 'heading', text: '', state: 'reading', box: row(300) });
  expect(shown.map(({ length }) => length)).toEqual([2, 2]);
});

describe('what the model is asked', () => {
  const own = lineAt(100, 300, 'The file gives this text itself.', 'text-layer');

  test('nothing for a plain digital page, a page with no writing, or at fast', async () => {
    expect((await check(analyseWith([own], { sort: 'digital' }), [])).calls).toEqual([]);
    expect(await check(analyseWith([]), [said('Once upon a time', 300)])).toEqual({ calls: [], regions: [] });
    expect((await check(analyseWith([lineAt(100, 300, 'Unread ink', 'ink')]), [], { effort: 'fast' })).calls).toEqual(
      [],
    );
  });

  test('only the box of a doubtful region on a digital page', async () => {
    const analysis = analyseWith([own, lineAt(100, 600, 'Words drawn as curves', 'ink')], { sort: 'digital' });
    const { calls } = await check(analysis, [], { fork: () => 'Words drawn as curves' });
    expect(calls).toEqual([
      ['open', [analysis.blocks[1].box]],
      ['fork', 1],
    ]);
  });

  test('on a CPU, only the regions of a scan whose words are in doubt', async () => {
    const sure = lineAt(100, 300, 'The ferry leaves the harbour at seven.');
    expect((await check(analyseWith([sure]), [], { isOnCpu: true })).calls).toEqual([]);
    const analysis = analyseWith([sure, lineAt(100, 600, 'Tickets are sold at the kiosc@0.4')]);
    const { calls, regions } = await check(analysis, [], {
      isOnCpu: true,
      fork: () => 'Tickets are sold at the kiosk',
    });
    expect(calls).toEqual([
      ['open', [analysis.blocks[1].box]],
      ['fork', 1],
    ]);
    expect(regions[1].markdown).toContain('kiosk');
  });

  test('all of a scan on a GPU or a server, and wherever OCR has read little of it', async () => {
    const calledFor = async (source, isOnCpu) =>
      (await check(analyseWith([lineAt(100, 300, 'The ferry leaves at seven.', source)]), [], { isOnCpu })).calls[1];
    expect([await calledFor('line-reader', false), await calledFor('ink', true)]).toEqual([['read'], ['read']]);
  });

  test("everything at thorough, where the file's own text still wins", async () => {
    const { regions, calls } = await check(
      analyseWith([own], { sort: 'digital' }),
      [said('The file gives that text itself.', 300, { kind: 'heading', level: 1 })],
      { effort: 'thorough' },
    );
    expect([calls, regions]).toMatchObject([
      [['open', undefined], ['read']],
      [{ markdown: `## ${textOf(analyseWith([own]).blocks[0])}`, reader: 'text-layer', flags: [] }],
    ]);
  });
});

describe('beside a word that is hard to read', () => {
  const START = 'Both pedals control the usual functions, such as stop, play and';

  test('sure words that the model skipped come back', async () => {
    const region = await one(`${START} recrd@0.5 in any order you like`, `${START} record`);
    expect([region.markdown, codes(region)]).toEqual([`${START} recrd in any order you like`, ['disagreement']]);
  });

  test('a lone accent on a capital goes only where it is doubtful', async () => {
    expect((await one(`${START} LOCÄTE@0.6`, `${START} LOCATE`)).markdown).toBe(`${START} LOCATE`);
    expect((await one(`${START} CAFÉ`, `${START} CAFE`)).markdown).toBe(`${START} CAFÉ`);
  });
});

test("an item that the model skips, under the last one's box, is an item of its own", async () => {
  const items = ['Two pedals may be assigned to any of the usual functions', 'Four outputs send pulses'];
  const analysis = analyseWith(items.map((item, at) => lineAt(100, 300 + 26 * at, `• ${item}`)));
  const { regions } = await check(analysis, [
    said(items[0], 300, { kind: 'list', depth: 0, box: [95, 298, 900, 348] }),
  ]);
  expect(regions.map(({ markdown }) => markdown)).toEqual(items.map((item) => `- ${item}`));
});

describe("by the model's profile", () => {
  const HAN_PROFILE = profileOf(HPD_MODEL);

  test('a Chinese region is sent only to a model whose card lists Han', async () => {
    const analysis = analyseWith([lineAt(100, 300, '今天的天气很好@0.75')], { sort: 'digital' });
    const fork = () => '今天的天气很好';
    expect((await check(analysis, [], { fork })).calls).toEqual([]);
    const { calls, regions } = await check(analysis, [], { fork, profile: HAN_PROFILE });
    expect(calls.map(([name]) => name)).toEqual(['open', 'fork']);
    expect(regions).toMatchObject([{ markdown: '今天的天气很好', reader: 'model', flags: [] }]);
  });

  test("Granite's repairs are not applied to another model", async () => {
    const analysis = analyseWith([lineAt(100, 300, 'x = 12 y')]);
    const page = [said('x = \\frac{12}{y}', 300, { kind: 'formula' })];
    expect((await check(analysis, page)).regions[0].markdown).toBe('$$x=\\frac{12}{y}$$');
    expect((await check(analysis, page, { profile: HAN_PROFILE })).regions[0].markdown).toBe('$$x = \\frac{12}{y}$$');
  });
});
