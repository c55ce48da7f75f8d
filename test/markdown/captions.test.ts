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
