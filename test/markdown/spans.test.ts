import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { textOf } from '../../server/core/block';
import { composeRegions } from '../../server/markdown/page';
import { migratePage } from '../../server/results/migrate';
import { inlineMaths } from '../../server/text/text';
import { cell, hostile, seenIn } from '../support/markdown';
import { laidOutPage, doubting, set, tables, written } from '../support/pages';

// No other piece holds this word, so its nth occurrence in the Markdown is the nth in the content.
const WORD = 'Q7z';
const RUNS = { seed: 18, numRuns: 300 };

const piece = fc.record(
  {
    text: fc.oneof(hostile, fc.constantFrom(WORD, WORD, ' ', '$^{2}$', '$_{v}$', `(${inlineMaths(`a|${WORD}<b`)})`)),
    look: fc.constantFrom('bold', 'italic', 'boldItalic', 'code'),
    struck: fc.constant(true),
    link: fc.constant('https://link.example/a'),
  },
  { requiredKeys: ['text'] },
);
const styledText = fc
  .array(piece, { minLength: 1, maxLength: 6 })
  .map((pieces) => {
    let text = '';
    const styles = pieces.map((style) => ({ ...style, start: text.length, end: (text += style.text).length }));
    return { text, styles };
  })
  .filter(({ text }) => text.trim() !== '');
const row = fc.tuple(styledText, styledText).map((cells) => cells.map(({ text, styles }) => cell(text, styles)));
const contents = fc.oneof(
  fc
    .tuple(
      styledText,
      fc.constantFrom(
        { kind: 'text' },
        { kind: 'heading' },
        { kind: 'list', depth: 0, number: 7 },
        { kind: 'checkbox', checked: true },
        { kind: 'code', language: 'js' },
        { kind: 'formula' },
        { kind: 'figure', rows: [[cell('a')]] },
      ),
    )
    .map(([text, content]) => ({ ...text, ...content })),
  fc.array(row, { minLength: 1, maxLength: 3 }).map((rows) => ({ kind: 'table', rows })),
);
const tableStyle = fc.constantFrom('auto', 'html');

const startsOf = (text) => Array.from(text.matchAll(new RegExp(WORD, 'g')), ({ index }) => index);
const spanAt = (start) => ({ text: WORD, start, end: start + WORD.length });

/** Each occurrence of the word has a flag. */
function regionOf(content, tables) {
  const flags = startsOf(textOf(content)).map((start) => ({ code: 'uncertain', message: '', span: spanAt(start) }));
  const composing = { page: 1, tables, figurePath: (id) => `a b.assets/${id}.png` };
  return composeRegions([{ ...content, box: [0, 0, 1, 1], reader: 'model', flags }], composing)[0];
}

test("each flag's span is its own occurrence of a word, whatever is escaped and styled around it", () => {
  fc.assert(
    fc.property(contents, tableStyle, (content, tables) => {
      const { markdown, flags } = regionOf(content, tables);
      expect(flags.map(({ span }) => span)).toEqual(startsOf(markdown).map(spanAt));
    }),
    RUNS,
  );
});

test.each([
  ['an escaped mark', '*a', '\\*a'],
  ['a subscript', 'C$_{v}$', 'C<sub>v</sub>'],
  ['a formula', inlineMaths('x|y'), '$x\\vert y$'],
])('a span holds all the Markdown of %s', (_, text, markdown) => {
  const flags = [{ span: { text, start: 3, end: 3 + text.length } }];
  const [region] = composeRegions([{ kind: 'text', text: `So ${text} is`, box: [0, 0, 1, 1], flags }], { page: 1 });
  expect(region.flags[0].span.text).toBe(markdown);
});

test('a span follows its cell when a join makes HTML of the table', () => {
  const below = tables.pipes('Mill | 7', 'Weir | 9');
  const { pages } = written([
    laidOutPage(1, [set(tables.html('Site | Rain', 'Ridge | 9'), 0.7, 0.8)]),
    laidOutPage(2, [set(below, 0.15, 0.25, doubting(below, '9', '8'))]),
  ]);
  const [{ markdown, flags }] = pages[1].regions;
  expect(markdown.slice(0, flags[0].span.end)).toMatch(/<td>Weir<\/td>\s*<td>9$/);
});

/** Each character that a reader sees, with the elements around it. */
const shown = (markdown) =>
  seenIn(new MarkdownIt({ html: true }).render(markdown)).characters.map(({ character, around }) => [
    character,
    around.map(({ nodeName }) => nodeName.replace(/^del$/, 's')).sort(),
  ]);

test('the migration reads back content that renders the same, and keeps the spans', () => {
  fc.assert(
    fc.property(contents, tableStyle, (content, tables) => {
      const { id, kind, box, reader, markdown, flags } = regionOf(content, tables);
      const stored = { id, kind, box, reader, markdown, flags: flags.map(({ span }) => ({ span })) };
      const page = migratePage({ number: 1, regions: [{ ...stored, cues: { size: 12, lines: 1, bookmark: 1 } }] });
      // Without its Markdown, the region can only be written from its content.
      const [again] = written([{ ...page, regions: [{ ...page.regions[0], markdown: '' }] }]).pages[0].regions;
      expect(shown(again.markdown), markdown).toEqual(shown(markdown));
      // An escape that was not needed may go, and moves the spans.
      if (again.markdown === markdown) expect(again.flags).toMatchObject(stored.flags);
    }),
    RUNS,
  );
});
