import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NO_SLOT, Slots } from '../../server/decode/slots';

const within = (spans) =>
  spans.toReversed().flatMap(([from, to]) => Array.from({ length: to - from }, (_, at) => from + at));

test.each([1, 16])(
  'with blocks of %i, lines that grow and end in any order see their own slots, and no slot is lost',
  (size) =>
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.nat(4), fc.nat(20)), { maxLength: 200, size: 'max' }), (steps) => {
        const slots = new Slots(size);
        const lines = [[], [], [], [], []];
        for (const [at, count] of steps) {
          const line = lines[at];
          if (count === 0) for (const slot of line.splice(0)) slots.release(slot);
          for (let added = 0; added < count; added++) line.push(slots.take(line.at(-1) ?? NO_SLOT));
        }
        expect(new Set(lines.flat()).size).toBe(lines.flat().length);
        for (const line of lines) expect(within(slots.spans(line.at(-1) ?? NO_SLOT))).toEqual(line);
        // No line shares a block, and each fills all of its own but the last.
        const blocks = new Set(lines.flat().map((slot) => Math.floor(slot / size)));
        expect(blocks.size).toBe(lines.reduce((sum, { length }) => sum + Math.ceil(length / size), 0));
        for (const slot of lines.flat()) slots.release(slot);
        expect(slots.take(NO_SLOT)).toBe(0);
      }),
    ),
);

test.each([1, 16])('with blocks of %i, a line closes up behind the drafts that it rejects', (size) => {
  const slots = new Slots(size);
  const root = slots.take(NO_SLOT);
  const wrong = slots.take(root);
  const [deeper, right] = [slots.take(wrong), slots.take(root)];
  const next = slots.take(right);
  for (const slot of [wrong, deeper]) slots.release(slot);
  expect(slots.spans(slots.compact(next, slots.compact(right, root)))).toEqual([[0, 3]]);
});
