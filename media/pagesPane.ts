import type { PageBox } from '../server/core/geometry';
import type { PageView, RegionView } from '../server/api/view';
import { element, icon } from './dom';
import { post, t } from './host';
import { markRegion, model, regionName, replaceRegions, statusOf } from './model';
import { Pane } from './pane';

/** This size, in points, stands in for that of a page which could not be rendered. */
const A4 = { width: 595, height: 842 };
/** Pictures are sized in steps of this many pixels, so that a small change of size needs no new one. */
const SIDE_STEP = 400;
/** A picture has at least this many pixels for each CSS pixel, so that text looks sharp. */
const MIN_PIXEL_RATIO = 1.5;
const LABEL_CHARACTERS = 200;
/** A label ends at its box's right edge, unless that edge is within this share of the page from the left. */
const LABEL_ROOM = 0.35;

/** For each page, this holds the longest side of the picture that was asked for. */
const asked = new Map<number, number>();

/** This marks where a task's value is printed. */
const finding = Object.assign(element('div', 'finding'), { role: 'mark' });
let findingPage = 0;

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
    replaceRegions(section.querySelector('.boxes')!, page?.regions.map((region, at) => boxOf(page, region, at)) ?? []);
    if (number === findingPage) section.querySelector('.sheet')!.append(finding);
    const { offsetWidth, offsetHeight } = section.querySelector<HTMLElement>('.sheet')!;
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

export function markFinding(page: number, box: PageBox): void {
  findingPage = page;
  placeBox(finding, box);
  pagesPane.refresh([page]);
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
  const isFlagged = region.flags.length > 0;
  const label = isFlagged
    ? element('span', 'label', icon('warning'), statusOf(region)!)
    : element('span', 'label', regionName(region));
  const handles = ['nw', 'ne', 'sw', 'se'].map((corner) => element('span', `handle ${corner}`));
  const box = element('button', 'region', label, element('span', 'order', String(at + 1)), ...handles);
  label.classList.toggle('from-left', region.box[2] < LABEL_ROOM);
  placeBox(box, region.box);
  markRegion(box, page, region);
  box.ariaLabel = `${regionName(region)}: ${box.title} ${region.markdown.slice(0, LABEL_CHARACTERS)}`;
  return box;
}
