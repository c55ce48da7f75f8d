import { textOf, type Block } from '../document/block';
import type { Box } from '../document/geometry';
import type { Flag } from '../document/page';
import { CHANNELS, type Raster } from '../document/pageImage';

// On 0..255. Above the noise of JPEG on white paper, and below the palest print.
const MIN_CONTRAST = 16;

const INVENTED: Flag = { code: 'invented', message: 'The page is blank where the model places this text.' };

/**
 * On a sparse page the model copies a line down into the empty space, and those copies are dropped.
 * Any other text on a blank box is kept and flagged, since the box may be what is wrong.
 */
export function checkBlankBoxes(blocks: readonly Block[], page: Raster): Block[] {
  const onBlank = new Set(blocks.filter((block) => textOf(block) !== '' && isBlank(page, block.box)));
  const onInk = new Set(blocks.filter((block) => !onBlank.has(block)).map(textOf));
  return blocks.flatMap((block) => {
    if (!onBlank.has(block)) return block;
    // A block with a flag stays, or its flag would go with it.
    return onInk.has(textOf(block)) && block.flags.length === 0 ? [] : { ...block, flags: [...block.flags, INVENTED] };
  });
}

function isBlank({ width, height, pixels }: Raster, box: Box): boolean {
  const [left, right] = [Math.floor(box[0] * width), Math.ceil(box[2] * width)];
  const [top, bottom] = [Math.floor(box[1] * height), Math.ceil(box[3] * height)];
  const corner = (top * width + left) * CHANNELS;
  for (let y = top; y < bottom; y++) {
    for (let at = (y * width + left) * CHANNELS; at < (y * width + right) * CHANNELS; at++) {
      if (Math.abs(pixels[at] - pixels[corner + (at % CHANNELS)]) >= MIN_CONTRAST) return false;
    }
  }
  return true;
}
