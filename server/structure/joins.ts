// Finds what goes on past the end of a column or a page. The regions stay whole, and say how their texts meet.
import { heightOf, overlapX, overlapY } from '../core/geometry';
import { isFurniture, isTouched, type Page, type Region } from '../core/page';
import { isItem, isTight } from '../markdown/markdown';
import { opensWithMark } from './footnotes';
import { nestUnder } from './listJoins';
import { isOneParagraph, paragraphSeam } from './paragraphJoins';
import { isCued, isSmaller, setKind, uprightBox, type Break, type Cued, type Seam } from './regions';
import { CONTINUED, isOneTable, tableSeam } from './tableJoins';

// What a join passes over is held until its end. After this many regions, a long table starts anew.
const MAX_PASSED = 300;
// A share of the page's height. A column that ends above it was not full.
const FOOT = 0.7;
const MARGIN = 0.075;

export class Joins {
  readonly #stored = new WeakMap<Region, Region>();
  readonly #passed = new WeakMap<Region, number>();

  /** `stored` is the page that `page` is a copy of. */
  takeApart(page: Page, stored: Page): void {
    for (const [at, region] of page.regions.entries()) {
      this.#stored.set(region, stored.regions[at]);
      delete region.continues;
      delete region.joint;
      delete region.trim;
    }
  }

  /** Joins the page's regions to each other, and to those of the page before. */
  settle(before: Page | undefined, page: Page): void {
    const pages = before?.number === page.number - 1 && !page.startsAnew ? [before, page] : [page];
    const regions = pages.flatMap((one) => one.regions).filter(({ leftOut }) => !leftOut);
    const asides = new Set(pages.flatMap(asidesOf));
    const carriedOn = new Set(regions.map(({ continues }) => continues));
    let [inList, last]: [boolean, Region | undefined] = [false, undefined];

    for (const [at, second] of regions.entries()) {
      if (!page.regions.includes(second)) continue;
      const isNote = second.kind === 'footnote';
      if (asides.has(second) && !isNote && second.kind !== 'table') continue;
      const from = regions.findLastIndex(
        (other, index) => index < at && (isNote ? other.kind === 'footnote' : !liesBetween(other, second, asides)),
      );
      const first = regions[from] as Region | undefined;
      let seam: Seam | undefined;
      if (first && isCued(first) && isCued(second) && !carriedOn.has(first.id)) {
        const between = regions.slice(from + 1, at);
        const passed = (this.#passed.get(first) ?? 0) + between.length;
        const where = breakOf(first, second, between, pages, asides);
        if (passed > MAX_PASSED) seam = undefined;
        else if (where) seam = this.#seam(where);
        // The rest of a list follows its first item, ahead of what that passed over.
        else if (inList && first === last && isItem(second)) seam = itemSeam(first, second);
        if (seam) {
          link(first, second, seam);
          carriedOn.add(first.id);
          this.#passed.set(second, passed);
          if (second.kind === 'table') dropContinuedCaptions(between, page);
        }
      }
      if (!isNote) [inList, last] = [seam !== undefined && (isItem(first!) || isItem(second)), second];
    }
  }

  #seam(where: Break): Seam | undefined {
    const { first, second } = where;
    if (first.markdown === '' || second.markdown === '') return undefined;
    if (isItem(second) && isItem(first)) {
      // A figure belongs to the item above it, and the list simply starts again under it.
      if (where.between.some(({ kind }) => kind === 'figure' || kind === 'caption')) return undefined;
      nestUnder(where);
      return itemSeam(first, second);
    }
    const [was, next] = [this.#stored.get(first)!, this.#stored.get(second)!];
    // A person's work on either part leaves the join as it is.
    const isKept = next.continues === was.id && (isTouched(was) || isTouched(next));
    // Without a joint, one of the two was read again.
    if (isKept && next.joint !== undefined) {
      for (const [region, { markdown, flags, alone }] of [
        [first, was],
        [second, next],
      ] as const)
        Object.assign(region, { markdown, flags }, alone && { alone });
      return { cut: was.trim?.[1] ?? 0, joint: next.joint, skip: next.trim?.[0] ?? 0 };
    }
    if (first.kind === 'table' && second.kind === 'table')
      return isKept || isOneTable(where) ? tableSeam(where) : undefined;
    const isProse =
      second.kind === 'footnote'
        ? where.across === 'page' && !opensWithMark(second)
        : second.kind === 'text' && (first.kind === 'text' || isItem(first));
    return isProse && (isKept || isOneParagraph(where)) ? paragraphSeam(where) : undefined;
  }
}

function itemSeam(first: Region, second: Region): Seam {
  return { cut: 0, skip: 0, joint: isTight(isItem(first) ? first : second, second) ? '\n' : '\n\n' };
}

function link(first: Region, second: Region, { cut, joint, skip }: Seam): void {
  Object.assign(second, { continues: first.id, joint });
  if (cut > 0) first.trim = [first.trim?.[0] ?? 0, cut];
  if (skip > 0) second.trim = [skip, 0];
}

function dropContinuedCaptions(between: readonly Region[], { cues }: Page): void {
  for (const region of between)
    if (CONTINUED.test(region.markdown) && !isTouched(region)) setKind(region, 'header', !cues?.keepsFurniture);
}

/** What is no part of the running text. A table or a listing is one where it has a caption. */
function asidesOf({ regions }: Page): Region[] {
  return regions.filter((region, at) => {
    const [before, after] = [regions[at - 1] as Region | undefined, regions[at + 1] as Region | undefined];
    if (
      ['figure', 'caption', 'footnote'].includes(region.kind) ||
      isFurniture(region.alone ?? region) ||
      isFurniture(region)
    )
      return true;
    if (region.kind === 'table' || region.kind === 'code')
      return before?.kind === 'caption' || after?.kind === 'caption';
    if (region.kind === 'text' && before?.kind === 'caption' && isRightUnder(region, before)) return true;
    if (region.kind === 'text' && isInMargin(region, regions)) return true;
    const isLabel = /^(- )?\S{1,12}$/.test(region.markdown) && (region.kind === 'text' || region.kind === 'list');
    return (isLabel && (before?.kind === 'figure' || after?.kind === 'figure')) || CONTINUED.test(region.markdown);
  });
}

/** A line that looks like furniture, and that no other page has shown to be. */
function isInMargin(region: Region, regions: readonly Region[]): boolean {
  const box = uprightBox(region);
  const isApart = (other: Region): boolean => {
    const overlap = overlapY(uprightBox(other), box);
    return overlap < -1.2 * heightOf(box) || (overlap > 0 && other.cues?.lines === 1);
  };
  return region.cues?.lines === 1 && (box[3] < MARGIN || box[1] > 1 - MARGIN) && regions.every(isApart);
}

/** As the second line of a caption is. */
function isRightUnder(region: Region, above: Region): boolean {
  const [box, other] = [uprightBox(region), uprightBox(above)];
  return overlapX(box, other) > 0 && Math.abs(box[1] - other[3]) < (0.6 * (region.cues?.size ?? 0)) / 1000;
}

/** So does small print, such as a notice at the foot of a column. */
function liesBetween(other: Region, second: Region, asides: ReadonlySet<Region>): boolean {
  if (second.kind === 'table' && other.kind === 'table') return false;
  const isSmall =
    other.kind === 'text' &&
    other.markdown !== '' &&
    isCued(other) &&
    isCued(second) &&
    isSmaller(other.cues, second.cues);
  return asides.has(other) || (isSmall && second.kind !== 'table');
}

function breakOf(
  first: Cued,
  second: Cued,
  between: Region[],
  pages: Page[],
  asides: ReadonlySet<Region>,
): Break | undefined {
  const [above, below] = [uprightBox(first), uprightBox(second)];
  const page = pages.find(({ regions }) => regions.includes(first))!;
  const isBeside = overlapX(above, below) <= 0 && below[1] < above[3] + heightOf(below);
  const hasFloat = between.some(({ kind }) => kind === 'figure' || kind === 'caption');
  const across = !page.regions.includes(second) ? 'page' : isBeside ? 'column' : hasFloat ? 'float' : undefined;
  if (!across) return undefined;
  const under = page.regions.filter((other) => {
    const box = uprightBox(other);
    return !isFurniture(other.alone ?? other) && !isFurniture(other) && box[1] > above[1] && overlapX(box, above) > 0;
  });
  const isAtFoot =
    under.every((other) => asides.has(other) || between.includes(other)) &&
    [first, ...under].some((other) => uprightBox(other)[3] > FOOT);
  return { first, second, between, pages, across, isAtFoot };
}
