import { expect, test } from 'vitest';
import { GRANITE_REPAIRS } from '../../../server/models/granite/repairs';

test.each([
  ["a note's mark stays on its sentence", 'national treatment. 5 This applies', 'national treatment.5 This applies'],
  ['a number that is printed apart stays apart', 'It ended. 5 of them left', 'It ended. 5 of them left'],
  ['a private code of the Symbol font is dropped', 'the mean µx \uF06D is known', 'the mean µx is known'],
])('%s', (_, read, printed) => {
  expect(GRANITE_REPAIRS.text(read, printed)).toBe(printed);
});
