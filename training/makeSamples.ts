// Writes samples/ from training/pages/. Needs Chromium and the Liberation fonts.
import { launchChromium } from '../scripts/chromium';
import { openPage } from './renderPage';

async function main(): Promise<void> {
  const browser = await launchChromium();
  for (const name of ['report', 'note']) {
    const page = await openPage(browser, name, 2);
    await page.pdf({ path: `samples/${name}.pdf`, preferCSSPageSize: true, printBackground: true });
    await page.locator('body').screenshot({ path: `samples/${name}.png` });
  }
  await browser.close();
}

void main();
