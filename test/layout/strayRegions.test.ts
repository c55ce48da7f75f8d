import { expect, test } from 'vitest';
import { textOf } from '../../server/core/block';
import { boxAround } from '../../server/core/geometry';
import { lineOf, plainText } from '../../server/core/lines';
import { withHeadingsOnTop } from '../../server/layout/regions/order';
import { splitByPrint } from '../../server/layout/regions/splits';
import { withListingsWhole } from '../../server/layout/regions/wholeListings';
import { analyseWith, lineAt } from '../support/analysis';

const EM = 10;
const region = (kind, left, top, right, bottom) => ({ kind, box: [left, top, right, bottom], nodes: [] });

test('a heading that is ordered into the next column goes back onto its text', () => {
  const regions = [
    region('text', 0, 0, 200, 300),
    region('heading', 0, 320, 60, 335),
    region('text', 0, 340, 200, 400),
    region('text', 220, 0, 420, 100),
    region('text', 220, 120, 420, 200),
  ];
  expect(withHeadingsOnTop([0, 2, 3, 1, 4], regions, EM)).toEqual([0, 1, 2, 3, 4]);
});

test('a centred heading over three columns goes before the first', () => {
  const columns = [0, 220, 440].map((left) => region('text', left, 30, left + 200, 300));
  expect(withHeadingsOnTop([1, 0, 2, 3], [region('heading', 240, 0, 400, 20), ...columns], EM)).toEqual([0, 1, 2, 3]);
});

test('a heading over two columns stays before both', () => {
  const regions = [
    region('heading', 0, 0, 420, 20),
    region('text', 0, 32, 200, 300),
    region('text', 220, 30, 420, 300),
  ];
  expect(withHeadingsOnTop([0, 1, 2], regions, EM)).toEqual([0, 1, 2]);
});

const typed = (x, y, text) =>
  lineOf(lineAt(x, y, text, 'text-layer').words.map((word) => ({ ...word, monospace: true })));

test('typed columns among prose are a listing, and no table', () => {
  const sentence = 'The header of the file has the fields that are listed here in their order';
  const prose = [100, 126, 152, 178, 460, 486, 512].map((y) => lineAt(100, y, sentence, 'text-layer'));
  const rows = ['MAJOR', 'MINOR', 'ALIASES', 'PARENTS', 'GLOBS'].flatMap((name, at) =>
    [String(2 * at), 'CARD32', name].map((text, column) => typed(100 + 150 * column, 250 + 26 * at, text)),
  );
  const { blocks } = analyseWith([...prose.slice(0, 4), ...rows, ...prose.slice(4)], { sort: 'digital' });
  expect(blocks.filter((block) => textOf(block).includes('CARD32')).map(({ kind }) => kind)).toEqual(['code']);
});

test.each([
  ['after a blank line', {}, ['code']],
  ['that was taken for a table', { kind: 'table' }, ['code']],
  ['off the rows of the listing', { top: 190 }, ['code', 'code']],
  ['under a rule', { across: [[90, 160, 400, 161]] }, ['code', 'code']],
  ['that is a ruled table', { kind: 'table', down: [[110, 170, 111, 230]] }, ['code', 'table']],
  ['of prose', { kind: 'text', text: 'and so the mill was sold to the town in the spring' }, ['code', 'text']],
])('a typed part %s', (_, { kind = 'code', top = 178, across = [], down = [], text = 'x = 2' }, kinds) => {
  const part = (own, y, line) => {
    const lines = [typed(100, y, line), typed(100, y + 26, line)];
    return { kind: own, lines, box: boxAround(lines), score: 1 };
  };
  const graph = { ruling: { across, down }, body: { size: 20 } };
  const whole = withListingsWhole([part('code', 100, 'y = 1'), part(kind, top, text)], graph);
  expect(whole.map((one) => one.kind)).toEqual(kinds);
  expect(whole.flatMap(({ lines }) => lines)).toHaveLength(4);
});

const partsOf = (kind, lines) =>
  splitByPrint({ kind, lines }).map((part) => [part.kind, part.lines.map(plainText).join(' ')]);

test('a subtitle in smaller type is no part of the title', () => {
  const title = { ...lineAt(100, 100, 'RAIN NOTES'), size: 40 };
  expect(partsOf('title', [title, lineAt(100, 140, 'a field guide')])).toEqual([
    ['title', 'RAIN NOTES'],
    ['text', 'a field guide'],
  ]);
  expect(partsOf('title', [title, { ...lineAt(100, 140, 'OF THE MILL'), size: 32 }])).toHaveLength(1);
});

test('a blank line parts two paragraphs, and double spacing does not', () => {
  const at = (...tops) => ['It rained', 'all day.', 'The mill stood.'].map((text, row) => lineAt(100, tops[row], text));
  expect(partsOf('text', at(100, 124, 172)).map(([, text]) => text)).toEqual(['It rained all day.', 'The mill stood.']);
  expect(partsOf('text', at(100, 148, 196))).toHaveLength(1);
});
