import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { composeRegions } from '../../server/markdown/page';
import { inlineMaths } from '../../server/text/text';
import { cell, hostile, markdownOf, seenIn } from '../support/markdown';

const render = (markdown) => seenIn(new MarkdownIt({ html: true }).render(markdown));

test('a formula can neither leave its dollars nor become a tag or a link', () =>
  fc.assert(
    fc.property(hostile, (text) => {
      const markdown = markdownOf({ kind: 'formula', text });
      expect(markdown.replace(/\\./g, '')).toMatch(/^\$\$[^$\n]*\$\$$/);
      expect(render(markdown).tags.filter((tag) => !['p', 'em', 'strong', 's', 'code'].includes(tag))).toEqual([]);
    }),
    { numRuns: 3000 },
  ));

test('ordinary prose is left as it is', () => {
  const text = 'In 2024, R&D cost $5 (see [3]) for snake_case; a < b, 2 * 3 and C:\\temp.';
  expect(markdownOf({ kind: 'text', text })).toBe(text);
});

test('subscripts and superscripts become tags or raised digits, unless they hold marks', () => {
  expect(markdownOf({ kind: 'text', text: 'Lund$^{†}$' })).toBe('Lund†');
  const text = 'C$_{v}$ in m$^{2}$ and $^{<b>}$';
  expect(markdownOf({ kind: 'text', text })).toBe('C<sub>v</sub> in m² and \\$^{\\<b>}\\$');
  expect(markdownOf({ kind: 'table', rows: [[cell(text)]] }, 'html')).toContain(
    'C<sub>v</sub> in m² and &#36;^{&lt;b&gt;}&#36;',
  );
});

test('an inline formula can leave neither its dollars nor its cell, and become no tag or link', () =>
  fc.assert(
    fc.property(hostile, hostile, (prose, latex) => {
      const text = `a ${prose}${inlineMaths(latex)}${prose}`;
      const allowed = ['p', 'em', 'strong', 's', 'table', 'thead', 'tbody', 'tr', 'th', 'td'];
      expect(markdownOf({ kind: 'text', text }).replace(/\\./g, '').match(/\$/g)).toHaveLength(2);
      for (const markdown of [
        markdownOf({ kind: 'text', text }),
        ...['auto', 'html'].map((style) => markdownOf({ kind: 'table', rows: [[cell(text)]] }, style)),
      ])
        expect(
          render(markdown).tags.filter((tag) => !allowed.includes(tag)),
          markdown,
        ).toEqual([]);
    }),
    { numRuns: 3000 },
  ));

test("a flag's span points at its own words in the Markdown", () => {
  const flags = [{ code: 'uncertain', message: '', span: { text: '2', start: 6, end: 7 } }];
  const rows = [[{ ...cell('2 <b>'), columnSpan: 2 }], [cell('2'), cell('2')]];
  const [
    {
      markdown,
      flags: [{ span }],
    },
  ] = composeRegions([{ kind: 'table', rows, box: [0, 0, 1, 1], flags }], { page: 1, tables: 'auto' });
  expect(markdown.slice(0, span.end)).toMatch(/<tr>\s*<td>2$/);

  const spanIn = (block, start) =>
    composeRegions(
      [{ ...block, box: [0, 0, 1, 1], flags: [{ span: { text: block.text[start], start, end: start + 1 } }] }],
      { page: 1 },
    )[0].flags[0].span.start;
  expect(spanIn({ kind: 'list', depth: 0, number: 1, text: 'Take 1 tablet' }, 5)).toBe('1. Take '.length);
  expect(spanIn({ kind: 'text', text: 'm$^{2}$ is 2 of 120' }, 11)).toBe('m² is '.length);
});
