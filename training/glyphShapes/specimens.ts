import { readFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { launchChromium } from '../../scripts/chromium';
import type { Outline } from '../../server/core/drawing';
import { openSource } from '../../server/input/openSource';

const DIGITS = '0123456789';
const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
// OpenType's features for old-style figures, lining figures and a slashed zero.
const FIGURES = ['onum', 'lnum', 'zero'];

export interface Specimen {
  font: string;
  glyphs: { text: string; outline: Outline }[];
}

/** Prints each font's letters and digits to a PDF, and takes their outlines from it as an analysis would. */
export async function specimensOf(fontFiles: readonly string[]): Promise<Specimen[]> {
  const folder = await mkdtemp(join(tmpdir(), 'specimens-'));
  const browser = await launchChromium();
  try {
    const [page, path] = [await browser.newPage(), join(folder, 'specimen.pdf')];
    const specimens: Specimen[] = [];
    for (const file of fontFiles) {
      await page.setContent(sheetOf(file));
      await page.evaluate('document.fonts.ready');
      await page.pdf({ path });
      const source = await openSource(path);
      const { drawing } = await source.render({ page: 1, longestSide: 400, withText: true }).finally(source.close);
      const texts = new Map(drawing!.glyphs.map(({ outline, text }) => [outline, text]));
      const glyphs = [...texts].flatMap(([outline, text]) => (outline ? { text, outline } : []));
      specimens.push({ font: basename(file), glyphs });
    }
    return specimens;
  } finally {
    await browser.close();
    await rm(folder, { recursive: true });
  }
}

function sheetOf(fontFile: string): string {
  const spaced = (characters: string): string => [...characters].join(' ');
  return `<style>
      @font-face { font-family: specimen; src: url(data:font/otf;base64,${readFileSync(fontFile, 'base64')}) }
      body { font: 20px specimen }
    </style>
    <p>${spaced(DIGITS + LETTERS)}</p>
    ${FIGURES.map((feature) => `<p style="font-feature-settings: '${feature}'">${spaced(DIGITS)}</p>`).join('')}`;
}
