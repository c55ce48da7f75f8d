import type { Dice } from '../../../generator/dice';
import type { Writer } from '../../../generator/writer';
import { barChart, lineChart, pieChart, rowChart } from './charts';
import { annotated, flowChart, heatMap, timeline } from './diagrams';
import { label, photograph, rect, times } from './drawing';

const DRAWINGS = { barChart, rowChart, lineChart, pieChart, flowChart, timeline, annotated, heatMap, photograph };
export type FigureSorts = Partial<Record<keyof typeof DRAWINGS, number>>;

export const CHARTS: FigureSorts = { barChart: 5, rowChart: 3, lineChart: 5, pieChart: 2, photograph: 1.5 };
export const PHOTOGRAPHS: FigureSorts = { photograph: 1 };
const ANY: FigureSorts = { ...CHARTS, flowChart: 3, timeline: 0.5, annotated: 2, heatMap: 0.5, photograph: 9 };
const PALETTES = [
  '#4472c4 #ed7d31 #a5a5a5 #ffc000 #5b9bd5 #70ad47',
  '#1f77b4 #ff7f0e #2ca02c #d62728 #9467bd #8c564b',
  '#555555 #999999 #cccccc #777777 #bbbbbb #333333',
  '#0b4f6c #2a9d8f #8ecae6 #e9c46a #f4a261 #e76f51',
];
/** A panel smaller than this, in pixels, has no room for lettering. */
const [LEAST_WIDTH, LEAST_HEIGHT] = [140, 85];

/** A whole figure region, without a caption. It is a centred block that shrinks to fit its parent. */
export function htmlFigure(dice: Dice, writer: Writer, widthPx: number, heightPx: number, sorts = ANY): string {
  const isSplit = sorts !== PHOTOGRAPHS && dice.chance(0.22);
  const parts = (length: number, least: number, most: number): number =>
    isSplit ? Math.max(1, Math.min(most, Math.floor(length / least / 1.2))) : 1;
  const [across, down] = [
    parts(widthPx, LEAST_WIDTH, dice.whole(2, 3)),
    parts(heightPx, LEAST_HEIGHT, dice.whole(1, 2)),
  ];
  const count = across * down;
  const size = dice.between(7.5, count > 1 ? 10 : Math.max(10, Math.min(16, widthPx / 40)));
  const [gap, letterRoom] = [count > 1 ? dice.between(3, 18) : 0, count > 1 && dice.chance(0.75) ? 1.6 * size : 0];
  const [width, height] = [(widthPx - gap * (across - 1)) / across, (heightPx - gap * (down - 1)) / down - letterRoom];
  const sort = widthPx < LEAST_WIDTH || heightPx < LEAST_HEIGHT ? 'photograph' : dice.weighted(sorts);
  const [colours, isLetteredBelow, form] = [
    dice.pick(PALETTES).split(' '),
    dice.chance(0.4),
    dice.pick(['(a)', '(a)', 'a', 'A', 'a)']),
  ];
  const panels = times(count, (at) => {
    const [x, y] = [(at % across) * (width + gap), Math.floor(at / across) * (height + letterRoom + gap)];
    const letter = form.replace(/a/i, (first) => String.fromCharCode(first.charCodeAt(0) + at));
    const lettering = isLetteredBelow
      ? label(width / 2, height + size, letter)
      : label(2, -size, letter, 'start', 'font-weight="700"');
    return `<g transform="translate(${x} ${y + (isLetteredBelow ? 0 : letterRoom)})">${DRAWINGS[sort]({ dice, writer, width, height, size, colours })}${letterRoom ? lettering : ''}</g>`;
  });
  const frame =
    sort !== 'photograph' && dice.chance(0.3)
      ? rect(
          0.5,
          0.5,
          widthPx - 1,
          heightPx - 1,
          dice.pick(['none', '#fff', '#f5f5f5']),
          `stroke="${dice.pick(['#000', '#999', '#ddd'])}"`,
        )
      : '';
  const font = dice.chance(0.6) ? `font-family: 'Liberation Sans';` : '';
  return `<a data-kind="figure" style="display: block; width: ${widthPx}px; max-width: 100%; margin-inline: auto; break-inside: avoid; text-decoration: none">
    <svg viewBox="0 0 ${widthPx} ${heightPx}" fill="#222" style="display: block; width: 100%; ${font} font-size: ${size}px; font-weight: 400; font-style: normal">${frame}${panels}</svg></a>`;
}
