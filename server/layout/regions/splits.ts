// Cuts a region of text where the print itself parts it, though the network has joined its lines.
import { boxAround } from '../../core/geometry';
import { plainText, type Line } from '../../core/lines';
import { isHeading } from '../../core/page';
import { PLAIN_BULLET } from '../../text/patterns';
import { runsOf } from '../../util/collections';
import type { RegionWithLines } from '../detector';

// As a ratio to the size of a heading's first line. Small capitals are larger than this.
const MAX_SUBTITLE_SIZE = 0.7;
// The least step over a blank line, as a ratio to the region's shortest step. A step of less than a font size is within one row.
const MIN_BLANK_STEP = 1.6;

const partOf = (region: RegionWithLines, lines: Line[], kind = region.kind): RegionWithLines => ({
  ...region,
  kind,
  lines,
  box: boxAround(lines),
});

export function splitByPrint(region: RegionWithLines): RegionWithLines[] {
  if (isHeading(region)) return splitAtSubtitle(region);
  return region.kind === 'text' || region.kind === 'list'
    ? splitAtBullets(region).flatMap(splitAtBlankLines)
    : [region];
}

/** The lines of much smaller type that end a heading are text. */
function splitAtSubtitle(region: RegionWithLines): RegionWithLines[] {
  const { lines } = region;
  const start = lines.findLastIndex(({ size }) => size > MAX_SUBTITLE_SIZE * lines[0].size) + 1;
  if (start === 0 || start === lines.length) return [region];
  return [partOf(region, lines.slice(0, start)), partOf(region, lines.slice(start), 'text')];
}

/** A bullet always opens an item. */
function splitAtBullets(region: RegionWithLines): RegionWithLines[] {
  const hasBullet = (line: Line): boolean => PLAIN_BULLET.test(line.words[0].text) && line.words.length > 1;
  return runsOf(region.lines, (_, next) => !hasBullet(next)).map((lines) =>
    partOf(region, lines, hasBullet(lines[0]) ? 'list' : region.kind),
  );
}

/** A capital after a blank line opens a paragraph. */
function splitAtBlankLines(region: RegionWithLines): RegionWithLines[] {
  const { kind, lines } = region;
  if (kind !== 'text') return [region];
  const steps = lines.slice(1).map(({ baseline }, at) => baseline - lines[at].baseline);
  const shortest = Math.min(...steps.filter((step) => step >= lines[0].size));
  const opens = (last: Line, next: Line): boolean =>
    next.baseline - last.baseline > MIN_BLANK_STEP * shortest && /^\p{Lu}/u.test(plainText(next));
  return runsOf(lines, (run, next) => !opens(run[run.length - 1], next)).map((own) => partOf(region, own));
}
