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
      const classes = path.flatMap((id) => [id, (id + 1) % 4]);
      const probabilities = Float32Array.from(path.flatMap(() => [0.7, 0.1]));
      expect(decodeCtc(classes, probabilities, ['a', 'b']).map(({ text }) => text)).toEqual(
        letters.map(([id]) => '?ab '[id]),
      );
    }),
  ));
