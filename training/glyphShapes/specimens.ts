import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchChromium } from '../../scripts/chromium';
import type { Outline } from '../../server/core/drawing';
import { openSource } from '../../server/input/openSource';

const DIGITS = '0123456789';
const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
// A sign that looks like a Latin letter, as omicron does, is left out.
const SIGNS = 'αβγδεϵζηθκλμνξπρστφϕχψωΓΔΘΛΞΠΣΦΨΩ+×÷=±∓<>≤≥≈∼≃≅≠≡∝°′″()[]{}⟨⟩→←↑↓↔⇒∞∂∇∈·*†‡§¶©®™€£%&/';
const LIGATURES = 'ﬁﬂﬀﬃﬄ';
const PUNCTUATION = `.,:;'"|-`;
// Chromium gives some glyphs private codes.
const WANTED = new Set([...(DIGITS + LETTERS + SIGNS + PUNCTUATION), ...[...LIGATURES].map(spelt)]);
// These are OpenType's features for old-style figures, lining figures and a slashed zero.
const FIGURES = ['onum', 'lnum', 'zero'];

function spelt(text: string): string {
  return LIGATURES.includes(text) ? text.normalize('NFKC') : text;
}

export interface Specimen {
  text: string;
  outline: Outline;
}

/** Prints each font's letters, digits and signs to a PDF in `folder`, and takes their outlines from it as an analysis would. */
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
      // Chromium takes a missing glyph from one of this machine's fonts, and the result must not depend on them.
      const own = drawing!.glyphs.filter(({ font }, _, [first]) => font.name === first.font.name);
      const texts = new Map(own.map(({ outline, text }) => [outline, spelt(text)]));
      specimens.push(
        ...[...texts].flatMap(([outline, text]) => (outline && WANTED.has(text) ? { text, outline } : [])),
      );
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
    <p>${spaced(DIGITS + LETTERS + SIGNS + PUNCTUATION + LIGATURES)}</p>
    ${FIGURES.map((feature) => `<p style="font-feature-settings: '${feature}'">${spaced(DIGITS)}</p>`).join('')}`;
}
