// Charts, as spreadsheets and plotting libraries draw them.
import { fitting, label, LETTER_WIDTH, rect, stroke, times, type Panel } from './drawing';

interface Plot {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Draws a title and a legend, and returns the room that is left for the plot. */
function surround(panel: Panel, series: number): [string, Plot] {
  const { dice, width, height, size, colours } = panel;
  const plot = { left: size / 2, top: size, right: width - size, bottom: height - size / 2 };
  let svg = '';
  if (height > 13 * size && dice.chance(0.35)) {
    const [x, anchor] = dice.chance(0.7) ? [width / 2, 'middle'] : [size, 'start'];
    svg += label(
      x,
      1.2 * size,
      fitting(panel, width / 1.5, 8),
      anchor,
      `font-size="${size * dice.between(1, 1.35)}" font-weight="${dice.pick([400, 700])}"`,
    );
    plot.top += 2 * size;
  }
  const key = (x: number, y: number, at: number, room: number): string =>
    rect(x, y - 0.35 * size, 0.8 * size, 0.7 * size, colours[at % colours.length]) +
    label(x + 1.2 * size, y, fitting(panel, room - 2 * size, 3), 'start');
  const place =
    series > 1 && height > 9 * size ? dice.weighted({ none: 1.5, below: 4, above: 1.5, right: 2, inside: 2 }) : 'none';
  if (place === 'below' || place === 'above') {
    const step = Math.min(dice.between(8, 14) * size, (0.9 * width) / series);
    svg += times(series, (at) =>
      key((width - step * series) / 2 + step * at, place === 'below' ? height - size : plot.top, at, step),
    );
    if (place === 'below') plot.bottom -= dice.between(1.6, 2.6) * size;
    else plot.top += 1.8 * size;
  } else if (place !== 'none') {
    const [room, top] = [
      Math.min(0.3 * width, 13 * size),
      place === 'right' ? height / 2 - 0.7 * size * series : plot.top + size,
    ];
    svg += times(series, (at) => key(width - room, top + 1.4 * size * at, at, room));
    if (place === 'right') plot.right -= room;
  }
  return [svg, plot];
}

function scale({ dice }: Panel): (level: number) => string {
  const [step, form] = [
    dice.pick([0.1, 0.2, 1, 2, 5, 10, 10, 20, 50, 500, 20000]),
    dice.pick(['#', '#', '#', '#', '#%', '$#']),
  ];
  const first = dice.pick([0, 0, 0, -2, 3]);
  return (level) =>
    form.replace('#', () => ((level + first) * step).toLocaleString('en', { maximumFractionDigits: 1 }));
}

/** Draws the axes for `count` categories, and shrinks `plot` to the area inside them. */
function axes(panel: Panel, plot: Plot, count: number): string {
  const { dice, writer, size } = panel;
  const isRoomy = plot.bottom - plot.top > 10 * size;
  let svg = '';
  if (isRoomy && dice.chance(0.5)) {
    const [x, y] = [plot.left + size / 2, (plot.top + plot.bottom) / 2 - size];
    svg += label(x, y, fitting(panel, 0.7 * (plot.bottom - plot.top)), 'middle', `transform="rotate(-90 ${x} ${y})"`);
    plot.left += 1.6 * size;
  }
  if (isRoomy && dice.chance(0.4)) {
    svg += label((plot.left + plot.right) / 2 + size, plot.bottom - size / 2, fitting(panel, 0.6 * panel.width));
    plot.bottom -= 1.6 * size;
  }
  const [tick, secondTick] = [scale(panel), dice.chance(0.12) ? scale(panel) : undefined];
  const naming = dice.weighted({ years: 4, numbers: 3, names: 4, slanted: isRoomy ? 1.2 : 0 });
  plot.left += (tick(8).length * LETTER_WIDTH + 1) * size;
  plot.right -= secondTick ? 3 * size : 0;
  plot.bottom -= (naming === 'slanted' ? 4 : 1.6) * size;
  const { left, top, right, bottom } = plot;
  const levels = Math.max(2, Math.min(dice.whole(4, 9), Math.floor((bottom - top) / size / 1.5)));
  const [hasGrid, hasUprights, hasTicks, hasScale] = [
    dice.chance(0.6),
    dice.chance(0.2),
    dice.chance(0.5),
    dice.chance(0.9),
  ];
  if (dice.chance(0.4))
    svg += rect(
      left,
      top,
      right - left,
      bottom - top,
      dice.pick(['none', 'none', '#ececf2']),
      'stroke="#444" stroke-width="0.7"',
    );
  svg += times(hasScale ? levels + 1 : 0, (level) => {
    const y = bottom - ((bottom - top) * level) / levels;
    const marks =
      (hasGrid ? stroke(`M${left} ${y}H${right}`, '#ccc') : '') + (hasTicks ? stroke(`M${left} ${y}h-3`, '#333') : '');
    return (
      marks +
      label(left - size / 2, y, tick(level), 'end') +
      (secondTick ? label(right + size / 2, y, secondTick(level), 'start') : '')
    );
  });
  const [step, year, across, isTwoLines] = [
    (right - left) / count,
    writer.year() - count,
    scale(panel),
    dice.chance(0.2),
  ];
  const every = Math.ceil(((naming === 'slanted' ? 1.5 : 3.4) * size) / step);
  svg += times(count, (at) => {
    if (at % every) return '';
    const [x, y] = [left + step * (at + 0.5), bottom + size];
    const marks =
      (hasTicks ? stroke(`M${x} ${bottom}v3`, '#333') : '') +
      (hasUprights ? stroke(`M${x} ${top}V${bottom}`, '#ccc') : '');
    if (naming === 'slanted')
      return marks + label(x, y, fitting(panel, 4.5 * size), 'end', `transform="rotate(-45 ${x} ${y})"`);
    if (naming !== 'names') return marks + label(x, y, naming === 'years' ? year + at : across(at));
    return (
      marks +
      times(isTwoLines && panel.height - y > 2 * size ? 2 : 1, (line) =>
        label(x, y + 1.1 * size * line, fitting(panel, 0.9 * step * every)),
      )
    );
  });
  return svg + stroke(dice.chance(0.6) ? `M${left} ${top}V${bottom}H${right}` : `M${left} ${bottom}H${right}`, '#555');
}

export function barChart(panel: Panel): string {
  const { dice, size, colours } = panel;
  const [series, count, isStacked] = [
    dice.pick([1, 1, 2, 3, 4]),
    dice.whole(3, Math.max(4, Math.min(12, panel.width / 45))),
    dice.chance(0.3),
  ];
  const [around, plot] = surround(panel, series);
  const frame = axes(panel, plot, count);
  const [step, share] = [(plot.right - plot.left) / count, dice.between(0.45, 0.85)];
  const width = (step * share) / (isStacked ? 1 : series);
  const [hasValues, unit] = [width > 1.4 * size && dice.chance(0.6), dice.pick(['', '', '%', '.5'])];
  const bars = times(count, (at) => {
    let base = plot.bottom;
    return times(series, (part) => {
      const height = ((plot.bottom - plot.top) * dice.between(0.15, 0.92)) / (isStacked ? series : 1);
      const [x, y] = [plot.left + step * (at + (1 - share) / 2) + (isStacked ? 0 : part * width), base - height];
      if (isStacked) base = y;
      const value = hasValues
        ? label(x + width / 2, isStacked ? y + height / 2 : y - 0.7 * size, Math.round(height / 2) + unit)
        : '';
      return rect(x, y, width, height, colours[part]) + value;
    });
  });
  return frame + bars + around;
}

/** Its rows of a name, a bar and a value look much like a table's. */
export function rowChart(panel: Panel): string {
  const { dice, size, colours } = panel;
  const series = dice.pick([1, 1, 2, 4]);
  const [around, plot] = surround(panel, series);
  const [left, hasScale, tick] = [plot.left + panel.width * dice.between(0.15, 0.4), dice.chance(0.6), scale(panel)];
  const [room, bottom] = [plot.right - left - 2 * size, plot.bottom - (hasScale ? 1.6 * size : 0)];
  const count = Math.max(2, Math.min(14, Math.floor((bottom - plot.top) / size / dice.between(1.4, 3.2))));
  const [step, hasValues, unit, hasGrid] = [
    (bottom - plot.top) / count,
    !hasScale || dice.chance(0.5),
    dice.pick(['', '%']),
    dice.chance(0.5),
  ];
  const levels = Math.max(2, Math.min(6, Math.floor(room / size / 5)));
  const ticks = times(hasScale ? levels + 1 : 0, (level) => {
    const x = left + (room * level) / levels;
    return (
      stroke(`M${x} ${hasGrid || !level ? plot.top : bottom - 3}V${bottom}`, '#bbb') +
      label(x, bottom + size, tick(level))
    );
  });
  const rows = times(count, (at) => {
    const y = plot.top + step * (at + 0.5);
    let x = left;
    const bars = times(series, (part) => {
      const width = (room * dice.between(series > 1 ? 0.5 : 0.1, 1)) / series;
      x += width;
      const value = label(series > 1 ? x - width / 2 : x + 1.3 * size, y, Math.round((100 * width) / room) + unit);
      return rect(x - width, y - 0.33 * step, width, 0.66 * step, colours[part]) + (hasValues ? value : '');
    });
    return label(left - size / 2, y, fitting(panel, left - size, 6), 'end') + bars;
  });
  return ticks + rows + around;
}

export function lineChart(panel: Panel): string {
  const { dice, size, colours } = panel;
  const [series, count, isScatter] = [dice.whole(1, 4), dice.whole(5, 18), dice.chance(0.25)];
  const [around, plot] = surround(panel, series);
  const frame = axes(panel, plot, count);
  const [hasDots, hasValues] = [isScatter || dice.chance(0.35), !isScatter && count * series < 18 && dice.chance(0.5)];
  const curves = times(series, (part) => {
    let level = dice.between(0.2, 0.8);
    const points = dice.several(count, count, (at) => {
      level = Math.min(0.92, Math.max(0.05, level + dice.between(-1, 1) * (isScatter ? 0.3 : 0.12)));
      return [
        plot.left + ((plot.right - plot.left) * (at + (isScatter ? dice.next() : 0.5))) / count,
        plot.bottom - (plot.bottom - plot.top) * level,
      ];
    });
    const marks = points.map(
      ([x, y]) =>
        (hasDots ? `<circle cx="${x}" cy="${y}" r="2.2" fill="${colours[part]}"/>` : '') +
        (hasValues ? label(x, y - size, ((plot.bottom - y) / 3).toFixed(1)) : ''),
    );
    return (isScatter ? '' : stroke(`M${points.join('L')}`, colours[part], 1.6)) + marks.join('');
  });
  return frame + curves + around;
}

export function pieChart(panel: Panel): string {
  const { dice, size, colours } = panel;
  const [shares, hasNames] = [dice.several(3, 6, () => dice.between(1, 5)), dice.chance(0.45)];
  const [around, { left, top, right, bottom }] = surround(panel, hasNames ? 1 : shares.length);
  const [x, y, radius] = [
    (left + right) / 2,
    (top + bottom) / 2,
    Math.max(size, Math.min(0.55 * (right - left), bottom - top - 2 * size) / 2),
  ];
  const total = shares.reduce((one, other) => one + other);
  const point = (turn: number, reach: number): [number, number] => [
    x + reach * Math.sin(2 * Math.PI * turn),
    y - reach * Math.cos(2 * Math.PI * turn),
  ];
  let [turn, slices, words] = [0, '', ''];
  for (const [at, weight] of shares.entries()) {
    const share = weight / total;
    const middle = turn + share / 2;
    slices += `<path d="M${x} ${y}L${point(turn, radius).join()}A${radius} ${radius} 0 ${share > 0.5 ? 1 : 0} 1 ${point((turn += share), radius).join()}Z" fill="${colours[at]}"/>`;
    words += label(...point(middle, 0.75 * radius), `${Math.round(100 * share)}%`);
    if (hasNames)
      words += label(
        ...point(middle, radius + 0.8 * size),
        fitting(panel, (right - left) / 2 - radius - size, 3),
        middle < 0.5 ? 'start' : 'end',
      );
  }
  return (
    slices + (dice.chance(0.35) ? `<circle cx="${x}" cy="${y}" r="${radius / 2}" fill="#fff"/>` : '') + words + around
  );
}
