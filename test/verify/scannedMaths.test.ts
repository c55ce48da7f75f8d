import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { composeRegions } from '../../server/markdown/page';
import { buildBlock } from '../../server/layout/assembler/blocks';
import { symbolsOf } from '../../server/text/latex';
import { atomsOf, joinLatex } from '../../server/verify/maths/atoms';
import { analyseWith, lineAt } from '../support/analysis';
import { blocksAfter, readingOf } from '../support/readings';

/** The regions of a scan whose lines are one block of this kind. `read` gives the model's LaTeX for a box. */
async function regionsOf(kind, lines, read, marks = {}) {
  const analysis = analyseWith([], marks);
  analysis.primitives.lines = lines;
  analysis.blocks = [buildBlock({ kind, lines, box: [90, 280, 900, 500], score: 1 }, analysis.primitives)];
  const fork = ({ kind: asked, box }) => readingOf(asked, asked === 'formula' ? read(box) : '', box);
  return composeRegions(await blocksAfter(analysis, [], fork, read ? 'balanced' : 'fast'), { page: 1, tables: 'auto' });
}

const lineWith = async (seen, read) => (await regionsOf('text', [lineAt(100, 300, seen)], read && (() => read)))[0];

describe('inline maths', () => {
  test.each([
    ['so that 3 x$^{2}$ + 2 x = y, as before', 'so that $3x^{2}+2x=y$, as before'],
    ['the value of f(x) at √x is known', 'the value of $f(x)$ at $\\sqrt{x}$ is known'],
    ['it holds (if y = sin x) and no more', 'it holds (if $y=\\sin x$) and no more'],
  ])("without the model, %s has OCR's LaTeX", async (seen, markdown) =>
    expect(await lineWith(seen)).toMatchObject({ markdown, flags: [] }),
  );

  test.each([
    'The effect was clear (p < 0.05, n = 12) in both.',
    'Press Ctrl+C in C++ or see part A - 3 of the x-ray.',
    'Item(s) cost 5 + 3 euros under section 5A(b) of the Act.',
  ])('%s has none', async (seen) => expect(await lineWith(seen)).toMatchObject({ markdown: seen, flags: [] }));

  test("each formula is taken from the model's reading of the line, and the prose stays OCR's", async () => {
    const read = '\\text {Thsu } 4 ^ { x } + 2 x ^ { 3 } , \\, o r \\, f \\left ( \\frac { 1 } { 2 } \\right ) = y .';
    expect(await lineWith('Thus 4x+@0.6 2 x3, or f(1)@0.7 = y.', read)).toMatchObject({
      markdown: 'Thus $4^{x}+2x^{3}$, or $f(\\frac{1}{2})=y$.',
      flags: [],
    });
  });

  test.each([
    ['a sure digit stays', 'Here y = 12 x + 5 holds', '$y=12x+5$'],
    ['an unsure one gives way', 'Here y = 12@0.6 x + 5 holds', '$y=17x+5$'],
  ])('where the two differ, %s, and the formula is flagged', async (_, seen, formula) => {
    const { markdown, flags } = await lineWith(seen, '\\text {Here } y = 1 7 x + 5 \\text { holds}');
    expect([markdown, flags]).toMatchObject([
      `Here ${formula} holds`,
      [{ code: 'uncertain', span: { text: formula } }],
    ]);
  });

  test.each([
    ['a root', 'we take √x here', '\\text {we take } x \\text { here}', 'we take $\\sqrt{x}$ here'],
    ["the line's end", 'the curve r = a + 1', '\\text {the curve } r = a + 1 - \\cos t', 'the curve $r=a+1$'],
  ])("where the model misses %s, OCR's formula stays, with a flag", async (_, seen, read, markdown) =>
    expect(await lineWith(seen, read)).toMatchObject({ markdown, flags: [{ code: 'uncertain' }] }),
  );

  test('whatever the model reads, the prose stays and each formula renders', () => {
    const token = fc.constantFrom(
      ...'x y 2 + = , ^ _ { } \\frac \\sqrt \\left( \\right) \\text{so} \\\\ & $'.split(' '),
    );
    return fc.assert(
      fc.asyncProperty(fc.array(token, { minLength: 1, maxLength: 12 }), async (tokens) => {
        const { markdown } = await lineWith('Suppose x@0.5 + y = 2 always', tokens.join(' '));
        expect(symbolsOf(/^Suppose \$(.+)\$ always$/.exec(markdown)[1])).toBeDefined();
      }),
      { numRuns: 60 },
    );
  });

  test('the atoms of a formula draw its symbols', () => {
    const atom = fc.constantFrom('x', '2', '+', '\\alpha', 'x^{2}', '\\frac{a}{b+1}', '\\sqrt[3]{y}', '\\sum_{i}^{n}');
    fc.assert(
      fc.property(fc.array(atom, { minLength: 1, maxLength: 6 }), (parts) => {
        expect(atomsOf(joinLatex(parts)).map(({ latex }) => latex)).toEqual(parts);
      }),
      { numRuns: 30 },
    );
  });
});

describe('display formulas', () => {
  const lines = [
    lineAt(200, 290, 'a+1'),
    lineAt(100, 305, '∴ y ='),
    lineAt(210, 320, 'b'),
    lineAt(100, 350, 'Or x = 2'),
  ];
  const bars = [[200, 314, 232, 316]];

  test('are read row by row, with each fraction whole, and with the words and signs that OCR saw', async () => {
    const read = ([, top, , bottom]) =>
      top < 295 && bottom > 335 && bottom < 352
        ? '\\cdot \\cdot \\, y = \\frac { a + 1 } { b }'
        : top > 338
          ? 'O r \\, x = 2'
          : '';
    expect(await regionsOf('formula', lines, read, { bars })).toMatchObject([
      { markdown: '$$\\therefore y=\\frac{a+1}{b}$$', flags: [] },
      { markdown: '$$\\text{Or}\\,x=2$$', flags: [] },
    ]);
  });

  test.each([
    ['a letter that OCR has is put back', 'd(x)+d(y) = 0', 'a(x)+a(y)=0', 'd(x)+d(y)=0'],
    ['but not in a command', 'dt+log t = 0', 'dl+\\log t=0', 'dt+\\log t=0'],
    ['nor where OCR has both', 'a(x)+d(y) = 0', 'a(x)+a(y)=0', 'a(x)+a(y)=0'],
    ['nor from an unsure word', 'x2+1@0.3', 'z^{2}+1', 'z^{2}+1'],
    ['a dollar sign is put back', '$50+$25 = $75', '\\S50+\\S25=\\S75', '\\$50+\\$25=\\$75'],
    ['but a section sign stays', 'x = 1 §2', 'x=1\\S2', 'x=1\\S2'],
  ])('%s', async (_, seen, read, latex) =>
    expect(await regionsOf('formula', [lineAt(100, 300, seen)], () => read)).toMatchObject([
      { markdown: `$$${latex}$$` },
    ]),
  );

  test('a line of which OCR makes junk is read as one, on a page of mathematics', async () => {
    const prose = ['Let y = x + 1 here', 'and z = y + 2 there', 'so z = x + 3 always'];
    const analysis = analyseWith([]);
    const all = [...prose, '蜂+3x@0.4 二@0.5 a'].map((text, at) => lineAt(100, 100 + 80 * at, text));
    analysis.primitives.lines = all;
    analysis.blocks = all.map((line) =>
      buildBlock({ kind: 'text', lines: [line], box: line.box, score: 1 }, analysis.primitives),
    );
    const latex = 'x^{\\frac{2}{3}}+y^{\\frac{2}{3}}=a';
    const blocks = await blocksAfter(analysis, [], ({ kind, box }) => readingOf(kind, latex, box), 'balanced');
    expect(blocks.map(({ kind }) => kind)).toEqual(['text', 'text', 'text', 'formula']);
    expect(blocks[3].text).toBe(latex);
  });

  test("a matrix's brackets keep its rows together", async () => {
    const rows = [lineAt(120, 300, 'a+1 b'), lineAt(120, 330, 'c+1 d'), lineAt(120, 360, 'e+1 f')];
    expect(await regionsOf('formula', rows, undefined, { graphics: [[105, 295, 110, 385]] })).toHaveLength(1);
  });
});
