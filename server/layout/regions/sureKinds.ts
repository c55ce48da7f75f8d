// A few signs settle a region's kind or its extent whatever the network says, since it sees too few pages that have them alone.
import { heightOf, holdsCentreOf, onOneLine, widthOf, type Box } from '../../core/geometry';
import { isLevel, isUnread, lineOf, plainText, type Line } from '../../core/lines';
import { isFurniture, isHeading, type RegionKind } from '../../core/page';
import { isBold, isMonospace } from '../../core/style';
import { indexByExtent } from '../../extract/rowIndex';
import { wordAt } from '../../extract/words';
import { CAPTION, ITEM_LABEL, SOURCE_NOTE } from '../../text/patterns';
import type { RegionWithLines } from '../detector';
import type { PageGraph } from '../graph/graph';
import { splitByPrint } from './splits';

// In font sizes.
const BULLET = { minSide: 0.18, maxSide: 0.55, maxGap: 2.5, maxDescent: 0.1 };
// As a ratio to the body's size, and on a page with no other text, as a share of its longer side.
const MIN_LARGE_TYPE = { toBody: 1.2, toPage: 1 / 45 };
// As ratios to the size of the body and of the next largest heading.
const MIN_TITLE_SIZE = { toBody: 1.35, toHeadings: 1.12 };

export function withSureKinds(regions: readonly RegionWithLines[], graph: PageGraph): RegionWithLines[] {
  const marksAt = indexByExtent(graph.page.graphics, (box) => box);
  const withBullet = (line: Line): Line =>
    withDrawnBullet(line, marksAt(line.baseline - (BULLET.maxSide * line.size) / 2), graph);
  const split = regions.flatMap((region, at) => {
    const kind = sureKind(region, regions[at - 1], regions[at + 1], graph) ?? region.kind;
    const mayHaveBullets = kind === 'text' || kind === 'list';
    return splitByPrint({ ...region, kind, lines: mayHaveBullets ? region.lines.map(withBullet) : region.lines });
  });
  return withTitle(split, graph.body.size);
}

function sureKind(
  region: RegionWithLines,
  before: RegionWithLines | undefined,
  after: RegionWithLines | undefined,
  graph: PageGraph,
): RegionKind | undefined {
  const { kind, lines } = region;
  if (kind !== 'text' && kind !== 'list' && !isHeading(region)) return undefined;
  const opening = plainText(lines[0]);
  const isObject = (other?: RegionWithLines): boolean => other?.kind === 'figure' || other?.kind === 'table';
  if ((isObject(before) || isObject(after)) && opensCaption(opening)) return 'caption';
  if (isHeading(region)) {
    if (isLineOfCode(lines, graph)) return 'code';
    const headsNothing = !after || isFurniture(after);
    // The size of unread ink is too weak a sign by itself, so the page model's word on it must count.
    const isInk = lines.every(({ words }) => words.every(isUnread));
    return headsNothing && (isInk || !standsOut(lines, graph)) ? 'text' : undefined;
  }
  const isUnderObject = isObject(before) || before?.kind === 'caption';
  if (isUnderObject && SOURCE_NOTE.test(opening) && lines[0].size < graph.body.size) return 'caption';
  if (opensItem(region) && (opensItem(before) || opensItem(after))) return 'list';
  return kind === 'text' || hasMarker(lines[0], graph) ? undefined : 'text';
}

/** The writer would invent a bullet for an item that shows none. Unread ink may hold one. */
function hasMarker(line: Line, { page }: PageGraph): boolean {
  const [left, top, , bottom] = line.box;
  const before: Box = [left - BULLET.maxGap * line.size, top, left, bottom];
  const isDrawn = [...page.graphics, ...page.pictures].some(
    (mark) =>
      holdsCentreOf(before, mark) && heightOf(mark) > BULLET.minSide * line.size && widthOf(mark) < 2 * heightOf(mark),
  );
  return isDrawn || isUnread(line.words[0]) || /^[^\p{L}\p{N}]|^\S{1,5}[.)、]|^o /u.test(plainText(line));
}

function opensItem(region: RegionWithLines | undefined): boolean {
  const [line] = region?.kind === 'text' || region?.kind === 'list' ? region.lines : [];
  return line !== undefined && line.words.length > 1 && ITEM_LABEL.test(plainText(line));
}

/** A page's last line is a heading only if its type says so. */
function standsOut(lines: readonly Line[], { page, body }: PageGraph): boolean {
  const [{ size, words }] = lines;
  const isLarge =
    size > MIN_LARGE_TYPE.toBody * body.size ||
    (page.lines.length === lines.length && size > MIN_LARGE_TYPE.toPage * Math.max(page.width, page.height));
  return isLarge || words[0].bold || isBold(lines, body);
}

/** A listing of one line stands alone as a heading does. A heading that names a function is bold or large. */
function isLineOfCode(lines: readonly Line[], graph: PageGraph): boolean {
  const [{ words }] = lines;
  const [first, second] = words;
  const opensWithNumber = /^\d+$/.test(first.text) && words.length > 1;
  const hasSmallNumber = opensWithNumber && first.size < second.size;
  const isNumbered = hasSmallNumber || (opensWithNumber && !first.monospace);
  const code = [lineOf(isNumbered ? words.slice(1) : words), ...lines.slice(1)];
  return !graph.body.monospace && isMonospace(code) && (hasSmallNumber || !standsOut(code, graph));
}

/** Whether the text has a caption's label, and a new sentence after it. */
function opensCaption(text: string): boolean {
  const label = CAPTION.exec(text)?.[0];
  return label !== undefined && /^ ?[.:|–—-]? \p{Lu}/u.test(text.slice(label.length));
}

/** Puts a bullet at the start of a line that has a lone dot or square before it. */
function withDrawnBullet(line: Line, marks: readonly Box[], { nodes }: PageGraph): Line {
  const { box, size, baseline } = line;
  const near = marks.filter(
    ([, top, right, bottom]) =>
      right < box[0] &&
      right > box[0] - BULLET.maxGap * size &&
      top > box[1] &&
      bottom < baseline + BULLET.maxDescent * size,
  );
  if (near.length !== 1 || !isLevel(line) || isUnread(line.words[0])) return line;
  const [mark] = near;
  const isDot = [widthOf(mark), heightOf(mark)].every(
    (side) => side > BULLET.minSide * size && side < BULLET.maxSide * size,
  );
  const followsText = nodes.some(
    (other) => other.line && onOneLine(other.box, box) && other.box[2] > mark[0] - size && other.box[0] < box[0],
  );
  return isDot && !followsText ? lineOf([wordAt(line, mark, { text: '•', confidence: 1 }), ...line.words]) : line;
}

/** The first heading is labelled a title if it is much the largest. structure/outline.ts has the last word. */
function withTitle(regions: RegionWithLines[], bodySize: number): RegionWithLines[] {
  const sizeOf = ({ lines }: RegionWithLines): number => Math.max(...lines.map(({ size }) => size));
  const [first, ...rest] = regions.filter(isHeading);
  if (!first || sizeOf(first) < MIN_TITLE_SIZE.toBody * bodySize) return regions;
  if (rest.some((other) => other.kind === 'title' || MIN_TITLE_SIZE.toHeadings * sizeOf(other) > sizeOf(first)))
    return regions;
  return regions.map((region) => (region === first ? { ...region, kind: 'title' } : region));
}
