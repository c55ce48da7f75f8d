// Running heads and feet, and what is stamped in a page's margins.
import { furnitureLine, pageNumbers, runningLine, watermark } from '../content/furniture';
import type { FurnitureSort } from '../content/furniture';
import type { FurnitureStyle } from './design';
import { perKit, type Kit } from './kit';
import { box, escape, maybe, region, span } from './markup';
import { bitmapUrl } from './objects';

export type Place = 'head' | 'foot';
type Band = (page: number) => string;

/** Sets the left, middle and right slots of a band. Any may be empty. */
export function slots([left, middle, right]: string[]): string {
  const side = middle && left.length + right.length < 120 ? 'flex:1 1 0;min-width:fit-content;' : '';
  if (!left && !right) return box(middle, 'text-align:center');
  const row =
    box(left, `${side}text-align:left`) +
    (middle && box(middle, 'text-align:center')) +
    box(right, `${side}text-align:right`);
  return box(row, 'display:flex;justify-content:space-between;gap:2em');
}

function lettering({ dice, design }: Kit): string {
  const size = Math.max(
    8,
    design.size *
      dice.pick([dice.between(0.62, 0.85), dice.between(0.75, 1), dice.between(0.75, 1), 1, dice.between(0.9, 1.25)]),
  );
  const face = dice.pick([
    '',
    '',
    '',
    '',
    'font-style:italic;',
    'font-weight:700;',
    'font-variant:small-caps;',
    `text-transform:uppercase;letter-spacing:${dice.pick([0, 0.05, 0.16])}em;`,
  ]);
  const colour = dice.pick([design.ink, design.ink, design.ink, design.accent, '#777']);
  return `font-family:${dice.pick([design.bodyFont, design.headFont, design.fonts.sans])};font-size:${size}px;line-height:${dice.between(1.1, 1.45)};color:${colour};${face}`;
}

export function decoration({ dice, design }: Kit, place: Place): string {
  const [inner, outer] = place === 'head' ? ['bottom', 'top'] : ['top', 'bottom'];
  const rule = `${dice.pick(['1px solid', '1px solid', '2px solid', '3px double'])} ${dice.pick([design.accent, '#000', '#aaa'])}`;
  const { left, right } = design.margins;
  const bleed = dice.chance(0.5)
    ? `margin-left:${-left}px;margin-right:${-right}px;padding:.6em ${right}px .6em ${left}px;`
    : 'padding:.3em .6em;';
  const looks = {
    bare: '',
    ruled: `border-${inner}:${rule};padding-${inner}:${dice.between(0.1, 0.9)}em;`,
    outside: `border-${outer}:${rule};padding-${outer}:.3em;`,
    between: `border-block:${rule};padding-block:.25em;`,
    dark: `background:${design.accent};color:#fff;${bleed}`,
    pale: `background:${design.tint};${bleed}`,
    outdented: `margin-inline:${-Math.min(left, right) * dice.between(0.2, 0.6)}px;`,
  };
  return looks[dice.weighted({ bare: 11, ruled: 6, outside: 0.6, between: 0.5, dark: 1, pale: 0.7, outdented: 1 })];
}

/** A logo, a wordmark or a section's name, which is larger than the rest of its band. */
function emblem({ dice, writer, design }: Kit): string {
  const size = dice.whole(16, 42);
  const shape = `display:inline-block;vertical-align:middle;height:${size}px;margin-right:6px;`;
  const mark = dice.chance(0.5)
    ? `<img src="${bitmapUrl(dice)}" style="${shape}width:${size * dice.between(1, 4)}px">`
    : span('', `${shape}width:${size}px;border-radius:${dice.pick([0, size])}px;background:${design.accent}`);
  const name = span(
    escape(writer.title(1, 2)),
    `font:${dice.pick([400, 700, 700])} ${design.size * dice.between(1.1, 2)}px ${design.headFont}`,
  );
  return dice.pick([mark, name, mark + name]);
}

function runningBand(kit: Kit, place: Place, folio: Band | undefined): Band {
  const { dice, writer, design } = kit;
  // The band's width in ems. A draft that would overfill its slot is passed over.
  const room = kit.width / design.size;
  const line = (letters: number): string => {
    const drafts = dice.several(3, 3, () => runningLine(dice, writer, kit.genre, place));
    return escape(drafts.find(({ length }) => length < letters) ?? writer.title(1, 3));
  };
  const depth = Number(dice.weighted({ 1: 18, 2: 4, 3: 1.2, 4: 0.4 }));
  const stack = (letters: number): string =>
    dice
      .several(1, depth, (at) =>
        at === 0 && depth > 1 && dice.chance(0.3) ? `<b>${line(letters)}</b>` : line(letters),
      )
      .join('<br>');
  const joint = dice.pick([
    ' | ',
    ' • ',
    ' · ',
    ' – ',
    ' / ',
    '&emsp;',
    '&emsp;&emsp;',
    '&emsp;&emsp;&emsp;',
    '&emsp;|&emsp;',
  ]);
  const numberStyle = dice.pick([
    '',
    '',
    '',
    'font-weight:700;font-style:normal',
    `font-size:${dice.between(1.1, 1.7)}em`,
    `background:${design.accent};color:#fff;padding:.25em .7em`,
  ]);
  const form = dice.weighted({
    ends: 6,
    centred: 3,
    joined: 4,
    joinedAndEnd: 2,
    three: 2.5,
    numberBetween: 1.5,
    middle: 1.5,
    stacked: 1,
    grid: depth > 1 ? 1 : 0.1,
  });
  const letters = room * (['ends', 'centred', 'joined', 'middle'].includes(form) ? 1.7 : 0.85);
  const [texts, second, third] = [[stack(letters), stack(letters)], stack(room * 0.7), stack(room / 2)];
  if (dice.chance(place === 'head' ? 0.13 : 0.05)) texts.fill(emblem(kit));
  const [mirrors, flipped, alternates] = [dice.chance(0.6), dice.chance(0.15), dice.chance(0.5)];
  const extraSort = dice.pick<FurnitureSort>(
    place === 'head'
      ? ['notice', 'download', 'citation', 'title']
      : ['licence', 'download', 'copyright', 'address', 'slug', 'notice'],
  );
  const extra = maybe(
    dice,
    0.14,
    box(
      escape(furnitureLine(dice, writer, extraSort)),
      `${lettering(kit)}font-size:${dice.between(8, 11)}px;margin-block:${dice.between(0.2, 1.8)}em;text-align:${dice.pick(['left', 'center'])}`,
    ),
  );
  const style = lettering(kit) + decoration(kit, place);
  return (page) => {
    const text = texts[alternates ? page % 2 : 0];
    const number = folio ? span(folio(page), `white-space:nowrap;${numberStyle}`) : '';
    const isLeft = mirrors ? page % 2 === 0 : flipped;
    const joined = (isLeft ? [number, text] : [text, number]).filter(Boolean).join(joint);
    const row = {
      ends: [text, '', number || (alternates ? '' : second)],
      centred: ['', text, number],
      joined: ['', '', joined],
      joinedAndEnd: [second, '', joined],
      three: [text, second, number || third],
      numberBetween: [text, number, second],
      middle: ['', joined, ''],
      stacked: mirrors ? [second, '', `${text}<br>${number}`] : ['', `${text}<br>${number}`, ''],
      grid: [text, second, `${third}<br>${number}`],
    }[form];
    const cells = (): string =>
      box(
        row.map((cell) => box(cell, 'flex:auto;border:1px solid #555;margin-right:-1px;padding:.3em')).join(''),
        'display:flex',
      );
    const band = box(form === 'grid' ? cells() : slots(isLeft ? row.reverse() : row), style);
    return place === 'head' ? extra + band : band + extra;
  };
}

function numberBand(kit: Kit, place: Place, folio: Band): Band {
  const { dice } = kit;
  const style = lettering(kit) + maybe(dice, 0.2, decoration(kit, place));
  const align = dice.weighted({ center: place === 'foot' ? 5 : 2, right: 3, outer: 3 });
  return (page) => box(folio(page), `${style}text-align:${align === 'outer' ? ['left', 'right'][page % 2] : align}`);
}

function browserBands({ dice, writer, design }: Kit): Record<Place, Band> {
  const line = (sort: FurnitureSort): string => escape(furnitureLine(dice, writer, sort));
  const [stamp, title, address, total] = [
    line('timestamp'),
    line('title'),
    line(dice.pick(['url', 'url', 'path'])),
    dice.whole(8, 20),
  ];
  const style = `font:${dice.between(10, 13)}px ${dice.pick([design.fonts.sans, design.fonts.serif])};color:#000;margin:0 ${24 - design.margins.right}px 0 ${24 - design.margins.left}px`;
  const isChrome = dice.chance(0.7);
  return {
    head: () => box(slots(isChrome ? [stamp, title, ' '] : [title, '', address]), style),
    foot: (page) =>
      box(slots(isChrome ? [address, '', `${page + 1}/${total}`] : [`${page + 1} of ${total}`, '', stamp]), style),
  };
}

/** What lies in the side margins or across the page. */
export function stamps(kit: Kit, folio: Band): Band {
  const { dice, writer, design, paper } = kit;
  const room = Math.min(design.margins.left, design.margins.right);
  const sort = dice.weighted({ none: 30, stamp: kit.genre === 'paper' ? 7 : 1, tab: 2, number: 0.7, watermark: 1 });
  if (sort === 'none' || room < 36) return () => '';
  const edge = `position:absolute;white-space:nowrap;line-height:1.1;${dice.pick(['left', 'right'])}:`;
  const turned = `writing-mode:vertical-rl;${maybe(dice, 0.55, 'rotate:180deg;')}`;
  const top = `top:${paper[1] * dice.between(0.08, 0.4)}px;`;
  const tab = dice.chance(0.6) ? span(escape(writer.title(1, 3)), turned + 'display:block') : String(dice.whole(1, 14));
  const looks = {
    stamp: [
      escape(furnitureLine(dice, writer, dice.pick(['download', 'download', 'download', 'copyright', 'code']))),
      `${edge}${dice.between(6, room - 28)}px;${top}${turned}font-size:${dice.pick([9, 10, 11, 13, 20])}px;color:${dice.pick(['#000', '#888'])}`,
    ],
    tab: [
      tab,
      `${edge}0;${top}padding:16px 7px;font:700 ${dice.between(11, 17)}px ${design.headFont};${maybe(dice, 0.75, `background:${design.accent};color:#fff`)}`,
    ],
    number: ['', `${edge}8px;top:${dice.pick([5, 48, 90])}%;font-size:11px`],
    watermark: [
      watermark(dice),
      `position:absolute;z-index:-1;inset:42% 0 auto;text-align:center;white-space:nowrap;rotate:${dice.pick([-45, -55, -30, 45])}deg;font:${dice.between(45, 90)}px ${design.fonts.sans};color:#ddd`,
    ],
  };
  const [text, style] = looks[sort];
  return (page) => region('furniture', text || folio(page).replace(/\D/g, '').slice(0, 3), style);
}

export interface Furniture {
  head: Band;
  foot: Band;
  margin: Band;
  /** The distances of the head and of the foot from the paper's edges and from the body, where the style has its own. */
  spacing?: { edges: number[]; clearances: number[] };
}

type StockStyle = Exclude<FurnitureStyle, 'house'>;

const NOTHING: Band = () => '';

const furnitureStyles = perKit((kit): Record<StockStyle, Furniture> => {
  const { dice } = kit;
  const folio = pageNumbers(dice);
  const numbered = dice.weighted({ head: 4, foot: 6, neither: 0.8 });
  const lettered = dice.weighted({ head: 4, foot: 2.5, both: 4 });
  const band = (place: Place): Band => {
    if (lettered === place || lettered === 'both')
      return runningBand(kit, place, numbered === place ? folio : undefined);
    return numbered === place ? numberBand(kit, place, folio) : NOTHING;
  };
  const none = { head: NOTHING, foot: NOTHING, margin: NOTHING };
  const place = dice.chance(0.7) ? 'foot' : 'head';
  const margin = stamps(kit, folio);
  return {
    none,
    number: { ...none, margin, [place]: numberBand(kit, place, folio) },
    running: { margin, head: band('head'), foot: band('foot') },
    browser: { ...none, ...browserBands(kit) },
  };
});

/** The head and the foot have no label yet. */
export const furnitureOf = (kit: Kit, style: StockStyle): Furniture => furnitureStyles(kit)[style];
