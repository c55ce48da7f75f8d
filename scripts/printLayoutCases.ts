// Prints test/fixtures/layouts/NAME.html to NAME.pdf, for the cases named, or else for all. Needs Chromium and the DejaVu fonts.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchChromium } from './chromium';

const FOLDER = join(__dirname, '..', 'test', 'fixtures', 'layouts');

async function main(): Promise<void> {
  const named = process.argv.slice(2);
  const all = readdirSync(FOLDER)
    .filter((file) => file.endsWith('.html'))
    .map((file) => basename(file, '.html'));
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    for (const name of named.length > 0 ? named : all) {
      await page.goto(pathToFileURL(join(FOLDER, `${name}.html`)).href);
      await page.pdf({ path: join(FOLDER, `${name}.pdf`), preferCSSPageSize: true, printBackground: true });
    }
  } finally {
    await browser.close();
  }
}

void main();
