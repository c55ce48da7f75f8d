// Boxes and dashes in scans, with the real OCR engine.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { seeded } from '../../bench/pages/random';
import { damage, renderSheet } from '../../bench/pages/render';
import { launchChromium } from '../../scripts/chromium';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { UNMONITORED } from '../../server/api/progress';
import { Pipeline } from '../../server/pipeline/pipeline';
import { folderWith, ROOT } from '../support/files';

let browser;
const pipeline = new Pipeline(join(ROOT, 'dist'));
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => (pipeline.close(), browser?.close()));

async function regionsOf(bytes) {
  const path = join(folderWith({ page: bytes }), 'page');
  const job = { path, options: { ...DEFAULT_OPTIONS, effort: 'fast' }, signal: UNMONITORED.signal, onProgress() {} };
  for await (const { page } of pipeline.parse(job)) return page.regions;
}

const read = async (bytes) => (await regionsOf(bytes)).map(({ markdown }) => markdown);

const box = (...paths) =>
  `<svg width="15" height="15" style="overflow: visible; vertical-align: -2px; fill: none; stroke: black; stroke-width: 1.2">
    ${paths.map((path) => `<path d="${path}"/>`).join('')}</svg>`;
const [SQUARE, BROKEN, LONG_TICK] = ['M1 1H14V14H1Z', 'M5 1H1V14H14V9M14 6V1H8', 'M2 6L7 12L19 -5'];
const key = (letter) =>
  `<span style="display: inline-block; width: 18px; line-height: 18px; text-align: center; border: 1px solid">${letter}</span>`;
const HTML = `<p>Were the accounts of earlier years restated? □ Yes ☑ No
  <p>${box(SQUARE, LONG_TICK)} Crossed by its tick<p>${box(BROKEN)} Broken and empty
  <p>Press ${key('A')} to add a line, and then read about Vitamin D in the hall.
  <table border="1" cellpadding="7" width="80%" style="border-collapse: collapse">
  <tr><td>Item<td>Aboard<td>Count<td>Change
  <tr><td>Flares<td>${box(SQUARE, LONG_TICK)}<td>1<td>-
  <tr><td>Oars<td>${box(SQUARE)}<td>—<td>12</table>`;

test.each(['a screenshot', 'a scan'])('%s keeps the states of its boxes, and its lone dashes', async (form) => {
  const png = await renderSheet(browser, { width: 700, height: 380, html: HTML }, 'png');
  expect(await read(form === 'a scan' ? await damage(png, seeded(7)) : png)).toEqual([
    'Were the accounts of earlier years restated?',
    '- [ ] Yes',
    '- [x] No',
    '- [x] Crossed by its tick',
    '- [ ] Broken and empty',
    'Press A to add a line, and then read about Vitamin D in the hall.',
    '| Item | Aboard | Count | Change |\n| --- | --- | --- | --- |\n| Flares | ☑ | 1 | - |\n| Oars | ☐ | — | 12 |',
  ]);
});

const ENGLISH = '<p>The committee met on Tuesday to review the plans for the new bridge over the river.'.repeat(3);
const SQUARE_LETTERS = [
  '今日は天気がとても良いです。',
  '口岸位于田野的东面，回族人口较多。',
  '目前出口和进口都在增加',
  'メトロ',
];

test.each(['a screenshot', 'a scan'])(
  '%s of an English page keeps the square letters of other scripts',
  async (form) => {
    const html = ENGLISH + SQUARE_LETTERS.map((line) => `<p>${line}`).join('');
    const png = await renderSheet(browser, { width: 800, height: 380, html }, 'png');
    const text = (await read(form === 'a scan' ? await damage(png, seeded(7)) : png)).join('\n');
    for (const line of SQUARE_LETTERS) expect(text).toContain(line);
    expect(text).not.toMatch(/[☐☑]|\[[ x]\]/);
  },
);

test.each(['a screenshot', 'a scan'])('%s of a Chinese form has each box once, read from pixels', async (form) => {
  const html = `<p>今日人口普查的目的是回答问题。<p>${box(SQUARE)} 同意出口<p>${box(SQUARE, 'M3 7L6 11L12 3')} 不同意
    <p>${box(SQUARE, 'M1 1L14 14M14 1L1 14')}已婚 ${box(SQUARE)}未婚<p>口岸位于田野的东面，回族人口较多。`;
  const png = await renderSheet(browser, { width: 800, height: 420, html }, 'png');
  const regions = await regionsOf(form === 'a scan' ? await damage(png, seeded(7)) : png);
  expect(regions.map(({ markdown }) => markdown)).toEqual([
    '今日人口普查的目的是回答问题。',
    '- [ ] 同意出口',
    '- [x] 不同意',
    '- [x] 已婚',
    '- [ ] 未婚',
    '口岸位于田野的东面，回族人口较多。',
  ]);
  expect(new Set(regions.map(({ reader }) => reader))).toEqual(new Set(['line-reader']));
});

test.each(['a screenshot', 'a scan'])('no two digits of %s pass for a box', async (form) => {
  const amounts = ['£3,721.13', '$7,548.12', '1,270.17', '€4,112.13', '$9,317.11', '£1,713.12'];
  const html = amounts.map((amount) => `<p style="font-family: 'DejaVu Sans Mono'">Amount due ${amount}`).join('');
  const png = await renderSheet(browser, { width: 700, height: 300, html }, 'png');
  const text = (await read(form === 'a scan' ? await damage(png, seeded(7)) : png)).join('\n');
  for (const amount of amounts) expect(text).toContain(amount);
  expect(text).not.toMatch(/[☐☑]|\[[ x]\]/);
});
