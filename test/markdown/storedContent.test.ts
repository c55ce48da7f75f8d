import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { pageSchema } from '../../server/results/pageSchema';
import { footnoteRule } from '../../server/text/footnotes';
import { hostile, markdownOf, seenIn } from '../support/markdown';
import { laidOutPage, pageOf, set, written } from '../support/pages';

const markdownIt = new MarkdownIt({ html: true, linkify: true });
markdownIt.inline.ruler.before('link', 'footnote', footnoteRule('sup'));

const FEATURES = { size: 12, lines: 1 };
const storedPage = (contents) => ({
  ...pageOf(
    1,
    contents.map((content) => ({ kind: content.kind, markdown: '', content, features: FEATURES })),
  ),
  features: { size: 12 },
});

// No text is given these tags, and so each that is rendered has come through unescaped.
const text = fc
  .tuple(fc.constantFrom('', '1 ', '¹ ', 'Rain.¹ ', '• ', '2. '), fc.array(hostile, { maxLength: 3 }))
  .chain(([opening, parts]) =>
    fc
      .constantFrom('<script>', '\n\n> ', '\r\r<b>', '\uFDD0', '\uFDD1', '\uFDD2', '\uFDD4', '](javascript:a)')
      .map((trap) => opening + parts.join(trap)),
  );
// The stretches may overlap, run backwards or lie beyond the text.
const styles = fc.array(
  fc.record(
    {
      start: fc.nat(30),
      end: fc.nat(30),
      look: fc.constantFrom('bold', 'code', 'code'),
      struck: fc.boolean(),
      link: fc.constantFrom('javascript:a', 'file:///a', 'http://a.org/"><script>', 'http://a.org/)<b>'),
    },
    { requiredKeys: ['start', 'end'] },
  ),
  { maxLength: 4 },
);
const cell = fc.record({ text, styles, header: text, rowSpan: fc.constant(1), columnSpan: fc.constantFrom(1, 1, 2) });
// Each kind also gets the fields of the others, which the schema lets through.
const content = fc.record({
  kind: fc.constantFrom(...'title heading text list checkbox code formula footnote table figure'.split(' ')),
  text,
  styles,
  level: fc.nat(),
  depth: fc.double({ noNaN: true, noDefaultInfinity: true }),
  number: fc.integer(),
  language: text,
  rows: fc.array(fc.array(cell, { maxLength: 2 }), { maxLength: 2 }),
  file: text,
  alt: text,
});

test('no stored content becomes HTML, a quotation or a link to anything but the web', () =>
  fc.assert(
    fc.property(fc.array(content, { maxLength: 3 }), (contents) => {
      const markdown = written([pageSchema.parse(storedPage(contents))]).text;
      const html = markdownIt.render(markdown);
      expect(seenIn(html).tags.filter((tag) => ['script', 'b', '#comment'].includes(tag))).toEqual(
        markdown.match(/^\[\^1\]: .* <!-- -->$/m) ? ['#comment'] : [],
      );
      // A figure's lettering is the only quotation.
      expect(html.split('<blockquote>').length - 1).toBeLessThanOrEqual(
        contents.filter(({ kind }) => kind === 'figure').length,
      );
      expect(html).not.toMatch(/<a href="(?!https?:|mailto:|ftp:|\/\/)/);
    }),
    { numRuns: 1000 },
  ));

test.each(['//example.org/a.png', '/etc/a.png', '../a.png', 'a.assets/../../a.png', 'a.assets/..\\..\\a.png'])(
  'a figure is not linked to %s, which is outside the folder of the result',
  (file) => {
    expect(written([storedPage([{ kind: 'figure', text: 'Axis', rows: [], file }])]).text).toBe('> Figure: Axis\n');
  },
);

test('a field that its kind does not have is ignored', () => {
  expect(written([pageSchema.parse(storedPage([{ kind: 'text', text: 'Rain', rows: null }]))]).text).toBe('Rain\n');
});

test('overlapping styles repeat no text', () => {
  const styles = [0, 1, 2].map((start) => ({ start, end: 4, look: 'bold' }));
  expect(markdownOf({ kind: 'text', text: 'Rain', styles })).toBe('**Rain**');
});

test.each(['italic', 'bold'])('a footnote whose mark is in %s leaves no markup of it behind', (look) => {
  const styles = [
    { start: 0, end: 1, look },
    { start: 6, end: 14, look: 'code' },
  ];
  const note = { kind: 'footnote', text: '1 See <script> here.', styles };
  const page = storedPage([{ kind: 'text', text: 'It rains.¹' }, note]);
  expect(written([page]).text).toBe('It rains.[^1]\n\n[^1]: See `<script>` here.\n');
});

test.each(['y\\<b> and so on.', 'y`a <b>` and so on.'])('an address that goes on with %s unescapes nothing', (rest) => {
  const start = 'The readings of all the gauges are at http://a.org/x-';
  const { pages, text } = written([laidOutPage(1, [set(start, 0.7, 0.8)]), laidOutPage(2, [set(rest, 0.2, 0.3)])]);
  expect(pages[1].regions[0].continues).toBe('p1r1');
  expect(seenIn(markdownIt.render(text)).tags).not.toContain('b');
});
