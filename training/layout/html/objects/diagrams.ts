// Flow charts, trees, timelines, maps and annotated pictures.
import { fitting, label, photograph, rect, stroke, times, type Panel } from './drawing';

function lines(panel: Panel, x: number, y: number, room: number, count: number): string {
  return times(count, (line) => {
    const text = fitting(panel, room, 6);
    return label(x, y + 1.2 * panel.size * (line - (count - 1) / 2), line ? text.toLowerCase() : text);
  });
}

export function flowChart(panel: Panel): string {
  const { dice, width, height, size, colours } = panel;
  const levels = Math.max(1, Math.min(dice.whole(2, 6), Math.floor(height / size / 4)));
  const most = Math.max(1, Math.min(dice.whole(2, 5), Math.floor(width / size / 8)));
  const [shape, step] = [dice.pick(['tree', 'grid', 'loose']), height / levels];
  const [tall, corner, isFilled] = [step * dice.between(0.5, 0.72), dice.pick([0, 0, 5, 12, 99]), dice.chance(0.6)];
  const wide = (width / most) * dice.between(0.65, 0.86);
  return times(levels, (level) => {
    const count =
      shape === 'grid' || level === levels - 1
        ? most
        : shape === 'tree'
          ? Math.min(most, 1 + 2 * level)
          : dice.whole(1, most);
    const y = 1 + (levels > 1 ? (level * (height - tall - 2)) / (levels - 1) : (height - tall) / 2);
    return times(count, (at) => {
      const [x, gap] = [(width * (at + 0.5)) / count, step - tall];
      const down = level
        ? stroke(`M${shape === 'grid' ? x : width / 2} ${y - gap}v${gap / 2}H${x}V${y}m-3 -4l3 4l3 -4`, '#333')
        : '';
      const along =
        at && shape !== 'tree'
          ? stroke(`M${x - width / count + wide / 2} ${y + tall / 2}H${x - wide / 2}m-4 -3l4 3l-4 3`, '#333')
          : '';
      const answer = level && dice.chance(0.12) ? label(x + 4, y - gap / 3, dice.pick(['Yes', 'No']), 'start') : '';
      const box = rect(
        x - wide / 2,
        y,
        wide,
        tall,
        isFilled ? colours[level % colours.length] : 'none',
        `fill-opacity="0.4" stroke="#333" rx="${Math.min(corner, tall / 2)}"`,
      );
      return (
        down +
        along +
        box +
        answer +
        lines(panel, x, y + tall / 2, wide - size, dice.whole(1, Math.max(1, Math.min(3, tall / size / 1.3 - 1))))
      );
    });
  });
}

export function timeline(panel: Panel): string {
  const { writer, width, height, size, colours } = panel;
  const [count, year] = [Math.max(2, Math.min(7, Math.floor(width / size / 7))), writer.year()];
  const events = times(count, (at) => {
    const [x, side] = [(width * (at + 0.5)) / count, at % 2 ? 1 : -1];
    const reach = Math.max(size, height / 2 - 3 * size);
    return `${stroke(`M${x} ${height / 2}v${side * reach}`, '#666')}<circle cx="${x}" cy="${height / 2}" r="5" fill="${colours[0]}"/>
      ${label(x, height / 2 - side * 1.4 * size, year + at, 'middle', 'font-weight="700"')}${lines(panel, x, height / 2 + side * (reach + 1.5 * size), width / count, 2)}`;
  });
  return stroke(`M0 ${height / 2}H${width}`, colours[0], 3) + events;
}

/** Scatters labels over a photograph, or over outlines as of a map or a technical drawing. */
export function annotated(panel: Panel): string {
  const { dice, width, height, size, colours } = panel;
  const spot = (): string => `${width * dice.between(0.02, 0.98)} ${height * dice.between(0.02, 0.98)}`;
  const isFilled = dice.chance(0.5);
  const ground = dice.chance(0.45)
    ? photograph(panel)
    : times(
        dice.whole(5, 14),
        (at) =>
          `<path d="M${spot()}Q${spot()} ${spot()}L${spot()}Z" stroke="#444" fill="${isFilled ? colours[at % colours.length] : 'none'}"/>`,
      );
  const count = Math.min(dice.whole(2, 10), Math.floor(height / size / 1.6));
  const notes = times(count, (at) => {
    const [x, y] = [width * dice.between(0.15, 0.85), (height * (at + 0.5)) / count];
    return label(x, y, dice.chance(0.25) ? dice.whole(1, 120) : fitting(panel, 0.28 * width, 3));
  });
  return ground + notes;
}

export function heatMap(panel: Panel): string {
  const { dice, width, height, size, colours } = panel;
  const count = Math.max(2, Math.min(dice.whole(3, 6), Math.floor(height / size / 2.5)));
  const [left, hasValues] = [Math.min(6 * size, width / 4), dice.chance(0.5)];
  const [wide, tall] = [(width - left) / count, (height - 2 * size) / count];
  return times(count, (row) => {
    const tiles = times(count, (column) => {
      const [x, level] = [left + wide * column, dice.next()];
      return (
        rect(x, tall * row, wide, tall, colours[0], `fill-opacity="${level}"`) +
        (hasValues ? label(x + wide / 2, tall * (row + 0.5), level.toFixed(2)) : '')
      );
    });
    return (
      tiles +
      label(left - 4, tall * (row + 0.5), fitting(panel, left - 4, 1), 'end') +
      label(left + wide * (row + 0.5), height - size, fitting(panel, wide - 4, 1))
    );
  });
}
