import fc from 'fast-check';
import { expect, test } from 'vitest';
import { meanScores, scorePage } from '../../bench/score/dpBench';
import { editDistance, treeDistance } from '../../bench/score/editDistance';

const LABEL =
  '# Rain\n\nIt fell 𝑥 times.\n\n<table><tr><td colspan="2">Site</td></tr><tr><td>Mill &amp; weir</td><td>6<br>4</td></tr></table>\n\n# End';

// Expected scores are from the Python scorer, on rapidfuzz and APTED.
test.each([
  ['the label itself', LABEL, [1, 1, 1]],
  [
    'a pipe table',
    '## Rain\n\nIt fell x times.\n\n| Site | |\n| --- | --- |\n| Mill & weir | 6 4 |',
    [0.839506, 0.714286, 0.699561],
  ],
  [
    'two tables',
    'Rain\n# It fell\n<table><tbody><tr><th>Site</th></tr></tbody></table>\n<table><tr><td><b>Mill</b></td></tr></table>',
    [0.644351, 0.155844, 0.109649],
  ],
  ['nothing', '', [0, 0, 0]],
])('scores %s', (_, prediction, expected) => {
  const { nid, teds, mhs } = scorePage(LABEL, prediction);
  expect([nid, teds, mhs]).toEqual(expected.map((score) => expect.closeTo(score, 5)));
});

test('a score counts only on pages where it applies', () => {
  expect(meanScores([scorePage('ab', 'ab'), scorePage('# a', '')])).toEqual({
    overall: 0.5,
    nid: 0.5,
    teds: undefined,
    mhs: 0,
  });
});

test('the distance of flat trees is that of their strings', () => {
  const word = fc.string({ unit: fc.constantFrom(...'ab𝑥') });
  const flat = (text) => ({
    kind: 'root',
    text: '',
    children: [...text].map((kind) => ({ kind, text: '', children: [] })),
  });
  fc.assert(fc.property(word, word, (a, b) => treeDistance(flat(a), flat(b)) === editDistance(a, b, 1)));
});
