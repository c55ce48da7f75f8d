// What is selected and hovered, in both panes.
import { post } from './host';
import { findRegion, model } from './model';

/** It fires whenever the selection changes. */
export const selectionEvents = new EventTarget();

export function markHovered(id: string | undefined): void {
  model.hovered = id;
  repaint();
}

export function markSelected(id: string | undefined): void {
  setSelection(id, []);
}

/** Adds a region to the selection, or takes it out. */
export function toggleSelected(id: string): void {
  const ids = selectedIds();
  const [first, ...others] = ids.includes(id) ? ids.filter((one) => one !== id) : [...ids, id];
  setSelection(first, others);
}

export function selectedIds(): string[] {
  return [model.selected ?? [], model.alsoSelected].flat().filter((id) => findRegion(id));
}

function setSelection(first: string | undefined, others: string[]): void {
  if (others.length + model.alsoSelected.length > 0)
    post({ type: 'selection', regionIds: others.length > 0 ? [first!, ...others] : [] });
  Object.assign(model, { selected: first, alsoSelected: others });
  repaint();
}

function repaint(): void {
  const selected = [model.selected, ...model.alsoSelected];
  for (const node of document.querySelectorAll<HTMLElement>('[data-id]')) {
    node.classList.toggle('selected', selected.includes(node.dataset.id));
    node.classList.toggle('hovered', node.dataset.id === model.hovered);
  }
  selectionEvents.dispatchEvent(new Event('change'));
}
