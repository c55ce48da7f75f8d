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
export function regionElement({ target }: Event): HTMLElement | undefined {
  return (target instanceof Element && target.closest<HTMLElement>('[data-id]')) || undefined;
}
