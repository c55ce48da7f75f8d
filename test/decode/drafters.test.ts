import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Acceptance } from '../../server/decode/acceptance';
import { ngramDrafter } from '../../server/decode/drafters/ngram';
import { textDrafter } from '../../server/decode/drafters/text';
import { DraftTree } from '../../server/decode/draftTree';

const encode = (text) => [...text].map((letter) => letter.codePointAt(0));
const spell = (tokens) => String.fromCodePoint(...tokens);

function drafterOn(...texts) {
  const passages = texts.map((text) => ({ text, closing: encode('¶') }));
  return textDrafter((tokens) => ({ passages, written: spell(tokens) }), encode);
}

const proposals = (drafter, written) => drafter.propose(encode(written)).map(({ tokens }) => spell(tokens));

describe('the text drafter', () => {
  const drafter = drafterOn('The ridge gauge caught the most water in every month.');

  test('goes on from any point of its text', () =>
    fc.assert(
      fc.property(
        fc.array(fc.stringMatching(/^[a-e]{1,5}$/), { minLength: 1, maxLength: 25 }),
        fc.nat(),
        (words, cut) => {
          const text = words.join(' ');
          const written = text.slice(0, cut % text.length);
          expect(written + proposals(drafterOn(text), written)[0]).toBe(`${text}¶`);
        },
      ),
    ));

  test('finds its place again after a misread word, a skipped stretch and a respelt letter', () => {
    expect(proposals(drafter, 'The bridge gage caught')[0]).toBe(' the most water in every month.¶');
    expect(proposals(drafter, 'The ridge water in')[0]).toBe(' every month.¶');
    expect(proposals(drafter, 'The ridge gauge caughT')[0]).toBe(' the most water in every month.¶');
  });

  test('merges several matches into one prefix tree', () => {
    const twice = drafterOn('north gauge: wet, south gauge: warm');
    const { roots } = new DraftTree(encode('XXXXXXXXXXXXX gauge:'), [twice], { chance: () => 0.99 }, 64);
    const paths = (nodes) =>
      nodes.flatMap(({ token, children }) =>
        (children.length ? paths(children) : ['']).map((rest) => spell([token]) + rest),
      );
    expect(roots).toHaveLength(1);
    expect(roots[0].children).toHaveLength(1);
    expect(
      paths(roots)
        .map((path) => path.slice(0, 4))
        .sort(),
    ).toEqual([' war', ' wet']);
  });

  test('proposes nothing outside a box, and never throws inside one', () => {
    expect(textDrafter(() => undefined, encode).propose([1])).toEqual([]);
    const text = fc.string({ unit: 'grapheme' });
    fc.assert(
      fc.property(fc.array(text), text, (texts, written) => proposals(drafterOn(...texts), written).length <= 3),
    );
  });
});

test('the ngram drafter proposes what followed the longest earlier match', () => {
  expect(proposals(ngramDrafter, 'xab1 ab2 xab')[0]).toBe('1 ab2 xab');
  expect(proposals(ngramDrafter, 'abcd')).toEqual([]);
});

test('a draft tree keeps to its rows', () => {
  const endless = { name: 'endless', propose: () => [{ tokens: [1, 2, 3], category: '' }] };
  const acceptance = new Acceptance();
  for (let round = 0; round < 200; round++) acceptance.record({ category: 'endless.', tokens: [1, 2, 3] }, [1, 2, 3]);
  const size = (nodes) => nodes.reduce((count, node) => count + 1 + size(node.children), 0);
  expect(size(new DraftTree([0], [endless], acceptance, { maxRows: 7, minChance: 0.3 }).roots)).toBe(7);
});
