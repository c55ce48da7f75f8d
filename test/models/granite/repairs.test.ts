import { expect, test } from 'vitest';
import { GRANITE_REPAIRS } from '../../../server/models/granite/repairs';

test.each([
  ["a note's mark stays on its sentence", 'national treatment. 5 This applies', 'national treatment.5 This applies'],
  ['a number that is printed apart stays apart', 'It ended. 5 of them left', 'It ended. 5 of them left'],
  ['a private code of the Symbol font is dropped', 'the mean µx \uF06D is known', 'the mean µx is known'],
])('%s', (_, read, printed) => {
  expect(GRANITE_REPAIRS.text(read, printed)).toBe(printed);
});

test('an equation that the model wrote twice is kept once, but equal entries and different rows stay', () => {
  const column = (...rows) => `\\begin{array}{r}${rows.map((row) => `{${row}}`).join('\\\\')}\\end{array}`;
  expect(GRANITE_REPAIRS.formula(column('y=\\frac{1}{4}', 'y=\\frac{1}{4}'))).toBe('y=\\frac{1}{4}');
  for (const latex of [column('0', '0'), column('x=1', 'x=2')]) expect(GRANITE_REPAIRS.formula(latex)).toBe(latex);
});
