import type { Browser } from 'playwright-core';
import sharp from 'sharp';

export interface Sheet {
  /** The size is in CSS pixels. */
  width: number;
  height: number;
  html: string;
}

const documentOf = ({ width, height, html }: Sheet): string =>
  `<!doctype html><meta charset="utf-8"><style>@page { size: ${width}px ${height}px; margin: 0 }
  body { margin: 0; padding: 36px 48px; box-sizing: border-box; width: ${width}px; height: ${height - 1}px; overflow: hidden;
    position: relative; font: 15px/1.4 'DejaVu Sans', 'WenQuanYi Micro Hei', sans-serif }</style>${html}`;

/** A PNG has two pixels for each CSS pixel. */
export async function renderSheet(browser: Browser, sheet: Sheet, form: 'png' | 'pdf'): Promise<Buffer> {
  const page = await browser.newPage({ deviceScaleFactor: 2, viewport: sheet });
  try {
    await page.setContent(documentOf(sheet));
    return await (form === 'png' ? page.screenshot() : page.pdf({ preferCSSPageSize: true, printBackground: true }));
  } finally {
    await page.close();
  }
}

/** Damages a page as an office scanner does: askew by up to 2 degrees, smaller, soft, grainy, on grey paper, and as a JPEG. */
export async function damage(png: Buffer, random: () => number): Promise<Buffer> {
  const { width } = await sharp(png).metadata();
  const turned = await sharp(png)
    .rotate(4 * random() - 2, { background: 'white' })
    .toBuffer();
  const { data, info } = await sharp(turned)
    .resize(Math.round(width * (0.65 + 0.3 * random())))
    .blur(0.5 + 0.5 * random())
    .removeAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const [paper, grain] = [0.86 + 0.1 * random(), 16 + 24 * random()];
  const pixels = Uint8ClampedArray.from(data);
  for (let at = 0; at < pixels.length; at += info.channels) {
    const noise = grain * (random() + random() - 1);
    for (let channel = 0; channel < info.channels; channel++)
      pixels[at + channel] = 12 + paper * pixels[at + channel] + noise;
  }
  return sharp(pixels, { raw: info })
    .jpeg({ quality: 40 + Math.round(30 * random()) })
    .toBuffer();
}
