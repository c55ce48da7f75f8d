import { expect, test } from 'vitest';
import { altTextOf } from '../../server/structure/captions';

const blockAt = (kind, text, top, bottom) => ({ kind, text, box: [0.1, top, 0.9, bottom] });

test.each(['Source: the harbour office', '资料来源：港务局', '注：不含货运', 'Table IV. Fares', '表1 票价'])(
  'a figure takes its alt text from its title above, and not from "%s" under it',
  (other) => {
    const figure = blockAt('figure', '', 0.3, 0.5);
    const blocks = [blockAt('caption', '图1 客运量', 0.27, 0.29), figure, blockAt('caption', other, 0.51, 0.53)];
    expect(altTextOf(figure, blocks)).toBe('图1 客运量');
  },
);

test.each([
  ['above', -0.03],
  ['below', 0.21],
])('each figure of a stack gets its own caption, which stands %s it', (_, offset) => {
  const tops = [0.1, 0.345, 0.59];
  const figures = tops.map((top) => blockAt('figure', '', top, top + 0.2));
  const captions = tops.map((top, at) => blockAt('caption', `Figure ${at + 1}`, top + offset, top + offset + 0.02));
  const blocks = [...figures, ...captions].sort((a, b) => a.box[1] - b.box[1]);
  expect(figures.map((figure) => altTextOf(figure, blocks))).toEqual(['Figure 1', 'Figure 2', 'Figure 3']);
});
