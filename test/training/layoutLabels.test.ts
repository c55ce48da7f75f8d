import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wordsOf } from '../../server/core/lines';
import { NODE_KINDS } from '../../server/layout/network/outputs';
import { Dice } from '../../training/generator/dice';
import { tensorsOf } from '../../training/layout/tensors/targets';
import { truthOf } from '../../training/layout/tensors/truth';
import { CODE_COUNT, codeOf, withCode } from '../../training/layout/typeset/labelCodes';
import { analyseWith, lineAt } from '../support/analysis';

/** A heading, and a paragraph that runs on into a second column. */
function example() {
  const places = [
    [50, 140],
    [50, 164],
    [600, 100],
    [600, 124],
  ];
  const lines = [
    lineAt(50, 100, 'Tides'),
    ...places.map(([x, y]) => lineAt(x, y, 'the water rises twice', 'text-layer')),
  ];
  const [heading, text] = [
    { kind: 'heading', region: 0 },
    { kind: 'text', region: 1 },
  ];
  const labels = wordsOf(lines).map((_, at) => (at === 0 ? heading : text));
  return { template: 'test', genre: 'paper', primitives: analyseWith(lines).primitives, labels, order: 'regions' };
}

test('a colour carries any code, and hardly changes', () => {
  const channel = fc.nat(255);
  fc.assert(
    fc.property(fc.tuple(channel, channel, channel), fc.nat(CODE_COUNT - 1), (colour, code) => {
      const coded = withCode(colour, code);
      expect(codeOf(coded)).toBe(code);
      coded.forEach((value, at) => expect(Math.abs(value - colour[at])).toBeLessThan(16));
    }),
  );
});

test('a paragraph in two columns is two regions, in order', () => {
  const page = example();
  const { words } = truthOf(page);
  const [heading, first, second, third, fourth] = page.primitives.lines.map((line) => words.get(line.words[0]).piece);
  expect([second, fourth]).toStrictEqual([first, third]);
  expect(heading.rank).toBeLessThan(first.rank);
  expect(first.rank).toBeLessThan(third.rank);
});

test('however a page is augmented, its nodes keep their kinds and its pairs come both ways', () => {
  for (let seed = 0; seed < 30; seed++) {
    const { kinds, pairs } = tensorsOf(example(), new Dice(seed));
    expect([...kinds].map((kind) => NODE_KINDS[kind]).sort()).toEqual(['heading', 'text', 'text', 'text', 'text']);
    expect([...pairs.subarray(0, 4)]).toEqual([pairs[0], pairs[1], pairs[1], pairs[0]]);
  }
});
