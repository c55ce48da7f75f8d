import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { textOf } from '../../server/core/block';
import { closeSeams } from '../../server/pipeline/seams';
import { joinSlices } from '../../server/analysis/joinSlices';
import { onePage } from '../input/support';
import { pagefork } from '../support/cli';
import { folderWith } from '../support/files';
import { lineAt, analyseWith } from '../support/analysis';

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const textAt = (x, y, text, font = '/F 6') => `BT ${font} Tf ${x} ${y} Td (${text}) Tj ET`;

test('on a long PDF, a table, a paragraph and a listing that cuts cross are each one, and exact', async () => {
  const rows = times(260, (y) => times(5, (x) => (y === 0 ? `Col${x}` : String(((y * 5 + x) * 7919) % 99_991))));
  const cells = rows.flatMap((row, y) => row.map((text, x) => textAt(22 + 70 * x, 2643 - 10 * y, text)));
  const rules = [
    ...times(rows.length + 1, (y) => `20 ${2650 - 10 * y} m 370 ${2650 - 10 * y} l S`),
    ...times(6, (x) => `${20 + 70 * x} 2650 m ${20 + 70 * x} 50 l S`),
  ];
  const prose = times(110, (at) => `the rain at gauge ${100 + at} was measured by the keeper of the mill and then`);
  const code = times(110, (at) => (at === 0 ? 'def main():' : `    total += gauge[${at}];`));
  const lines = [
    ...prose.map((text, at) => textAt(20, 2650 - 12 * at, text, '/F 10')),
    ...code.map((text, at) => textAt(20, 1300 - 11 * at, text, '/C 9')),
  ];
  const fonts = '/C << /Type /Font /Subtype /Type1 /BaseFont /Courier >>';
  const pageOf = (parts) => onePage({ size: '390 2700', content: parts.join('\n'), fonts });
  const cwd = folderWith({
    'ruled.pdf': pageOf(['0.3 w', ...rules, ...cells]),
    'plain.pdf': pageOf(cells),
    'text.pdf': pageOf(lines),
  });
  await pagefork(['parse', '.', '--effort', 'fast', '--line-reader', 'none', '--out', '.'], { cwd });
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  const table = rows.toSpliced(1, 0, Array(5).fill('---')).map((row) => `| ${row.join(' | ')} |\n`);
  expect(read('ruled.md')).toBe(table.join(''));
  expect(read('plain.md')).toBe(table.join(''));
  expect(read('text.md')).toBe(`${prose.join(' ')}\n\n\`\`\`python\n${code.join('\n')}\n\`\`\`\n`);
});

describe('where the model has read two slices', () => {
  /** Each is 1,000 pixels high. `change` makes the model's block of the analysis's. */
  function closed(upper, lower, change) {
    const slices = [upper, lower].map((lines, at) => ({
      ...analyseWith(lines),
      toDisplayed: [0.001, 0, 0, 0.0005, 0, at / 2],
    }));
    const read = slices.map(({ blocks }, at) =>
      blocks.map((block) => ({ ...block, reader: 'model', ...change(block, at) })),
    );
    return closeSeams(joinSlices(slices), read);
  }
  const doubt = (block, text) => {
    const start = textOf(block).indexOf(text);
    return start < 0 ? [] : [{ code: 'uncertain', message: '', span: { text, start, end: start + text.length } }];
  };
  const flagged = (block) => block.flags.map(({ span }) => textOf(block).slice(span.start, span.end));
  const tableAt = (top, first) =>
    times(4, (y) => times(3, (x) => lineAt(100 + 200 * x, top + 30 * y, String(100 * (first + y) + x)))).flat();

  test('a table is one, with its readings, its flags and one header', () => {
    const blocks = closed(tableAt(885, 1), tableAt(5, 5), (block) => ({ flags: doubt(block, '701') }));
    expect(blocks.map(({ kind, reader }) => [kind, reader])).toEqual([['table', 'model']]);
    expect(blocks[0].rows.map(([{ text, header }]) => [text, header])).toEqual(
      times(8, (y) => [`${y + 1}00`, y === 0]),
    );
    expect(flagged(blocks[0])).toEqual(['701']);
  });

  test("a table whose pieces differ in their columns is the survey's", () => {
    const change = ({ rows }, at) => ({ rows: rows.map((row) => row.slice(at)) });
    const blocks = closed(tableAt(885, 1), tableAt(5, 5), change);
    expect(blocks.map(({ rows }) => rows.map((row) => row.length))).toEqual([Array(8).fill(3)]);
  });

  const LINE = 'the keeper of the old mill wrote down the level of the';
  const proseAt = (top, ...texts) => texts.map((text, at) => lineAt(100, top + 24 * at, text));

  test('a paragraph is one, and its broken word is mended', () => {
    const [upper, lower] = [proseAt(954, LINE, `${LINE} wa-`), proseAt(2, `ter and ${LINE}`, 'river.')];
    const blocks = closed(upper, lower, (block) => ({ flags: doubt(block, 'river') }));
    expect(blocks.map(textOf)).toEqual([`${LINE} ${LINE} water and ${LINE} river.`]);
    expect(flagged(blocks[0])).toEqual(['river']);
  });

  test('two paragraphs stay two', () => {
    const blocks = closed(proseAt(900, LINE, 'river.'), proseAt(40, `Then ${LINE}`, 'pond.'), () => ({}));
    expect(blocks.map(textOf)).toEqual([`${LINE} river.`, `Then ${LINE} pond.`]);
  });
});
