// Keeps hovering, selecting and scrolling in step between the pages, the rendered text and the Markdown's editor.
import type { Spot } from '../server/api/view';
import type { Pointing } from '../server/api/protocol';
import { regionElement } from './dom';
import { post, save } from './host';
import { allRegions, findRegion, model } from './model';
import { pagesPane } from './pagesPane';
import type { Pane } from './pane';
import { markHovered, markSelected, selectedIds, toggleSelected } from './selection';
import { spotOf } from './spot';
import { textPane } from './textPane';

const PANES = [pagesPane, textPane];

/** A region counts as the top one if more than this many pixels of it show. */
const MIN_SHOWN_PIXELS = 16;

/** The extension is told only what has changed. */
const told = { inView: '', top: '' };

export const leadingPane = (): Pane => (pagesPane.isShown ? pagesPane : textPane);

const selectorOf = (id: string): string => `[data-id="${CSS.escape(id)}"]`;

/** Where the region's flag is under review, that is what comes into view. */
function reveal(id: string | undefined, panes: readonly Pane[], toTop = false): void {
  const found = findRegion(id);
  if (!found) return;
  const selector = selectorOf(found.region.id);
  for (const pane of panes) {
    const page = (pane === textPane && found.region.hostPage) || found.page.number;
    pane.reveal(page, toTop ? [selector] : [`${selector} .reviewed`, selector], toTop);
  }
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
  if (how === 'hover') return markHovered(id);
  markSelected(id);
  reveal(id, PANES);
  // A repair may have replaced the region that had the focus, and the keys must go on working.
  if (
    document.hasFocus() &&
    (document.activeElement === document.body || regionElement({ target: document.activeElement }))
  )
    focusRegion(id);
}

function focusRegion(id: string | undefined): void {
  const pane = PANES.find(({ element }) => element.contains(document.activeElement)) ?? leadingPane();
  if (id) pane.element.querySelector<HTMLElement>(selectorOf(id))?.focus({ preventScroll: true });
}

export function goToPage(page: number): void {
  for (const pane of PANES) pane.scrollTo({ at: page, down: 0 });
}

/** The page number box and the page keys also bring the editor along. */
export function turnToPage(page: number): void {
  goToPage(page);
  tell('scroll', model.pages.get(page)?.regions.find(({ leftOut }) => !leftOut)?.id);
}

/** Selects a region, and marks one of its flags as under review. Without a region, no flag is. */
export function pointAtFlag(id: string | undefined, flag = 0): void {
  model.reviewed = id && `${selectorOf(id)} [data-flag="${flag}"]`;
  for (const node of document.querySelectorAll('[data-flag]'))
    node.classList.toggle('reviewed', model.reviewed !== undefined && node.matches(model.reviewed));
  if (!id) return;
  followEditor('select', id);
  tell('select', id, { flag });
}

export function tellInView(): void {
  const pages = leadingPane().visible;
  if (pages.join() !== told.inView) post({ type: 'inView', pages });
  told.inView = pages.join();
}

/** Keeps the same place in view, and the selection if it was there, through a change of size. */
export function keepingPlace(change: () => void): void {
  const place = leadingPane().positionAt(0);
  const showsSelection = leadingPane().shows('.selected');
  change();
  for (const pane of PANES) pane.refresh();
  leadingPane().scrollTo(place);
  if (leadingPane() === pagesPane) textPane.scrollTo(pagesPane.place);
  if (showsSelection) reveal(model.selected, PANES);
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
  // The focus moves before the click comes, and does not tell which keys are down.
  let [isPressed, isAdding] = [false, false];
  const notePress = ({ type, ctrlKey, metaKey, shiftKey }: PointerEvent | KeyboardEvent): void => {
    isPressed = type === 'pointerdown';
    isAdding = isPressed && (ctrlKey || metaKey || shiftKey);
  };
  for (const name of ['pointerdown', 'keydown'] as const) document.addEventListener(name, notePress, { capture: true });
  window.addEventListener('focus', () => {
    if (document.activeElement === document.body && model.owedFocus === model.selected) focusRegion(model.owedFocus);
    model.owedFocus = undefined;
  });

  for (const pane of PANES) {
    const others = PANES.filter((other) => other !== pane);
    const hover = (id: string | undefined): void => {
      if (id === model.hovered) return;
      markHovered(id);
      tell('hover', id);
    };
    const select = (event: Event): void => {
      const id = regionElement(event)?.dataset.id;
      if (!id || model.isRefocusing) return;
      if (isAdding && event.type !== 'contextmenu') return void (event.type === 'click' && toggleSelected(id));
      // A menu acts on the whole selection that it is opened in.
      if (event.type !== 'click' && selectedIds().includes(id) && (id === model.selected || isPressed)) return;
      markSelected(id);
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
