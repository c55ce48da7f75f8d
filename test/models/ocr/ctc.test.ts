import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeCtc } from '../../../server/models/ocr/ctc';

test('any path through a text decodes to that text', () =>
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom(1, 2, 3), fc.integer({ min: 1, max: 3 }), fc.nat(2))), (letters) => {
      // Two equal letters need a blank between them.
      const path = letters.flatMap(([id, held, blanks], at) => [
        ...Array(blanks + Number(letters[at - 1]?.[0] === id)).fill(0),
        ...Array(held).fill(id),
      ]);
      const classes = path.flatMap((id) => [0, 1, 2, 3].map((rank) => (id + rank) % 4));
      const probabilities = Float32Array.from(path.flatMap(() => [0.7, 0.1, 0.05, 0.01]));
      expect(decodeCtc(classes, probabilities, ['a', 'b']).map(({ text }) => text)).toEqual(
        letters.map(([id]) => '?ab '[id]),
      );
    }),
  ));

test('a character keeps what else it may be: another one, none, or itself and one that was passed over', () => {
  const classes = [1, 2, 0, 3, 0, 3, 1, 2, 0, 2, 1, 3];
  const probabilities = Float32Array.of(0.5, 0.25, 0.125, 0, 1, 0, 0, 0, 0.5, 0.25, 0, 0);
  expect(decodeCtc(classes, probabilities, ['a', 'b'])).toMatchObject([
    {
      text: 'a',
      rivals: [
        { text: 'b', odds: 0.5 },
        { text: '', odds: 0.25 },
        { text: 'ab', odds: 0.5 },
      ],
    },
  ]);
});
