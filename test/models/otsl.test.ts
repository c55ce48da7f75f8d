import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseOtsl, toOtsl } from '../../server/models/otsl';

test('a table written as OTSL reads back the same', () => {
  const piece = fc.constantFrom(
    ...['fcel', 'ched'].map((tag) => ({ tag: `<${tag}>`, text: 'a' })),
    ...['ecel', 'lcel', 'ucel', 'xcel', 'nl'].map((tag) => ({ tag: `<${tag}>`, text: '' })),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
      const { rows } = parseOtsl(pieces);
      expect(parseOtsl(toOtsl(rows))).toEqual({ rows, ragged: false });
    }),
  );
});
