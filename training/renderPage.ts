import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';

/** Opens training/pages/NAME.html, so that a screenshot of its body is `scale` pixels to a CSS pixel. */
export async function openPage(browser: Browser, name: string, scale: number): Promise<Page> {
  const page = await browser.newPage({ deviceScaleFactor: scale });
  await page.goto(pathToFileURL(resolve('training/pages', `${name}.html`)).href);
  return page;
}
