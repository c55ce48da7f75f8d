// Translation of parsed pages, by models that obey and by models that don't.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { composeRegions } from '../../server/markdown/page';
import { doubtOnModel } from '../../server/tasks/chat/roundTrip';
import { translatePages } from '../../server/tasks/chat/translate';
import { inlineMaths } from '../../server/text/text';
import { cutToFit, estimateTokens } from '../../server/text/tokenBudget';
import { cell, hostile } from '../support/markdown';
import { joinablePages, laidOutPage, set, written } from '../support/pages';

const pageWith = (...contents) => ({
  number: 1,
  regions: composeRegions(
    contents.map((content) => ({ kind: 'text', ...content, box: [0, 0, 1, 1], flags: [] })),
    { page: 1, tables: 'auto' },
  ),
});

/** `answer` gets the text of each request. */
async function translated(pages, answer, context = 4000) {
  const asked = [];
  async function say(prompt, maxTokens) {
    expect(estimateTokens(prompt) + maxTokens).toBeLessThanOrEqual(context);
    asked.push(prompt.split('\n\n').at(-1));
    return { text: answer(asked.at(-1)), isTruncated: false };
  }
  const results = await translatePages(pages, 'Shouting', { context, say });
  return {
    asked,
    text: results.flatMap(({ markdown }) => markdown || []).join('\n\n'),
    flags: results.flatMap(({ flags }) => flags.map(({ code, message }) => `${code}: ${message}`)),
  };
}
const shout = (text) => text.toUpperCase();

const REPORT = pageWith(
  { kind: 'heading', text: '2.1 Rain at the mill', level: 1 },
  {
    text: `The depth ${inlineMaths('d_i')} is in depth_of, see the old new guide at https://a.org/x.`,
    styles: [
      { start: 22, end: 30, look: 'code' },
      { start: 40, end: 43, struck: true },
      { start: 48, end: 53, link: 'https://a.org/guide' },
    ],
  },
  { kind: 'list', text: '3. Empty the bottle', depth: 0, styles: [{ start: 3, end: 19, look: 'italic' }] },
  { kind: 'formula', text: 'a = \\text{rain per day}' },
  { kind: 'code', text: 'print("the rain")\n  # in mm', language: 'python' },
  {
    kind: 'table',
    rows: [
      ['Site', 'Depth', 'Gauge'],
      ['Mill pond', '1,204.5', 'GX-17'],
      ['Mill pond', 'about 87', ''],
    ].map((row) => row.map((text) => cell(text))),
  },
);
const KEPT = ['$$a = \\text{rain per day}$$', '```python\nprint("the rain")\n  # in mm\n```'];

test('only words are sent and changed, and a text that comes twice is asked for once', async () => {
  const { text, asked, flags } = await translated([REPORT], shout);
  expect(text.split('\n\n')).toEqual([
    '## 2.1 RAIN AT THE MILL',
    'THE DEPTH $d_i$ IS IN `depth_of`, SEE THE ~~OLD~~ NEW [GUIDE](https://a.org/guide) AT https://a.org/x.',
    '3. *EMPTY THE BOTTLE*',
    ...KEPT,
    '| SITE | DEPTH | GAUGE |\n| --- | --- | --- |\n| MILL POND | 1,204.5 | GX-17 |\n| MILL POND | ABOUT 87 |  |',
  ]);
  expect(asked).toContain('The depth {1} is in {2}, see the {3} new {4} at {5}.');
  expect([asked.filter((own) => /pond|print|per day|GX|204/.test(own)), flags]).toEqual([['Mill pond'], []]);
});

test('whatever a model says, the tables, the formulas and the code stay, and it adds no markup', () =>
  fc.assert(
    fc.asyncProperty(
      fc.func(fc.tuple(fc.nat(4), fc.oneof(hostile, fc.constantFrom('{1}', '{9}', '88', '\n\n', '\uFDD0x\uFDD1')))),
      async (whim) => {
        const { text } = await translated([REPORT], (source) => {
          const [way, noise] = whim(source);
          return [noise, source + noise, noise + source, source.replace(/\{\d\}|\d+/, () => noise), ''][way];
        });
        const [heading, paragraph, item, formula, code, table, ...more] = text.split('\n\n');
        expect([heading.slice(0, 7), item.slice(0, 3), formula, code, more]).toEqual(['## 2.1 ', '3. ', ...KEPT, []]);
        for (const literal of ['$d_i$', 'depth_of', '](https://a.org/guide)']) expect(paragraph).toContain(literal);
        expect(text).not.toMatch(/(?<!\\)<script|http:\/\/a\.org/);
        const rows = table.split('\n').map((row) => row.split(/(?<!\\)\|/).slice(1, -1));
        expect(rows.map(({ length }) => length)).toEqual([3, 3, 3, 3]);
        expect([...rows[2].slice(1), rows[3][1].match(/\d+/g)]).toEqual([' 1,204.5 ', ' GX-17 ', ['87']]);
      },
    ),
    { numRuns: 80 },
  ));

test.each([
  ['Here is the translation:\n\n"Es fielen 1 250 mm am 3. Tag."', 'Es fielen 1 250 mm am 3. Tag.', []],
  ['Es fielen 1.280 mm am 3. Tag.', undefined, [/^invented: "1\.280"/, /^omitted: .*lacks "1,250"/]],
  ['Es fielen 1250 mm am dritten Tag.', undefined, []],
  ['Es fielen 1250 mm am 8. Tag.', undefined, [/"8"/, /"3"/]],
  ['It rained 1,250 mm on day 3.', undefined, [/unchanged/]],
  ['Es regnete.\n\nNote: I left out the numbers.', 'It rained 1,250 mm on day 3.', [/^omitted: .*left as it is/]],
  ['Regen '.repeat(40), 'It rained 1,250 mm on day 3.', [/left as it is/]],
])('the reply %j is checked against its source', async (reply, kept = reply, flags) => {
  expect(await translated([pageWith({ text: 'It rained 1,250 mm on day 3.' })], () => reply)).toMatchObject({
    text: kept,
    flags: flags.map((flag) => expect.stringMatching(flag)),
  });
});

const DOCTOR = [
  'Die alte Ärztin öffnete das Fenster, und ihre Tochter trank kalte Milch.',
  'The elderly physician opened the window while her child was drinking cold milk.',
];
const BROTHER = [
  'Mein Bruder kaufte auf dem Markt drei rote Äpfel und ein schwarzes Pferd.',
  'My brother purchased 3 red apples and a black horse at the bazaar.',
];

test.each([
  ['sound', [...DOCTOR, ...BROTHER], undefined],
  ['fluent but wrong', [DOCTOR[0], 'The old book is very good, and the sea is cold in the year.'], /as "The old book/],
  ['talkative', ['Die alte Ärztin.\n\nI hope that this helps.'], /no sound translation/],
  ['only echoing', [], /came back in English as "Mi hermano/],
])('a model that is %s is told by its round trips', async (_, replies, message) => {
  const left = [...replies];
  const say = async (prompt) => ({ text: left.shift() ?? prompt.split('\n\n').at(-1), isTruncated: false });
  expect((await doubtOnModel('German', { context: 4000, say }, 1))?.message).toEqual(
    message && expect.stringMatching(message),
  );
});

test('a sentence whose formula the model loses is translated around it', async () => {
  const page = pageWith({ text: `We know that ${inlineMaths('x > 0')} holds here.` });
  expect(await translated([page], (text) => shout(text.replace('{1}', 'x')))).toMatchObject({
    text: 'WE KNOW THAT $x \\gt 0$ HOLDS HERE.',
    flags: [expect.stringContaining('in pieces')],
  });
});

test('a sentence that runs over a page is sent whole, and a footnote stays tied to its mark', async () => {
  const pages = [
    laidOutPage(1, [
      set('A long line with a note¹ that is con-', 0.7, 0.8),
      set('¹ The note.', 0.82, 0.84, { kind: 'footnote', size: 9 }),
    ]),
    laidOutPage(2, [set('tinued on the next sheet.', 0.2, 0.3)]),
  ];
  expect((await translated(pages, shout)).text).toBe(
    'A LONG LINE WITH A NOTE[^1] THAT IS CONTINUED ON THE NEXT SHEET.\n\n[^1]: THE NOTE.',
  );
});

test('a model that changes nothing gives the parsed document', () =>
  fc.assert(
    fc.asyncProperty(joinablePages, async (all) => {
      const pages = all.filter(({ failure }) => !failure);
      // A lone dollar is escaped only while its paragraph is in parts.
      const loose = (text) => text.replaceAll('\\$', '$').trimEnd();
      expect(loose((await translated(pages, (text) => text)).text)).toBe(loose(written(pages).text));
    }),
    { numRuns: 40 },
  ));

test('a long paragraph is cut at its sentences to fit a small context', async () => {
  const text = Array.from({ length: 60 }, (_, at) => `Gauge ${at} stands by the mill.`).join(' ');
  const result = await translated([pageWith({ text })], shout, 448);
  expect([result.text, result.asked.length > 5]).toEqual([shout(text), true]);
  for (const part of result.asked) expect(part).toMatch(/^Gauge.*mill\.$/);
});

test('cutting loses nothing, and each part fits', () =>
  fc.assert(
    fc.property(fc.array(fc.constantFrom('rain', ' ', '. ', '\n', '雨', '😀', '12')), fc.nat(20), (bits, more) => {
      const parts = cutToFit(bits.join(''), 2 + more);
      expect(parts.join('')).toBe(bits.join(''));
      for (const part of parts)
        expect([estimateTokens(part) < 2.001 + more, part.isWellFormed()]).toEqual([true, true]);
    }),
  ));
