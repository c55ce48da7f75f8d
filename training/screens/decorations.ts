// What editors and terminals draw under and over their text. None of it is a character.
import type { SKRSContext2D } from '@napi-rs/canvas';
import { OTHER } from '../../server/extract/screens/alphabet';
import type { Chance } from './text';

/** A canvas with a grid on it. Lengths are in pixels. */
export interface Sheet {
  context: SKRSContext2D;
  chance: Chance;
  left: number;
  pitch: number;
  leading: number;
  size: number;
  columns: number;
  /** A colour between the background, at 0, and the strongest ink, at 1. */
  shade: (strength: number, isColoured?: boolean) => string;
}

// The font size, in pixels, from which a thin line is two pixels wide.
const DENSE_DISPLAY = 21;

/** Draws selections, the current line's band or its frame, and rulers. */
export function underlay({ context, chance, left, pitch, leading, columns, shade }: Sheet, top: number): void {
  const xOf = (column: number): number => Math.round(left + column * pitch);
  context.fillStyle = shade(chance.between(0.04, 0.25), true);
  if (chance.is(0.06)) context.fillRect(0, top, xOf(columns + 1), leading);
  else if (chance.is(0.05))
    for (const y of [top, top + leading - 2]) context.fillRect(0, y, xOf(columns + 1), chance.whole(1, 2));
  while (chance.is(0.15)) {
    const from = chance.whole(0, columns);
    context.fillStyle = shade(chance.between(0.08, 0.28), true);
    context.fillRect(xOf(from), top, xOf(from + chance.whole(1, 12)) - xOf(from), leading);
  }
  if (chance.is(0.08)) context.fillRect(xOf(chance.whole(0, columns)), top, 1, leading);
}

/** Draws over a row, and changes the labels of the cells that it makes illegible. `redraw` draws one cell's character again. */
export function decorate(
  sheet: Sheet,
  cells: string[],
  top: number,
  baseline: number,
  redraw: (column: number) => void,
): void {
  const { context, chance, left, pitch, leading, size, columns, shade } = sheet;
  const xOf = (column: number): number => Math.round(left + column * pitch);
  const thin = size >= DENSE_DISPLAY ? chance.whole(1, 2) : 1;
  const spaces = cells.flatMap((cell, column) => (cell === ' ' ? column : []));
  const anywhere = (): number =>
    spaces.length > 0 && chance.is(0.5) ? chance.pick(spaces) : chance.whole(0, columns - 1);

  // Indent guides.
  context.fillStyle = shade(chance.between(0.08, 0.45), chance.is(0.2));
  const inset = chance.pick([0, 0, 0, 1]);
  if (chance.is(0.35))
    for (const column of spaces) if (chance.is(0.4)) context.fillRect(xOf(column) + inset, top, thin, leading);

  // Visible spaces and tabs.
  context.fillStyle = shade(chance.between(0.1, 0.3));
  context.font = `${size}px "DejaVu Sans Mono"`;
  if (chance.is(0.12))
    for (const column of spaces) context.fillText(chance.is(0.85) ? '·' : '→', xOf(column), baseline);

  // A link's underline, or a diagnostic's wave. Neither starts or ends under a space.
  if (chance.is(0.14)) {
    const from = chance.whole(0, columns - 4);
    const stretch = cells.slice(from, from + chance.whole(3, 14)).join('');
    const isWave = chance.is(0.6);
    const covered = isWave ? stretch.trimEnd() : /^[^ _]*/.exec(stretch)![0];
    const y = baseline + Math.round(size * (isWave ? chance.between(0.15, 0.3) : chance.between(0.07, 0.2)));
    const period = thin * chance.between(4, 7);
    context.fillStyle = shade(chance.between(0.5, 0.9), true);
    for (let x = xOf(from); x < xOf(from + covered.length); x++)
      context.fillRect(x, isWave ? y + thin * Math.sin((2 * Math.PI * x) / period) : y, 1, thin);
  }

  // The frame of a matching bracket or of a cursor without the focus.
  context.strokeStyle = shade(chance.between(0.25, 0.8));
  if (chance.is(0.1)) context.strokeRect(xOf(anywhere()) + 0.5, top + 0.5, Math.round(pitch) - 1, leading - 1);

  context.fillStyle = shade(chance.between(0.6, 1), chance.is(0.3));
  if (chance.is(0.2)) context.fillRect(xOf(anywhere()) - chance.whole(0, 1), top, thin * chance.whole(1, 2), leading);
  if (chance.is(0.15)) {
    const column = anywhere();
    context.fillRect(xOf(column), top, xOf(column + 1) - xOf(column), leading);
    context.fillStyle = shade(0);
    if (/[!-~]/.test(cells[column])) redraw(column);
    else cells[column] = ' ';
  }

  // A pane's edge cuts the row.
  if (chance.is(0.015)) {
    const cut = Math.round(baseline - size * chance.between(0.22, 0.4));
    context.fillStyle = shade(0);
    const [from, to] = chance.is(0.5) ? [top, cut] : [cut, top + leading];
    context.fillRect(0, from, xOf(columns + 1), to - from);
    cells.forEach((cell, column) => (cells[column] = cell === ' ' ? cell : OTHER));
  }
}
