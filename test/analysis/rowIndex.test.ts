import fc from 'fast-check';
import { expect, test } from 'vitest';
import { overlapY } from '../../server/core/geometry';
import { indexByOverlap } from '../../server/core/rowIndex';

const box = fc
  .tuple(fc.integer({ min: -50, max: 300 }), fc.oneof(fc.nat(40), fc.constant(1e9)))
  .map(([top, height]) => [0, top, 10, top + height]);

test('a page with no items has none anywhere', () => {
  expect(indexByOverlap([])([0, 0, 10, 10])).toEqual([]);
});

test("the look-up gives every item at a box's height, once and in order", () => {
  fc.assert(
    fc.property(fc.array(box, { size: 'medium' }), box, (boxes, asked) => {
      const items = boxes.map((own, at) => ({ box: own, at }));
      const touching = (some) => some.filter((item) => overlapY(item.box, asked) >= 0).map(({ at }) => at);
      expect(touching(indexByOverlap(items)(asked))).toEqual(touching(items));
    }),
  );
});
