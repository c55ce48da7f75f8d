import { minBy } from '../server/util/collections';
import type { Spot } from '../server/api/view';
import { regionElement } from './dom';
import { findRegion } from './model';

/** Finds what an event points at inside its region. A box on the page has no cells, so the flag nearest in height is taken. */
export function spotOf(event: Event): Spot {
  const node = regionElement(event);
  const region = findRegion(node?.dataset.id)?.region;
  if (!node || !region || !(event instanceof MouseEvent)) return {};
  const target = event.target as Element;
  const mark = target.closest<HTMLElement>('[data-flag]');
  if (!mark && node.classList.contains('region')) {
    const { top, height } = node.getBoundingClientRect();
    const offset = (region.markdown.length * (event.clientY - top)) / height;
    return { flag: minBy(region.flags.keys(), (at) => Math.abs((region.flags[at].span?.start ?? Infinity) - offset)) };
  }
  const cell = target.closest('td, th');
  return {
    flag: mark ? Number(mark.dataset.flag) : undefined,
    cell: cell ? [...node.querySelectorAll('td, th')].indexOf(cell) : undefined,
  };
}
