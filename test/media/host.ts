// Runs the built preview in a browser, with a host that only records what it is sent.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../../scripts/chromium';
import { ROOT } from '../support/files';

export const soon = (value) => expect.poll(value, { timeout: 30_000 });

let browser, page;
beforeAll(async () => {
  browser = await launchChromium();
  page = await browser.newPage();
});
afterAll(() => browser?.close());

const built = (name) => readFileSync(join(ROOT, 'dist/media', name), 'utf8');

/** Regions one below the other. Each is its Markdown, or some of a region's fields. */
export function viewOf(regions, number = 1) {
  const views = regions.map((given, at) => ({
    id: `p${number}r${at + 1}`,
    kind: 'text',
    box: [0.1, 0.05 + at / 10, 0.9, 0.12 + at / 10],
    reader: 'model',
    flags: [],
    ...(typeof given === 'string' ? { markdown: given } : given),
  }));
  return { number, width: 600, height: 600, regions: views };
}

/** There is no content security policy here, so nothing but the preview's own cleaning stops a script or a request. */
export async function previewOf(regions, { width = 1200 } = {}) {
  const faults = [];
  page.on('pageerror', ({ message }) => faults.push(message));
  onTestFinished(() => {
    page.removeAllListeners('pageerror');
    expect(faults).toEqual([]);
  });
  await page.goto('about:blank');
  await page.setViewportSize({ width, height: 720 });
  const setup = encodeURIComponent(JSON.stringify({ path: '/a.pdf', messages: {} }));
  const host =
    'sent = []; acquireVsCodeApi = () => ({ postMessage: (m) => sent.push(m), getState() {}, setState() {} })';
  await page.setContent(
    `<!doctype html><style>${built('preview.css').replace(/@font-face\{.*?\}/g, '')} .codicon { width: 16px; height: 16px }</style>
    <body data-setup="${setup}"><script>${host}</script><script>${built('preview.js')}</script>`,
  );
  const send = (message) => page.evaluate((data) => void dispatchEvent(new MessageEvent('message', { data })), message);
  const show = (pages, more) => {
    const summary = {
      markdownPath: '/a.md',
      pageCount: pages.length,
      parsed: pages.length,
      width: 600,
      height: 600,
      ...more,
    };
    return send({ type: 'view', summary, pages, dropped: [], isWhole: true, folder: 'about:folder' });
  };
  await show([viewOf(regions)]);
  /** Takes the messages of one type that were sent since the last call. */
  const sent = async (type) => (await page.evaluate('sent.splice(0)')).filter((message) => message.type === type);
  /** Returns the screen's point for one on 0..1 of the first page. */
  async function onSheet(x, y) {
    const sheet = await page.locator('.sheet').first().boundingBox();
    return [sheet.x + x * sheet.width, sheet.y + y * sheet.height];
  }
  async function drag(from, to) {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 3 });
    await page.mouse.up();
  }
  return {
    page,
    send,
    show,
    sent,
    onSheet,
    drag,
    corrections: async () => (await sent('correct')).map(({ correction }) => correction),
    box: (id) => page.locator(`.region[data-id="${id}"]`),
    block: (id) => page.locator(`.block[data-id="${id}"]`),
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
  };
}
