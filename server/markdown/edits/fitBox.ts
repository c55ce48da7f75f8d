// A region's text has no boxes for its words, so a part of it can't be replaced. A box is therefore fitted to whole regions.
import { FIGURE_LINK } from '../figures';
import { Failure } from '../../util/failure';
import {
  centreX,
  centreY,
  intersects,
  overlapX,
  overlapY,
  shareInside,
  union,
  type PageBox,
} from '../../core/geometry';
import { isLeftover, type Page, type Region } from '../../core/page';
import type { SourceMap } from './sourceMap';

/** A box with more than this share of its area in another lies inside it. */
const MIN_SHARE_INSIDE = 0.8;
/** A box that reaches fewer font sizes than this into a region holds none of its letters' centres. */
const MAX_GRAZE = 0.4;
/** This is for a region with no known font size. It is in thousandths of the page's longer side, so 10 points on A4. */
const USUAL_FONT_SIZE = 12;

export interface Fit {
  /** The box to read, on 0..1 of the page as displayed. */
  box: PageBox;
  /** The regions that the reading replaces, in the page's order. */
  taken: Region[];
}

/**
 * The box takes in every region whose text it cuts, and keeps off those that it only grazes, so that no word is
 * read twice or lost. `target` is the region that is being read again, in its old box or a moved one.
 */
export function fitBox(map: SourceMap, page: Page, drawn: PageBox, target?: Region): Fit {
  // The box of a leftover from an earlier edition says nothing about this page.
  const others = page.regions.filter((region) => region !== target && !isLeftover(region));
  const isCovered = (box: PageBox, region: Region): boolean => shareInside(box, region.box) > MIN_SHARE_INSIDE;
  const cuts = (box: PageBox, region: Region): boolean =>
    intersects(box, region.box) &&
    (isCovered(box, region) || shareInside(region.box, box) > MIN_SHARE_INSIDE || !grazes(box, region, page));
  /** Regions may overlap as they were parsed, and each still has its own words. */
  const overlappedBefore = (region: Region, reread: readonly Region[]): boolean =>
    reread.some(({ box }) => cuts(box, region));

  const written = others.filter((region) => hasWriting(map.current(region)));
  const reread = target ? [target] : [];
  const cut = written.filter(
    (region) => isCovered(drawn, region) || (cuts(drawn, region) && !overlappedBefore(region, reread)),
  );
  const grazed = written.filter((region) => intersects(drawn, region.box) && !cuts(drawn, region));
  const isUnmoved = target?.box.join() === drawn.join();
  const box = union([isUnmoved ? drawn : grazed.reduce(keptOff, drawn), ...cut.map((region) => region.box)]);

  const rest = written.filter((region) => !cut.includes(region));
  if (
    rest.some(
      (region) => cuts(box, region) && !isCovered(box, region) && !overlappedBefore(region, [...reread, ...cut]),
    )
  )
    throw new Failure('usage', 'the box cuts across several regions; draw it around whole ones');

  const covered = others.filter((region) => isCovered(box, region));
  // A picture beside the text is not read with it. One that is alone in the box is what the box is for.
  const isPicture = (region: Region): boolean => region.kind === 'figure' && !written.includes(region);
  const sparesPictures = target !== undefined || covered.length > 1;
  return { box, taken: covered.filter((region) => !(sparesPictures && isPicture(region))) };
}

/** Tells whether the Markdown has words from the region's box, which a second reading would repeat. */
function hasWriting({ markdown, leftOut }: Region): boolean {
  return !leftOut && markdown.replace(FIGURE_LINK, '').trim() !== '';
}

function grazes(box: PageBox, region: Region, { width, height }: Page): boolean {
  const reach = (MAX_GRAZE * (region.features?.size || USUAL_FONT_SIZE) * Math.max(width, height)) / 1000;
  return overlapX(box, region.box) * width < reach || overlapY(box, region.box) * height < reach;
}

/** Shrinks the box off a region, by drawing back the one side that costs it the least area. */
function keptOff(box: PageBox, { box: other }: Region): PageBox {
  const [otherLeft, otherTop, otherRight, otherBottom] = other;
  if (!intersects(box, other)) return box;
  const [left, top, right, bottom] = box;
  const across: PageBox =
    centreX(box) < centreX(other) ? [left, top, otherLeft, bottom] : [otherRight, top, right, bottom];
  const down: PageBox =
    centreY(box) < centreY(other) ? [left, top, right, otherTop] : [left, otherBottom, right, bottom];
  return shareInside(across, box) > shareInside(down, box) ? across : down;
}
