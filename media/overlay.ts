// The surface on which a tool is drawn. It lies over a page, turned as the page's text is, so its children are placed on 0..1 of the upright page.
import { invert, transformPoint, type Matrix, type Point } from '../server/core/geometry';
import { element, iconButton, takeKey } from './dom';
import { t } from './host';
import { findRegion } from './model';
import { pagesPane, pinToPage, sizeOf } from './pagesPane';
import { followEditor } from './pointing';
import { showControls } from './repairBar';

export interface ToolSetup {
  regionId: string;
  toDisplayed: Matrix;
  /** It tells a screen reader, and a tooltip, how the tool is used. */
  hint: string;
  controls: HTMLElement[];
  /** Returns whether it has used the key. */
  press: (event: KeyboardEvent) => boolean;
}

let open: Overlay | undefined;

export class Overlay {
  readonly element: HTMLElement;
  readonly regionId: string;
  readonly #toDisplayed: Matrix;

  constructor(className: string, { regionId, toDisplayed, hint, controls, press }: ToolSetup) {
    closeTool();
    this.regionId = regionId;
    this.#toDisplayed = toDisplayed;
    const node = element('div', `overlay ${className}`);
    this.element = Object.assign(node, { tabIndex: 0, role: 'application', ariaLabel: hint });
    const page = findRegion(regionId)!.page.number;
    const { width, height } = sizeOf(page);
    const [a, b, c, d, e, f] = toDisplayed;
    node.style.transform = `translate(${100 * e}%, ${100 * f}%) matrix(${[a, (b * height) / width, (c * width) / height, d, 0, 0].join()})`;
    // The page under it must not take a press for the start of a box.
    node.addEventListener('pointerdown', (event) => event.stopPropagation());
    node.addEventListener('keydown', (event) => {
      if (event.ctrlKey || event.metaKey) return;
      const isUsed = press(event);
      if (!isUsed && event.key === 'Escape') closeTool();
      if (isUsed || event.key === 'Escape') takeKey(event);
    });
    const help = Object.assign(element('span', 'hint', hint), { title: hint });
    showControls(element('div', 'group', ...controls, help, iconButton('close', t('Close the tool (Esc)'), closeTool)));
    followEditor('select', regionId);
    pinToPage(node, page);
    node.focus({ preventScroll: true });
  }

  /** Returns where the pointer is, on 0..1 of the upright page. */
  pointOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top, width, height } = this.element.parentElement!.getBoundingClientRect();
    return transformPoint(invert(this.#toDisplayed), (clientX - left) / width, (clientY - top) / height);
  }

  toDisplayed([x, y]: Point): Point {
    return transformPoint(this.#toDisplayed, x, y);
  }
}

export function openOverlay(className: string, setup: ToolSetup): Overlay {
  return (open = new Overlay(className, setup));
}

export const isOpen = (overlay: Overlay): boolean => overlay === open;

export function closeTool(): void {
  if (!open) return;
  const { element: node } = open;
  const hadFocus = node === document.activeElement;
  open = undefined;
  pinToPage(node, undefined);
  showControls();
  if (hadFocus) pagesPane.element.querySelector<HTMLElement>('.selected')?.focus({ preventScroll: true });
}

/** Call this after each update, since Undo or a parse may have taken the tool's region away. */
export function closeStaleTool(): void {
  if (open && !findRegion(open.regionId)) closeTool();
}
