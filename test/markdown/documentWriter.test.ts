import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { DocumentWriter } from '../../server/markdown/documentWriter';
import { exportRegion, plainText } from '../../server/markdown/edits/export';
import { laidOutPage, doubting, joinablePages, set, tables, written } from '../support/pages';

const { pipes, html } = tables;
const pagesOf = (...pages) => pages.map((regions, at) => laidOutPage(at + 1, regions));
const textOf = (...pages) => written(pagesOf(...pages)).text;
const render = (markdown) => new MarkdownIt({ html: true }).render(markdown);
const atTop = (markdown, features) => set(markdown, 0.15, 0.25, features);
const atFoot = (markdown, features) => set(markdown, 0.7, 0.8, features);
const note = (markdown) => set(markdown, 0.82, 0.84, { kind: 'footnote', size: 9 });
const body = (n) =>
  set(`${['Rain fell.', 'The mill was shut.', 'Snow lay deep.', 'We dug a weir.', 'All is well.'][n]}`, 0.3, 0.5, {
    room: 20,
  });

const OPEN = 'The keeper of the mill read the gauge';

describe('paragraphs', () => {
  test.each([
    [OPEN, 'each morning.', `${OPEN} each morning.`],
    [`${OPEN} with`, 'Alice each morning.', `${OPEN} with Alice each morning.`],
    [`${OPEN} each morn-`, 'ing at six.', `${OPEN} each morning at six.`],
    [`${OPEN} in a well-`, 'known way.', `${OPEN} in a well-known way.`],
    [`${OPEN} **each morn-**`, '**ing** at six.', `${OPEN} **each morning** at six.`],
    [`${OPEN} for $5 and`, 'then for 6$ more.', `${OPEN} for \\$5 and then for 6\\$ more.`],
    [`- ${OPEN}`, 'each morning.', `- ${OPEN} each morning.`],
    [
      '磨坊的看守人每天早晨都到山脊上去读雨量计，然后把读数抄写到一本厚厚的',
      '账簿里。',
      '磨坊的看守人每天早晨都到山脊上去读雨量计，然后把读数抄写到一本厚厚的账簿里。',
    ],
  ])('are joined: %s', (first, second, whole) => {
    const { pages, text } = written(pagesOf([atFoot(first)], [atTop(second)]));
    expect(text).toBe(`${whole}\n`);
    expect(pages[1].regions).toMatchObject([{ continues: 'p1r1', box: [0.1, 0.15, 0.9, 0.25] }]);
  });

  test.each([
    ['a full stop', atFoot(`${OPEN}.`), atTop('Then it rained.')],
    ['a short last line', atFoot(OPEN, { room: 15 }), atTop('Then it rained.')],
    ['an indent', atFoot(OPEN), atTop('Then it rained.', { indent: 1.5 })],
    ['another size', atFoot(OPEN), atTop('each morning.', { size: 9 })],
    ['a page that is not full', atTop(OPEN), atTop('Then it rained.')],
    ['a heading', atFoot(OPEN), atTop('## each morning')],
  ])('are parted by %s', (_, first, second) => {
    expect(textOf([first], [second])).toBe(`${first.markdown}\n\n${second.markdown}\n`);
  });

  test('are not joined over a page that is missing, blank or failed', () => {
    const [first, last] = [laidOutPage(1, [atFoot(OPEN)]), laidOutPage(3, [atTop('each morning.')])];
    for (const between of [[], [laidOutPage(2, [])], [{ ...laidOutPage(2, []), failure: 'it crashed' }]])
      expect(written([first, ...between, last]).text).toMatch(/gauge\n\n(<!--.*\n\n)?each/);
  });

  test('are joined across columns, and what lay between follows them', () => {
    const [left, right] = [{ right: 0.48 }, { left: 0.52 }];
    expect(
      textOf([
        atFoot(OPEN, left),
        set('Small print.', 0.82, 0.9, { ...left, size: 9 }),
        set('![Figure](a.png)', 0.15, 0.3, { ...right, kind: 'figure' }),
        set('Figure 1. A gauge', 0.31, 0.33, { ...right, kind: 'caption' }),
        set('each morning.', 0.4, 0.5, right),
      ]),
    ).toBe(`${OPEN} each morning.\n\nSmall print.\n\n![Figure](a.png)\n\nFigure 1. A gauge\n`);
  });
});

test('a list goes on at its depth, ahead of a note', () => {
  const inner = { left: 0.15 };
  expect(
    textOf(
      [set('1. one', 0.7, 0.72), set('   - a', 0.73, 0.75, inner), note('Unmarked')],
      [set('- b', 0.15, 0.17, inner), set('2. two', 0.18, 0.2)],
    ),
  ).toBe('1. one\n   - a\n   - b\n2. two\n\nUnmarked\n');
});

describe('tables', () => {
  const [head, first, second, third] = ['Site | Rain', 'Ridge | 12', 'Mill | 7', 'Weir | 9'];

  test.each([
    ['a repeated header', pipes(head, first), pipes(head, second, third), pipes],
    ['no header', pipes(head, first), pipes(second, third), pipes],
    ['HTML', html(head, first), html(head, second, third), html],
    ['HTML, and then pipes', html(head, first), pipes(second, third), html],
  ])('are joined, and each part stays a table: %s', (_, above, below, form) => {
    const { pages, text } = written(pagesOf([atFoot(above)], [atTop(below)]));
    expect(text).toBe(`${form(head, first, second, third)}\n`);
    for (const { regions } of pages) expect(render(regions[0].markdown)).toMatch(/^<table>[^]*<\/table>\n?$/);
  });

  test.each([
    ['another header', [atTop(pipes('Name | Age', second))]],
    ['years', [atTop(pipes('2019 | 2020', second))]],
    ['another width', [atTop(pipes(second, third), { right: 0.5 })]],
    ['a caption', [set('Table 2. Autumn', 0.12, 0.14, { kind: 'caption' }), atTop(pipes(head, second))]],
    ['a heading', [set('## Autumn', 0.12, 0.14), atTop(pipes(head, second))]],
  ])('are parted by %s', (_, next) => {
    expect(render(textOf([atFoot(pipes(head, first))], next)).match(/<table>/g)).toHaveLength(2);
  });

  test('are joined past "continued", and equal rows survive', () => {
    const caption = set('Table 1 (continued)', 0.12, 0.14, { kind: 'caption' });
    expect(textOf([atFoot(pipes(head, first, first))], [caption, atTop(pipes(head, first, first))])).toBe(
      `${pipes(head, first, first, first, first)}\n`,
    );
  });

  test('one that never ends holds back a bounded amount', () => {
    const writer = new DocumentWriter({});
    let [pages, notes] = [0, 0];
    for (let number = 1; number <= 700; number++) {
      const chunk = writer.add(laidOutPage(number, [set(pipes(head, first), 0.15, 0.8), note('Aside.')]));
      pages += chunk.pages.length;
      notes += chunk.markdown.split('Aside').length - 1;
      expect([number - pages <= 3, number - notes <= 310]).toEqual([true, true]);
    }
  });
});

describe('furniture', () => {
  const edge = (markdown, features) => set(markdown, 0.04, 0.06, features);
  const shown = (lines) => textOf(...lines.map((line, at) => [line, body(at)])).split('\n\n').length - lines.length;

  test.each([
    ['the same line', ['Valley report', 'Valley report', 'Valley report'].map((text) => edge(text)), 0],
    ['odd and even pages', ['Rain 11', '12 Valley', 'Rain 13', '14 Valley'].map((text) => edge(text)), 0],
    ['roman numbers', ['ii', 'iii', 'iv'].map((text) => edge(text)), 0],
    ['lines that only look like it', ['Urgent', 'For Alice', 'Lot 7'].map((text) => edge(text, { kind: 'header' })), 3],
    [
      'numbers of their own',
      ['Invoice 4711', 'Invoice 5820', 'Invoice 90'].map((text) => edge(text, { kind: 'header' })),
      3,
    ],
    ['headings that count', ['## Exercise 1', '## Exercise 2', '## Exercise 3'].map((text) => edge(text)), 3],
    ['the titles of slides', ['## Results', '## Results'].map((text) => edge(text, { size: 30 })), 2],
    ["a lone page's guess", [edge('Valley report', { kind: 'header' })], 0],
  ])('%s', (_, lines, count) => {
    expect(shown(lines)).toBe(count);
  });

  test('a page number far from the edge does not part the columns, and other numbers there stay', () => {
    const page = (number) => [
      atFoot(OPEN, { right: 0.48 }),
      set(number, 0.825, 0.837, { left: 0.49, right: 0.51 }),
      atTop('each morning.', { left: 0.52, room: 20 }),
    ];
    expect(textOf(page('1'), page('2'))).toBe(`${OPEN} each morning.\n\n${OPEN} each morning.\n`);
    expect(textOf(page('17'), page('40'))).toMatch(/17[^]*40/);
  });

  test('copies of a page keep their first line, unless they are numbered in turn', () => {
    const page = (number) => [edge('Valley report'), body(0), set(number, 0.95, 0.97, { kind: 'footer' })];
    expect(textOf(page('1'), page('1'))).toContain('Valley');
    expect(textOf(page('1'), page('2'))).not.toContain('Valley');
  });

  test('stays in the JSON, and in the Markdown on request', () => {
    const pages = pagesOf([edge('Part AX-22'), body(0)], [edge('Part AX-22'), body(1)]);
    expect(written(pages).pages[1].regions[0]).toMatchObject({ kind: 'header', markdown: 'Part AX-22', leftOut: true });
    const kept = pages.map((page) => ({ ...page, features: { ...page.features, keepsFurniture: true } }));
    expect(written(kept).text.match(/AX-22/g)).toHaveLength(2);
  });
});

describe('footnotes', () => {
  const noted = (text, own, features) => [set(text, 0.3, 0.5, { room: 20, ...features }), note(own)];

  test.each([
    ['It held.¹ Then', '¹ In stone.', 'It held.[^1] Then\n\n[^1]: In stone.'],
    ['Of 5 m² it held², too', '2 In stone.', 'Of 5 m² it held[^2], too\n\n[^2]: In stone.'],
    ['It held\\* (once)', '\\* In stone.', 'It held[^p1-star] (once)\n\n[^p1-star]: In stone.'],
    ['It held!¹(a)', '¹ - In stone.', 'It held\\![^1]\\(a)\n\n[^1]: \\- In stone.'],
    ['Of 5 m² and $x²$', '² In stone.', 'Of 5 m² and $x²$\n\n² In stone.'],
  ])('%s', (text, own, expected) => {
    expect(textOf(noted(text, own))).toBe(`${expected}\n`);
  });

  test('exports show the printed mark, and never as a digit of the number before it', () => {
    expect(exportRegion(pipes('Site[^p2-star] | Rain', 'Ridge | 1990[^4]'), 'csv')).toMatch(
      /Site\*,Rain\s+Ridge,1990⁴/,
    );
    expect(exportRegion('It held.[^p3-12] See \\[^1\\]', 'latex')).toBe(
      String.raw`It held.\textsuperscript{12} See [\textasciicircum{}1]`,
    );
    expect(plainText('[^2]: Ibid. <!-- -->')).toBe('² Ibid.');
  });

  test('a level mark is found in a scan', () => {
    expect(textOf(noted('It held.3 Then 3 fell', '3 In stone.', { rough: true }))).toContain('held.[^3] Then 3');
  });

  test('labels are unique, and a note may go on', () => {
    const text = textOf(noted('One.¹', `¹ ${OPEN}`), [
      ...noted('Two.¹', 'each morning.'),
      set('¹ Ibid.', 0.84, 0.85, { kind: 'footnote' }),
    ]);
    expect(text).toMatch(
      new RegExp(`^One.\\[\\^1\\]\n\n\\[\\^1\\]: ${OPEN} each morning.\n\nTwo.\\[\\^p2-1\\]\n\n\\[\\^p2-1\\]: Ibid`),
    );
    // By a viewer that has no footnotes.
    expect(render(text)).toContain('Ibid.');
  });

  test('a flag moves with its text', () => {
    const { flags } = doubting('It held.¹ Pay 1,250.', '1,250', '1,260');
    const [
      {
        markdown,
        flags: [{ span }],
      },
    ] = written(pagesOf(noted('It held.¹ Pay 1,250.', '¹ In stone.', { flags }))).pages[0].regions;
    expect(markdown.slice(span.start, span.end)).toBe('1,250');
  });
});

describe('headings', () => {
  const levels = (...pages) =>
    textOf(
      ...pages.map((headings) =>
        headings.flatMap(([text, size, features], at) => [
          set(`## ${text}`, 0.2 + at / 8, 0.22 + at / 8, { size, ...features }),
          set('Text.', 0.23 + at / 8, 0.3 + at / 8, { room: 20 }),
        ]),
      ),
    )
      .match(/^#+/gm)
      .map(({ length }) => length)
      .join('');

  test('numbers outrank fonts, and a page may open deep', () => {
    expect(
      levels(
        [
          ['Rain', 24],
          ['1 Gauges', 14],
          ['1.1 Ridge', 14],
        ],
        [['1.1.1 North', 14]],
        [
          ['Appendix A', 20],
          ['A.1 Mill', 14],
        ],
      ),
    ).toBe('123423');
  });

  test("a font keeps its level, through a scan's noise too", () => {
    const rough = { rough: true };
    const far = Array.from({ length: 6 }, () => []);
    expect(
      levels(
        [
          ['Rain', 30, rough],
          ['Gauges', 20, rough],
          ['Ridge', 14.5, rough],
        ],
        ...far,
        [['Mill', 15.3, rough]],
        [['Snow', 21, { ...rough, kind: 'title' }]],
      ),
    ).toBe('12332');
  });

  test('bookmarks and tags outrank fonts', () => {
    for (const source of ['bookmark', 'tag'])
      expect(
        levels(
          [
            ['Rain', 24, { [source]: 1 }],
            ['Gauges', 12, { [source]: 2 }],
          ],
          [
            ['Ridge', 16, { [source]: 3 }],
            ['Snow', 12, { [source]: 2 }],
          ],
        ),
      ).toBe('1232');
  });

  test("an article's authors and date are no sections, and its contents are no title", () => {
    const line = (text, top, size, features) => set(`## ${text}`, top, top + 0.02, { size, ...features });
    const front = [line('Rain', 0.15, 20, { kind: 'title' }), line('Ada Miller', 0.18, 14), line('May 2024', 0.21, 14)];
    expect(textOf([...front, line('Gauges', 0.26, 17, { right: 0.3 }), body(0)])).toBe(
      '# Rain\n\nAda Miller\n\nMay 2024\n\n## Gauges\n\nRain fell.\n',
    );
    const cover = [front[0], line('Ada Miller', 0.8, 17, { right: 0.3 }), set('Valley Press', 0.83, 0.85)];
    expect(textOf(cover, [line('Gauges', 0.2, 17), body(0)]).match(/^#.*/gm)).toEqual(['# Rain', '## Gauges']);
    expect(levels([['Contents', 17, { kind: 'title' }]], [['1 Rain', 17]])).toBe('22');
  });

  test('chapters that each look like a title leave none', () => {
    expect(levels([['Rain', 24, { kind: 'title' }]], [['Snow', 24, { kind: 'title' }]])).toBe('22');
  });
});

describe('a region that the user edited', () => {
  const edited = (page, at, from, to) => {
    const [{ regions, ...rest }] = written([page]).pages;
    const { markdown } = regions[at];
    const region = { ...regions[at], reader: 'user', original: markdown, markdown: markdown.replace(from, to) };
    return { ...rest, regions: regions.with(at, region) };
  };

  test('keeps its text, and only gives up a label that an earlier page has taken', () => {
    const [first, second] = pagesOf(
      [set('One.¹', 0.3, 0.5), note('¹ See one.')],
      [set('Two.¹', 0.3, 0.5), note('¹ See two.')],
    );
    expect(written([first, edited(second, 0, 'Two.', '*My* $5')]).text).toMatch(
      /\n\*My\* \$5\[\^p2-1\]\n\n\[\^p2-1\]: See two/,
    );
  });

  test('is joined to a table before it, unless that would hide an edit of its header', () => {
    const [first, second] = pagesOf(
      [atFoot(pipes('Site | Rain', 'Ridge | 12'))],
      [atTop(pipes('Site | Rain', 'Mill | 7'))],
    );
    const after = (from, to) => written([first, edited(second, 0, from, to)]).text;
    expect(after('Mill', 'Weir')).toBe(`${pipes('Site | Rain', 'Ridge | 12', 'Weir | 7')}\n`);
    expect(after('Rain', 'Snow')).toContain(`\n\n${pipes('Site | Snow', 'Mill | 7')}`);
  });
});

describe('page markers', () => {
  const marked = (pages) => written(pages, { pageMarkers: true }).text;

  test("give the file's label, or else the printed number, on a blank page too", () => {
    const number = set('\\- 7 -', 0.95, 0.97, { kind: 'footer' });
    expect(
      marked([
        laidOutPage(1, [body(0)], 'i'),
        laidOutPage(2, [], 'ii'),
        laidOutPage(3, [body(1), number]),
        laidOutPage(4, [], '4'),
      ]),
    ).toBe(
      '<!-- page 1, labelled i -->\n\nRain fell.\n\n<!-- page 2, labelled ii -->\n\n<!-- page 3, labelled 7 -->\n\nThe mill was shut.\n\n<!-- page 4 -->\n',
    );
  });

  test('change nothing that is rendered, whatever the label', () => {
    const label = fc
      .array(fc.constantFrom('-->', '--!>', '<b>', '\n\n', '|', '`', '$', '*', '-', 'x'))
      .map((parts) => parts.join(''));
    const seen = (markdown) => render(markdown).replace(/<!--.*?-->|\s/g, '');
    fc.assert(
      fc.property(joinablePages, label, (pages, text) => {
        const labelled = pages.map((page) => ({
          ...page,
          label: text,
          features: page.features && { ...page.features, label: text },
        }));
        expect(seen(marked(labelled))).toBe(seen(written(labelled).text));
        expect(
          marked(labelled)
            .match(/(?<=<!-- page )\d+/g)
            .map(Number),
        ).toEqual(pages.map(({ number }) => number));
      }),
    );
  });
});

test('the input is not changed, and assembling the result again changes nothing', () => {
  fc.assert(
    fc.property(joinablePages, (pages) => {
      const before = JSON.stringify(pages);
      const once = written(pages);
      expect(JSON.stringify(pages)).toBe(before);
      expect(written(JSON.parse(JSON.stringify(once.pages)))).toEqual(once);
    }),
  );
});

test('the parts in a table of contents are no headings of the document', () => {
  const rows = ['## Contents', '## Part I. Rivers', 'The weir 3', 'The mill 9', '## Preface', `${OPEN} each morning.`];
  const regions = rows.map((markdown, at) => set(markdown, 0.2 + at / 10, 0.22 + at / 10, { room: 20 }));
  expect(textOf(regions).match(/^#+ .*/gm)).toEqual(['## Contents', '## Preface']);
});
