import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { writeDocument } from '../../../server/markdown/documentWriter';
import { composeRegions } from '../../../server/markdown/page';
import { ELEMENTS, LISTS } from '../../../server/models/granite/elements';
import { parseDocTags } from '../../../server/models/granite/parseDocTags';

const AT = '<loc_50><loc_100><loc_450><loc_200>';
const PAIRED = [...ELEMENTS.keys(), ...LISTS, 'doctag'].flatMap((name) => [`<${name}>`, `</${name}>`]);
const TAGS = [
  ...PAIRED,
  ...['fcel', 'ecel', 'ched', 'rhed', 'lcel', 'ucel', 'xcel', 'nl', 'bar_chart'].map((name) => `<${name}>`),
];

function parse(docTags) {
  const [before, ...rest] = docTags.replaceAll('@', AT).split(new RegExp(`(${TAGS.join('|')})`));
  const pieces = rest.flatMap((tag, at) => (at % 2 === 0 ? [{ tag, text: rest[at + 1] }] : []));
  return parseDocTags([{ tag: '', text: before }, ...pieces]);
}

const regionsOf = (blocks) =>
  composeRegions(blocks, { page: 1, tables: 'auto', figurePath: (id) => `a b.assets/${id}.png` });
const markdownOf = (docTags) => writeDocument([{ number: 1, regions: regionsOf(parse(docTags)) }], {}).markdown;

describe('DocTags to Markdown', () => {
  test.each([
    ['<title>@Rain</title><section_header_level_2>@Sites</section_header_level_2>', '# Rain\n\n### Sites\n'],
    ['<page_header>@Notes</page_header><text>@Body</text><page_footer>@3</page_footer>', 'Body\n'],
    ['<text>@Ask <Name 225-386> first</text>', 'Ask \\<Name 225-386> first\n'],
    ['<list_item>@l One</list_item><list_item>@l is the length</list_item>', '- One\n- l is the length\n'],
    ['<ordered_list><list_item>@(a) A</list_item><list_item>@[12] B</list_item>', '- (a) A\n- [12] B\n'],
    ['<list_item>@1. A</list_item><list_item>@5. B</list_item><list_item>@6. C</list_item>', '1. A\n5) B\n6) C\n'],
    ['<unordered_list><list_item>@A</list_item><ordered_list><list_item>@3. B</list_item>', '- A\n\n  3. B\n'],
    ['<code>@<_HTML_><title>Hi</title></code><text>@After</text>', '```html\n<title>Hi</title>\n```\n\nAfter\n'],
    ['<formula>@a _ { 1 } < b</formula>', '$$a _ { 1 } < b$$\n'],
    ['<code>@<_Python_>if a:\n    b("```")\n</code>', '````python\nif a:\n    b("```")\n````\n'],
    [
      '<checkbox_selected>@Yes</checkbox_selected><checkbox_unselected>@No</checkbox_unselected>',
      '- [x] Yes\n- [ ] No\n',
    ],
    ['<unordered_list><list_item>@· One</list_item><list_item>@7. Two</list_item></unordered_list>', '- One\n7. Two\n'],
    [
      '<ordered_list><list_item>@A</list_item><unordered_list><list_item>@B</list_item></unordered_list><list_item>@C</list_item>',
      '1. A\n   - B\n2. C\n',
    ],
    ['<otsl>@<ched>a|b<ched>c<nl><fcel>1<ecel><nl></otsl>', '| a\\|b | c |\n| --- | --- |\n| 1 |  |\n'],
    [
      '<otsl>@<ched>a<b<lcel><nl><ucel><xcel><nl><fcel>1<fcel>2<nl></otsl>',
      '<table>\n  <tr>\n    <th colspan="2" rowspan="2">a&lt;b</th>\n  </tr>\n  <tr>\n  </tr>\n  <tr>\n    <td>1</td>\n    <td>2</td>\n  </tr>\n</table>\n',
    ],
    ['<chart>@<bar_chart><caption>@Totals</caption></chart>', '![Figure](a%20b.assets/p1r1.png)\n\nTotals\n'],
    [
      '<picture>@<caption><loc_50><loc_80><loc_450><loc_90>Above</caption></picture>',
      'Above\n\n![Figure](a%20b.assets/p1r2.png)\n',
    ],
  ])('%s', (docTags, markdown) => {
    expect(markdownOf(docTags)).toBe(markdown);
    expect(parse(docTags).flatMap(({ flags }) => flags)).toEqual([]);
  });

  test('boxes are on 0..1, with their sides in order', () => {
    expect(parse('<text><loc_450><loc_100><loc_50><loc_900>a</text>')[0].box).toEqual([0.1, 0.2, 0.9, 1]);
  });
});

describe('broken output', () => {
  test.each([
    ['<text>No box</text>', 'No box\n', 'malformed'],
    ['Stray words', 'Stray words\n', 'malformed'],
    ['<otsl>@<fcel>a<fcel>b<nl><fcel>c<nl></otsl>', '| a | b |\n| --- | --- |\n| c |  |\n', 'malformed'],
    ['<text>@</text>', '', 'omitted'],
  ])('%s keeps its text and is flagged', (docTags, markdown, code) => {
    expect(markdownOf(docTags)).toBe(markdown);
    expect(parse(docTags)[0].flags).toMatchObject([{ code }]);
  });

  test('any tags in any order lose no word, and give boxes on the page and full tables', () => {
    const piece = fc.record({
      tag: fc.constantFrom(...TAGS),
      header: fc.constantFrom('', AT, AT, '<loc_9', '<loc_999><loc_0><loc_3><loc_7>', '<srow>', '<_C_>'),
      hasWord: fc.boolean(),
    });
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), (pieces) => {
        const blocks = parseDocTags(
          pieces.map(({ tag, header, hasWord }, at) => ({ tag, text: header + (hasWord ? ` word${at}x` : '') })),
        );
        const markdown = regionsOf(blocks)
          .map((region) => region.markdown)
          .join();
        pieces.forEach(({ hasWord }, at) => expect(markdown.includes(`word${at}x`)).toBe(hasWord));
        for (const { box, rows = [] } of blocks) {
          expect(box.every((side) => side >= 0 && side <= 1) && box[0] <= box[2] && box[1] <= box[3]).toBe(true);
          const area = rows.flat().reduce((sum, cell) => sum + cell.rowSpan * cell.columnSpan, 0);
          expect(area).toBe(rows.length * (rows[0] ?? []).reduce((width, cell) => width + cell.columnSpan, 0));
        }
      }),
    );
  });

  test('any text under any tag is parsed without an error', () =>
    fc.assert(
      fc.property(
        fc.array(fc.record({ tag: fc.constantFrom('', ...TAGS), text: fc.string({ unit: 'binary' }) })),
        (pieces) => {
          expect(() => regionsOf(parseDocTags(pieces))).not.toThrow();
        },
      ),
    ));
});
