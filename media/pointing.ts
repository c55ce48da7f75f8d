// Keeps hovering, selecting and scrolling in step between the pages, the rendered text and the Markdown's editor.
import type { Spot } from '../server/api/view';
import type { Pointing } from '../server/api/protocol';
import { regionElement } from './dom';
import { post, save } from './host';
import { allRegions, findRegion, model } from './model';
import { pagesPane } from './pagesPane';
import type { Pane } from './pane';
import { spotOf } from './spot';
import { textPane } from './textPane';

const PANES = [pagesPane, textPane];

/** A region counts as the top one if more than this many pixels of it show. */
const MIN_SHOWN_PIXELS = 16;

/** The extension is told only what has changed. */
const told = { inView: '', top: '' };

export const leadingPane = (): Pane => (pagesPane.isShown ? pagesPane : textPane);

function mark(how: 'hovered' | 'selected', id: string | undefined): void {
  model[how] = id;
  for (const node of document.querySelectorAll<HTMLElement>('[data-id]'))
    node.classList.toggle(how, node.dataset.id === id);
}

function reveal(id: string | undefined, panes: readonly Pane[], toTop = false): void {
  const found = findRegion(id);
  if (found) for (const pane of panes) pane.reveal(found.page.number, found.region.id, toTop);
}

/** A draft's regions are not in the Markdown yet. */
function tell(how: Pointing | 'open', id: string | undefined, spot?: Spot): void {
  post({ type: 'point', how, regionId: findRegion(id)?.page.isDraft ? undefined : id, spot });
}

/** Follows the editor to the region that it points at. */
export function followEditor(how: Pointing, id: string | undefined): void {
  if (how === 'scroll')
    return id === allRegions().find(({ leftOut }) => !leftOut)?.id
      ? goToPage(findRegion(id)?.page.number ?? 1)
      : reveal(id, PANES, true);
  mark(how === 'hover' ? 'hovered' : 'selected', id);
  if (how === 'select') reveal(id, PANES);
}

export function goToPage(page: number): void {
  for (const pane of PANES) pane.scrollTo({ at: page, down: 0 });
}

/** The page number box and the page keys also bring the editor along. */
export function turnToPage(page: number): void {
  goToPage(page);
  tell('scroll', model.pages.get(page)?.regions.find(({ leftOut }) => !leftOut)?.id);
}

export function goToFlag(step: 1 | -1): void {
  const regions = step > 0 ? allRegions() : allRegions().reverse();
  const from = regions.findIndex(({ id }) => id === model.selected) + 1;
  const id = [...regions.slice(from), ...regions.slice(0, from)].find(({ flags }) => flags.length > 0)?.id;
  if (!id) return;
  followEditor('select', id);
  tell('select', id);
  leadingPane().element.querySelector<HTMLElement>('.selected')?.focus({ preventScroll: true });
}

export function tellInView(): void {
  const pages = leadingPane().visible;
  if (pages.join() !== told.inView) post({ type: 'inView', pages });
  told.inView = pages.join();
}

/** Keeps the same place in view through a change of size. */
export function keepingPlace(change: () => void): void {
  const place = leadingPane().positionAt(0);
  change();
  for (const pane of PANES) pane.refresh();
  leadingPane().scrollTo(place);
  if (leadingPane() === pagesPane) textPane.scrollTo(pagesPane.place);
}

function topRegion(): string | undefined {
  const pane = textPane.isShown ? textPane : pagesPane;
  const { top } = pane.element.getBoundingClientRect();
  return [...pane.element.querySelectorAll<HTMLElement>('[data-id]')].find(
    (node) => node.getBoundingClientRect().bottom > top + MIN_SHOWN_PIXELS,
  )?.dataset.id;
}

/** `onScroll` is called after any scroll. */
export function startPointing(onScroll: () => void): void {
  for (const pane of PANES) {
    const others = PANES.filter((other) => other !== pane);
    const hover = (id: string | undefined): void => {
      if (id === model.hovered) return;
      mark('hovered', id);
      tell('hover', id);
    };
    const select = (event: Event): void => {
      const id = regionElement(event)?.dataset.id;
      if (!id || model.isRefocusing || (id === model.selected && event.type === 'focusin')) return;
      mark('selected', id);
      reveal(id, others);
      tell('select', id);
    };
    const open = (event: Event): void => {
      const node = regionElement(event);
      if (node) tell('open', node.dataset.id, spotOf(event));
    };
    pane.element.addEventListener('pointerover', (event) => hover(regionElement(event)?.dataset.id));
    pane.element.addEventListener('pointerleave', () => hover(undefined));
    for (const name of ['click', 'focusin', 'contextmenu']) pane.element.addEventListener(name, select);
    pane.element.addEventListener('dblclick', open);
    pane.element.addEventListener('keydown', (event) => {
      if (event.key === 'Enter' && !event.defaultPrevented && event.target === regionElement(event)) open(event);
    });

    pane.onScroll = (isByUser) => {
      if (isByUser) {
        others[0].scrollTo(pane.place);
        const top = topRegion() ?? '';
        if (top && top !== told.top) tell('scroll', top);
        told.top = top;
      }
      save({ place: leadingPane().positionAt(0).at });
      tellInView();
      onScroll();
    };
  }
}
