// The buttons and the keys that repair the selected region.
import type { Correction } from '../server/api/view';
import type { Tool } from '../server/api/protocol';
import { element, icon, iconButton, regionElement, takeKey } from './dom';
import { correct, post, t } from './host';
import { findRegion, isEditable, isJoined, model, regionName } from './model';
import { selectedIds, selectionEvents } from './selection';

const ask = (tool: Tool | 'kind') => (): void => post({ type: 'wantTool', tool, regionId: model.selected! });
const send = (make: (regionId: string) => Correction) => (): void => correct(make(model.selected!));

const name = element('span', 'name');
const kind = Object.assign(element('button', 'tool kind', name, icon('chevron-down')), {
  title: t('Set the kind (K, or 1 to 6 for a heading)'),
  onclick: ask('kind'),
});
const up = iconButton(
  'arrow-up',
  t('Move up (Alt+Up)'),
  send((regionId) => ({ action: 'move', regionId, to: 'up' })),
);
const down = iconButton(
  'arrow-down',
  t('Move down (Alt+Down)'),
  send((regionId) => ({ action: 'move', regionId, to: 'down' })),
);
const split = iconButton('split-vertical', t('Split (S)'), ask('split'));
const merge = iconButton(
  'fold',
  t('Merge with the next, or merge the selection (M)'),
  send(() => ({ action: 'merge', regionIds: selectedIds() })),
);
const detach = iconButton(
  'debug-disconnect',
  t('Detach the joined parts (D)'),
  send((regionId) => ({ action: 'detach', regionId })),
);
const table = iconButton('table', t('Edit as a table (T)'), ask('table'));
const remove = iconButton(
  'trash',
  t('Delete (Del)'),
  send(() => ({ action: 'delete', regionIds: selectedIds() })),
);

const BUTTONS = [kind, up, down, split, merge, detach, table, remove];
const BY_KEY: Record<string, HTMLButtonElement | undefined> = {
  k: kind,
  s: split,
  m: merge,
  d: detach,
  t: table,
  delete: remove,
  backspace: remove,
};
const BY_ALT_KEY: Record<string, HTMLButtonElement | undefined> = { ArrowUp: up, ArrowDown: down };

const hoverName = element('span', 'hint');
const repairs = element('div', 'group', ...BUTTONS, hoverName);

/** The bar is always there, so that the pages never jump. */
export const repairBar = Object.assign(element('div', 'toolbar repairs', repairs), {
  role: 'group',
  ariaLabel: t('Repair tools'),
});

/** An open tool puts its own controls in the bar. Without any, the usual ones come back. */
export function showControls(controls: HTMLElement = repairs): void {
  repairBar.replaceChildren(controls);
}

export function updateRepairBar(): void {
  const found = findRegion(model.selected);
  const count = selectedIds().length;
  const isReady = found !== undefined && isEditable(found.page, found.region);
  name.textContent = !found ? t('Select a box') : count > 1 ? t('{0} regions', count) : regionName(found.region);
  for (const button of BUTTONS) button.disabled = !isReady || (count > 1 && button !== merge && button !== remove);
  detach.disabled ||= !isJoined(found!.region);
  // The name stands here, since a label on the page would cover text.
  const hovered = model.hovered === model.selected ? undefined : findRegion(model.hovered);
  hoverName.textContent = hovered ? regionName(hovered.region) : '';
}

function press(event: KeyboardEvent): void {
  const { key, altKey, ctrlKey, metaKey, repeat } = event;
  if (!regionElement(event) || ctrlKey || metaKey || (repeat && !altKey)) return;
  const button = altKey ? BY_ALT_KEY[key] : BY_KEY[key.toLowerCase()];
  const isLevel = !altKey && /^[0-6]$/.test(key) && !kind.disabled;
  if (!button && !isLevel) return;
  takeKey(event);
  if (button) return button.click();
  const shape = key === '0' ? { kind: 'text' as const } : { kind: 'heading' as const, level: Number(key) };
  correct({ action: 'setKind', regionId: model.selected!, ...shape });
}

export function startRepairBar(): void {
  selectionEvents.addEventListener('change', updateRepairBar);
  document.addEventListener('keydown', press);
  // The focus stays on the region, so that the keys go on working after a click.
  repairBar.addEventListener('mousedown', (event) => event.preventDefault());
  updateRepairBar();
}
