import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Branch } from '../../server/decode/branch';

function write(tokens) {
  const branch = new Branch({ opening: [-1], stop: () => undefined, drafters: [] }, [], Infinity);
  for (const token of tokens) if (!branch.ending) branch.advance({ best: token, probability: 1, of: () => 0 }, []);
  return { ending: branch.ending, tokens: branch.tokens.slice(1) };
}

const repeat = (unit, count) => Array(count).fill(unit).flat();

test('a loop is stopped, and one turn of it is kept', () =>
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 1000, max: 2000 })),
      fc.uniqueArray(fc.nat(999), { minLength: 1, maxLength: 60 }),
      (before, unit) => {
        expect(write([...before, ...repeat(unit, 500)])).toEqual({
          ending: 'repetition',
          tokens: [...before, ...unit],
        });
      },
    ),
    { numRuns: 50 },
  ));

test('ten equal rows and a hundred empty cells are no loop', () => {
  const row = Array.from({ length: 50 }, (_, index) => index);
  expect(write([...repeat(row, 10), ...repeat([7], 100)]).ending).toBeUndefined();
});
