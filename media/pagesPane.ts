import { heightOf, widthOf, type PageBox } from '../server/core/geometry';
import { boxOfFlag } from '../server/api/flagPlace';
import { describeFlag } from '../server/api/labels';
import type { PageView, RegionView } from '../server/api/view';
import { element, icon } from './dom';
import { post, t } from './host';
import { markRegion, model, regionName, replaceRegions, tieToFlag } from './model';
import { Pane } from './pane';

/** This size, in points, stands in for that of a page which could not be rendered. */
const A4 = { width: 595, height: 842 };
/** Pictures are sized in steps of this many pixels, so that a small change of size needs no new one. */
const SIDE_STEP = 400;
/** A picture has at least this many pixels for each CSS pixel, so that text looks sharp. */
const MIN_PIXEL_RATIO = 1.5;
const LABEL_CHARACTERS = 200;

/** For each page, this holds the longest side of the picture that was asked for. */
const asked = new Map<number, number>();

/** This marks where a task's value is printed. */
const finding = Object.assign(element('div', 'finding'), { role: 'mark' });
/** What lies on a page apart from its boxes, with the number of that page. */
const pinned = new Map<HTMLElement, number>();

/** This pane shows the pages, with a box on each region. */
export const pagesPane = new Pane('pages', t('Pages'), {
  reserve,
  fill(section, number) {
    reserve(section, number);
    if (!section.firstChild) {
      const image = Object.assign(element('img', ''), { alt: '', draggable: false });
      section.append(element('h2', ''), element('div', 'sheet', image, element('div', 'boxes')));
    }
    const page = model.pages.get(number);
    section.querySelector('h2')!.textContent = pageTitle(number);
    replaceRegions(
      section.querySelector('.boxes')!,
      page ? [...page.regions.map((region, at) => boxOf(page, region, at)), ...warningsOf(page)] : [],
    );
    const sheet = section.querySelector<HTMLElement>('.sheet')!;
    for (const [node, on] of pinned) if (on === number && node.parentElement !== sheet) sheet.append(node);
    const { offsetWidth, offsetHeight } = sheet;
    const longestSide =
      SIDE_STEP *
      Math.ceil((Math.max(offsetWidth, offsetHeight) * Math.max(MIN_PIXEL_RATIO, devicePixelRatio)) / SIDE_STEP);
    if (longestSide <= (asked.get(number) ?? 0) || model.summary?.problem) return;
    asked.set(number, longestSide);
    post({ type: 'wantImage', page: number, longestSide });
  },
  empty(section, number) {
    section.replaceChildren();
    asked.delete(number);
    post({ type: 'dropImage', page: number });
  },
});

export function showImage(number: number, base64Jpeg: string): void {
  const section = pagesPane.sectionOf(number);
  const image = section?.querySelector('img');
  if (!section || !image) return;
  section.querySelector('.note')?.remove();
  const address = `data:image/jpeg;base64,${base64Jpeg}`;
  if (image.src !== address) image.src = address;
  // A page that is not parsed may be of another shape than the first.
  image.onload = () =>
    model.pages.has(number) || section.style.setProperty('--ratio', String(image.naturalWidth / image.naturalHeight));
}

export function showImageFailure(number: number, message: string): void {
  const sheet = pagesPane.sectionOf(number)?.querySelector('.sheet');
  sheet?.querySelector('.note')?.remove();
  sheet?.append(element('p', 'note', message));
  // The picture is asked for again when the page is next drawn.
  asked.delete(number);
}

/** Puts a node on a page's sheet, where it stays as the page is drawn anew. Without a page, it takes the node off. */
export function pinToPage(node: HTMLElement, page: number | undefined): void {
  node.remove();
  pinned.delete(node);
  if (page === undefined) return;
  pinned.set(node, page);
  pagesPane.refresh([page]);
}

export function markFinding(page: number, box: PageBox): void {
  placeBox(finding, box);
  pinToPage(finding, page);
  pagesPane.scrollTo({ at: page + box[1], down: 1 / 3 });
}

/** Call this when the source has changed, so that each picture is asked for again. */
export function forgetImages(): void {
  asked.clear();
}

export function placeBox(node: HTMLElement, [left, top, right, bottom]: PageBox): void {
  const percent = (share: number): string => `${share * 100}%`;
  Object.assign(node.style, {
    left: percent(left),
    top: percent(top),
    width: percent(right - left),
    height: percent(bottom - top),
  });
}

export function pageTitle(number: number): string {
  const page = model.pages.get(number);
  const state = !page ? t('not parsed') : page.failure ? t('could not be read') : page.isDraft && t('draft');
  return [t('Page {0}', number), state].filter(Boolean).join(' · ');
}

export function sizeOf(number: number): { width: number; height: number } {
  return [model.pages.get(number), model.summary].find((size) => size && size.width > 0) ?? A4;
}

function reserve(section: HTMLElement, number: number): void {
  const { width, height } = sizeOf(number);
  section.style.setProperty('--width', String(width));
  if (model.pages.has(number) || !section.querySelector('img[src]'))
    section.style.setProperty('--ratio', String(width / height));
}

function boxOf(page: PageView, region: RegionView, at: number): HTMLElement {
  const handles = ['nw', 'ne', 'sw', 'se'].map((corner) => element('span', `handle ${corner}`));
  const order = Object.assign(element('span', 'order', String(at + 1)), { title: t('Drag to reorder') });
  const box = element('button', 'region', ...spotsOf(region), order, ...handles);
  placeBox(box, region.box);
  markRegion(box, page, region);
  box.ariaLabel = `${regionName(region)}: ${box.title} ${region.markdown.slice(0, LABEL_CHARACTERS)}`;
  return box;
}

/** Marks each flagged word or cell inside its region's box. */
function spotsOf(region: RegionView): HTMLElement[] {
  const [left, top] = region.box;
  return region.flags.flatMap((flag, at) => {
    const box = boxOfFlag(region, flag);
    if (!box) return [];
    const spot = Object.assign(element('span', 'spot'), { title: describeFlag(flag, t) });
    const [width, height] = [widthOf(region.box), heightOf(region.box)];
    placeBox(spot, [
      (box[0] - left) / width,
      (box[1] - top) / height,
      (box[2] - left) / width,
      (box[3] - top) / height,
    ]);
    tieToFlag(spot, region, at);
    return spot;
  });
}

/** A flagged region has a sign in the margin beside the page, where it covers no text. */
function warningsOf({ regions }: PageView): HTMLElement[] {
  return regions
    .filter(({ flags }) => flags.length > 0)
    .map(({ box }) => {
      const sign = element('span', 'sign', icon('warning'));
      sign.style.top = `${100 * box[1]}%`;
      return sign;
    });
}
