import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseOtsl, toOtsl } from '../../server/models/markup/otsl';

test('a table written as OTSL reads back the same', () => {
  const piece = fc.constantFrom(
    ...['fcel', 'ched'].map((tag) => ({ tag: `<${tag}>`, text: 'a' })),
    ...['ecel', 'lcel', 'ucel', 'xcel', 'nl'].map((tag) => ({ tag: `<${tag}>`, text: '' })),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
      const { rows } = parseOtsl(pieces);
      expect(parseOtsl(toOtsl(rows))).toEqual({ rows, isRagged: false });
    }),
  );
});

test('any tags with any text give a full grid that loses no text', () => {
  const tag = fc.constantFrom(
    ...'fcel ched rhed ecel lcel ucel xcel nl otsl'.split(' ').map((name) => `<${name}>`),
    '',
  );
  const piece = fc.record({ tag, text: fc.oneof(fc.constant(''), fc.string({ unit: 'binary' })) });
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 300, size: 'max' }), (pieces) => {
      const { rows } = parseOtsl(pieces);
      const texts = (some) => some.map(({ text }) => text).filter((text) => text.trim() !== '');
      expect(texts(rows.flat())).toEqual(texts(pieces));
      const area = rows.flat().reduce((sum, cell) => sum + cell.rowSpan * cell.columnSpan, 0);
      expect(area).toBe(rows.length * (rows[0] ?? []).reduce((width, cell) => width + cell.columnSpan, 0));
    }),
  );
});
