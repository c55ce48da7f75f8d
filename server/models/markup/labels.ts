// The layout labels and the grid that HPD-Parsing and MinerU-Diffusion share.
import { centreY, scaleBox, shareInside, type Box } from '../../core/geometry';
import type { RegionKind } from '../../core/page';
import type { Raster } from '../../image/raster';
import type { BoxRequest } from '../pageModel';

export const GRID = 1000;
/** These labels group other regions, which are read in their place. */
export const CONTAINERS = new Set(['list', 'equation_block', 'image_block']);
/** A region lies in a container if this share of its box does. */
const MOSTLY = 0.8;

const KINDS = new Map<string, RegionKind>([
  ['doc_title', 'title'],
  // The models give every heading this label.
  ['title', 'heading'],
  ['paragraph_title', 'heading'],
  ['list', 'list'],
  ['list_item', 'list'],
  ['table', 'table'],
  ['equation', 'formula'],
  ['equation_block', 'formula'],
  ['formula', 'formula'],
  ['code', 'code'],
  ['algorithm', 'code'],
  ['image', 'figure'],
  ['image_block', 'figure'],
  ['figure', 'figure'],
  ['header_image', 'figure'],
  ['footer_image', 'figure'],
  ['chart', 'figure'],
  ['seal', 'figure'],
  ['header', 'header'],
  ['aside_text', 'header'],
  ['footer', 'footer'],
]);

export type PageSize = Pick<Raster, 'width' | 'height'>;

/** The label is in lower case, and the box is on the grid. */
export interface Labelled {
  label: string;
  box: Box;
}

/** The two corners may come in either order. */
export function boxOnGrid(sides: readonly number[]): Box {
  const [x1, y1, x2, y2] = sides.map((side) => Math.max(0, Math.min(GRID, side)));
  return [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)];
}

/** Gives each region its kind, and its box in the page's pixels. Those that only group others are left out. */
export function placeRegions<T extends Labelled>(all: readonly T[], { width, height }: PageSize): (T & BoxRequest)[] {
  const leaves = all.filter(
    ({ label, box }) =>
      !CONTAINERS.has(label) ||
      !all.some((other) => !CONTAINERS.has(other.label) && shareInside(box, other.box) > MOSTLY),
  );
  return leaves.map((region) => {
    const { label, box } = region;
    const isListed =
      label === 'text' && all.some((list) => list.label === 'list' && shareInside(list.box, box) > MOSTLY);
    return { ...region, kind: isListed ? 'list' : kindOf(region), box: scaleBox(box, width / GRID, height / GRID) };
  });
}

function kindOf({ label, box }: Labelled): RegionKind {
  if (label === 'page_number' || label === 'number') return centreY(box) < GRID / 2 ? 'header' : 'footer';
  if (/(caption|(figure|table|chart)_title)$/.test(label)) return 'caption';
  return label.endsWith('footnote') ? 'footnote' : (KINDS.get(label) ?? 'text');
}
