// A few signs settle a region's kind whatever the network says, since it sees too few pages that have them alone.
import { boxAround, heightOf, onOneLine, widthOf, type Box } from '../../core/geometry';
import { isLevel, isUnread, lineOf, plainText, type Line } from '../../core/lines';
import { isHeading, type RegionKind } from '../../core/page';
import { isMonospace } from '../../core/style';
import { indexByExtent } from '../../extract/rowIndex';
import { wordAt } from '../../extract/words';
import { CAPTION, hasProgramSigns, ITEM_LABEL, PLAIN_BULLET, SOURCE_NOTE } from '../../text/patterns';
import { runsOf, shareOf } from '../../util/collections';
import type { RegionWithLines } from '../detector';
import type { PageGraph } from '../graph/graph';

// In font sizes.
const BULLET = { minSide: 0.18, maxSide: 0.55, maxGap: 2.5, maxDescent: 0.1 };
// As a share of the page's longer side.
const MIN_COVER_TYPE = 1 / 45;
// As ratios to the size of the body and of the next largest heading.
const MIN_TITLE_SIZE = { toBody: 1.35, toHeadings: 1.12 };

export function withSureKinds(regions: readonly RegionWithLines[], graph: PageGraph): RegionWithLines[] {
  const marksAt = indexByExtent(graph.page.graphics, (box) => box);
  const withBullet = (line: Line): Line =>
    withDrawnBullet(line, marksAt(line.baseline - (BULLET.maxSide * line.size) / 2), graph);
  const split = regions.flatMap((region, at) => {
    const kind = sureKind(region, regions[at - 1], regions[at + 1], graph) ?? region.kind;
    const isProse = kind === 'text' || kind === 'list';
    return isProse ? splitAtBullets({ ...region, kind, lines: region.lines.map(withBullet) }) : { ...region, kind };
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
  if (isHeading(region)) return before || after || standsOut(lines, graph) ? undefined : 'text';
  if (isProgram(lines)) return 'code';
  const isUnderObject = isObject(before) || before?.kind === 'caption';
  if (isUnderObject && SOURCE_NOTE.test(opening) && lines[0].size < graph.body.size) return 'caption';
  if (opensItem(region) && (opensItem(before) || opensItem(after))) return 'list';
  // An item by itself needs its marker.
  const isAmongItems = before?.kind === 'list' || after?.kind === 'list';
  return isAmongItems || opensItem(region) || /^[^\p{L}\p{N}]|^\S+[.)、] /u.test(opening) || isUnread(lines[0].words[0])
    ? undefined
    : 'text';
}

function opensItem(region: RegionWithLines | undefined): boolean {
  const [line] = region?.kind === 'text' || region?.kind === 'list' ? region.lines : [];
  return line !== undefined && line.words.length > 1 && ITEM_LABEL.test(plainText(line));
}

/** A page's only line heads nothing, unless it is set as a cover's title is. */
function standsOut([{ size, words }]: readonly Line[], { page }: PageGraph): boolean {
  return words[0].bold || size > MIN_COVER_TYPE * Math.max(page.width, page.height);
}

/** Typewritten prose has brackets too, but its lines do not end in them. */
function isProgram(lines: readonly Line[]): boolean {
  const texts = lines.map(plainText);
  return (
    isMonospace(lines) && hasProgramSigns(texts.join('\n')) && shareOf(texts, (text) => /[;{}()]$|=/.test(text)) > 0.5
  );
}

/** "Figure 3 shows" starts a sentence. */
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

/** A bullet always opens an item. */
function splitAtBullets(region: RegionWithLines): RegionWithLines[] {
  const hasBullet = (line: Line): boolean => PLAIN_BULLET.test(line.words[0].text) && line.words.length > 1;
  return runsOf(region.lines, (_, next) => !hasBullet(next)).map((lines) => ({
    ...region,
    kind: hasBullet(lines[0]) ? 'list' : region.kind,
    lines,
    box: boxAround(lines),
  }));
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
