// Lets the user choose where a region is split: before a word, or in a table, at a row's line.
import { clamp } from 'es-toolkit';
import { centreY, onOneLine, type PageBox, type Point } from '../server/core/geometry';
import type { RegionGeometry } from '../server/api/view';
import { minBy } from '../server/util/collections';
import { element } from './dom';
import { correct, t } from './host';
import { closeTool, openOverlay } from './overlay';
import { placeBox } from './pagesPane';

export function openSplitter(regionId: string, { toDisplayed, words, grid }: RegionGeometry): void {
  const cuts: PageBox[] = grid
    ? grid.rows.slice(1, -1).map((y) => [grid.columns[0], y, grid.columns[grid.columns.length - 1], y])
    : words.slice(1).map(([left, top, , bottom]) => [left, top, left, bottom]);
  const pointOf = (cut: PageBox): Point => [cut[0], centreY(cut)];
  // With nothing to choose from, the server says why.
  if (cuts.length === 0) return correct({ action: 'split', regionId, place: { at: [0, 0] } });

  const startsLine = (at: number): boolean => grid !== undefined || !onOneLine(words[at], words[at + 1]);
  const lineStarts = [...cuts.keys()].filter(startsLine);
  const caret = element('div', 'caret');
  let chosen = 0;
  const choose = (at: number): void => placeBox(caret, cuts[(chosen = clamp(at, 0, cuts.length - 1))]);
  const split = (): void => {
    closeTool();
    correct({ action: 'split', regionId, place: { at: overlay.toDisplayed(pointOf(cuts[chosen])) } });
  };
  const keys: Record<string, (() => void) | undefined> = {
    ArrowLeft: () => choose(chosen - 1),
    ArrowRight: () => choose(chosen + 1),
    ArrowUp: () => choose(lineStarts.findLast((at) => at < chosen) ?? chosen),
    ArrowDown: () => choose(lineStarts.find((at) => at > chosen) ?? chosen),
    Enter: split,
  };
  const overlay = openOverlay('splitter', {
    regionId,
    toDisplayed,
    hint: t('Click where the second part starts, or use the arrows and Enter.'),
    controls: [],
    press: ({ key }) => (keys[key]?.(), key in keys),
  });
  const follow = (event: MouseEvent): void => {
    const [x, y] = overlay.pointOf(event);
    const distance = (cut: PageBox): number => Math.hypot(grid ? 0 : cut[0] - x, centreY(cut) - y);
    choose(minBy(cuts.keys(), (at) => distance(cuts[at]))!);
  };
  overlay.element.append(caret);
  overlay.element.addEventListener('pointermove', follow);
  overlay.element.addEventListener('click', (event) => {
    follow(event);
    split();
  });
  choose(lineStarts[0] ?? 0);
}
