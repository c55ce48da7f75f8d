import { expect, test } from 'vitest';
import { layoutHintsOf } from '../../../server/core/layoutHints';
import { Grammar } from '../../../server/models/granite/grammar';
import { Grounding } from '../../../server/models/granite/grounding';
import { lineAt, analyseWith } from '../../support/analysis';

// A token is its own spelling here.
const vocabulary = {
  spelling: (token) => (/^<.+>$/.test(token ?? '') ? token : undefined),
  tag: (spelling) => spelling,
  encode: (text) => [text],
  decode: (tokens) => tokens.join(''),
};
const header = (...sides) => ['<text>', ...`< loc _ ${sides.join(' >< loc _ ')}`.split(' ')];
const ROW = 'Ten equal rows are printed';

/** What is written by a model that wants these tokens, and likes a number less the further it is from the one it wants. */
function steered(wanted, lines) {
  const grounding = new Grounding(vocabulary, new Grammar(vocabulary), layoutHintsOf(analyseWith(lines)), [2, 2]);
  const tokens = ['<doctag>'];
  for (const choice of wanted) {
    tokens.push(grounding.steer(tokens, choice, { of: (number) => -Math.abs(number - Number(choice)) }));
    if (tokens.at(-1) !== choice && tokens.at(-1).startsWith('</')) break;
  }
  return { tokens: tokens.slice(1), overfull: grounding.overfull };
}

const two = [lineAt(100, 200, ROW), lineAt(100, 600, ROW)];
const first = [...header(50, 100, 180, 110), '>', 'Ten', '</text>', '\n'];

test('boxes on their ink are left alone, and the page ends when no ink is left', () => {
  const both = [...first, ...header(50, 300, 180, 310), '>', 'Ten', '</text>', '\n'];
  expect(steered([...both, '<text>'], two).tokens).toEqual([...both, '</doctag>']);
});

test.each([
  ['blank paper', [50, 200, 180, 210]],
  ['ink that is taken', [50, 100, 180, 110]],
])('a box on %s is moved to free ink', (_, sides) => {
  const [, top, , bottom] = steered([...first, ...header(...sides)], two)
    .tokens.slice(first.length)
    .filter((token) => /^\d+$/.test(token))
    .map(Number);
  expect([top > 280 && top < 305, bottom > 302]).toEqual([true, true]);
});

test('a loop ends in its box, and rows that are printed do not', () => {
  const rows = (count) => Array(count).fill(ROW.split(/(?= )/)).flat();
  const looped = steered([...header(50, 100, 180, 110), '>', ...rows(200)], two);
  expect([looped.tokens.at(-1), looped.tokens.length < 80, looped.overfull]).toEqual([
    '</text>',
    true,
    [[50, 100, 180, 110]],
  ]);

  const printed = Array.from({ length: 30 }, (_, at) => lineAt(100, 200 + 24 * at, ROW));
  const wanted = [...header(50, 100, 180, 460), '>', ...rows(30), '</text>'];
  expect(steered(wanted, printed)).toEqual({ tokens: wanted, overfull: [] });
});
