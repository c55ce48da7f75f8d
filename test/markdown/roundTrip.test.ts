import mathsPlugin from '@vscode/markdown-it-katex';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { describe, expect, test } from 'vitest';
import { composeRegions } from '../../server/markdown/page';
import { inlineMaths } from '../../server/text/text';
import { exportRegion, plainText } from '../../server/markdown/edits/export';
import { cell, collapse, hostile, markdownOf, seenIn } from '../support/markdown';

const vsCode = new MarkdownIt({ html: true }).use(mathsPlugin.default ?? mathsPlugin, {
  enableMathBlockInHtml: true,
  enableMathInlineInHtml: true,
  katex: { renderToString: (latex) => `<var>${latex}</var>` },
});
const github = { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] };
const VIEWERS = [
  ['VS Code', (markdown) => vsCode.render(markdown), 1000],
  // The note would be shown if anything referred to it.
  ['GitHub', (markdown) => micromark(`${markdown}\n\n[^1]: note`, github), 200],
];

const KINDS = [
  ...['text', 'caption', 'footnote', 'header', 'footer'].map((kind) => [{ kind }, ['p']]),
  [{ kind: 'title' }, ['h1']],
  [{ kind: 'heading', level: 1 }, ['h2']],
  [{ kind: 'figure', rows: [] }, ['blockquote', 'p']],
  [{ kind: 'list', depth: 0 }, ['ol', 'li'], '• 1. '],
  [{ kind: 'list', depth: 0 }, ['ul', 'li'], '• (a) '],
  [{ kind: 'checkbox', checked: true }, ['ul', 'li']],
  [{ kind: 'table', style: 'auto' }, ['table', 'thead', 'tr', 'th']],
  [{ kind: 'table', style: 'html' }, ['table', 'tbody', 'tr', 'td']],
];
const LOOKS = { bold: ['strong'], italic: ['em'], boldItalic: ['em', 'strong'], code: ['code'] };
const INLINE = ['a', 'code', 'em', 'strong', 's', 'del'];
const LINK = 'https://link.example/';

const stretch = fc.record(
  {
    text: hostile.map((text) => [...text].slice(0, 14).join('')),
    look: fc.constantFrom(...Object.keys(LOOKS)),
    struck: fc.boolean(),
    link: fc.oneof(
      fc.constant(LINK),
      hostile.map((path) => LINK + path),
    ),
  },
  { requiredKeys: ['text'] },
);

function write({ style, ...content }, lead, stretches) {
  let text = lead;
  const styles = stretches.map((own) => ({ ...own, start: text.length, end: (text += own.text).length }));
  return markdownOf(
    content.kind === 'table' ? { ...content, rows: [[cell(text, styles)]] } : { ...content, text, styles },
    style,
  );
}

describe.each(VIEWERS)('in %s', (viewer, render, numRuns) => {
  /** GitHub links a bare address to itself, and draws a box for a task. */
  const isLink = ({ nodeName, attrs }) => nodeName === 'a' && (viewer !== 'GitHub' || attrs[0].value.startsWith(LINK));
  const frameOf = ({ tags }, { kind }) =>
    tags.filter((tag) => !INLINE.includes(tag) && !(kind === 'checkbox' && tag === 'input'));

  function check([content, tags, lead = ''], stretches) {
    const printed = stretches.map(({ text }) => text).join('');
    fc.pre(printed.trim() !== '' && !/\$[_^]\{/.test(printed));
    const markdown = write(content, lead, stretches);
    const seen = seenIn(render(markdown));
    const marks = { checkbox: viewer === 'GitHub' ? '' : '[x] ', figure: 'Figure: ' };
    const mark = lead.includes('(a)') ? '(a) ' : (marks[content.kind] ?? '');
    expect([frameOf(seen, content), seen.text], markdown).toEqual([tags, collapse(mark + printed)]);

    const shown = seen.characters.slice(mark.trim().length);
    for (const { text, look, link, struck } of stretches) {
      const own = shown.splice(0, [...text.replace(/\s/g, '')].length);
      const mayBePlain = /title|heading/.test(content.kind) || look === 'code';
      for (const { around } of own) {
        const tags = around.map(({ nodeName }) => nodeName);
        expect(tags.includes('s') || tags.includes('del'), markdown).toBe(Boolean(struck));
        const looks = tags.filter((tag) => Object.values(LOOKS).flat().includes(tag));
        if (content.style === 'html') expect(looks, markdown).toEqual([]);
        else if (mayBePlain) expect(LOOKS[look] ?? [], markdown).toEqual(expect.arrayContaining(looks));
        else expect(looks, markdown).toEqual(LOOKS[look] ?? []);
        const isPrinted = content.style === 'html' && link?.includes(text);
        expect(around.some(isLink), markdown).toBe(link !== undefined && !isPrinted);
      }
    }
  }

  test('printed text stays text in every kind of region', () =>
    fc.assert(
      fc.property(fc.constantFrom(...KINDS), hostile, (kind, text) => check(kind, [{ text }])),
      { numRuns: 3 * numRuns },
    ));

  test('emphasis, strikes and links cover their own text, and no other', () =>
    fc.assert(fc.property(fc.constantFrom(...KINDS), fc.array(stretch, { maxLength: 4 }), check), { numRuns }));

  test('code stays code', () =>
    fc.assert(
      fc.property(hostile, (text) => {
        const seen = seenIn(render(markdownOf({ kind: 'code', language: text, text })));
        expect([seen.tags, seen.text]).toEqual([['pre', 'code'], collapse(text)]);
      }),
      { numRuns },
    ));
});

test('an inline formula renders whatever stands beside it', () =>
  fc.assert(
    fc.property(hostile, hostile, fc.constantFrom(...KINDS), (before, after, [content, , lead = '']) => {
      const markdown = write(
        content,
        lead,
        [before, inlineMaths('x^{2}'), after].map((text) => ({ text })),
      );
      expect(vsCode.render(markdown).match(/<var>.*?<\/var>/g), markdown).toEqual(['<var>x^{2}</var>']);
    }),
    { numRuns: 1000 },
  ));

const linked = (text, link) => markdownOf({ kind: 'text', text, styles: [{ start: 0, end: text.length, link }] });

test.each([
  ['the guide', 'https://a.org/x_(y)?q=1&r=2', '[the guide](https://a.org/x_%28y%29?q=1&r=2)'],
  ['https://a.org', 'https://a.org/', '<https://a.org>'],
  ['ann@a.org', 'mailto:ann@a.org', '<ann@a.org>'],
  ...[
    'javascript:alert(1)',
    'command:workbench.action.quit',
    'file:///a',
    'data:,a',
    '../a',
    'https://bank.org@a.org',
  ].map((link) => ['here', link, 'here']),
])('%s with a link to %s', (text, link, markdown) => expect(linked(text, link)).toBe(markdown));

test('a heading is not emphasised as a whole', () => {
  const heading = (look, end) =>
    markdownOf({ kind: 'heading', level: 1, text: 'Apis in winter', styles: [{ start: 0, end, look }] });
  expect([heading('bold', 14), heading('italic', 14), heading('boldItalic', 4)]).toEqual([
    '## Apis in winter',
    '## Apis in winter',
    '## *Apis* in winter',
  ]);
});

test('flags, plain text and LaTeX see through emphasis and links', () => {
  const block = {
    kind: 'text',
    text: 'Pay 12 by May',
    styles: [
      { start: 0, end: 3, look: 'bold' },
      { start: 10, end: 13, link: 'https://a.org/12-by-May' },
    ],
    flags: [{ span: { text: '12', start: 4, end: 6 } }],
  };
  const [{ markdown, flags }] = composeRegions([{ ...block, box: [0, 0, 1, 1] }], { page: 1 });
  expect(markdown.slice(0, flags[0].span.end)).toBe('**Pay** 12');
  expect([plainText(markdown), exportRegion(markdown, 'latex')]).toEqual([block.text, '\\textbf{Pay} 12 by May']);
});

test('struck text stays struck in a listing, in plain text and in CSV', () => {
  const styles = [{ start: 0, end: 3, struck: true }];
  expect(markdownOf({ kind: 'code', language: '', text: 'a<b\n\n  c', styles })).toBe(
    '<pre><code><del>a&lt;b</del>\n\n  c</code></pre>',
  );
  expect(plainText(markdownOf({ kind: 'text', text: '200 350', styles }))).toBe('~~200~~ 350');
  for (const style of ['auto', 'html'])
    expect(exportRegion(markdownOf({ kind: 'table', rows: [[cell('200 350', styles)]] }, style), 'csv')).toContain(
      '~~200~~ 350',
    );
});
