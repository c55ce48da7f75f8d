import type { Point } from '../server/core/geometry';

/** Text from a document only ever becomes a text node or an attribute's value. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

export function icon(name: string): HTMLElement {
  return Object.assign(element('span', `codicon codicon-${name}`), { ariaHidden: 'true' });
}

export function iconButton(name: string, label: string, onClick: (event: MouseEvent) => void): HTMLButtonElement {
  return Object.assign(element('button', 'tool', icon(name)), { title: label, ariaLabel: label, onclick: onClick });
}

/** Returns the box or the rendered block that an event is in. */
export function regionElement({ target }: Pick<Event, 'target'>): HTMLElement | undefined {
  return (target instanceof Element && target.closest<HTMLElement>('[data-id]')) || undefined;
}

export function actionButton(label: string, onClick: () => void, isSecondary = false): HTMLButtonElement {
  return Object.assign(element('button', isSecondary ? 'action secondary' : 'action', label), { onclick: onClick });
}

/** Keeps a key from the browser, and from the editor around the preview. */
export function takeKey(event: KeyboardEvent): void {
  event.preventDefault();
  event.stopPropagation();
}

export const ARROWS: Record<string, Point | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Follows the pointer until its button is let go, or the browser cancels the drag. */
export function followDrag(onMove: (event: PointerEvent) => void, onEnd: (isDropped: boolean) => void): void {
  const listening = new AbortController();
  const { signal } = listening;
  window.addEventListener('pointermove', onMove, { signal });
  const end = ({ type }: PointerEvent): void => {
    listening.abort();
    onEnd(type === 'pointerup');
  };
  for (const name of ['pointerup', 'pointercancel'] as const) window.addEventListener(name, end, { signal });
}
