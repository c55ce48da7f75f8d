import { expect, test } from 'vitest';
import { wordsOf } from '../../server/core/lines';
import { layOut } from '../../server/layout/layOut';
import { layOutTranscript } from '../../server/layout/transcript';
import { analyseWith, lineAt } from '../support/analysis';

/** Four pages of twelve lines, with these page numbers column by column. `say` gives a line's text. */
function sheetOf(pages, say) {
  const lines = pages.flatMap((page, at) => {
    const [x, y] = [20 + 490 * (at >> 1), 100 + 400 * (at % 2)];
    const rows = Array.from({ length: 12 }, (_, row) => [
      // One number is lost, as OCR may lose it.
      ...(at === 1 && row === 4 ? [] : [lineAt(x + (row < 9 ? 10 : 0), y + 28 * row, `${row + 1}`)]),
      lineAt(x + 50, y + 28 * row, say(page, row)),
    ]);
    return [lineAt(x + 350, y - 28, `Page ${page}`), ...rows.flat()];
  });
  return { ...analyseWith([]).primitives, lines };
}

const speech = (page, row) =>
  `${{ 0: 'Q. ', 6: 'A. ' }[row] ?? ''}said on p${page} r${row}`.replace('said', 'it was said');

test.each([[[21, 22, 23, 24]], [[21, 23, 22, 24]]])(
  'the pages %j are read one at a time, by their numbers',
  (pages) => {
    const sheet = sheetOf(pages, speech);
    const blocks = layOut(sheet);
    const turn = (page, from) => Array.from({ length: 6 }, (_, row) => speech(page, from + row)).join(' ');
    expect(blocks.filter(({ kind }) => kind === 'text').map(({ text }) => text)).toEqual(
      [21, 22, 23, 24].flatMap((page) => [`Page ${page}`, turn(page, 0), turn(page, 6)]),
    );
    expect(wordsOf(blocks.flatMap(({ lines }) => lines))).toHaveLength(wordsOf(sheet.lines).length);
  },
);

test.each([
  ['numbered lists', () => 'the ferry leaves at seven'],
  ['ranked tables', () => 'Anna Berg of Sweden Q'],
  ['a key to a test', (_, row) => 'QABC'[row % 4]],
])('columns of %s are no transcript', (_, say) =>
  expect(layOutTranscript(sheetOf([1, 2, 3, 4], say), layOut)).toBeUndefined(),
);
