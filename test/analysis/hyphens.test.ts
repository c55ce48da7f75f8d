import { expect, test } from 'vitest';
import { textOf } from '../../server/core/block';
import { joinLines } from '../../server/text/lineBreaks';
import { vocabularyIn } from '../../server/text/vocabulary';
import { onePage } from '../input/support';
import { analysisOf } from '../support/analysis';

// The font draws a hyphen for the code of "=", and says that it is U+2011.
const NON_BREAKING =
  'begincmap 1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfchar <3D> <2011> endbfchar endcmap';
const FONTS =
  '/H << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding << /Differences [61 /hyphen] >> /ToUnicode 5 0 R >>';
const linesAt = (x, y, lines) =>
  `BT /H 10 Tf 12 TL ${x} ${y} Td ${lines.map((line) => `(${line}) Tj T*`).join(' ')} ET`;

async function blocksOf(content) {
  const map = `<< /Length ${NON_BREAKING.length} >>\nstream\n${NON_BREAKING}\nendstream`;
  return (await analysisOf(onePage({ content, fonts: FONTS, more: [map] }))).blocks;
}

test("in a PDF's paragraph, a compound keeps its hyphen and a broken word is mended", async () => {
  const lines = [
    'The laboratory chose the kit because its simple no-',
    'wash procedure measures the level of the factor G-',
    'CSF in one run, whatever the surrounding environ=',
    'ment may be.',
  ];
  expect((await blocksOf(linesAt(40, 150, lines))).map(textOf)).toEqual([
    'The laboratory chose the kit because its simple no-wash procedure measures the level of the factor G-CSF in one run, whatever the surrounding environment may be.',
  ]);
});

test('the same holds in cells', async () => {
  const rows = [
    [['Kit'], ['Tempera=', 'ture']],
    [
      ['Zorbex no-', 'wash'],
      ['Ambi-', 'ent'],
    ],
    [
      ['Quellin follow-', 'up'],
      ['Refriger-', 'ated'],
    ],
  ];
  const cells = rows.flatMap((row, y) => row.map((lines, x) => linesAt(45 + 100 * x, 156 - 36 * y, lines)));
  const frames = rows.flatMap((row, y) => row.map((_, x) => `${40 + 100 * x} ${134 - 36 * y} 100 36 re S`));
  const [table] = await blocksOf([...frames, ...cells].join('\n'));
  expect(table.rows.map((row) => row.map(({ text }) => text))).toEqual([
    ['Kit', 'Temperature'],
    ['Zorbex no-wash', 'Ambient'],
    ['Quellin follow-up', 'Refrigerated'],
  ]);
});

test('an English title in a text of another language keeps its compounds', () => {
  const vocabulary = vocabularyIn('En los últimos años se han desarrollado más tipos pero con escasa repercusión');
  const join = (before, after) => joinLines(before, after, vocabulary);
  expect(join('y cols.: Low-', 'power laser for treatment')).toBe('y cols.: Low-power laser for treatment');
  expect(join('y cols.: Care of the per-', 'son')).toBe('y cols.: Care of the person');
  expect(join('se seca con un tra-', 'po limpio')).toBe('se seca con un trapo limpio');
});
