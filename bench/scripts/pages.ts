// Generates damaged pages in the scripts that Tesseract reads.
import type { Browser } from 'playwright-core';
import type { Script } from '../../server/core/scripts';
import { seeded, shuffled } from '../pages/random';
import { damage, renderSheet } from '../pages/render';
import { TEXTS } from './texts';

/** These Debian packages hold the families below. */
export const FONT_PACKAGES = [
  'fonts-noto-core',
  'fonts-noto-cjk',
  'fonts-liberation',
  'fonts-dejavu-core',
  'fonts-wqy-microhei',
  'fonts-lohit-deva',
];

const EUROPEAN = ['Liberation Serif', 'Noto Sans', 'DejaVu Serif', 'Liberation Sans', 'Noto Serif'];
const FAMILIES: Record<Script, string[]> = {
  Cyrillic: EUROPEAN,
  Greek: EUROPEAN,
  Korean: ['Noto Serif CJK KR', 'Noto Sans CJK KR', 'WenQuanYi Micro Hei'],
  Arabic: ['Noto Naskh Arabic', 'Noto Sans Arabic', 'DejaVu Sans'],
  Hebrew: ['Noto Serif Hebrew', 'Noto Sans Hebrew', 'DejaVu Sans'],
  Devanagari: ['Noto Serif Devanagari', 'Noto Sans Devanagari', 'Lohit Devanagari'],
  Thai: ['Noto Serif Thai', 'Noto Sans Thai', 'Noto Looped Thai'],
  Vietnamese: ['Noto Serif', 'Noto Sans', 'DejaVu Serif'],
};
// In CSS pixels. The damaged page has between 1.3 and 1.9 pixels for each.
const SHEET = { width: 720, height: 400 };
const FONT_SIZE = { least: 14, most: 18 };

/** Returns a JPEG of a title and two paragraphs, and their texts. A script's families take turns, each for two seeds. */
export async function scriptPage(
  browser: Browser,
  script: Script,
  seed: number,
): Promise<{ jpeg: Buffer; texts: string[] }> {
  const random = seeded(seed * 100 + Object.keys(TEXTS).indexOf(script));
  const [titles, ...sentences] = TEXTS[script][seed % 2].split(/\n\s*/);
  const chosen = shuffled(sentences, random);
  const texts = [shuffled(titles.split('|'), random)[0], chosen.slice(0, 3).join(' '), chosen.slice(3, 6).join(' ')];
  const family = FAMILIES[script][(seed >> 1) % FAMILIES[script].length];
  const size = Math.round(FONT_SIZE.least + (FONT_SIZE.most - FONT_SIZE.least) * random());
  const html = `<div dir="auto" style="font: ${size}px/1.6 '${family}', 'Noto Sans'">
    <h2 style="margin: 0">${texts[0]}</h2><p>${texts[1]}</p><p>${texts[2]}</p></div>`;
  return { jpeg: await damage(await renderSheet(browser, { ...SHEET, html }, 'png'), random), texts };
}
