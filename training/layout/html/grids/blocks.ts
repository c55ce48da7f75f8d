// The parts of reports. Each is made to take about the room that it is given.
import { tableContent, type TableSort } from '../../content/tables';
import { officialTable } from '../../content/tablesOfficial';
import { oneOf } from '../../content/wording';
import { perKit, type Kit } from '../kit';
import { box, escape, maybe, region } from '../markup';
import { CHARTS, htmlFigure, htmlTable, PHOTOGRAPHS, tableLook } from '../objects';
import { flow } from '../page';
import { caption, heading, list, listItem, paragraph, sentences } from '../text';

/** The room is in CSS pixels. */
export type Block = (kit: Kit, width: number, height: number) => string;
/** A block's weight, and the least and the most height that it is given. */
export type Choice = [block: Block, weight: number, least: number, most: number];

/** More cells than this make a page slow to typeset and to train on. */
const MOST_CELLS = 300;

export const habits = perKit(({ dice }) => ({
  look: tableLook(dice),
  space: dice.pick([dice.between(0.3, 0.8), dice.between(0.7, 2)]),
  numbersParagraphs: dice.chance(0.15),
  captionsBelow: { table: dice.chance(0.1), figure: dice.chance(0.45) },
  noteStyle: `font-size:${dice.between(0.68, 0.92)}em;line-height:1.2;margin-top:${dice.between(0.1, 0.6)}em;${maybe(dice, 0.2, 'font-style:italic')}`,
}));

export const repeat = (kit: Kit, fewest: number, most: number, make: (index: number) => string): string =>
  kit.dice.several(fewest, most, make).join('');
export const text = (words: string | string[], style = ''): string =>
  region('text', [words].flat().map(escape).join('<br>'), style);
export const spaced = (kit: Kit, html: string, style = ''): string =>
  box(html, `margin-block:${habits(kit).space}em;${style}`);
export const linesIn = ({ design }: Kit, height: number): number =>
  Math.max(1, Math.round(height / design.size / design.leading));

/** One column, whose last table is cut short where the page ends. */
export const column = (html: string): string => flow(html, 1, 20, '--table-breaks:auto');

/** Sets parts side by side. They share the width equally, unless `shares` are given. */
export const abreast = (parts: string[], gap: number, shares: number[] = [], style = ''): string =>
  box(
    parts.map((part, at) => box(part, `flex:${shares[at] ?? 1} 1 0;min-width:0`)).join(''),
    `display:flex;gap:${gap}px;break-inside:avoid;${style}`,
  );

/** Picks blocks until the height is used up. */
export function fill(kit: Kit, width: number, height: number, choices: Choice[]): string {
  const weights = Object.fromEntries(choices.map(([, weight], at) => [at, weight]));
  let html = '';
  for (let left = height; left > 0;) {
    const [block, , least, most] = choices[Number(kit.dice.weighted(weights))];
    const room = Math.max(least, Math.min(left, kit.dice.between(least, most)));
    html += block(kit, width, room);
    left -= room;
  }
  return html;
}

export const prose: Block = (kit, width, height) => {
  const { dice, design } = kit;
  const chapter = dice.whole(1, 9);
  let html = '';
  for (let letters = (linesIn(kit, height) * width) / design.size / 0.55, at = dice.whole(1, 30); letters > 0; at++) {
    const words = sentences(kit, 1, Math.max(1, Math.min(5, letters / 160)));
    html +=
      habits(kit).numbersParagraphs && kit.genre === 'statistics'
        ? listItem(`${chapter}.${at}`, words, 3, 'margin-bottom:.7em;text-align:var(--align)')
        : paragraph(kit, words);
    letters -= words.length + width / design.size;
  }
  return html;
};

export const headed =
  (block: Block): Block =>
  (kit, width, height) =>
    heading(kit, kit.dice.whole(0, 2)) + block(kit, width, height - 2.5 * kit.design.size);

export const bullets: Block = (kit, width, height) =>
  list(kit, 2, Math.max(2, linesIn(kit, height) / (width < 400 ? 4 : 2.5)));

export function notes(kit: Kit): string {
  const { dice, writer } = kit;
  const { noteStyle } = habits(kit);
  const form = dice.pick([
    (at: number) => `<sup>${'abc'[at]}</sup> `,
    (at: number) => `${'*'.repeat(at + 1)} `,
    (at: number) => `(${at + 1}) `,
    (at: number) => `<sup>${at + 1}</sup>`,
  ]);
  const marked = dice.chance(0.22)
    ? repeat(kit, 1, 3, (at) =>
        region('footnote', `${form(at)}${escape(writer.phrase(4, 20))}.`, `${noteStyle};${at ? 'margin:0' : ''}`),
      )
    : '';
  const note = maybe(
    dice,
    0.25,
    text(`${oneOf(dice, 'Note: |Notes: |NOTE: |Abbreviations: |')}${writer.sentence()}`, noteStyle),
  );
  return (
    marked +
    note +
    maybe(
      dice,
      0.4,
      text(`${oneOf(dice, 'Source|Source|SOURCE|Sources|Data')}: ${writer.title(2, 8)}, ${writer.year()}.`, noteStyle),
    )
  );
}

export function captioned(kit: Kit, kind: 'table' | 'figure', html: string, style = ''): string {
  const { dice } = kit;
  if (dice.chance(0.2)) return spaced(kit, html + maybe(dice, 0.3, notes(kit)), `padding-block:.4em;${style}`);
  if (habits(kit).captionsBelow[kind])
    return spaced(kit, html + caption(kit, kind) + maybe(dice, 0.3, notes(kit)), style);
  const units = oneOf(
    dice,
    '(In thousands of dollars)|[Numbers in thousands]|Per cent|(percentage of GDP)|£ million|(continued)',
  );
  const above = caption(kit, kind, 'break-after:avoid;');
  return spaced(
    kit,
    (dice.chance(0.2)
      ? above.replace(/<\/div>$/, `<div style="font-weight:400;font-size:.9em">${units}</div></div>`)
      : above) +
      html +
      notes(kit),
    style,
  );
}

export const bareTable =
  (sort?: TableSort): Block =>
  (kit, width, height) => {
    const { dice, writer, design } = kit;
    const look = dice.chance(0.6) ? habits(kit).look : tableLook(dice);
    const columns = Math.max(
      2,
      Math.min(sort === 'accounts' ? 6 : 15, Math.floor(width / design.size / dice.between(4, 7))),
    );
    const rows = Math.max(3, Math.min(MOST_CELLS / columns / 0.7, linesIn(kit, height)));
    if (!sort && dice.chance(0.3))
      return htmlTable(dice, officialTable(dice, writer, columns, Math.round(0.8 * rows)), look);
    return htmlTable(dice, tableContent(dice, writer, columns, Math.round(rows), sort), look);
  };

export const table =
  (sort?: TableSort): Block =>
  (kit, width, height) =>
    captioned(
      kit,
      'table',
      bareTable(sort)(kit, width, height - 3 * kit.design.size),
      'break-inside:var(--table-breaks,avoid)',
    );

/** A table that has only a heading before it. */
export const headedTable = (sort?: TableSort): Block =>
  headed((kit, width, height) => box(bareTable(sort)(kit, width, height), `margin:.3em 0 ${habits(kit).space}em`));

const figure =
  (sorts?: typeof CHARTS): Block =>
  (kit, width, height) => {
    const wide = width * (width > 400 ? kit.dice.pick([1, 1, 0.85, 0.65]) : 1);
    return captioned(
      kit,
      'figure',
      htmlFigure(kit.dice, kit.writer, wide, Math.min(wide, Math.max(100, height - 60)), sorts),
      'break-inside:avoid',
    );
  };
export const chart = figure(CHARTS);
export const illustration = figure();
export const photo: Block = (kit, width, height) =>
  spaced(kit, htmlFigure(kit.dice, kit.writer, width, Math.min(height, 1.3 * width), PHOTOGRAPHS));

export const callout: Block = (kit, width, height) => {
  const { dice, design } = kit;
  const skin = dice.pick([
    `background:${design.tint}`,
    `border:1px solid ${design.accent}`,
    `border-block:2px solid ${design.accent}`,
  ]);
  const body = dice.pick([prose, bullets])(kit, width - 30, height - 50);
  return spaced(kit, maybe(dice, 0.7, heading(kit, 1, undefined, 'margin-top:0;')) + body, `padding:.8em;${skin}`);
};

export const beside =
  (...blocks: Block[]): Block =>
  (kit, width, height) => {
    const { dice } = kit;
    const [gap, share] = [dice.between(14, 44), dice.pick([0.5, 0.5, dice.between(0.36, 0.64)])];
    const shares = [share, 1 - share];
    const pair = dice.chance(0.5) ? blocks : blocks.toReversed();
    return abreast(
      shares.map((own, at) => pair[at % pair.length](kit, own * (width - gap), height)),
      gap,
      shares,
    );
  };

/** Cards in rows, which are no table. `make` gives a card's content. */
export function cards(kit: Kit, across: number, down: number, make: (index: number) => string): string {
  const { dice, design } = kit;
  const skin = dice.pick([
    '',
    '',
    `background:${design.tint};color:#222;padding:.7em`,
    `border:1px solid ${design.accent};padding:.7em`,
    `border-top:3px solid ${design.accent};padding-top:.4em`,
    'border-left:1px solid #999;padding-left:.7em',
  ]);
  const style = `${skin};border-radius:${/top|left/.test(skin) ? 0 : dice.pick([0, 10])}px;text-align:${dice.pick(['left', 'left', 'center'])};overflow-wrap:anywhere;break-inside:avoid`;
  return spaced(
    kit,
    repeat(kit, across * down, across * down, (at) => box(make(at), style)),
    `display:grid;grid-template-columns:repeat(${across},minmax(0,1fr));gap:${dice.between(0.9, 2.2)}em`,
  );
}

export const keyFigures: Block = (kit, width, height) => {
  const { dice, writer, design } = kit;
  const across = Math.max(1, Math.min(dice.whole(2, 5), Math.floor(width / design.size / 10)));
  const [style, isLabelFirst] = [
    `font:700 ${dice.between(1.5, 2.8)}em/1.15 ${design.headFont};color:${design.accent}`,
    dice.chance(0.3),
  ];
  return cards(kit, across, Math.max(1, Math.min(3, Math.floor(height / design.size / 8))), () => {
    const parts = [
      text(
        oneOf(dice, '#%|$#m|#|+#%|€#bn|#,400|#.5').replace('#', () => `${dice.whole(2, 98)}`),
        style,
      ),
      text(writer.phrase(2, 8)),
    ];
    return (isLabelFirst ? parts.reverse() : parts).join('');
  });
};
