// Drawing a box, and moving or resizing one, with the pointer or the keys.
import type { Box, Point } from '../server/core/geometry';
import { element, regionElement } from './dom';
import { post, t } from './host';
import { findRegion, isEditable, model } from './model';
import { pagesPane, placeBox } from './pagesPane';

// Pixels. A shorter drag is a click in which the hand slipped, and a thinner box is a slip too.
// A drag that has begun can be taken back towards its start, so a small change is still possible.
const MIN_DRAG = 16;
const MIN_SIDE = 3;
// A share of the page for each key press.
const KEY_STEP = 0.005;
const ARROWS: Record<string, Point | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Which of left, top, right and bottom a drag takes along. */
type Sides = readonly [number, number, number, number];

const WHOLE: Sides = [1, 1, 1, 1];
const CORNERS: Record<string, Sides> = { nw: [1, 1, 0, 0], ne: [0, 1, 1, 0], sw: [1, 0, 0, 1], se: [0, 0, 1, 1] };

/** A box that is being shaped. It is read when it is let go. */
let pending: { node: HTMLElement; page: number; box: Box; regionId?: string } | undefined;
let onModeChange: (isDrawing: boolean) => void = () => {};

const isDrawing = (): boolean => pagesPane.element.classList.contains('drawing');
const canDrawOn = (page: number): boolean => model.pages.has(page) && !model.pages.get(page)!.isDraft;

function setDrawing(isOn: boolean): void {
  pagesPane.element.classList.toggle('drawing', isOn);
  onModeChange(isOn);
}

/** For the pointer, a mode in which a drag may start on another box. For the keys, a box in the middle of the view. */
export function toggleDrawing(byKeys: boolean): void {
  if (!byKeys) return setDrawing(!isDrawing());
  const [page] = pagesPane.visible;
  if (!canDrawOn(page)) return;
  const { at } = pagesPane.outputPathsAt(0.4);
  const top = Math.floor(at) === page ? Math.min(0.9, at % 1) : 0.45;
  begin(page, [0.3, top, 0.7, top + 0.08]).focus();
}

function begin(page: number, box: Box, regionId?: string): HTMLElement {
  end(false);
  const hint = t('Arrows move it, Shift and arrows resize it, Enter reads it.');
  const node = Object.assign(element('div', 'pending', element('span', 'label', hint)), {
    tabIndex: 0,
    role: 'application',
    ariaLabel: hint,
  });
  pagesPane.sectionOf(page)!.querySelector('.sheet')!.append(node);
  node.addEventListener('blur', () => pending?.node === node && end(false));
  placeBox(node, box);
  pending = { node, page, box, regionId };
  return node;
}

function end(isWanted: boolean): void {
  if (!pending) return;
  const { node, page, box, regionId } = pending;
  pending = undefined;
  const isLargeEnough = Math.min(node.offsetWidth, node.offsetHeight) > MIN_SIDE;
  if (node === document.activeElement)
    (pagesPane.element.querySelector<HTMLElement>('.selected') ?? pagesPane.element).focus({ preventScroll: true });
  node.remove();
  setDrawing(false);
  const isUnmoved = findRegion(regionId)?.region.box.join() === box.join();
  if (isWanted && isLargeEnough && !isUnmoved)
    post({ type: 'correct', correction: regionId ? { action: 'read', regionId, box } : { action: 'draw', page, box } });
}

function reshape(from: Box, sides: Sides, [x, y]: Point): void {
  const within = (value: number, least: number, most: number): number => Math.min(most, Math.max(least, value));
  const shift = sides === WHOLE ? [within(x, -from[0], 1 - from[2]), within(y, -from[1], 1 - from[3])] : [x, y];
  const [a, b, c, d] = from.map((side, at) => within(side + sides[at] * shift[at % 2], 0, 1));
  pending!.box = [Math.min(a, c), Math.min(b, d), Math.max(a, c), Math.max(b, d)];
  placeBox(pending!.node, pending!.box);
}

function drag(down: PointerEvent): void {
  const target = down.target as HTMLElement;
  const sheet = target.closest<HTMLElement>('.sheet');
  const page = Number(sheet?.parentElement?.dataset.page);
  const found = findRegion(regionElement(down)?.dataset.id);
  // Only the selected box moves, so that a slip of the hand changes nothing.
  if (
    down.button !== 0 ||
    !sheet ||
    !canDrawOn(page) ||
    (found && (found.region.id !== model.selected || !isEditable(found.page, found.region)))
  )
    return;
  const pointOf = ({ clientX, clientY }: PointerEvent): Point => {
    const { left, top, width, height } = sheet.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  };
  const start = pointOf(down);
  const from: Box = found?.region.box ?? [...start, ...start];
  const sides = found ? (target.classList.contains('handle') ? CORNERS[target.classList[1]] : WHOLE) : CORNERS.se;
  let hasBegun = false;
  const listening = new AbortController();
  const on = (name: 'pointermove' | 'pointerup' | 'pointercancel', listener: (event: PointerEvent) => void): void =>
    window.addEventListener(name, listener, { signal: listening.signal });
  on('pointermove', (event) => {
    if (!hasBegun && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < MIN_DRAG) return;
    if (!hasBegun) {
      begin(page, from, found?.region.id);
      sheet.setPointerCapture(event.pointerId);
    }
    hasBegun = true;
    const [x, y] = pointOf(event);
    if (pending) reshape(from, sides, [x - start[0], y - start[1]]);
  });
  for (const name of ['pointerup', 'pointercancel'] as const) {
    on(name, () => {
      listening.abort();
      end(hasBegun && name === 'pointerup');
    });
  }
}

function press(event: KeyboardEvent): void {
  const arrow = ARROWS[event.key];
  const found = findRegion(regionElement(event)?.dataset.id);
  if (event.key === 'Escape' && (pending || isDrawing())) {
    end(false);
    setDrawing(false);
  } else if (event.key === 'Enter' && pending) {
    end(true);
  } else if (
    event.key === 'F2' &&
    found &&
    isEditable(found.page, found.region) &&
    pagesPane.element.contains(event.target as Node)
  ) {
    begin(found.page.number, found.region.box, found.region.id).focus();
  } else if (arrow && pending) {
    reshape(pending.box, event.shiftKey ? CORNERS.se : WHOLE, [arrow[0] * KEY_STEP, arrow[1] * KEY_STEP]);
    pending.node.scrollIntoView({ block: 'nearest' });
  } else {
    return;
  }
  event.preventDefault();
  event.stopPropagation();
}

export function startBoxEditor(onChange: (isDrawing: boolean) => void): void {
  onModeChange = onChange;
  pagesPane.element.addEventListener('pointerdown', drag);
  document.addEventListener('keydown', press, { capture: true });
}
