// Kinds of writing on one page, as a browser prints them and as a screenshot has them.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { renderSheet } from '../../bench/pages/render';
import { launchChromium } from '../../scripts/chromium';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { UNMONITORED } from '../../server/api/progress';
import { Pipeline } from '../../server/pipeline/pipeline';
import { folderWith, ROOT } from '../support/files';

let browser;
const pipeline = new Pipeline(join(ROOT, 'dist'));
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => (pipeline.close(), browser?.close()));

/** The Markdown of each region. */
async function read(html, { form = 'pdf', effort = 'fast', height = 500 } = {}) {
  const path = join(folderWith({ page: await renderSheet(browser, { width: 900, height, html }, form) }), 'page');
  const job = { path, options: { ...DEFAULT_OPTIONS, effort }, signal: UNMONITORED.signal, onProgress() {} };
  for await (const { page } of pipeline.parse(job)) return page.regions.map(({ markdown }) => markdown);
}

const PROSE = 'The committee met on Tuesday to review the plans for the new bridge, and chose the eastern route.';
const paragraphs = (texts) => texts.map((text) => `<p>${text}</p>`).join('');
const mono = (text) => `<span style="font: 13px 'DejaVu Sans Mono'; white-space: pre">${text}</span>`;
const fenced = (lines) => ['```', ...lines, '```'].join('\n');

const ARABIC = 'تم بيع 250 نسخة من برنامج Linux في عام 2024 (في المدينة).';
const HEBREW =
  `שלום עולם, זהו משפט עם המספר 3.5 והמילים Visual Studio, ועוד 20% בתוכו. ${'זהו משפט שממשיך אל השורה הבאה. '.repeat(3)}`.trim();
const TABLE = `<table dir="rtl" border="1" cellpadding="8" style="border-collapse: collapse">
  <tr><th>الاسم<th>العمر<th>المدينة<tr><td>أحمد<td>31<td>عمان<tr><td>ليلى<td>27<td>بيروت</table>`;
const PIPES = '| الاسم | العمر | المدينة |\n| --- | --- | --- |\n| أحمد | 31 | عمان |\n| ليلى | 27 | بيروت |';

test('a right-to-left page has its words, columns, cells and list levels in logical order', async () => {
  const [first, last] = ['ראשון', 'אחרון'].map((word) => `${word} ${'זהו טקסט ארוך בעמודה של הדף. '.repeat(5)}`.trim());
  const html = `<div dir="rtl">${paragraphs([ARABIC, HEBREW])}${TABLE}<ul><li>פריט ראשון<ul><li>פריט פנימי</ul></ul>
    <div style="display: flex; gap: 40px">${paragraphs([first, last])}</div></div>`;
  expect(await read(html, { height: 620 })).toEqual([
    ARABIC,
    HEBREW,
    PIPES,
    '- פריט ראשון',
    '  - פריט פנימי',
    first,
    last,
  ]);
});

test('so do a phrase, a paragraph and a table on an English page', async () => {
  const english = `${PROSE} ${PROSE} ${PROSE} The sign said שלום לכל העולם, and nothing else.`;
  expect(await read(`<p>${english}</p><p dir="rtl">${HEBREW}</p>${TABLE}`)).toEqual([english, HEBREW, PIPES]);
});

test('columns of Japanese are read from the right', async () => {
  const texts = [
    '吾輩は猫である名前はまだ無いどこで生れたかとんと見当がつかぬ何でも薄暗い所',
    '吾輩はここで始めて人間というものを見た',
  ];
  const html = `<div style="writing-mode: vertical-rl; height: 300px; font-size: 18px">${paragraphs(texts)}</div>`;
  for (const form of ['pdf', 'png']) expect((await read(html, { form })).join('')).toBe(texts.join(''));
});

const CODE = [
  'def total(rows):',
  '    # Sum the deep rows',
  '    for row in rows:',
  '        if row.depth > 0:',
  '            result += row.depth',
  '',
  '    return result',
];

test('code keeps its indentation and its blank lines, and loses its line numbers', async () => {
  const html = `<p>${PROSE}</p>${CODE.map((line, at) => mono(`${String(at + 7).padStart(2)}  ${line}`)).join('<br>')}`;
  expect(await read(html)).toEqual([PROSE, fenced(CODE).replace('```', '```python')]);
});

test('numbered rows of figures keep their numbers, and comments stay beside their code', async () => {
  const rows = ['1  north 14.2', '2  south 11.9', '3  east  10.4'];
  const code = [
    'mov eax, 4          // load the count',
    'add eax, ebx        // add the base',
    'ret                 // and leave',
  ];
  const [, figures, , listing] = await read(
    paragraphs([PROSE, rows.map(mono).join('<br>'), PROSE, code.map(mono).join('<br>')]),
  );
  expect(figures).toMatch(/1\W+north[^]*2\W+south[^]*3\W+east/);
  expect(listing).toBe(fenced(code));
});

test('drawn checkboxes and radio buttons keep their states, and a solid square is none', async () => {
  const square = '<span style="display: inline-block; width: 12px; height: 12px; background: black"></span>';
  const html = paragraphs([
    PROSE,
    '<input type="checkbox" checked> I agree to the terms',
    '<input type="checkbox"> Send me the newsletter',
    '<input type="radio" checked> By post <input type="radio"> By hand',
    `${square} Rainfall in spring`,
  ]);
  const ticks = ['- [x] I agree to the terms', '- [ ] Send me the newsletter', '- [x] By post', '- [ ] By hand'];
  for (const [form, effort] of [
    ['pdf', 'fast'],
    ['png', 'balanced'],
  ])
    expect((await read(html, { form, effort, height: 225 })).filter((text) => text.startsWith('- ['))).toEqual(ticks);
});

test('a list of three levels keeps them, also where the model reads it', async () => {
  const html = `<ol start="4"><li>Prepare the site<ol style="list-style: none"><li>(a) Clear the brush
    <ul><li>Cut small trees<li>Remove the stumps</ul><li>(b) Level the ground</ol><li>Pour the footings</ol>`;
  for (const [form, effort] of [
    ['pdf', 'fast'],
    ['png', 'balanced'],
  ])
    expect(await read(html, { form, effort, height: 225 })).toEqual([
      '4. Prepare the site',
      '   - (a) Clear the brush',
      '     - Cut small trees',
      '     - Remove the stumps',
      '   - (b) Level the ground',
      '5. Pour the footings',
    ]);
});

test('a link that wraps, a mail link, bold, italics and a name in code keep their marks', async () => {
  const html = `<p>${PROSE}</p><p style="width: 330px">See <a href="https://example.com/guide">the long guide to bridges that wraps over two lines</a>
    or write to <a href="mailto:ann@example.com">ann@example.com</a>. It is <b>free</b>, <i>quite short</i>, and on ${mono('run_it')}.</p>`;
  expect((await read(html))[1]).toBe(
    'See [the long guide to bridges that wraps over two lines](https://example.com/guide) or write to <ann@example.com>. It is **free**, *quite short*, and on `run_it`.',
  );
});

test('a loosely justified line stays in its column', async () => {
  const column = (name) =>
    `<div style="width: 380px; text-align: justify"><p>${name} ${PROSE}</p><p style="text-align-last: justify">${name} wide line here</p><p>${PROSE}</p></div>`;
  const regions = await read(`<div style="display: flex; gap: 40px">${column('Left')}${column('Right')}</div>`);
  expect(regions).toEqual(['Left', 'Right'].flatMap((name) => [`${name} ${PROSE}`, `${name} wide line here`, PROSE]));
});

test('each drop capital in a scan opens its word', async () => {
  const style =
    'p { width: 520px } p::first-letter { float: left; font-size: 4.2em; line-height: 0.85; margin-right: 4px }';
  const rest = 'Work is to start in the spring, and will take two years. '.repeat(6).trim();
  const texts = ['The ferry came.', 'It was late.', 'Once more.', 'A ferry came.'].map((start) => `${start} ${rest}`);
  const regions = await read(`<style>${style}</style>${paragraphs(texts)}`, { form: 'png', height: 640 });
  expect(regions.join(' ')).toBe(texts.join(' '));
});

test('justified columns with a gutter as narrow as a space are read one at a time', async () => {
  const words = `${PROSE} Work starts in spring and should take about two years if nothing else delays it`.match(
    /\w+/g,
  );
  const text = Array.from({ length: 330 }, (_, at) => words[(at * at + 3 * at + (at >> 3)) % words.length])
    .join(' ')
    .toLowerCase();
  const style = 'columns: 3; column-gap: 7px; width: 620px; font: 14px/16px serif; text-align: justify';
  const found = (await read(`<div style="${style}">${text}</div>`, { form: 'png' })).join(' ').toLowerCase();
  const phrases = text.match(/(\w+ ){12}/g);
  expect(phrases.filter((phrase) => found.includes(phrase)).length).toBeGreaterThan(0.8 * phrases.length);
});
