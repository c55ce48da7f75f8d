import type { Box } from '../server/core/geometry';
import type { PageView, RegionView } from '../server/api/view';
import { element, icon } from './dom';
import { post, t } from './host';
import { markRegion, model, regionName, replaceRegions, standing } from './model';
import { Pane } from './pane';

// For a page that could not be rendered, and so has no size.
const A4 = { width: 595, height: 842 };
// Pixels. Pictures come in steps of this, so that a small change of size needs no new one.
const SIDE_STEP = 400;
const LABEL_CHARACTERS = 200;

/** By page, the longest side of the picture that was asked for. */
const asked = new Map<number, number>();

/** Marks where a task's value is printed. */
const finding = Object.assign(element('div', 'finding'), { role: 'mark' });
let findingPage = 0;

/** The pages, with a box on each region. */
export const pagesPane = new Pane('pages', t('Pages'), {
  reserve,
  fill(section, number) {
    reserve(section, number);
    if (!section.firstChild) {
      const sheet = element(
        'div',
        'sheet',
        Object.assign(element('img', ''), { alt: '', draggable: false }),
        element('div', 'boxes'),
      );
      section.append(element('h2', ''), sheet);
    }
    const page = model.pages.get(number);
    section.querySelector('h2')!.textContent = pageTitle(number);
    replaceRegions(section.querySelector('.boxes')!, page?.regions.map((region, at) => boxOf(page, region, at)) ?? []);
    if (number === findingPage) section.querySelector('.sheet')!.append(finding);
    const { offsetWidth, offsetHeight } = section.querySelector<HTMLElement>('.sheet')!;
    const longestSide =
      SIDE_STEP * Math.ceil((Math.max(offsetWidth, offsetHeight) * Math.max(1.5, devicePixelRatio)) / SIDE_STEP);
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
  // It is asked for again when the page is next drawn.
  asked.delete(number);
}

export function markFinding(page: number, box: Box): void {
  findingPage = page;
  placeBox(finding, box);
  pagesPane.refresh([page]);
  pagesPane.scrollTo({ at: page + box[1], down: 1 / 3 });
}

/** After the source has changed. */
export function forgetImages(): void {
  asked.clear();
}

export function placeBox(node: HTMLElement, [left, top, right, bottom]: Box): void {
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
    ? element('span', 'label', icon('warning'), standing(region)!)
    : element('span', 'label', regionName(region));
  const handles = ['nw', 'ne', 'sw', 'se'].map((corner) => element('span', `handle ${corner}`));
  const box = element('button', 'region', label, element('span', 'order', String(at + 1)), ...handles);
  // A label ends at the box's right edge, unless that would push it off the page.
  label.classList.toggle('from-left', region.box[2] < 0.35);
  placeBox(box, region.box);
  markRegion(box, page, region);
  box.ariaLabel = `${regionName(region)}: ${box.title} ${region.markdown.slice(0, LABEL_CHARACTERS)}`;
  return box;
}
