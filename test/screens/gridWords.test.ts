import { expect, test } from 'vitest';
import { isMostlyListings } from '../../server/core/gridWords';
import { lineOf, PLAIN } from '../../server/core/lines';

const word = (text, right, more) => ({ ...PLAIN, text, box: [0, 0, right, 20], baseline: 16, size: 20, ...more });

test('unread ink counts by its width against a listing', () => {
  const listing = lineOf([word('print(total)', 120, { place: { listing: 0, line: 0, column: 0 } })]);
  const unread = (right) => lineOf([word('\ufffd', right, { source: 'ink' })]);
  expect(isMostlyListings([listing, unread(30)])).toBe(true);
  expect(isMostlyListings([listing, unread(900)])).toBe(false);
});
