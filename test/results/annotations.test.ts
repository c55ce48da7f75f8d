// The front matter and the comments on flags, as the command line and the editor write them.
import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { SourceMap } from '../../server/markdown/edits/sourceMap';
import { splitFrontMatter } from '../../server/markdown/frontMatter';
import { reviseAnnotated, withoutAnnotations } from '../../server/results/annotations';
import { inspect } from '../../server/results/conflicts';
import { Serializer } from '../../server/results/serializer';
import { pageTexts } from '../../server/session/agentText';
import { hostile } from '../support/markdown';
import { doubting, joinablePages, pageOf, written } from '../support/pages';
import { setUp } from '../support/session';

const ANNOTATED = { ...DEFAULT_OPTIONS, flags: 'inline', frontMatter: true };
const COMMENT = '<!-- flag on page 1, disagreement: Differs. -->';
const UNREAD = { markdown: '', flags: [{ code: 'omitted', message: 'Not read.' }] };
const PAGES = [[{ kind: 'title', markdown: '# Rain' }, doubting('The total is 12.', '12', '72')], ['The end.']];
const head = (...lines) => ['---', ...lines, '---', '', ''].join('\n');
const OWN_LINES = ['title: "Rain"', 'source: "a.pdf"', 'pages: "1-2"', 'page_count: 2'];

function streamed(pages, options) {
  const serializer = new Serializer('a.pdf', options);
  const chunks = pages.map((page) => serializer.add({ page, raw: '', figures: [] }));
  return [...chunks, serializer.end(pages.length)].map(({ markdown }) => markdown).join('');
}

test('both writers put the comments in the same places, where they change nothing that is shown', () => {
  const markdownIt = new MarkdownIt({ html: true });
  const shown = (text) => markdownIt.render(text).replace(/<!-- flag.*\n/g, '');
  const doubts = fc.array(fc.option(hostile, { freq: 2 }), { minLength: 7, maxLength: 7 });
  fc.assert(
    fc.property(joinablePages, doubts, fc.boolean(), (plain, messages, pageMarkers) => {
      const flagsAt = (at) => (messages[at % 7] ? [{ code: 'uncertain', message: messages[at % 7] }] : []);
      const pages = plain.map((page, number) => ({
        ...page,
        regions: [
          ...(page.failure || !messages[number]
            ? []
            : [{ ...pageOf(1, [UNREAD]).regions[0], id: `p${page.number}r99` }]),
          ...page.regions.map((region, at) => ({ ...region, flags: flagsAt(number + at) })),
        ],
      }));
      const options = { ...ANNOTATED, pageMarkers };
      const bare = written(pages, { pageMarkers });
      const revised = reviseAnnotated(new SourceMap(bare), () => ({ ...bare, annotate: options }), 'a.pdf');
      expect(revised.text).toBe(streamed(pages, options));
      expect(shown(splitFrontMatter(revised.text).body)).toBe(shown(bare.text));
      expect(withoutAnnotations(new SourceMap(revised)).text).toBe(bare.text);
    }),
    { numRuns: 40 },
  );
});

test('the front matter is YAML that holds no markup, whatever the title', () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const title = { kind: 'title', markdown: '', content: { kind: 'title', text: `A ${text}\u0085z` } };
      const { lines } = splitFrontMatter(streamed([pageOf(1, [title])], ANNOTATED));
      expect(parseYaml(lines.join('\n'))).toEqual({
        title: expect.stringMatching(/^A .*z$/),
        source: 'a.pdf',
        pages: '1',
        page_count: 1,
      });
      expect(lines.join()).not.toMatch(/<|\]\(/);
    }),
    { numRuns: 40 },
  );
});

test('a page that holds only unread writing says so, and the name stands in for a title', () => {
  expect(streamed([pageOf(1, [UNREAD])], ANNOTATED)).toBe(
    `${head('title: "a"', 'source: "a.pdf"', 'pages: "1"', 'page_count: 1')}<!-- flag on page 1, omitted: Not read. -->\n`,
  );
});

test('a correction takes its comment away, an undo brings it back, and annotations are no edits', async () => {
  const { parse, fix, text, paths } = setUp();
  await parse(PAGES, { options: ANNOTATED });
  const whole = `${head(...OWN_LINES)}# Rain\n\nThe total is 12.\n\n${COMMENT}\n\nThe end.\n`;
  expect(text()).toBe(whole);
  expect((await inspect(paths, 'a.pdf')).conflict).toBeUndefined();
  await fix({ action: 'takeOther', regionId: 'p1r2' });
  expect(text()).toBe(`${head(...OWN_LINES)}# Rain\n\nThe total is 72.\n\nThe end.\n`);
  await fix({ action: 'undo' });
  expect(text()).toBe(whole);
  await parse(PAGES);
  expect(text()).toBe('# Rain\n\nThe total is 12.\n\nThe end.\n');
});

test("the user's keys, title and changed comment outlast a new parse", async () => {
  const { parse, text, paths } = setUp();
  await parse(PAGES, { options: ANNOTATED });
  const mine = COMMENT.replace('Differs.', 'Ask Ann.');
  const typed = text().replace('"Rain"', 'Mine\ntags:\n  - rain').replace('"1-2"', '1-2').replace(COMMENT, mine);
  writeFileSync(paths.markdown, typed.replace('is 12', 'is 13'));
  await parse([...PAGES, ['More.']], { options: ANNOTATED });
  expect(text()).toBe(
    head('title: Mine', 'tags:', '  - rain', 'source: "a.pdf"', 'pages: "1-3"', 'page_count: 3') +
      `# Rain\n\nThe total is 13.\n\n${mine}\n\nThe end.\n\nMore.\n`,
  );
});

test("an agent's text has comments only on request, whatever the file has", async () => {
  const { parse, file } = setUp();
  await parse([[...PAGES[0], 'More.']], { options: ANNOTATED });
  const map = await file.current();
  expect([true, false].map((withFlags) => pageTexts(map, withFlags)(1))).toEqual([
    `<!-- page 1 -->\n\n# Rain\n\nThe total is 12.\n\n${COMMENT}\n\nMore.\n\n`,
    '<!-- page 1 -->\n\n# Rain\n\nThe total is 12.\n\nMore.\n\n',
  ]);
});
