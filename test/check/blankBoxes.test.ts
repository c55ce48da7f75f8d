import { expect, test } from 'vitest';
import { checkBlankBoxes } from '../../server/check/blankBoxes';

// Blue paper, with one pale mark in its top half.
const page = { width: 10, height: 10, pixels: Buffer.alloc(300, Uint8Array.of(20, 40, 200)).fill(60, 66, 68) };
const [TOP, BOTTOM] = [
  [0, 0, 1, 0.5],
  [0, 0.5, 1, 1],
];
const block = (text, box, flags = []) => ({ kind: 'text', text, box, flags });

test('a copy on blank paper is dropped, and a copy on ink stays', () => {
  const printed = [block('Total', TOP), block('Total', TOP)];
  expect(checkBlankBoxes([...printed, block('Total', BOTTOM)], page)).toEqual(printed);
});

test('other text on blank paper is kept and flagged', () => {
  expect(checkBlankBoxes([block('Once', BOTTOM)], page)).toMatchObject([
    { text: 'Once', flags: [{ code: 'invented' }] },
  ]);
});

test('no flag is lost with a copy', () => {
  const [, copy] = checkBlankBoxes([block('Total', TOP), block('Total', BOTTOM, [{ code: 'truncated' }])], page);
  expect(copy.flags.map(({ code }) => code)).toEqual(['truncated', 'invented']);
});
