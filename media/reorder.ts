// Lets the user drag a region, by its number on the page or by its grip in the text, to another place in its page's order.
import type { Destination } from '../server/api/view';
import { followDrag, regionElement } from './dom';
import { correct } from './host';
import { findRegion, isEditable } from './model';

export function startReordering(): void {
  document.addEventListener('pointerdown', begin, { capture: true });
}

function begin(down: PointerEvent): void {
  const found = findRegion(regionElement(down)?.dataset.id);
  const isOnGrip = down.target instanceof Element && down.target.closest('.grip, .order') !== null;
  if (down.button !== 0 || !isOnGrip || !found || !isEditable(found.page, found.region)) return;
  down.preventDefault();
  down.stopPropagation();
  let target: { node: HTMLElement; to: Destination } | undefined;
  document.body.classList.add('reordering');
  followDrag(
    ({ clientX, clientY }) => {
      delete target?.node.dataset.drop;
      const node = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>('[data-id]');
      const other = findRegion(node?.dataset.id);
      target = undefined;
      if (!node || other?.page.number !== found.page.number || other.region.id === found.region.id) return;
      const { top, height } = node.getBoundingClientRect();
      const isBefore = clientY < top + height / 2;
      node.dataset.drop = isBefore ? 'before' : 'after';
      target = { node, to: isBefore ? { before: other.region.id } : { after: other.region.id } };
    },
    (isDropped) => {
      document.body.classList.remove('reordering');
      delete target?.node.dataset.drop;
      if (isDropped && target) correct({ action: 'move', regionId: found.region.id, to: target.to });
    },
  );
}
