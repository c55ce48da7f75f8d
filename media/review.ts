// The bar in which the user goes from flag to flag, and settles each with one key or by typing.
import { canTakeOther } from '../server/core/page';
import { describeFlag } from '../server/api/labels';
import type { Correction } from '../server/api/view';
import { conflictOf } from './conflict';
import { actionButton, element, iconButton, regionElement, takeKey } from './dom';
import { stopsOf, valueOf, type Stop } from './flagStops';
import { correct, post, save, saved, t } from './host';
import { showCropIn } from './loupe';
import { allRegions, model } from './model';
import { leadingPane, pointAtFlag } from './pointing';

const crop = Object.assign(element('img', 'crop'), { alt: '' });
const count = element('span', 'count');
const message = Object.assign(element('span', 'message'), { role: 'status' });
const value = Object.assign(element('input', 'value'), { ariaLabel: t('The flagged text'), spellcheck: false });
const accept = actionButton('', () => settle('accept'));
const other = actionButton(t('Take the other (F9)'), () => settle('other'), true);
const edit = actionButton(
  t('Edit'),
  () => post({ type: 'point', how: 'open', regionId: current!.region.id, spot: {} }),
  true,
);
const choices = element('div', 'choices', value, accept, other, edit);
const versions = element('div', 'versions');
const worstFirst = iconButton('flame', t('Worst first'), () => review(1, !saved.isWorstFirst));
const heading = element(
  'div',
  'heading',
  count,
  message,
  worstFirst,
  iconButton('chevron-up', t('Previous flag (Shift+F8)'), () => review(-1)),
  iconButton('chevron-down', t('Next flag (F8)'), () => review(1)),
  iconButton('close', t('End the review (Esc)'), close),
);

export const reviewBar = Object.assign(
  element('div', 'review', heading, element('div', 'row', crop, choices), versions),
  {
    hidden: true,
    role: 'group',
    ariaLabel: t('Flag review'),
  },
);

let current: Stop | undefined;
/** Its place in the list. The flag that comes next is there once it is settled. */
let position = 0;
/** A key that is pressed before the answer comes would settle a flag that the user has not seen. */
let isWaiting = false;

const allStops = (): Stop[] => stopsOf(allRegions(), saved.isWorstFirst);

/** Goes to the next flag or the one before. With `isWorstFirst`, it starts anew in that order. */
export function review(step: 1 | -1, isWorstFirst?: boolean): void {
  if (isWorstFirst !== undefined) save({ isWorstFirst });
  const stops = allStops();
  const isAtCurrent = current?.region.id === model.selected && current !== undefined;
  const at = isWorstFirst !== undefined ? 0 : isAtCurrent ? position + step : firstFromSelection(stops, step);
  show(stops, (at + stops.length) % stops.length, true);
}

function firstFromSelection(stops: readonly Stop[], step: 1 | -1): number {
  const ranks = new Map(allRegions().map(({ id }, at) => [id, at]));
  const from = ranks.get(model.selected ?? '');
  if (from === undefined || saved.isWorstFirst) return step > 0 ? 0 : -1;
  const isAhead = ({ region }: Stop): boolean => step * (ranks.get(region.id)! - from) >= 0;
  return step > 0 ? Math.max(0, stops.findIndex(isAhead)) : stops.findLastIndex(isAhead);
}

/** Call this after each update. With `isRefused`, the server has turned a correction down. */
export function updateReview(isRefused = false): void {
  isWaiting &&= !isRefused;
  if (!current) return;
  const stops = allStops();
  const at = stops.findIndex(({ key }) => key === current!.key);
  if (at >= 0) return describe(stops, at);
  const hasFocus = document.hasFocus() && reviewBar.contains(document.activeElement);
  show(stops, position % stops.length, hasFocus);
}

function describe(stops: readonly Stop[], at: number): void {
  [current, position] = [stops[at], at];
  count.textContent = `${at + 1} / ${stops.length}`;
}

function show(stops: readonly Stop[], at: number, takesFocus: boolean): void {
  isWaiting = false;
  if (stops.length === 0) return close();
  describe(stops, at);
  const { region, flag, index } = stops[at];
  const isConflict = flag.mergeReason === 'conflict';
  const text = isConflict ? undefined : valueOf(stops[at]);
  reviewBar.hidden = false;
  message.textContent = message.title = describeFlag(flag, t);
  worstFirst.ariaPressed = String(saved.isWorstFirst);
  Object.assign(value, { hidden: text === undefined, value: text ?? '' });
  other.hidden = !canTakeOther(region, flag);
  edit.hidden = text !== undefined;
  choices.parentElement!.hidden = isConflict;
  versions.replaceChildren(
    ...(isConflict ? [conflictOf(region, (keep) => settle(keep === 'mine' ? 'accept' : 'other'))] : []),
  );
  if (!isConflict) showCropIn(crop, region.id, index);
  labelAccept();
  if (!takesFocus) return;
  pointAtFlag(region.id, index);
  (versions.querySelector('button') ?? (value.hidden ? accept : value)).focus();
  if (!value.hidden) value.select();
}

const isRetyped = (): boolean => !value.hidden && value.value !== valueOf(current!);

function labelAccept(): void {
  accept.textContent = isRetyped() ? t('Correct (Enter)') : t('Accept (Enter)');
}

function settle(choice: 'accept' | 'other'): void {
  const correction = current && !isWaiting ? correctionFor(current, choice) : undefined;
  if (!correction) return;
  isWaiting = true;
  correct(correction);
}

function correctionFor({ region, flag, index }: Stop, choice: 'accept' | 'other'): Correction | undefined {
  const target = { regionId: region.id, flag: index };
  if (flag.mergeReason === 'conflict')
    return { action: 'resolve', regionId: region.id, keep: choice === 'accept' ? 'mine' : 'new' };
  if (choice === 'other') return canTakeOther(region, flag) ? { action: 'takeOther', ...target } : undefined;
  return isRetyped() ? { action: 'retype', ...target, text: value.value } : { action: 'check', ...target };
}

function close(): void {
  const hadFocus = reviewBar.contains(document.activeElement);
  current = undefined;
  reviewBar.hidden = true;
  pointAtFlag(undefined);
  const { element: pane } = leadingPane();
  if (hadFocus) (pane.querySelector<HTMLElement>('.selected') ?? pane).focus({ preventScroll: true });
}

export function startReview(): void {
  value.addEventListener('input', labelAccept);
  reviewBar.addEventListener('keydown', (event) => {
    const { key, target, isComposing, repeat } = event;
    if (isComposing) return;
    // While a value is being typed, Undo belongs to its box.
    if (key === 'z' && target === value && isRetyped()) return event.stopPropagation();
    if (key === 'Escape') close();
    else if (key === 'F9' || (key === 'Enter' && target === value)) {
      if (!repeat) settle(key === 'F9' ? 'other' : 'accept');
    } else return;
    takeKey(event);
  });
  // A click on a flag's mark on the page reviews that flag.
  document.addEventListener('click', (event) => {
    const mark = event.target instanceof Element ? event.target.closest<HTMLElement>('.pages [data-flag]') : null;
    if (!mark) return;
    const [stops, regionId] = [allStops(), regionElement(event)?.dataset.id];
    const at = stops.findIndex(({ region, index }) => region.id === regionId && index === Number(mark.dataset.flag));
    if (at >= 0) show(stops, at, true);
  });
}
