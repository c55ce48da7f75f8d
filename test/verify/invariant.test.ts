import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { textOf } from '../../server/core/block';
import { boxAround, grow } from '../../server/core/geometry';
import { lineOf } from '../../server/core/lines';
import { buildBlock } from '../../server/layout/assembler/blocks';
import { blocksAfter, cellsOf, readingOf } from '../support/readings';
import { lineAt, analyseWith } from '../support/analysis';

const KINDS = ['text', 'heading', 'list', 'caption', 'checkbox', 'code', 'formula', 'table', 'figure'];
const MEASURED = ['█', '_____', '☐', '☑'];
const LOOP = 'again and yet more';
const UNREAD = '?';

/** A word that starts with UNREAD is only ink. */
function printed(x, y, texts, source, look = {}) {
  const { words } = lineAt(x, y, texts.map((text) => text.replace(/^\?/, '')).join(' '), source);
  const ink = { text: '', source: 'ink', confidence: 0 };
  return lineOf(words.map((word, at) => ({ ...word, ...look, ...(texts[at].startsWith(UNREAD) && ink) })));
}

const textBlock = (kind, lines, more = {}) =>
  buildBlock({ kind, lines, box: boxAround(lines), score: 1, ...more }, { lines });

function analysisOfBlocks(blocks) {
  const lines = blocks.flatMap((block) => block.lines);
  return { ...analyseWith([]), blocks, primitives: { ...analyseWith([]).primitives, lines } };
}

function tableBlock(top, rows, source) {
  const lines = rows.flatMap((row, y) => row.map((text, x) => printed(100 + 200 * x, top + 30 * y, [text], source)));
  const read = rows.map((row) => row.map((text) => (text.startsWith(UNREAD) ? '' : text)));
  return textBlock('table', lines, { rows: cellsOf(read), score: 0 });
}

describe('whatever the model reads', () => {
  const word = fc.stringMatching(/^[bdfgkmnp][aeu][bdfgkmnp][aeu][bdfgkmnp]{1,3}$/);
  const change = fc.record({
    how: fc.constantFrom('drop', 'replace', 'insert', 'swap', 'script', 'unmark'),
    at: fc.nat(),
  });
  const hostility = fc.record({
    kind: fc.option(fc.constantFrom(...KINDS), { freq: 2 }),
    changes: fc.array(change, { maxLength: 3 }),
    loop: fc.option(fc.record({ copies: fc.integer({ min: 12, max: 30 }), isFlagged: fc.boolean() }), { freq: 2 }),
    columns: fc.integer({ min: 1, max: 4 }),
    keepsLines: fc.boolean(),
    // The model's box may be far too wide, or reach over the next block.
    reach: fc.tuple(fc.constantFrom(0, 0, 1200), fc.constantFrom(0, 0, 0, -30, 150)),
  });
  const page = fc.record({
    words: fc.uniqueArray(word, { minLength: 42, maxLength: 42 }),
    source: fc.constantFrom('text-layer', 'line-reader'),
    // These stand in for words of the paragraph and of the table.
    inProse: fc.array(fc.tuple(fc.nat(13), fc.constantFrom(...MEASURED, `${UNREAD}ink`)), { maxLength: 3 }),
    unreadShare: fc.constantFrom(0, 0, 0.85),
    inCell: fc.constantFrom(...MEASURED, '–', '(12)'),
    codeLines: fc.integer({ min: 1, max: 3 }),
    readings: fc.array(hostility, { minLength: 4, maxLength: 4 }),
    forked: hostility,
  });

  function draw({ words, source, inProse, unreadShare, inCell, codeLines }) {
    const prose = words.slice(0, 14).map((text, at) => (at < 14 * unreadShare ? UNREAD + text : text));
    for (const [at, text] of inProse) prose[at] = text;
    const code = Array.from({ length: codeLines }, (_, at) => [`${words[14 + 2 * at]}()`, '=', words[15 + 2 * at]]);
    const items = [0, 1].map((at) => ['•', ...words.slice(20 + 4 * at, 24 + 4 * at)]);
    const cells = [words.slice(28, 31), [words[31], inCell, '407'], [words[32], '58', '1,920']];
    const blocks = [
      textBlock(
        'text',
        [0, 1].map((at) => printed(100, 200 + 26 * at, prose.slice(7 * at, 7 * at + 7), source)),
      ),
      textBlock(
        'code',
        code.map((texts, at) => printed(100 + 40 * at, 330 + 26 * at, texts, source, { monospace: true })),
      ),
      ...items.map((texts, at) => textBlock('list', [printed(100, 480 + 26 * at, texts, source)])),
      tableBlock(620, cells, source),
    ];
    const regions = [
      { kind: 'text', box: blocks[0].box, rows: [prose] },
      { kind: 'code', box: blocks[1].box, rows: code },
      { kind: 'list', box: boxAround(blocks.slice(2, 4)), rows: items },
      { kind: 'table', box: blocks[4].box, rows: cells },
    ];
    return { analysis: analysisOfBlocks(blocks), regions, prose, cells };
  }

  function misread({ kind: own, box, rows }, { kind, changes, loop, columns, keepsLines, reach }) {
    let texts = rows.flat().map((text) => text.replace(UNREAD, ''));
    for (const { how, at: pick } of changes) {
      const at = pick % texts.length;
      if (how === 'drop' && texts.length > 1) texts.splice(at, 1);
      if (how === 'replace') texts[at] = 'wrong';
      if (how === 'insert') texts.splice(at, 0, 'not');
      if (how === 'swap') texts = texts.with(at, texts.at(at - 1)).with(at - 1, texts[at]);
      if (how === 'script') texts[at] = 'неправильно';
      if (how === 'unmark') texts = texts.map((text) => ({ '█': 'Smith', '☐': '☑', '–': '1' })[text] ?? text);
    }
    if (loop) texts.push(...Array(loop.copies).fill(LOOP));
    const width = keepsLines ? rows[0].length : columns;
    const cut = Array.from({ length: Math.ceil(texts.length / width) }, (_, y) =>
      Array.from({ length: width }, (_, x) => texts[y * width + x] ?? ''),
    );
    const lines = cut.map((row) => row.join(' '));
    const chosen = kind ?? own;
    const content = chosen === 'table' ? cut : lines.join(chosen === 'code' && keepsLines ? '\n' : ' ').trim();
    const [left, top, right, bottom] = grow(box, 3);
    return readingOf(
      chosen,
      content,
      [left, top, right + reach[0], bottom + reach[1]],
      loop?.isFlagged ? ['repetition'] : [],
    );
  }

  test('trusted words, lines and kinds stay, and no loop is written', () =>
    fc.assert(
      fc.asyncProperty(page, async (plan) => {
        const { analysis, regions, prose, cells } = draw(plan);
        const read = regions.map((region, at) => misread(region, plan.readings[at]));
        const fork = ({ kind, box }) =>
          misread(regions.find((region) => region.box[3] > box[1]) ?? regions[3], { ...plan.forked, kind });
        const blocks = await blocksAfter(analysis, read, fork);
        const all = blocks.map(textOf).join(' ');
        const written = all.split(/\s+/);

        const trusted = prose.filter((text) => !text.startsWith(UNREAD));
        let cursor = 0;
        for (const text of trusted)
          expect((cursor = written.indexOf(text, cursor) + 1), `${text} in ${all}`).toBeGreaterThan(0);
        if (trusted.length === prose.length) {
          const letters = (texts) => texts.join('').replace(/[\s•]/g, '');
          expect(letters([all])).toBe(letters(analysis.blocks.map(textOf)));
          expect(blocks.map(({ kind }) => kind)).not.toContain('formula');
          expect(blocks.map(({ kind }) => kind)).not.toContain('checkbox');
        }
        for (const block of blocks) expect(textOf(block).split(LOOP).length - 1).toBeLessThanOrEqual(1);

        const listing = blocks.find((block) => textOf(block).includes(`${plan.words[14]}()`));
        expect(listing.kind).toBe('code');
        for (const line of analysis.blocks[1].text.split('\n')) expect(listing.text.split('\n')).toContain(line);
        const items = [20, 24].map((at) => blocks.find((block) => textOf(block).split(/\s/).includes(plan.words[at])));
        if (items[0].kind !== 'code' && items[0].kind !== 'table') expect(items[0]).not.toBe(items[1]);
        const rows = blocks.flatMap((block) => (block.kind === 'table' ? block.rows : []));
        for (const row of cells.slice(1))
          expect(
            rows.map((own) =>
              own
                .map(({ text }) => text)
                .filter(Boolean)
                .join(' '),
            ),
          ).toContain(row.join(' '));
      }),
    ));
});

const around = (analysis) => grow(boxAround(analysis.primitives.lines), 3);
const linesOf = (texts, source, look) =>
  texts.map((text, at) => printed(100, 300 + 26 * at, text.split(' '), source, look));
const shown = (blocks) => blocks.map((block) => [block.kind, textOf(block)]);
const codesOf = (blocks) => blocks.flatMap(({ flags }) => flags.map(({ code }) => code));
const textsOf = ({ rows }) => rows.map((row) => row.map(({ text }) => text));

/** The model gives this reading of the page's one block, for the page and for any box. */
function readAs(analysis, kind, content, codes) {
  const reading = readingOf(kind, content, around(analysis), codes);
  return blocksAfter(analysis, [reading], () => reading);
}

describe('a kind needs evidence', () => {
  test.each([
    ['0→temp', '0 \\rightarrow t e m p', 'text'],
    ['The sum is never less than zero.', '\\text{The sum is never less than zero.}', 'text'],
    ['Set x = 5 and then stop', 'Set x = 5 and then stop', 'text'],
    ['2024', '2 0 2 4', 'text'],
    ['Irotation', 'I _ { r o t a t i o n }', 'formula'],
    ['Area = 12 r', 'Area = 12 r', 'formula'],
    ['sin x + cos y', '\\sin x + \\cos y', 'formula'],
  ])('%s, read as the formula %s, is %s', async (text, latex, kind) => {
    const blocks = await readAs(analyseWith(linesOf([text], 'line-reader')), 'formula', latex);
    expect(blocks).toMatchObject([kind === 'text' ? { kind, text } : { kind }]);
  });

  test('words over and under a bar may be a fraction', async () => {
    const lines = linesOf(['the useful work done', 'the whole heat given'], 'line-reader');
    const analysis = analyseWith(lines, { bars: [[95, 322, 300, 324]] });
    const latex = '\\frac{\\text{the useful work done}}{\\text{the whole heat given}}';
    expect(shown(await readAs(analysis, 'formula', latex))).toEqual([['formula', latex]]);
  });

  test.each(['code', 'table', 'checkbox', 'figure'])('a paragraph is no %s', async (kind) => {
    const texts = ['The ferry leaves the north pier at seven and', 'comes back well before the shops have shut.'];
    const content = kind === 'table' ? texts.map((text) => [text.slice(0, 20), text.slice(20)]) : texts.join('\n');
    const blocks = await readAs(analyseWith(linesOf(texts, 'line-reader')), kind, content);
    expect(shown(blocks)).toEqual([['text', texts.join(' ')]]);
  });

  test('a box that only the model has judged is kept, with a flag', async () => {
    const analysis = analyseWith(linesOf(['Send me the bill'], 'line-reader'), { graphics: [[70, 302, 86, 318]] });
    const blocks = await readAs(analysis, 'checkbox', 'Send me the bill');
    expect([shown(blocks), codesOf(blocks)]).toEqual([[['checkbox', 'Send me the bill']], ['uncertain']]);
  });

  test('short lines that the analysis parts are not run together, and a wrapped paragraph is joined', async () => {
    const joined = async (texts) => {
      const analysis = analysisOfBlocks(linesOf(texts, 'line-reader').map((line) => textBlock('text', [line])));
      return (await readAs(analysis, 'text', texts.join(' '))).map(textOf);
    };
    const steps = ['Reading the settings', 'Two files were checked and neither of them had errors'];
    expect(await joined(steps)).toEqual(steps);
    expect(await joined(steps.toReversed())).toEqual([steps.toReversed().join(' ')]);
  });

  test('the items of a list are no paragraphs', async () => {
    const lines = linesOf(['1. Open the valve by hand', '2. Read the gauge'], 'text-layer');
    const analysis = analyseWith(lines);
    const read = analysis.blocks.map(({ text, box }) => readingOf('text', text, box));
    expect(await blocksAfter(analysis, read)).toMatchObject([{ kind: 'list' }, { kind: 'list' }]);
  });

  test('a listing keeps its lines, and its closing brace', async () => {
    const lines = [
      [100, 'while (i < n) {'],
      [140, 'sum += r[i++];'],
      [100, '}'],
    ].map(([x, text], at) => printed(x, 300 + 26 * at, text.split(' '), 'line-reader', { monospace: true }));
    const blocks = await readAs(analyseWith(lines), 'text', 'while (i < n) { sum += r[i++]; }');
    expect(blocks).toMatchObject([{ kind: 'code', text: expect.stringMatching(/^while .*\{\n +sum .*;\n\}$/) }]);
  });
});

describe('trusted words', () => {
  test("the PDF's own word stays beside ink that only the model has read", async () => {
    const analysis = analyseWith(linesOf(['Pay ?the ?sum ?of ?just 350 ?crowns ?before ?noon'], 'text-layer'));
    for (const number of ['850', '3500', '']) {
      const blocks = await readAs(analysis, 'text', `Pay the sum of just ${number} crowns before noon`);
      expect(shown(blocks)).toEqual([['text', 'Pay the sum of just 350 crowns before noon']]);
    }
  });

  test("a formula may not change the PDF's own digits", async () => {
    const analysis = analyseWith(linesOf(['y = 120 x'], 'text-layer'));
    for (const latex of ['y = 720 x', 'y = 210 x'])
      expect(shown(await readAs(analysis, 'formula', latex))).toEqual([['text', 'y = 120 x']]);
  });

  test.each([
    ['The claim of █ was heard in May', 'The claim of John Smith was heard in May'],
    ['The claim of █ was heard in May', 'The claim of was heard in May'],
    ['Water boils at _____ degrees in the open', 'Water boils at 100 degrees in the open'],
    ['Were they restated? ☐ Yes ☑ No', 'Were they restated? ☑ Yes No'],
  ])('%s stays against %s, also where the rest is only ink', async (text, read) => {
    const inked = text.replace(/[A-Za-z]\S*/g, `${UNREAD}$&`);
    for (const seen of [text, inked])
      expect(
        shown(await readAs(analysisOfBlocks([textBlock('text', linesOf([seen], 'line-reader'))]), 'text', read)),
      ).toEqual([['text', text]]);
  });

  describe("in the model's grid", () => {
    const TRUE = [
      ['Site', 'Rain', 'Snow'],
      ...Array.from({ length: 12 }, (_, at) => [
        `Mill${'abcdefghijkl'[at]}`,
        `${100 + at}`,
        at === 3 ? '–' : `(${20 + at})`,
      ]),
    ];
    const gridFrom = async (source, change) => {
      const draft = tableBlock(300, TRUE, source);
      // The analysis has missed a column's edge.
      draft.rows = cellsOf(TRUE.map(([site, ...rest]) => [site, rest.join(' ')]));
      const read = TRUE.map((row) => [...row]);
      change(read);
      return textsOf((await readAs(analysisOfBlocks([draft]), 'table', read))[0]);
    };

    test.each([
      ['a skipped number', (rows) => (rows[2][1] = '')],
      ['a misread number', (rows) => (rows[2][1] = '701')],
      ['a skipped dash', (rows) => (rows[4][2] = '')],
      ['a dash that is read as 1', (rows) => (rows[4][2] = '1')],
    ])('%s is put right', async (_, change) => {
      for (const source of ['text-layer', 'line-reader']) expect(await gridFrom(source, change)).toEqual(TRUE);
    });

    test('a word that the PDF does not have goes, and its brackets come back', async () => {
      expect(await gridFrom('text-layer', (rows) => (rows[1][2] = 'not 20'))).toEqual(TRUE);
    });

    test('numbers in the wrong rows make it fail', async () => {
      const rows = await gridFrom('text-layer', (read) => ([read[1][1], read[2][1]] = [read[2][1], read[1][1]]));
      expect(rows.slice(1, 3)).toEqual([
        ['Milla', '100 (20)'],
        ['Millb', '101 (21)'],
      ]);
    });
  });
});

describe('a loop', () => {
  const inkOf = (texts) => linesOf(texts, 'ink');
  const forked = (draft, content) =>
    blocksAfter(
      { ...analysisOfBlocks([draft]), sort: 'digital' },
      [],
      ({ kind, box }) => readingOf(kind, content, box, ['repetition']),
      'balanced',
    );

  test.each([
    [
      'The boat leaves at seven' + ' and then it waits'.repeat(9) + ' and th',
      'The boat leaves at seven and then it waits',
    ],
    ['The bat' + ' cat'.repeat(40), 'The bat cat'],
    ['Paid 1' + '0'.repeat(90), 'Paid 10'],
  ])('in text is written once, and flagged (%#)', async (read, text) => {
    const lines = inkOf([
      'The boat leaves at seven and then it waits for',
      'passengers who come by the mountain railway',
    ]);
    const blocks = await forked(textBlock('text', lines), read);
    expect(shown(blocks)).toEqual([['text', text]]);
    expect(codesOf(blocks)).toContain('repetition');
  });

  test('that counts is cut where the ink ends', async () => {
    const read = Array.from({ length: 60 }, (_, at) => `step ${at}`).join(' ');
    const [{ text }] = await forked(textBlock('text', inkOf(['step 0 step 1 step 2 step 3 step 4'])), read);
    expect(text).toMatch(/^step 0 step 1 step 2 step 3 step( 4)?$/);
  });

  test('in code leaves the lines before it', async () => {
    const code = ['open(path, mode)', 'total += price'];
    const [{ text }] = await forked(textBlock('code', inkOf(code)), `${code[0]}${`\n${code[1]}`.repeat(20)}\ntot`);
    expect(text).toBe(code.join('\n'));
  });

  test('in a formula leaves one that renders', async () => {
    const draft = textBlock('formula', inkOf(['y = a + b + c']), { score: 0 });
    const blocks = await forked(draft, `y = \\sqrt { a${' + b'.repeat(60)} +`);
    expect([shown(blocks), codesOf(blocks)]).toEqual([[['formula', 'y=\\sqrt{a+b}']], ['repetition']]);
  });

  test.each([1, 5])('down a table leaves the %i equal rows that are printed', async (count) => {
    const [head, row] = [
      ['Machinery', 'Condition', 'Flow'],
      ['Spare', 'on', '0.00125'],
    ];
    const rows = [head, ...Array(count).fill(row), ['Main', 'running', '7']];
    const draft = tableBlock(
      300,
      rows.map((texts) => texts.map((text) => UNREAD + text)),
      'line-reader',
    );
    const [table] = await forked(draft, [head, ...Array(30).fill(row), ['Spa', '', '']]);
    expect(textsOf(table)).toEqual(rows.slice(0, -1));
  });

  test('is not what a page really prints', async () => {
    const line = 'All work and no play makes a dull day';
    for (const source of ['ink', 'line-reader']) {
      const analysis = analysisOfBlocks([textBlock('text', linesOf(Array(6).fill(line), source))]);
      const blocks = await readAs(analysis, 'text', Array(6).fill(line).join(' '));
      expect([blocks.map(textOf), codesOf(blocks)]).toEqual([[Array(6).fill(line).join(' ')], []]);
    }
  });
});
