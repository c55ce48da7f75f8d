import { clamp } from 'es-toolkit';
import { sum } from '../server/util/collections';
import { toggleDrawing } from './boxEditor';
import { element, icon, iconButton, takeKey } from './dom';
import { correct, post, save, saved, t, type SavedState } from './host';
import { model } from './model';
import { pagesPane, sizeOf } from './pagesPane';
import { keepingPlace, leadingPane, turnToPage } from './pointing';
import { review } from './review';

const ZOOM = { step: 1.25, least: 0.05, most: 8, wheelPixelsPerStep: 50 };
/** In a narrower preview than this many pixels, the pages are too small to read beside the rendered text. */
const MIN_WIDTH_FOR_BOTH = 960;

const pageBox = Object.assign(element('input', 'page-number'), {
  ariaLabel: t('Go to page'),
  title: t('Go to page'),
  inputMode: 'numeric',
});
const pageTotal = element('span', 'page-total');
const flagCount = element('span', '');
const nextFlag = Object.assign(element('button', 'tool flags', icon('warning'), flagCount), {
  onclick: () => review(1),
});
const undo = iconButton('discard', t('Undo the last correction'), () => correct({ action: 'undo' }));
const redo = iconButton('redo', t('Redo the correction'), () => correct({ action: 'redo' }));
const openMarkdown = iconButton('go-to-file', t('Open the Markdown'), () =>
  post({ type: 'run', action: 'openMarkdown' }),
);
// A click that comes from the keyboard has a `detail` of 0.
export const draw = iconButton('inspect', t('Draw a box'), ({ detail }) => toggleDrawing(detail === 0));

const toggles: [HTMLButtonElement, () => boolean][] = [];

function toggle(
  name: string,
  label: string,
  isOn: () => boolean,
  change: () => Partial<SavedState>,
): HTMLButtonElement {
  const button = iconButton(name, label, () => choose(change()));
  toggles.push([button, isOn]);
  return button;
}

function shownPanes(): SavedState['panes'] {
  return saved.panes !== 'auto' ? saved.panes : innerWidth < MIN_WIDTH_FOR_BOTH ? 'pages' : 'both';
}

function paneToggle(name: string, label: string, other: SavedState['panes']): HTMLButtonElement {
  const isOn = (): boolean => shownPanes() !== other;
  return toggle(name, label, isOn, () => ({ panes: isOn() ? other : 'both' }));
}

function fitToggle(name: string, label: string, zoom: SavedState['zoom']): HTMLButtonElement {
  const isOn = (): boolean => saved.zoom === zoom;
  return toggle(name, label, isOn, () => ({ zoom }));
}

const showsOrder = (): boolean => saved.showsOrder;
const order = toggle('list-ordered', t('Show the reading order'), showsOrder, () => ({ showsOrder: !showsOrder() }));

const groups = [
  [pageBox, pageTotal],
  [
    iconButton('zoom-out', t('Zoom out'), () => zoomBy(1 / ZOOM.step)),
    iconButton('zoom-in', t('Zoom in'), () => zoomBy(ZOOM.step)),
    fitToggle('arrow-both', t('Fit the width'), 'width'),
    fitToggle('screen-full', t('Fit the page'), 'page'),
  ],
  [order, draw, undo, redo, nextFlag],
  [
    paneToggle('file-media', t('Show the pages'), 'text'),
    paneToggle('markdown', t('Show the rendered Markdown'), 'pages'),
    openMarkdown,
  ],
].map((tools, at, all) => element('div', at === all.length - 1 ? 'group last' : 'group', ...tools));

export const toolbar = element('div', 'toolbar', ...groups);
Object.assign(toolbar, { role: 'group', ariaLabel: t('Preview tools') });

export function applySaved(): void {
  const { zoom, showsOrder } = saved;
  const panes = shownPanes();
  Object.assign(document.body.dataset, { zoom: typeof zoom === 'number' ? 'fixed' : zoom, order: showsOrder, panes });
  document.body.style.setProperty('--zoom', String(zoom));
  for (const [button, isOn] of toggles) button.ariaPressed = String(isOn());
}

/** A tool is drawn on the pages, so it needs them on screen. */
export function showPages(): void {
  if (shownPanes() === 'text') choose({ panes: 'auto' });
}

function choose(changes: Partial<SavedState>): void {
  keepingPlace(() => {
    save(changes);
    applySaved();
  });
}

function zoomBy(factor: number): void {
  const [page] = pagesPane.visible;
  const sheet = pagesPane.sectionOf(page)?.querySelector<HTMLElement>('.sheet');
  const zoom = sheet && (factor * sheet.offsetWidth) / sizeOf(page).width;
  if (zoom) choose({ zoom: clamp(zoom, ZOOM.least, ZOOM.most) });
}

export function showPageNumber(): void {
  if (document.activeElement !== pageBox) pageBox.value = String(leadingPane().visible[0] ?? 1);
}

export function updateToolbar(): void {
  const { pageCount = 0, parsed = 0, undo: canUndo, canRedo } = model.summary ?? {};
  const flags = sum([...model.pages.values()], ({ regions }) => sum(regions, (region) => region.flags.length));
  pageTotal.textContent = `/ ${pageCount}`;
  flagCount.textContent = String(flags);
  nextFlag.title = nextFlag.ariaLabel = t('Next flag, of {0} (F8)', flags);
  nextFlag.disabled = flags === 0;
  undo.disabled = !canUndo;
  redo.disabled = !canRedo;
  draw.disabled = openMarkdown.disabled = parsed === 0;
  showPageNumber();
}

pageBox.addEventListener('focus', () => pageBox.select());
pageBox.addEventListener('blur', showPageNumber);
pageBox.addEventListener('keydown', ({ key }) => {
  const page = clamp(Math.floor(Number(pageBox.value)), 1, model.summary?.pageCount ?? 1);
  if (key !== 'Enter' || Number.isNaN(page)) return;
  pageBox.value = String(page);
  turnToPage(page);
});

document.addEventListener('keydown', (event) => {
  const { key, shiftKey, altKey } = event;
  const isCommand = event.ctrlKey || event.metaKey;
  const isTyping = event.target instanceof HTMLInputElement;
  if (event.target === pageBox || altKey) return;
  if (key === 'F8') review(shiftKey ? -1 : 1);
  else if (isCommand && key.toLowerCase() === 'z') (shiftKey ? redo : undo).click();
  else if (isCommand && key === 'y') redo.click();
  else if (isCommand && key === 'g') pageBox.focus();
  else if (!isCommand && !isTyping && ['+', '=', '-'].includes(key)) zoomBy(key === '-' ? 1 / ZOOM.step : ZOOM.step);
  else return;
  takeKey(event);
});

pagesPane.element.addEventListener('wheel', (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoomBy(ZOOM.step ** -clamp(event.deltaY / ZOOM.wheelPixelsPerStep, -1, 1));
});
