// Times what a user waits for, in a real VS Code with the packaged extension.
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FrameLocator, Page } from 'playwright-core';
import sharp from 'sharp';
import { launchChromium } from '../scripts/chromium';
import { startEditor, type EditorWindow } from '../scripts/editor/start';
import { median, quantile } from '../server/util/collections';
import { outputPathsAt } from '../server/results/outputPaths';
import { readRecord } from '../server/results/record';
import type { LabelledPage } from './labelledPages';
import { writeLongResult } from './pages/long';

const SAMPLES = join(__dirname, '..', 'samples');
const PARSE = 'Parse to Markdown';
const ROUNDS = 5;
const LONG_PAGES = 1000;
// This pause lets the last step's redrawing end.
const REST_MS = 1500;

/** Each frame notes the times itself, since asking it from outside is slower than what is measured. */
const CLOCK = `
  for (const name of ['mouseup', 'keydown']) addEventListener(name, () => (window.inputAt = Date.now()), true);
  const has = (selector, text) => [...document.querySelectorAll(selector)].some((node) => node.textContent.includes(text));
  setInterval(() => {
    if (document.querySelector('.sheet img')?.naturalWidth && document.querySelector('.block')) window.shownAt ??= Date.now();
    if (window.awaited && has(...window.awaited)) [window.awaited, window.seenAt] = [undefined, Date.now()];
  }, 10);`;

const inFrame = <T>(frame: Page | FrameLocator, code: string): Promise<T> => frame.locator('body').evaluate(code);

async function secondsUntil({ page }: EditorWindow, frame: Page | FrameLocator, mark: string): Promise<number> {
  const start = await inFrame<number>(page, 'window.inputAt');
  const end = `new Promise((done) => { const look = () => (${mark} ? done(${mark}) : setTimeout(look, 50)); look(); })`;
  return ((await inFrame<number>(frame, end)) - start) / 1000;
}

async function atRest({ page }: EditorWindow): Promise<void> {
  await sleep(REST_MS);
  await page.locator('.statusbar-item .codicon-sync').first().waitFor({ state: 'detached', timeout: 0 });
  await sleep(REST_MS);
}

const spread = (seconds: readonly number[]): string =>
  `${median(seconds).toFixed(2)} s (median of ${seconds.length}; slowest ${Math.max(...seconds).toFixed(2)} s)`;

async function firstPages(window: EditorWindow, names: readonly string[]): Promise<void> {
  const seconds: number[] = [];
  for (const name of names) {
    await window.choose(window.file(name), PARSE);
    seconds.push(await secondsUntil(window, window.preview, 'window.shownAt'));
    await atRest(window);
    await window.command('View: Close All Editors');
    await sleep(REST_MS);
  }
  console.log(`A digital PDF's first page and draft, with the server to start: ${seconds[0].toFixed(2)} s`);
  console.log(`  on a running server: ${spread(seconds.slice(1))}`);
}

async function readingAgain(window: EditorWindow, folder: string): Promise<void> {
  await window.choose(window.file('scan.png'), PARSE);
  await atRest(window);
  const [{ regions, stats }] = (await readRecord(outputPathsAt(join(folder, 'scan')).record))!.pages;
  const seconds: number[] = [];
  for (const { id } of regions.filter(({ kind }) => kind === 'text')) {
    await window.choose(window.box(id), 'Read Region Again');
    await inFrame(window.preview, `[window.awaited, window.seenAt] = [['[data-id=${id}] .label', 'corrected']]`);
    seconds.push(await secondsUntil(window, window.preview, 'window.seenAt'));
    await atRest(window);
  }
  const share = Math.max(...seconds) / stats.seconds.total;
  console.log(`A paragraph of a scan, read again: ${spread(seconds)}`);
  console.log(`  the slowest is ${share.toFixed(2)} of its page's ${stats.seconds.total.toFixed(1)} s`);
  await window.command('View: Close All Editors');
}

async function pasting(window: EditorWindow): Promise<void> {
  const seconds: number[] = [];
  await window.copyImage(readFileSync(join(SAMPLES, 'note.png')));
  while (seconds.length < ROUNDS) {
    await window.command('File: New Untitled Text File');
    await sleep(REST_MS);
    await inFrame(window.page, `[window.awaited, window.seenAt] = [['.view-line', 'Harbour']]`);
    await window.page.keyboard.press('Control+v');
    seconds.push(await secondsUntil(window, window.page, 'window.seenAt'));
    await atRest(window);
    await window.command('View: Revert and Close Editor');
  }
  console.log(`A pasted screenshot's draft: ${spread(seconds)}`);
}

async function longFile(window: EditorWindow): Promise<void> {
  const { page, preview } = window;
  await window.choose(window.file('long.pdf'), 'Show Page Preview');
  await preview.locator('.block').first().waitFor();
  await sleep(REST_MS);
  const frames = await inFrame<number[]>(
    preview,
    `(async () => {
      const [pane, times] = [document.querySelector('.pages'), []];
      pane.dispatchEvent(new WheelEvent('wheel'));
      while (times.length < 300) times.push(await new Promise(requestAnimationFrame)), (pane.scrollTop += 40);
      pane.scrollTop = 0;
      return times.slice(1).map((time, at) => time - times[at]);
    })()`,
  );
  const [usual, slow] = [0.5, 0.95].map((share) => quantile(frames, share).toFixed(0));
  console.log(`Scrolling ${LONG_PAGES} pages by 40 pixels a frame: ${usual} ms a frame, and 95% within ${slow} ms`);

  await preview.locator('.block').first().dblclick();
  await window.line('').first().waitFor();
  await sleep(3 * REST_MS);
  await page.keyboard.press('End');
  const seconds: number[] = [];
  for (let typed = '7'; seconds.length < ROUNDS; typed += '7') {
    await inFrame(preview, `[window.awaited, window.seenAt] = [['.block', '${typed}7']]`);
    await page.keyboard.type(typed === '7' ? '77' : '7');
    seconds.push(await secondsUntil(window, preview, 'window.seenAt'));
    await sleep(REST_MS);
  }
  console.log(`  a key in their Markdown reaches the preview in ${spread(seconds)}`);
}

export async function reportEditor(pages: readonly LabelledPage[]): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'pagefork-bench-'));
  const pdfs = [join(SAMPLES, 'note.pdf'), ...pages.map(({ path }) => path).filter((path) => path.endsWith('.pdf'))];
  const names = pdfs.map((path, at) => `${at}-${basename(path)}`);
  pdfs.forEach((path, at) => copyFileSync(path, join(folder, names[at])));
  writeFileSync(join(folder, 'scan.png'), await unseen(join(SAMPLES, 'report.png')));
  const browser = await launchChromium();
  await writeLongResult(browser, join(folder, 'long.pdf'), LONG_PAGES).finally(() => browser.close());

  const editor = await startEditor();
  try {
    const window = await editor.open(folder, {
      script: CLOCK,
      settings: { 'explorer.autoReveal': false, 'files.exclude': { '*.{md,json,assets}': true } },
    });
    await window.file(names[0]).waitFor();
    await sleep(5 * REST_MS);
    await firstPages(window, names);
    await readingAgain(window, folder);
    await pasting(window);
    await longFile(window);
  } finally {
    await editor.stop();
    rmSync(folder, { recursive: true });
  }
}

/** The picture with a margin of a random width, so that no tile of it is cached from an earlier run. */
function unseen(path: string): Promise<Buffer> {
  const [left, top] = [0, 0].map(() => 1 + Math.floor(30 * Math.random()));
  return sharp(path).extend({ left, top, background: 'white' }).png().toBuffer();
}
