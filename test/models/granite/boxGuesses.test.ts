import { expect, test } from 'vitest';
import { sideGuesser } from '../../../server/models/granite/boxGuesses';

const blocks = [
  [100, 100, 400, 140],
  [100, 200, 400, 300],
  [500, 100, 800, 300],
].map((box) => ({ box }));
const guess = sideGuesser({ blocks }, [2, 2]);

test('the first sides are guessed from the first block', () => {
  expect([guess([], []), guess([], [50, 49])]).toEqual([
    [50, 49],
    [201, 202],
  ]);
});

test("the next block follows the last one that was written, with this page's offsets", () => {
  expect(guess([[50, 49, 203, 70]], [50, 99])[0]).toBe(203);
  expect(guess([[50, 99, 201, 150]], [])[0]).toBe(250);
});

test('a box that starts elsewhere finds its own block, or none', () => {
  expect([guess([], [249, 49])[0], guess([], [150, 400])]).toEqual([401, []]);
});
