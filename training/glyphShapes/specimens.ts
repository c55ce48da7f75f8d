import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchChromium } from '../../scripts/chromium';
import type { Outline } from '../../server/core/drawing';
import { openSource } from '../../server/input/openSource';

const DIGITS = '0123456789';
const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
// These are OpenType's features for old-style figures, lining figures and a slashed zero.
const FIGURES = ['onum', 'lnum', 'zero'];

export interface Specimen {
  text: string;
  outline: Outline;
}

/** Prints each font's letters and digits to a PDF in `folder`, and takes their outlines from it as an analysis would. */
export async function specimensOf(fontFiles: readonly string[], folder: string): Promise<Specimen[]> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const path = join(folder, 'specimen.pdf');
    const specimens: Specimen[] = [];
    for (const file of fontFiles) {
      await page.setContent(specimenPage(file));
      await page.evaluate('document.fonts.ready');
      await page.pdf({ path });
      const source = await openSource(path);
      const { drawing } = await source
        .render({ page: 1, longestSide: 400, withText: true })
        .finally(() => source.close());
      // Chromium would take a missing glyph from one of this machine's fonts, and the result would depend on them.
      if (new Set(drawing!.glyphs.map(({ font }) => font.name)).size > 1) throw new Error(`${file} lacks a character`);
      const texts = new Map(drawing!.glyphs.map(({ outline, text }) => [outline, text]));
      specimens.push(...[...texts].flatMap(([outline, text]) => (outline ? { text, outline } : [])));
    }
    return specimens;
  } finally {
    await browser.close();
  }
}

function specimenPage(fontFile: string): string {
  const spaced = (characters: string): string => [...characters].join(' ');
  return `<style>
      @font-face { font-family: specimen; src: url(data:font/otf;base64,${readFileSync(fontFile, 'base64')}) }
      body { font: 20px specimen }
    </style>
    <p>${spaced(DIGITS + LETTERS)}</p>
    ${FIGURES.map((feature) => `<p style="font-feature-settings: '${feature}'">${spaced(DIGITS)}</p>`).join('')}`;
}
