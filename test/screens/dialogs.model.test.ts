// Chats and dialogs, with the real OCR engine.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { chatWithBubbles, chatWithHeaders, dialog, MESSAGES, OPTIONS } from '../../bench/screens/dialogues';
import { launchChromium } from '../../scripts/chromium';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { UNMONITORED } from '../../server/api/progress';
import { Pipeline } from '../../server/pipeline/pipeline';
import { folderWith, ROOT } from '../support/files';

let browser;
const pipeline = new Pipeline(join(ROOT, 'dist'));
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => (pipeline.close(), browser?.close()));

/** The Markdown of the page, without its white space, which OCR does not count. */
async function read(html, width, height) {
  const tab = await browser.newPage({ viewport: { width, height } });
  await tab.setContent(html);
  const path = join(folderWith({ page: await tab.screenshot() }), 'page');
  const job = { path, options: { ...DEFAULT_OPTIONS, effort: 'fast' }, signal: UNMONITORED.signal, onProgress() {} };
  for await (const { page } of pipeline.parse(job)) return squeezed(page.regions.map(({ markdown }) => markdown));
}

const squeezed = (texts) => texts.join('').replace(/[\s\\*]/g, '');
// OCR may misread a long message, so only the start of each is compared.
const inOrder = (texts) => new RegExp(texts.map((text) => squeezed([text]).slice(0, 6)).join('.*'));

test('a chat keeps its speakers and its order', async () => {
  expect(await read(chatWithHeaders(true), 640, 360)).toMatch(
    inOrder(MESSAGES.flatMap(([name, , text]) => [name, text])),
  );
  const turns = MESSAGES.flatMap(([, , text], at) => [at % 2 ? 'Right side' : 'Left side', text]);
  expect(await read(chatWithBubbles(false), 560, 340)).toMatch(inOrder(turns));
});

test('a dark dialog keeps its ticks', async () => {
  const ticks = (await read(dialog(true, 'rounded'), 420, 250)).match(/-\[x?\]\w{4}/g);
  expect(ticks).toEqual(OPTIONS.map(([label, isOn]) => `-[${isOn ? 'x' : ''}]${label.slice(0, 4)}`));
});
