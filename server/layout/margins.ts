import type { Box } from '../core/geometry';

/** The margin that a box lies wholly in, named by the furniture that stands there. `share` is of the page's height. */
export function marginOf([, top, , bottom]: Box, pageHeight: number, share: number): 'header' | 'footer' | undefined {
  if (bottom < share * pageHeight) return 'header';
  return top > (1 - share) * pageHeight ? 'footer' : undefined;
}
