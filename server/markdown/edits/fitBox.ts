// A region's text has no boxes for its words, so a part of it can't be replaced. A box is therefore fitted to whole regions.
import { FIGURE_LINK } from '../figures';
import { Failure } from '../../api/failure';
import { centreX, centreY, intersects, overlapX, overlapY, shareInside, union, type Box } from '../../core/geometry';
import { isLeftover, type Page, type Region } from '../../core/page';
import type { SourceMap } from './sourceMap';

// A box with this share of its area in another lies inside it.
const INSIDE = 0.8;
// In font sizes. A box that reaches less far into a region holds none of its letters' centres.
const GRAZE = 0.4;
// In thousandths of the page's longer side, for a region whose own is not known. It is 10 points on A4.
const USUAL_FONT_SIZE = 12;

export interface Fit {
  /** What to read. */
  box: Box;
  /** The regions that the reading replaces, in the page's order. */
  taken: Region[];
}

/**
 * The box takes in every region whose text it cuts, and keeps off those that it only grazes. So no word is read twice, or lost.
 * `own` is the region whose box this is, after a move or as it was.
 */
export function fitBox(map: SourceMap, page: Page, drawn: Box, own?: Region): Fit {
  // The box of a leftover from an earlier edition says nothing about this page.
  const others = page.regions.filter((region) => region !== own && !isLeftover(region));
  const isCovered = (box: Box, region: Region): boolean => shareInside(box, region.box) > INSIDE;
  const cuts = (box: Box, region: Region): boolean =>
    intersects(box, region.box) &&
    (isCovered(box, region) || shareInside(region.box, box) > INSIDE || !grazes(box, region, page));
  /** Regions may overlap as they were parsed, and each still has its own words. */
  const overlappedBefore = (region: Region, reread: readonly Region[]): boolean =>
    reread.some(({ box }) => cuts(box, region));

  const written = others.filter((region) => hasWriting(map.current(region)));
  const mine = own ? [own] : [];
  const cut = written.filter(
    (region) => isCovered(drawn, region) || (cuts(drawn, region) && !overlappedBefore(region, mine)),
  );
  const grazed = written.filter((region) => intersects(drawn, region.box) && !cuts(drawn, region));
  const isUnmoved = own?.box.join() === drawn.join();
  const box = union([isUnmoved ? drawn : grazed.reduce(keptOff, drawn), ...cut.map((region) => region.box)]);

  const rest = written.filter((region) => !cut.includes(region));
  if (
    rest.some((region) => cuts(box, region) && !isCovered(box, region) && !overlappedBefore(region, [...mine, ...cut]))
  )
    throw new Failure('usage', 'the box cuts across several regions; draw it around whole ones');

  const covered = others.filter((region) => isCovered(box, region));
  // A picture beside the text is not read with it. One that is alone in the box is what the box is for.
  const isPicture = (region: Region): boolean => region.kind === 'figure' && !written.includes(region);
  const sparesPictures = own !== undefined || covered.length > 1;
  return { box, taken: covered.filter((region) => !(sparesPictures && isPicture(region))) };
}

/** Whether the Markdown has words from the region's box, which a second reading would repeat. */
function hasWriting({ markdown, leftOut }: Region): boolean {
  return !leftOut && markdown.replace(FIGURE_LINK, '').trim() !== '';
}

function grazes(box: Box, region: Region, { width, height }: Page): boolean {
  const reach = (GRAZE * (region.cues?.size || USUAL_FONT_SIZE) * Math.max(width, height)) / 1000;
  return overlapX(box, region.box) * width < reach || overlapY(box, region.box) * height < reach;
}

/** The box, with the one side drawn back that costs it least. */
function keptOff(box: Box, { box: other }: Region): Box {
  if (!intersects(box, other)) return box;
  const [left, top, right, bottom] = box;
  const across: Box = centreX(box) < centreX(other) ? [left, top, other[0], bottom] : [other[2], top, right, bottom];
  const down: Box = centreY(box) < centreY(other) ? [left, top, right, other[1]] : [left, other[3], right, bottom];
  return shareInside(across, box) > shareInside(down, box) ? across : down;
}
