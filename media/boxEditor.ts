// Lets the user draw a box, and move or resize one, with the pointer or the keys. Boxes are on 0..1 of the page.
import { clamp } from 'es-toolkit';
import type { PageBox, Point } from '../server/core/geometry';
import { ARROWS, element, followDrag, regionElement, takeKey } from './dom';
import { correct, t } from './host';
import { findRegion, isEditable, model } from './model';
import { pagesPane, placeBox } from './pagesPane';
import { showControls } from './repairBar';

/** A shorter drag is a click in which the hand slipped. Once a drag has begun, it can come back for a smaller change. */
const MIN_DRAG_PIXELS = 16;
/** A thinner box is a slip too. */
const MIN_SIDE_PIXELS = 3;
/** Each press of an arrow key moves a side by this share of the page. */
const KEY_STEP = 0.005;
/** A box that the keys begin starts `down` the view, or else `elsewhere` down the page, and no lower than `lowest`. */
const NEW_BOX = { left: 0.3, right: 0.7, height: 0.08, down: 0.4, elsewhere: 0.45, lowest: 0.9 };

/** A 1 marks each of left, top, right and bottom that a drag takes along. */
type Sides = readonly [number, number, number, number];

const WHOLE: Sides = [1, 1, 1, 1];
const CORNERS: Record<string, Sides> = { nw: [1, 1, 0, 0], ne: [0, 1, 1, 0], sw: [1, 0, 0, 1], se: [0, 0, 1, 1] };

/** This is the box that is being shaped. It is read when it is let go. */
let pending: { node: HTMLElement; page: number; box: PageBox; regionId?: string } | undefined;
let onModeChange: (isDrawing: boolean) => void = () => {};

const isDrawing = (): boolean => pagesPane.element.classList.contains('drawing');
const canDrawOn = (page: number): boolean => model.pages.has(page) && !model.pages.get(page)!.isDraft;

function setDrawing(isOn: boolean): void {
  pagesPane.element.classList.toggle('drawing', isOn);
  onModeChange(isOn);
}

/** With the pointer, this toggles a mode in which a drag may start on another box. With the keys, it begins a box. */
export function toggleDrawing(byKeys: boolean): void {
  if (!byKeys) return setDrawing(!isDrawing());
  const [page] = pagesPane.visible;
  if (!canDrawOn(page)) return;
  const { at } = pagesPane.positionAt(NEW_BOX.down);
  const top = Math.floor(at) === page ? Math.min(NEW_BOX.lowest, at % 1) : NEW_BOX.elsewhere;
  begin(page, [NEW_BOX.left, top, NEW_BOX.right, top + NEW_BOX.height]).focus();
}

function begin(page: number, box: PageBox, regionId?: string): HTMLElement {
  end(false);
  const hint = t('Arrows move it, Shift and arrows resize it, Enter reads it.');
  const node = Object.assign(element('div', 'pending'), {
    tabIndex: 0,
    role: 'application',
    ariaLabel: hint,
  });
  pagesPane.sectionOf(page)!.querySelector('.sheet')!.append(node);
  node.addEventListener('focus', () => showControls(element('span', 'hint', hint)));
  node.addEventListener('blur', () => pending?.node === node && end(false));
  placeBox(node, box);
  pending = { node, page, box, regionId };
  return node;
}

function end(isWanted: boolean): void {
  if (!pending) return;
  const { node, page, box, regionId } = pending;
  pending = undefined;
  const isLargeEnough = Math.min(node.offsetWidth, node.offsetHeight) > MIN_SIDE_PIXELS;
  if (node === document.activeElement)
    (pagesPane.element.querySelector<HTMLElement>('.selected') ?? pagesPane.element).focus({ preventScroll: true });
  node.remove();
  showControls();
  setDrawing(false);
  const isUnmoved = findRegion(regionId)?.region.box.join() === box.join();
  if (isWanted && isLargeEnough && !isUnmoved)
    correct(regionId ? { action: 'read', regionId, box } : { action: 'draw', page, box });
}

function reshape(from: PageBox, sides: Sides, [x, y]: Point): void {
  const [left, top, right, bottom] = from;
  const shift = sides === WHOLE ? [clamp(x, -left, 1 - right), clamp(y, -top, 1 - bottom)] : [x, y];
  const [a, b, c, d] = from.map((side, at) => clamp(side + sides[at] * shift[at % 2], 0, 1));
  pending!.box = [Math.min(a, c), Math.min(b, d), Math.max(a, c), Math.max(b, d)];
  placeBox(pending!.node, pending!.box);
}

function drag(down: PointerEvent): void {
  const target = down.target as HTMLElement;
  const sheet = target.closest<HTMLElement>('.sheet');
  const page = Number(sheet?.parentElement?.dataset.page);
  const found = findRegion(regionElement(down)?.dataset.id);
  if (down.button !== 0 || !sheet || !canDrawOn(page)) return;
  // Only the selected box moves, so that a slip of the hand changes nothing.
  if (found && (found.region.id !== model.selected || !isEditable(found.page, found.region))) return;
  const pointOf = ({ clientX, clientY }: PointerEvent): Point => {
    const { left, top, width, height } = sheet.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  };
  const start = pointOf(down);
  const from: PageBox = found?.region.box ?? [...start, ...start];
  const sides = found ? (target.classList.contains('handle') ? CORNERS[target.classList[1]] : WHOLE) : CORNERS.se;
  let hasBegun = false;
  followDrag(
    (event) => {
      if (!hasBegun) {
        if (Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < MIN_DRAG_PIXELS) return;
        begin(page, from, found?.region.id);
        sheet.setPointerCapture(event.pointerId);
      }
      hasBegun = true;
      const [x, y] = pointOf(event);
      if (pending) reshape(from, sides, [x - start[0], y - start[1]]);
    },
    (isDropped) => end(hasBegun && isDropped),
  );
}

function press(event: KeyboardEvent): void {
  const arrow = ARROWS[event.key];
  const found = findRegion(regionElement(event)?.dataset.id);
  const isInPages = pagesPane.element.contains(event.target as Node);
  if (event.key === 'Escape' && (pending || isDrawing())) {
    end(false);
    setDrawing(false);
  } else if (event.key === 'Enter' && pending) {
    end(true);
  } else if (event.key === 'F2' && isInPages && found && isEditable(found.page, found.region)) {
    begin(found.page.number, found.region.box, found.region.id).focus();
  } else if (arrow && pending) {
    reshape(pending.box, event.shiftKey ? CORNERS.se : WHOLE, [arrow[0] * KEY_STEP, arrow[1] * KEY_STEP]);
    pending.node.scrollIntoView({ block: 'nearest' });
  } else {
    return;
  }
  takeKey(event);
}

export function startBoxEditor(onChange: (isDrawing: boolean) => void): void {
  onModeChange = onChange;
  pagesPane.element.addEventListener('pointerdown', drag);
  document.addEventListener('keydown', press, { capture: true });
}
