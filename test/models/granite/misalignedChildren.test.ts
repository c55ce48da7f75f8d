import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Branch } from '../../../server/decode/branch';
import { suspectsAmong, excerptOf, secondReading } from '../../../server/models/granite/misalignedChildren';

const CLOSE = 0;
const content = fc.array(fc.integer({ min: 1, max: 2 }), { minLength: 2, maxLength: 9 });

test('a start that the model was unsure of is suspect', () => {
  const page = { tokens: [1, 2, 3, 4, 5, 6, 7, 8], confidences: [1, 0.2, 1, 1, 1, 1, 1, 0.1] };
  expect(
    suspectsAmong(page, [
      { from: 0, to: 4 },
      { from: 4, to: 8 },
    ]),
  ).toEqual([{ from: 0, to: 4 }]);
});

test('an empty child is suspect, and a table is not for its start', () => {
  const ranges = [
    { from: 0, to: 1 },
    { from: 1, to: 4, isTable: true },
  ];
  expect(suspectsAmong({ tokens: [1, 1, 3, 4], confidences: [1, 1, 0.1, 1] }, ranges)).toEqual([ranges[0]]);
});

test('an excerpt holds each suspect element, after the one before it', () => {
  const page = [...'^aaBBccddEEff'];
  const { tokens, ranges } = excerptOf(
    page,
    [1, 3, 5, 7, 9, 11],
    [
      { from: 4, to: 5 },
      { from: 10, to: 11 },
    ],
  );
  expect([tokens.join(''), ranges]).toEqual([
    '^aaBBddEE',
    [
      { from: 4, to: 5 },
      { from: 8, to: 9 },
    ],
  ]);
});

test('a second reading that overfills a box changes nothing, and ends', () => {
  const [ranges, overfull] = [
    [
      { from: 1, to: 3 },
      { from: 5, to: 7 },
    ],
    [],
  ];
  const steer = ({ length }, choice) => (length < 9 ? choice : (overfull.push([]), CLOSE));
  const reading = secondReading(
    [100, 1, 1, CLOSE, 101, 1, 1, CLOSE],
    ranges,
    { stopFork: ([token]) => token === CLOSE },
    { steer, overfull },
  );
  const branch = new Branch({ ...reading.request, drafters: [] }, [], 1000);
  while (!branch.ending) branch.advance({ best: 2, probability: 1, of: () => 0 }, []);
  expect([reading.changed.size, reading.unconfirmed, branch.tokens.length]).toEqual([0, ranges, 10]);
});

test('a second reading gives each range as the model now has it, unless it starts as before', () =>
  fc.assert(
    fc.property(fc.array(fc.record({ first: content, second: content }), { minLength: 1, maxLength: 5 }), (regions) => {
      const page = [];
      const ranges = regions.map(({ first }, at) => ({
        from: page.push(100 + at),
        to: page.push(...first, CLOSE) - 1,
      }));
      const grammar = { stopFork: ([token]) => token === CLOSE };
      const reading = secondReading(page, ranges, grammar, { steer: (_, choice) => choice, overfull: [] });
      const branch = new Branch({ ...reading.request, drafters: [] }, [], 1000);
      while (!branch.ending) {
        const header = branch.tokens.findLastIndex((token) => token >= 100);
        const best = regions[branch.tokens[header] - 100].second[branch.tokens.length - header - 1] ?? CLOSE;
        branch.advance({ best, probability: 1, of: () => 0 }, []);
      }
      regions.forEach(({ first, second }, at) => {
        const { from, to } = reading.changed.get(ranges[at]) ?? {};
        const isAgreed =
          String(first) === String(second) ||
          (second.length > 5 && String(first.slice(0, 5)) === String(second.slice(0, 5)));
        expect(from && branch.tokens.slice(from, to)).toEqual(isAgreed ? undefined : second);
      });
    }),
    { numRuns: 300 },
  ));
