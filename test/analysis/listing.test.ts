import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lineOf } from '../../server/core/lines';
import { listingOf } from '../../server/layout/assembler/listing';
import { joinedText } from '../../server/markdown/edits/joinedText';
import { SourceMap } from '../../server/markdown/edits/sourceMap';
import { composePage } from '../../server/markdown/page';
import { languageOf } from '../../server/text/codeLanguage';
import { analyseWith } from '../support/analysis';
import { written } from '../support/pages';

const [PITCH, LEFT] = [10, 100];

/** `width` is a character's, which TeX makes less than its column's. */
function wordAt(text, x, y, { monospace = true, width = PITCH } = {}) {
  const inset = (text.length * (PITCH - width)) / (text.length + 1);
  const box = [x + inset, y - 13, x + text.length * PITCH - inset, y + 4];
  const glyphs = [...text].map((one) => ({ text: one, font: { name: 'Mono' } }));
  return { text, box, baseline: y, size: 17, source: 'text-layer', confidence: 1, monospace, glyphs };
}

/** Each row is its number or nothing, its text, and its offset from the columns in pixels. */
function printed(rows, { top = 100, width } = {}) {
  return rows.flatMap(([number, text, offset = 0], at) => {
    const y = top + 20 * at;
    const label = number ? [wordAt(`${number}`, 80 - PITCH * `${number}`.length, y, { monospace: false })] : [];
    const words = [...text.matchAll(/\S+/g)].map((word) =>
      wordAt(word[0], LEFT + offset + PITCH * word.index, y, { width }),
    );
    return label.length + words.length > 0 ? lineOf([...label, ...words]) : [];
  });
}

test('a listing comes back as it was typed, with or without line numbers', () => {
  const token = fc.constantFrom('x', '12', 'total', '=', 'f(a,', 'b);');
  const line = fc
    .tuple(fc.nat(12), fc.array(fc.tuple(token, fc.constantFrom(' ', ' ', '   ')), { minLength: 1, maxLength: 6 }))
    .map(([indent, parts]) => (' '.repeat(indent) + parts.flat().join('')).trimEnd());
  fc.assert(
    fc.property(fc.array(line, { maxLength: 6 }), fc.nat(120), fc.boolean(), (rest, first, isNumbered) => {
      const lines = ['let a = b + c;', ...rest];
      const rows = lines.map((text, at) => [isNumbered && first + at + 1, text]);
      expect(listingOf(printed(rows))).toBe(lines.join('\n'));
    }),
  );
});

test("TeX's narrow letters in wide columns keep their indent", () => {
  const lines = ['if a then', '            b = c', '', 'end'];
  expect(
    listingOf(
      printed(
        lines.map((text) => [0, text]),
        { width: 8.7 },
      ),
    ),
  ).toBe(lines.join('\n'));
});

test('numbers in the code itself stay', () => {
  for (const lines of [['10 PRINT (A)', '20 LET A = 1', '30 GOTO 10'], ['1 apple', '2 pears', '3 plums'], ['1 + f(x)']])
    expect(listingOf(printed(lines.map((text) => [0, text])))).toBe(lines.join('\n'));
});

test.each([
  ['tide.report(north_pier, south_pier,', 'outer_buoy)', ' '],
  ['# The ferry waits for the tide at the', 'north pier', ' '],
  ["height = harbour.tables['north_pier']", '.at(noon)', ''],
  ["puts 'The ferry leaves the north pier", "', hour", ''],
])('a wrapped line is one line: %s', (start, rest, joint) => {
  const whole = `${start}${joint}${rest}\nend`;
  expect(
    listingOf(
      printed([
        [1, start],
        [0, rest, 40],
        [2, 'end'],
      ]),
    ),
  ).toBe(whole);
  expect(
    listingOf(
      printed([
        [0, start],
        [0, rest, 36],
        [0, 'end'],
      ]),
    ),
  ).toBe(whole);
  expect(
    listingOf(
      printed([
        [0, start],
        [0, `↪ ${rest}`, 40],
        [0, 'end'],
      ]),
    ),
  ).toBe(whole);
  expect(
    listingOf(
      printed([
        [0, start],
        [0, rest, 40],
        [0, 'end'],
      ]),
    ),
  ).toBe(`${start}\n    ${rest}\nend`);
});

function pageWith(number, rows, top) {
  const lines = printed(rows, { top });
  const text = listingOf(lines);
  const box = [0.05, (top - 15) / 1000, 0.9, (top + 20 * rows.length) / 1000];
  const blocks = [{ kind: 'code', text, language: languageOf(text), box, flags: [], reader: 'text-layer' }];
  const analysis = { ...analyseWith([]), primitives: { ...analyseWith([]).primitives, lines } };
  return { number, width: 1, height: 1, ...composePage([{ blocks, analysis }], {}, { page: number, tables: 'auto' }) };
}

test('a listing over three pages is one fence, with its indentation and its language, and no page marker in it', () => {
  const pages = [
    pageWith(
      1,
      [
        [1, 'fares = [2, 4]'],
        [2, 'if late:'],
      ],
      850,
    ),
    pageWith(
      2,
      [
        [3, '    def fare(age):'],
        [4, '        a = 1'],
      ],
      850,
    ),
    pageWith(3, [[5, '        return a']], 200),
  ];
  const fence = '```python\nfares = [2, 4]\nif late:\n    def fare(age):\n        a = 1\n        return a\n```\n';
  const once = written(pages);
  expect(once.text).toBe(fence);
  expect(written(once.pages)).toEqual(once);
  expect(written(pages, { pageMarkers: true }).text).toContain(fence);

  const map = new SourceMap({ pages: once.pages, text: once.text.replace('a = 1', 'a = 7') });
  const parts = once.pages.map(({ regions }) => map.current(regions[0]));
  expect(parts.map(({ reader }) => reader)).toEqual(['text-layer', 'user', 'text-layer']);
  expect(joinedText(map, once.pages[1].regions[0])).toBe(fence.replace('a = 1', 'a = 7').trimEnd());
});

test('a listing whose numbers start again is another one', () => {
  const pages = [
    pageWith(
      1,
      [
        [1, 'a = 1'],
        [2, 'b = 2'],
      ],
      850,
    ),
    pageWith(2, [[1, 'c = 3']], 200),
  ];
  expect(written(pages).text.match(/```/g)).toHaveLength(4);
});

test.each([
  ['python', 'import os\nfor name in os.listdir():\n    print(name)'],
  ['ruby', 'port.each do |hour|\n  puts hour\nend'],
  ['typescript', "import { a } from './a';\nconst f = (x: number) => a(x);"],
  ['c', '#include <stdio.h>\nint main(void) {}'],
  ['cpp', '#include <vector>\nint main() {}'],
  ['sql', 'SELECT name,\n       age\n  FROM people'],
  ['console', '$ gem install tides'],
  ['bash', 'pip install tides'],
  ['json', '{ "port": 80 }'],
  ['yaml', 'server:\n  port: 80'],
  ['', 'total = price * 2'],
  ['', 'while i < n do\n  i := i + 1\nend'],
  ['', 'Select a file from the list.'],
])('the language is "%s" for %j', (language, code) => expect(languageOf(code)).toBe(language));
