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

async function read(bytes) {
  const path = join(folderWith({ page: bytes }), 'page');
  const job = { path, options: { ...DEFAULT_OPTIONS, effort: 'fast' }, signal: UNMONITORED.signal, onProgress() {} };
  for await (const { page } of pipeline.parse(job)) return page.regions.map(({ markdown }) => markdown);
}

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
