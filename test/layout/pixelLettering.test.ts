import { expect, test } from 'vitest';
import { textOf } from '../../server/core/block';
import { lineOf } from '../../server/core/lines';
import { analyseWith, lineAt } from '../support/analysis';

const PROSE = 'The committee met on Tuesday to review the plans for the new bridge over the river';

function enlarged({ words }, scale, more = {}) {
  const [x, y] = words[0].box;
  const moved = (box) => box.map((value, at) => (at % 2 ? y + scale * (value - y) : x + scale * (value - x)));
  return lineOf(
    words.map((word) => ({
      ...word,
      ...more,
      box: moved(word.box),
      size: scale * word.size,
      baseline: y + scale * (word.baseline - y),
    })),
  );
}

const printed = (y, text, scale = 1) =>
  enlarged(lineAt(100, y, text, 'text-layer'), scale, { glyphs: [], bold: scale > 1 });
const body = [0, 1, 2, 3, 4, 5].map((row) => printed(330 + 26 * row, PROSE));
const logo = enlarged(lineAt(100, 50, 'Northfield'), 2.5);
const kindOf = (lines, text) =>
  analyseWith(lines, { sort: 'digital', pictures: [[90, 40, 380, 110]] }).blocks.find((block) =>
    textOf(block).includes(text),
  ).kind;

test('a logo above the title is furniture, and the title stays', () => {
  const lines = [printed(260, 'Minutes of the meeting', 1.7), ...body, logo];
  expect([kindOf(lines, 'Northfield'), kindOf(lines, 'Minutes')]).toEqual(['header', 'title']);
});

test('lettering in pixels under the text is no logo', () => {
  const lines = [printed(260, 'Minutes of the meeting', 1.7), ...body, enlarged(lineAt(100, 600, 'Northfield'), 2.5)];
  expect(kindOf(lines, 'Northfield')).not.toMatch(/header|footer/);
});
