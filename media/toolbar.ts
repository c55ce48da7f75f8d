import { sum } from '../server/util/collections';
import { toggleDrawing } from './boxEditor';
import { element, icon, iconButton } from './dom';
import { post, save, saved, t, type Saved, type Zoom } from './host';
import { model } from './model';
import { pagesPane, sizeOf } from './pagesPane';
import { goToFlag, keepingPlace, leadingPane, turnToPage } from './pointing';

const ZOOM = { step: 1.25, least: 0.05, most: 8 };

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
// A click that a key made has no count.
export const draw = iconButton('inspect', t('Draw a box'), ({ detail }) => toggleDrawing(detail === 0));

const toggles: [HTMLButtonElement, () => boolean][] = [];

function toggle(name: string, label: string, isOn: () => boolean, change: () => Partial<Saved>): HTMLButtonElement {
  const button = iconButton(name, label, () => choose(change()));
  toggles.push([button, isOn]);
  return button;
}

function paneToggle(name: string, label: string, other: Saved['panes']): HTMLButtonElement {
  return toggle(
    name,
    label,
    () => saved.panes !== other,
    () => ({ panes: saved.panes === other ? 'both' : other }),
  );
}

export const toolbar = Object.assign(
  element(
    'div',
    'toolbar',
    element('div', 'group', pageBox, pageTotal),
    element(
      'div',
      'group',
      iconButton('zoom-out', t('Zoom out'), () => zoomBy(1 / ZOOM.step)),
      iconButton('zoom-in', t('Zoom in'), () => zoomBy(ZOOM.step)),
      toggle(
        'arrow-both',
        t('Fit the width'),
        () => saved.zoom === 'width',
        () => ({ zoom: 'width' }),
      ),
      toggle(
        'screen-full',
        t('Fit the page'),
        () => saved.zoom === 'page',
        () => ({ zoom: 'page' }),
      ),
    ),
    element(
      'div',
      'group',
      toggle(
        'list-ordered',
        t('Show the reading order'),
        () => saved.showsOrder,
        () => ({ showsOrder: !saved.showsOrder }),
      ),
      draw,
      undo,
      nextFlag,
    ),
    element(
      'div',
      'group last',
      paneToggle('file-media', t('Show the pages'), 'text'),
      paneToggle('markdown', t('Show the rendered Markdown'), 'pages'),
      openMarkdown,
    ),
  ),
  { role: 'group', ariaLabel: t('Preview tools') },
);

export function applySaved(): void {
  const { zoom, showsOrder, panes } = saved;
  Object.assign(document.body.dataset, { zoom: typeof zoom === 'number' ? 'fixed' : zoom, order: showsOrder, panes });
  document.body.style.setProperty('--zoom', String(zoom));
  for (const [button, isOn] of toggles) button.ariaPressed = String(isOn());
}

function choose(changes: Partial<Saved>): void {
  keepingPlace(() => {
    save(changes);
    applySaved();
  });
}

function zoomBy(factor: number): void {
  const [page] = pagesPane.visible;
  const sheet = pagesPane.sectionOf(page)?.querySelector<HTMLElement>('.sheet');
  const zoom: Zoom | undefined = sheet ? (factor * sheet.offsetWidth) / sizeOf(page).width : undefined;
  if (zoom) choose({ zoom: Math.min(ZOOM.most, Math.max(ZOOM.least, zoom)) });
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
  const page = Math.min(model.summary?.pageCount ?? 1, Math.max(1, Math.floor(Number(pageBox.value))));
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
  zoomBy(ZOOM.step ** -Math.max(-1, Math.min(1, event.deltaY / 50)));
});
