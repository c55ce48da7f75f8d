import { clamp } from 'es-toolkit';
import { sum } from '../server/util/collections';
import { toggleDrawing } from './boxEditor';
import { element, icon, iconButton } from './dom';
import { post, save, saved, t, type SavedState } from './host';
import { model } from './model';
import { pagesPane, sizeOf } from './pagesPane';
import { goToFlag, keepingPlace, leadingPane, turnToPage } from './pointing';

const ZOOM = { step: 1.25, least: 0.05, most: 8, wheelPixelsPerStep: 50 };

const pageBox = Object.assign(element('input', 'page-number'), {
  ariaLabel: t('Go to page'),
  title: t('Go to page'),
  inputMode: 'numeric',
});
const pageTotal = element('span', 'page-total');
const flagCount = element('span', '');
const nextFlag = Object.assign(element('button', 'tool flags', icon('warning'), flagCount), {
  onclick: () => goToFlag(1),
});
const undo = iconButton('discard', t('Undo the last correction'), () =>
  post({ type: 'correct', correction: { action: 'undo' } }),
);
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

function paneToggle(name: string, label: string, other: SavedState['panes']): HTMLButtonElement {
  const isOn = (): boolean => saved.panes !== other;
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
  [order, draw, undo, nextFlag],
  [
    paneToggle('file-media', t('Show the pages'), 'text'),
    paneToggle('markdown', t('Show the rendered Markdown'), 'pages'),
    openMarkdown,
  ],
].map((tools, at, all) => element('div', at === all.length - 1 ? 'group last' : 'group', ...tools));

export const toolbar = element('div', 'toolbar', ...groups);
Object.assign(toolbar, { role: 'group', ariaLabel: t('Preview tools') });

export function applySaved(): void {
  const { zoom, showsOrder, panes } = saved;
  Object.assign(document.body.dataset, { zoom: typeof zoom === 'number' ? 'fixed' : zoom, order: showsOrder, panes });
  document.body.style.setProperty('--zoom', String(zoom));
  for (const [button, isOn] of toggles) button.ariaPressed = String(isOn());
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
  const { pageCount = 0, parsed = 0, undo: canUndo } = model.summary ?? {};
  const flags = sum([...model.pages.values()], ({ regions }) => sum(regions, (region) => region.flags.length));
  pageTotal.textContent = `/ ${pageCount}`;
  flagCount.textContent = String(flags);
  nextFlag.title = nextFlag.ariaLabel = t('Next flag, of {0} (F8)', flags);
  nextFlag.disabled = flags === 0;
  undo.disabled = !canUndo;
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
  if (event.target === pageBox || altKey) return;
  if (key === 'F8') goToFlag(shiftKey ? -1 : 1);
  else if (isCommand && key === 'z' && !shiftKey) undo.click();
  else if (isCommand && key === 'g') pageBox.focus();
  else if (!isCommand && ['+', '=', '-'].includes(key)) zoomBy(key === '-' ? 1 / ZOOM.step : ZOOM.step);
  else return;
  event.preventDefault();
  event.stopPropagation();
});

pagesPane.element.addEventListener('wheel', (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoomBy(ZOOM.step ** -clamp(event.deltaY / ZOOM.wheelPixelsPerStep, -1, 1));
});
