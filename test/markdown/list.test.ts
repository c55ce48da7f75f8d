import { expect, test } from 'vitest';
import { markdownOf } from '../support/markdown';

const struck = (text, end) => markdownOf({ kind: 'list', text, depth: 0, styles: [{ start: 0, end, struck: true }] });

test('a renumbered clause keeps the strike on its old number, and one that is struck whole keeps its marker', () => {
  expect(struck('3. 2. The hirer pays.', 2)).toBe('- ~~3.~~ 2. The hirer pays.');
  expect(struck('3. No dogs.', 11)).toBe('3. ~~No dogs.~~');
});
