import { escape, type Part, type Workshop } from './part';

// The units that every drawing is made in.
const [WIDTH, HEIGHT] = [500, 280];
const COLOURS = ['#4472c4', '#ed7d31', '#a5a5a5', '#ffc000', '#5b9bd5', '#70ad47'];

const words = (x: number, y: number, text: string | number, anchor = 'middle'): string =>
  `<text x=${x} y=${y} font-size=11 text-anchor=${anchor}>${escape(String(text))}</text>`;

function axes({ dice, writer }: Workshop, count: number): string {
  const [step, year] = [dice.pick([2, 5, 10, 20, 100]), dice.chance(0.6) ? writer.year() : 0];
  const levels = [0, 1, 2, 3, 4, 5].map(
    (level) =>
      `<path d="M40 ${230 - 42 * level}H490" stroke=#ccc />${words(34, 234 - 42 * level, level * step, 'end')}`,
  );
  const names = dice.several(count, count, (at) =>
    words(40 + (450 * (at + 0.5)) / count, 248, year ? year + at : writer.name()),
  );
  const legend = dice.several(
    0,
    3,
    (at) =>
      `<rect x=${110 + 110 * at} y=263 width=9 height=9 fill=${COLOURS[at]} />${words(124 + 110 * at, 272, writer.name(), 'start')}`,
  );
  return [...levels, ...names, ...legend].join('');
}

function bars(shop: Workshop): string {
  const { dice } = shop;
  const [count, series, showsValues] = [dice.whole(3, 7), dice.whole(1, 3), dice.chance(0.5)];
  const width = 300 / count / series;
  const drawn = dice.several(count * series, count * series, (at) => {
    const [x, height] = [
      40 + (450 * (Math.floor(at / series) + 1 / 6)) / count + (at % series) * width,
      dice.whole(15, 200),
    ];
    const value = showsValues ? words(x + width / 2, 226 - height, height >> 1) : '';
    return `<rect x=${x} y=${230 - height} width=${width - 1} height=${height} fill=${COLOURS[at % series]} />${value}`;
  });
  return axes(shop, count) + drawn.join('');
}

function curves(shop: Workshop): string {
  const { dice } = shop;
  const count = dice.whole(5, 8);
  const drawn = dice.several(1, 3, (series) => {
    const points = dice.several(
      count,
      count,
      (at) => `${40 + (450 * (at + 0.5)) / count},${dice.whole(30, 110) + 50 * series}`,
    );
    return `<polyline points="${points.join(' ')}" fill=none stroke-width=2 stroke=${COLOURS[series]} />`;
  });
  return axes(shop, count) + drawn.join('');
}

function pie({ dice, writer }: Workshop): string {
  let left = 100;
  const slices = dice.several(3, 5, (at) => {
    const slice = `<circle cx=160 cy=140 r=60 fill=none stroke-width=120 pathLength=100 stroke-dasharray="${left} 100" stroke=${COLOURS[at]} />`;
    left -= dice.whole(8, 24);
    return `${slice}<rect x=320 y=${80 + 24 * at} width=10 height=10 fill=${COLOURS[at]} />${words(336, 89 + 24 * at, writer.phrase(1, 3), 'start')}`;
  });
  return slices.join('');
}

function diagram({ dice, writer, accent }: Workshop): string {
  const boxes = dice.several(4, 9, (at) => {
    const [x, y] = [15 + 170 * (at % 3), 15 + 92 * Math.floor(at / 3)];
    const link = at % 3 > 0 ? `M${x} ${y + 28}h-40` : at > 0 ? `M${x + 65} ${y}v-36` : '';
    return `<path d="${link}" stroke=black /><rect x=${x} y=${y} width=130 height=56 rx=8 fill=#eef stroke=${accent} />${words(x + 65, y + 32, writer.title(1, 2))}`;
  });
  return boxes.join('');
}

function picture({ dice }: Workshop): string {
  const id = `grain${dice.whole(0, 1e9)}`;
  const colour = (): string => `hsl(${dice.whole(0, 240)},${dice.whole(5, 50)}%,${dice.whole(15, 70)}%)`;
  const shapes = dice.several(
    8,
    30,
    () =>
      `<ellipse cx=${dice.whole(0, WIDTH)} cy=${dice.whole(0, HEIGHT)} rx=${dice.whole(8, 120)} ry=${dice.whole(8, 80)} fill=${colour()} />`,
  );
  const filter = `<filter id=${id}><feTurbulence baseFrequency=0.03 numOctaves=3 seed=${dice.whole(0, 999)} /><feDisplacementMap in=SourceGraphic scale=45 /></filter>`;
  return `${filter}<rect width=100% height=100% fill=${colour()} /><g filter=url(#${id})>${shapes.join('')}</g>`;
}

/** `width` is in CSS. A drawing's own words are no part of its label. */
export function figure(shop: Workshop, width: string, isWordless = false): Part {
  const draw = isWordless ? picture : shop.dice.pick([bars, bars, curves, pie, diagram, picture, picture]);
  const frame = shop.dice.chance(0.3) ? 'outline: 1px solid #999' : '';
  const html = `<svg data-label viewBox="0 0 ${WIDTH} ${HEIGHT}" style="width: ${width}; ${frame}">${draw(shop)}</svg>`;
  return { html, labels: [{ kind: 'figure', text: '', rows: [] }] };
}
