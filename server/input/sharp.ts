import type { Sharp, SharpOptions } from 'sharp';

/** sharp loads on first use, since few PDFs need it. Sizes are checked by `limitPixels`. */
export async function loadImage(input: Uint8Array | string, options: SharpOptions): Promise<Sharp> {
  const { default: sharp } = await import('sharp');
  sharp.cache(false);
  return sharp(input, { limitInputPixels: false, ...options });
}
