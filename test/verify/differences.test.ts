import fc from 'fast-check';
import { expect, test } from 'vitest';
import { differences, differencesInAnyOrder, fingerprint } from '../../server/verify/differences';
import { symbolsOf } from '../../server/text/latex';
import { longestCommonSubsequence } from '../../server/text/similarity';

const words = fc.array(fc.stringMatching(/^([a-d]{1,4}|[1-3]{1,3}|[中文字]{1,3})$/), { maxLength: 12 });

test('taking their side of every difference gives their words', () =>
  fc.assert(
    fc.property(words, words, (a, b) => {
      const [ours, theirs] = [a.join(' '), b.join(' ')];
      const patched = differences(ours, theirs).reduceRight(
        (text, found) => text.slice(0, found.ours.start) + found.theirs.text + text.slice(found.ours.end),
        ours,
      );
      expect(fingerprint(patched)).toBe(fingerprint(theirs));
    }),
  ));

test("a table's words may come in any order", () =>
  fc.assert(
    fc.property(words, (own) => {
      expect(differencesInAnyOrder(own.join(' | '), own.toReversed().join(' | ')).pairs).toEqual([]);
    }),
  ));

test('the diff finds a longest common subsequence', () => {
  const longest = (a, b) =>
    !a || !b
      ? 0
      : a[0] === b[0]
        ? 1 + longest(a.slice(1), b.slice(1))
        : Math.max(longest(a.slice(1), b), longest(a, b.slice(1)));
  const text = fc.stringMatching(/^[abc]{0,9}$/);
  fc.assert(
    fc.property(text, text, (a, b) => {
      const pairs = longestCommonSubsequence(a, b);
      expect(pairs).toHaveLength(longest(a, b));
      expect(
        pairs.every(([x, y], at) => a[x] === b[y] && (at === 0 || (x > pairs[at - 1][0] && y > pairs[at - 1][1]))),
      ).toBe(true);
    }),
  );
});

test('LaTeX is compared by the symbols that it draws', () => {
  expect(symbolsOf('\\left( \\frac { \\alpha } { 2 } \\right) \\le x_{1}')).toEqual(
    symbolsOf('({\\alpha \\over 2})\\leq x_1'),
  );
  expect(symbolsOf('a \\neq b')).not.toEqual(symbolsOf('a = b'));
  expect(symbolsOf('\\frac { a')).toBeUndefined();
});
