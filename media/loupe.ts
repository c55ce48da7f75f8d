// Shows the place of a flag enlarged, in the review bar and under the pointer.
import { cropOf } from '../server/api/flagPlace';
import { element, regionElement } from './dom';
import { post } from './host';
import { findRegion, model } from './model';

const KEPT_CROPS = 40;
/** The loupe stays this many pixels from the flag's mark, and from the window's edges. */
const GAP = 8;

/** The pictures' addresses, by their keys. One that is on its way has an empty address. */
const crops = new Map<string, string>();
const loupe = Object.assign(element('img', 'loupe'), { alt: '', hidden: true });

/** Gives the image the enlarged place of one of a region's flags, at once or when it arrives. */
export function showCropIn(image: HTMLImageElement, regionId: string, flag: number): void {
  const { page, region } = findRegion(regionId)!;
  const box = cropOf(page, region, region.flags[flag]);
  const key = JSON.stringify([model.summary?.sourceStamp, page.number, box]);
  if (!crops.has(key)) {
    if (crops.size >= KEPT_CROPS) crops.delete([...crops.keys()][0]);
    crops.set(key, '');
    post({ type: 'wantCrop', key, page: page.number, box });
  }
  image.dataset.crop = key;
  if (crops.get(key)) image.src = crops.get(key)!;
  else image.removeAttribute('src');
}

export function receiveCrop(key: string, base64Jpeg: string): void {
  crops.set(key, `data:image/jpeg;base64,${base64Jpeg}`);
  for (const image of document.querySelectorAll('img')) if (image.dataset.crop === key) image.src = crops.get(key)!;
}

export function startLoupe(): void {
  document.body.append(loupe);
  document.addEventListener('pointerover', (event) => {
    const mark = event.target instanceof Element ? event.target.closest<HTMLElement>('[data-flag]') : null;
    const regionId = regionElement(event)?.dataset.id;
    loupe.hidden = !mark || !regionId;
    if (!mark || !regionId) return;
    showCropIn(loupe, regionId, Number(mark.dataset.flag));
    const { left, top, bottom } = mark.getBoundingClientRect();
    const isAbove = top > innerHeight / 2;
    Object.assign(loupe.style, {
      left: `min(${left}px, 100vw - var(--width) - ${GAP}px)`,
      top: isAbove ? '' : `${bottom + GAP}px`,
      bottom: isAbove ? `${innerHeight - top + GAP}px` : '',
    });
  });
  document.documentElement.addEventListener('pointerleave', () => (loupe.hidden = true));
  for (const name of ['scroll', 'pointerdown', 'keydown'])
    document.addEventListener(name, () => (loupe.hidden = true), { capture: true });
}
