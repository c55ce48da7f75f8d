// Writes samples/ from training/pages/: the pages named, or else all. Needs Chromium and the Liberation fonts.
import { launchChromium } from '../scripts/chromium';
import { openPage } from './renderPage';

async function main(): Promise<void> {
  const browser = await launchChromium();
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : ['report', 'note', 'delivery']) {
    const page = await openPage(browser, name, 2);
    // The walkthrough's sample has a blurred number, and is only ever a picture.
    if (name !== 'delivery')
      await page.pdf({ path: `samples/${name}.pdf`, preferCSSPageSize: true, printBackground: true });
    await page.locator('body').screenshot({ path: `samples/${name}.png` });
  }
  await browser.close();
}

void main();
