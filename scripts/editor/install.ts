// The editor and the browser that the tests drive.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { findChromium } from '../chromium';
import { installFromConda, installFromDebian } from '../packages';

const CODE_SERVER = 'code-server=4.114.0';
// The tests draw pages in Latin, Greek, Cyrillic, Chinese, Japanese and Hindi.
const FONTS = ['fonts-dejavu-core', 'fonts-wqy-microhei', 'fonts-lohit-deva'];

/** Returns the program and the first argument that start code-server, which is VS Code served to a browser. */
export function ensureEditor(): [node: string, entry: string] {
  const folder = resolve(process.env.CODE_SERVER_PREFIX ?? '.tools/code-server');
  const entry = join(folder, 'share/code-server/out/node/entry.js');
  if (!existsSync(entry)) installFromConda(CODE_SERVER, folder);
  return [join(folder, 'bin/node'), entry];
}

export function ensureChromium(): void {
  installFromDebian(...(findChromium() ? [] : ['chromium']), ...FONTS);
  if (!findChromium())
    throw new Error('The editor tests need Chromium or Chrome. Install one, or set CHROMIUM to its program.');
}
