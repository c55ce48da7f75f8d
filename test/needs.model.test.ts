// What users of other parsers report, each as a page that is made here.
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeInvoice } from '../bench/pages/invoice';
import { seeded } from '../bench/pages/random';
import { damage, renderSheet } from '../bench/pages/render';
import { launchChromium } from '../scripts/chromium';
import { DEFAULT_OPTIONS } from '../server/api/options';
import { Pipeline } from '../server/pipeline/pipeline';
import { folderWith, makePdf, ROOT } from './support/files';

let browser;
const pipeline = new Pipeline(join(ROOT, 'dist'));
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => (pipeline.close(), browser?.close()));

// A quarter as tall as wide, so that it is one row of tiles.
const STRIP = { width: 1000, height: 250 };
const scan = (html, size = STRIP) => renderSheet(browser, { ...size, html }, 'png');
const digital = (html, size = { width: 794, height: 1123 }) => renderSheet(browser, { ...size, html }, 'pdf');

async function parse(bytes, options = {}) {
  const job = { path: join(folderWith({ page: await bytes }), 'page'), options: { ...DEFAULT_OPTIONS, ...options } };
  const pages = [];
  for await (const { page } of pipeline.parse({
    ...job,
    signal: new AbortController().signal,
    onProgress() {},
  })) {
    expect(page.failure).toBeUndefined();
    const shown = page.regions.filter(({ kind }) => kind !== 'header' && kind !== 'footer');
    pages.push({
      ...page,
      text: shown.map(({ markdown }) => markdown).join('\n'),
      flags: page.regions.flatMap(({ flags }) => flags),
    });
  }
  return { ...pages[0], pages };
}

const cellsOf = (html) =>
  html
    .match(/<tr>.*?<\/tr>/gs)
    .map((row) =>
      [...row.matchAll(/<t[dh]([^>]*)>(.*?)<\/t[dh]>/gs)].map(([, spans, text]) => text.replace('<br>', ' ') + spans),
    );

const TABLE = `<table style="border-spacing: 30px 4px; font-size: 14px; margin-top: -24px; text-align: center">
  <tr><th rowspan="2">Site</th><th colspan="2">Spring</th><th colspan="2">Autumn</th></tr>
  <tr><th>Rain</th><th>Snow</th><th>Rain</th><th>Snow</th></tr>
  <tr><td>Ridge</td><td>112</td><td>14</td><td>96</td><td></td></tr>
  <tr><td>Upper<br>orchard</td><td>87</td><td></td><td>71</td><td>3</td></tr>
  <tr><td>Mill</td><td>64</td><td>2</td><td></td><td>9</td></tr>
  <tr><td>Weir</td><td>58</td><td>5</td><td>40</td><td>1</td></tr></table>`;

test('a borderless table keeps its spans, its empty cells and its two-line cell', async () => {
  for (const page of [scan(TABLE), digital(TABLE, STRIP)])
    expect(cellsOf((await parse(page)).text)).toEqual(cellsOf(TABLE));
});

test('a sure table costs no tile, and one line in doubt costs only the tiles that it touches', async () => {
  const html = `<p style="margin: 0 0 60px">The gauges were read each morning, and the totals are below.</p>${TABLE}`;
  expect((await parse(digital(html), { cache: false })).stats.tiles).toBe(0);
  const content =
    'BT /F 11 Tf 60 760 Td (The harbour opens at seven.) Tj /Shifted 11 Tf 0 -60 Td (Keep behind the line.) Tj ET';
  const pdf = makePdf([{ content }]).replace('[0 0 400 100]', '[0 0 595 842]');
  const { stats } = await parse(pdf, { cache: false, lineReader: 'none' });
  expect([stats.tiles > 0, stats.tiles <= 5, stats.branches]).toEqual([true, true, 1]);
});

test('no word vanishes, from a tinted call-out or near the top edge', async () => {
  const lines = [
    'Unplug first',
    'Open the rear cover and lift the filter out by its handle.',
    'Warning: the lamp stays hot for ten minutes.',
  ];
  const page = await scan(
    `<p style="position: absolute; top: -10px">${lines[0]}</p><p style="margin-top: 40px">${lines[1]}</p><p style="background: #fde9b8; padding: 14px">${lines[2]}</p>`,
  );
  for (const lineReader of ['', 'none']) {
    const { regions } = await parse(page, { lineReader });
    for (const line of lines) expect(regions.map(({ markdown }) => markdown).join(' ')).toContain(line);
  }
});

test('dot leaders do not loop, and ten equal rows survive', async () => {
  const entries = ['Getting started', 'Daily care', 'Spare parts'].map(
    (title, at) => `${title} ${'.'.repeat(70)} ${7 * at + 3}`,
  );
  const page = await scan(
    `<div style="display: flex; gap: 90px; font-size: 14px; margin-top: -12px"><div>${entries.join('<br><br>')}</div><div>${'Sample bottle, sealed, 250 ml<br>'.repeat(10)}</div></div>`,
  );
  for (const lineReader of ['', 'none']) {
    const { text } = await parse(page, { lineReader });
    expect(text.match(/Sample bottle, sealed,? 250 ml/g)).toHaveLength(10);
    expect([text.match(/Getting started|Daily care|Spare parts/g).length, text.length < 1200]).toEqual([3, true]);
  }
});

test('inline formulas are LaTeX, and an equation keeps its number', async () => {
  const { text } = await parse(
    digital(`<style>body { font-family: 'DejaVu Serif' }</style>
    <p>The energy <i>E</i> = <i>mc</i><sup>2</sup> of a body at rest grows as <i>x</i><sub><i>i</i></sub> + <i>y</i><sub><i>i</i></sub> does in the second trial.</p>
    <p style="text-align: center"><i>a</i><sup>2</sup> + <i>b</i><sup>2</sup> = <i>c</i><sup>2</sup><span style="float: right">(3)</span></p>`),
  );
  expect([...text.matchAll(/\$+([^$]+)\$+/g)].map(([, latex]) => latex)).toEqual([
    'E=mc^{2}',
    'x_{i}+y_{i}',
    'a^{2}+b^{2}=c^{2}',
  ]);
  expect(text).toContain('(3)');
});

test('two columns are read in order, under an abstract and around a wide figure', async () => {
  const paragraph = (name) =>
    `<p style="flex: 1">${name} ${'tells how the river rose through the night and covered the lower fields. '.repeat(3)}</p>`;
  const columns = (left, right) => `<div style="display: flex; gap: 36px">${paragraph(left)}${paragraph(right)}</div>`;
  const figure =
    '<svg width="690" height="150"><path d="M0 150 150 30 320 110 500 10 690 150Z" fill="#58a"/></svg><p>Figure 1: Delta in flood.</p>';
  const { text, stats } = await parse(
    digital(paragraph('Alpha') + columns('Bravo', 'Charlie') + figure + columns('Echo', 'Foxtrot')),
  );
  expect(text.match(/Alpha|Bravo|Charlie|Delta|Echo|Foxtrot/g)).toEqual([
    'Alpha',
    'Bravo',
    'Charlie',
    'Delta',
    'Echo',
    'Foxtrot',
  ]);
  expect(stats).toMatchObject({ tiles: 0, passes: 0, seconds: { vision: 0, prefill: 0, decode: 0 } });
});

test('a font with shifted codes is read from its pixels', async () => {
  const [sound, shifted] = ['The harbour opens at seven each morning.', 'Visitors must keep behind the yellow line.'];
  const pdf = makePdf([{ content: `BT /F 9 Tf 40 70 Td (${sound}) Tj /Shifted 9 Tf 0 -40 Td (${shifted}) Tj ET` }]);
  for (const lineReader of ['', 'none']) expect((await parse(pdf, { lineReader })).text).toBe(`${sound}\n${shifted}`);
  expect(await parse(pdf, { lineReader: 'none', effort: 'fast' })).toMatchObject({
    text: `${sound}\n`,
    flags: [{ code: 'untrusted-text-layer' }],
  });
});

test('a table reads the same at 0, 90, 180 and 270 degrees', async () => {
  const rows = [
    ['Station', 'Morning', 'Evening'],
    ['Harbour light', '112', '96'],
    ['Upper orchard', '87', '71'],
    ['Old windmill', '64', '52'],
  ];
  const page = await scan(
    `<style>td { border: 1px solid; padding: 8px 70px }</style><table style="border-collapse: collapse">${rows.map((row) => `<tr><td>${row.join('<td>')}`).join('')}</table>`,
  );
  for (const degrees of [0, 90, 180, 270]) {
    const { text } = await parse(sharp(page).rotate(degrees).png().toBuffer(), { tables: 'html' });
    expect(cellsOf(text)).toEqual(rows);
  }
});

test('a dark screenshot is read, alone or as a picture on a digital page', async () => {
  const lines = [
    'Save changes before closing?',
    'Your edits to report.txt will be lost if you do not save them.',
    'Discard',
    'Cancel',
  ];
  const png =
    await scan(`<style>body { background: #1e1e1e; color: #ccc } span { background: #0e639c; color: white; padding: 6px 24px; margin-right: 40px }</style>
    <h3>${lines[0]}</h3><p>${lines[1]}</p><br><span>${lines[2]}</span><span>${lines[3]}</span>`);
  const pdf = digital(
    `<p>This dialog appears when a file with changes is closed.</p><img width="690" src="data:image/png;base64,${png.toString('base64')}">`,
  );
  for (const page of [png, pdf]) {
    const { text } = await parse(page);
    for (const line of lines) expect(text).toContain(line);
  }
});

test('a small screenshot of code keeps its lines and its indentation', async () => {
  const code =
    'def total(rows):\n    result = 0\n    for row in rows:\n        if row.depth > 0:\n            result += row.depth\n    return result';
  const png = await scan(
    `<style>body { background: #111; color: #ddd; padding: 0 12px }</style><pre style="font: 13px 'DejaVu Sans Mono'">${code}</pre>`,
    { width: 420, height: 130 },
  );
  expect((await parse(sharp(png).resize(420).toBuffer())).text.replace(/^```\w*\n|\n```$/g, '')).toBe(code);
});

test('a white page, a lone rule, show-through and a photo give no text', async () => {
  const random = seeded(1);
  const blobs = await sharp(
    Uint8Array.from({ length: 40 * 30 * 3 }, () => 255 * random()),
    { raw: { width: 40, height: 30, channels: 3 } },
  )
    .resize(1200)
    .png()
    .toBuffer();
  const showThrough = `<p style="color: #f4f4f4; scale: -1 1">${'Words from the other side of the sheet. '.repeat(12)}</p>`;
  for (const page of [await scan(''), await scan('<hr>'), await scan(showThrough), blobs]) {
    for (const lineReader of ['', 'none']) expect((await parse(page, { lineReader })).text.trim()).toBe('');
  }
});

test('of an invoice, only the blurred amount is flagged', async () => {
  const row = (item, amount, style = '') =>
    `<tr><td width="400">${item}</td><td align="right" style="${style}">${amount}</td></tr>`;
  const { regions, flags } = await parse(
    scan(
      `<table cellpadding="4">${row('Item', 'Amount')}${row('Copy paper', '148.20')}${row('Desk lamp', '386.95', 'filter: blur(1.6px)')}${row('Network cable', '27.40')}${row('Delivery', '15.00')}</table>`,
    ),
  );
  expect(flags.length).toBeGreaterThan(0);
  const { markdown } = regions.find((region) => region.flags.length > 0);
  for (const { span } of flags) expect(markdown.slice(0, span.end)).toMatch(/Desk lamp[ |]+[^ |]+$/);
});

test('each script is right, or flagged', async () => {
  const lines = [
    'Tiếng Việt được viết bằng chữ Quốc ngữ.',
    'Zażółć gęślą jaźń, proszę pana.',
    'Съешь же ещё этих мягких булок.',
    'Η γρήγορη καφέ αλεπού πηδάει ψηλά.',
    'हिन्दी भारत की राजभाषा है।',
    '今日は天気がとても良いです。',
  ];
  const html = lines.map((line) => `<p style="font-size: 18px; margin: 0 0 46px">${line}</p>`).join('');
  const size = { width: 1000, height: 500 };
  const { regions } = await parse(scan(html, size));
  lines.forEach((line, at) => {
    const y = (48 + 71.2 * at) / size.height;
    const own = regions.filter(({ box }) => box[1] < y && box[3] > y);
    expect(
      own.some(({ markdown, flags }) => markdown.includes(line) || flags.length > 0),
      JSON.stringify([line, own]),
    ).toBe(true);
  });
  const { text } = await parse(digital(html, size));
  for (const line of lines.filter((_, at) => at !== 4)) expect(text).toContain(line);
});

test('a line of Korean on an English page is flagged, and not dropped', async () => {
  const lines = [
    'The committee met on Tuesday to review the plans for the new bridge over the river.',
    '마음이 모두 미음으로 가득합니다.',
    'Members agreed that the eastern route is cheaper, and asked for a report in March.',
    '동의합니다',
  ];
  const html = lines.map((line) => `<p style="margin: 0 0 16px">${line}</p>`).join('');
  const { regions } = await parse(scan(html, { width: 800, height: 420 }), { effort: 'fast', language: 'en' });
  // The middles of the two Korean lines, in shares of the page's height.
  for (const y of [0.2, 0.375]) {
    const flags = regions.filter(({ box }) => box[1] < y && box[3] > y).flatMap((region) => region.flags);
    expect(flags.map(({ code }) => code)).toEqual(['omitted']);
  }
});

test('a diagonal DRAFT neither hides the text nor enters it', async () => {
  const prose =
    'The committee met on Tuesday to review the plans for the new bridge. Members agreed that the eastern route is cheaper, and asked the engineers to report on the state of the river bank before the next meeting in March. '
      .repeat(2)
      .trim();
  const html = `<p style="line-height: 2">${prose}</p><div style="position: absolute; left: 330px; top: 50px; rotate: -25deg; font-size: 90px; color: #0003">DRAFT</div>`;
  for (const page of [scan(html), digital(html, STRIP)])
    expect((await parse(page)).regions.map(({ markdown }) => markdown)).toContain(prose);
});

test('a stamp is lifted off the amounts under it', async () => {
  const { values, ...sheet } = makeInvoice('chinese', true, seeded(8));
  const { text } = await parse(damage(await renderSheet(browser, sheet, 'png'), seeded(8)), { effort: 'fast' });
  for (const value of values) expect(text).toContain(value);
  expect(text).toMatch(/\n> Figure: 发票专用章$/);
});

test('typos and a serial number stay as printed', async () => {
  const prose =
    'We will recieve the goverment grant in Febuary, and the pump with serial number KX7Q-94TZ-38MW will then be replaced.';
  expect((await parse(scan(`<p>${prose}</p>`))).text).toBe(prose);
});

test('a slide gives its one line, and no chatter', async () => {
  const page = await scan(
    '<svg width="300" height="110"><circle cx="60" cy="55" r="50" fill="#e90"/><path d="M120 110 200 10 290 110Z" fill="#396"/></svg><hr><p>Thank you for listening</p>',
  );
  for (const lineReader of ['', 'none'])
    expect((await parse(page, { lineReader })).text.replace(/^[#\s]+/, '').trim()).toBe('Thank you for listening');
});
