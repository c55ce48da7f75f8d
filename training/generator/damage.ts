import sharp from 'sharp';
import { damage as scanned } from '../../bench/pages/render';
import type { Dice } from './dice';
import type { Recipe } from './kinds';

export function damaged(png: Buffer, how: Recipe['damage'], dice: Dice): Promise<Buffer> {
  if (how === 'scan') return scanned(png, dice.next);
  return how === 'photo' ? photographed(png, dice) : Promise.resolve(png);
}

/** Damages a page as a phone's camera does: sheared, soft, in warm light that falls off to one side, and as a JPEG. */
async function photographed(png: Buffer, dice: Dice): Promise<Buffer> {
  const shear = (): number => dice.between(-0.025, 0.025);
  const { data, info } = await sharp(png)
    .removeAlpha()
    .affine([0.8, shear(), shear(), 0.8], { background: '#b8b0a0' })
    .blur(dice.between(0.5, 1.1))
    .raw()
    .toBuffer({ resolveWithObject: true });
  const [lampX, lampY, falloff] = [dice.next(), dice.next(), dice.between(0.15, 0.35)];
  const tint = [0.97, 0.94, dice.between(0.8, 0.92)];
  for (let pixel = 0; pixel < info.width * info.height; pixel++) {
    const distance = Math.hypot((pixel % info.width) / info.width - lampX, pixel / info.width / info.height - lampY);
    tint.forEach((share, channel) => (data[pixel * info.channels + channel] *= share * (1 - falloff * distance)));
  }
  return sharp(data, { raw: info })
    .jpeg({ quality: dice.whole(55, 85) })
    .toBuffer();
}
