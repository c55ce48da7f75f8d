// The tables and the framed exhibits of official publications.
import { officialTable, withTypedRules, type OfficialSort } from '../../content/tablesOfficial';
import type { TableContent } from '../../typeset/tableContent';
import type { Kit } from '../kit';
import { box, maybe } from '../markup';
import { CHARTS, htmlFigure, htmlTable, tableLook, typedLook, type Ruling } from '../objects';
import { caption, heading } from '../text';
import { bullets, captioned, habits, linesIn, notes, prose, repeat, spaced, type Block } from './blocks';

/** More cells than this make a page slow to typeset and to train on. */
const MOST_CELLS = 360;
const PROSE_RULINGS: Ruling[] = [
  'grid',
  'grid',
  'grid',
  'across',
  'across',
  'groups',
  'tiles',
  'bands',
  'three',
  'down',
];

function content(kit: Kit, width: number, height: number, sort?: OfficialSort): TableContent {
  const { dice, writer, design } = kit;
  const columns = Math.min(15, Math.floor(width / design.size / dice.between(4, 7)));
  const lines = Math.min(MOST_CELLS / columns / 0.7, linesIn(kit, height) * dice.between(0.5, 0.85));
  return officialTable(dice, writer, columns, Math.round(lines), sort);
}

export const officialAlone =
  (sort?: OfficialSort): Block =>
  (kit, width, height) => {
    const { dice } = kit;
    const look = tableLook(dice, sort === 'framework' ? dice.pick(PROSE_RULINGS) : undefined);
    return htmlTable(dice, content(kit, width, height, sort), look);
  };

export const official =
  (sort?: OfficialSort): Block =>
  (kit, width, height) =>
    captioned(kit, 'table', officialAlone(sort)(kit, width, height), 'break-inside:var(--table-breaks,avoid)');

export const typed: Block = (kit, width, height) => {
  const { dice } = kit;
  const plain = content(kit, 0.7 * width, height, dice.pick(['digest', 'digest', 'series', 'folded']));
  return captioned(
    kit,
    'table',
    htmlTable(dice, dice.chance(0.6) ? withTypedRules(dice, plain) : plain, typedLook(dice)),
  );
};

/** Tables of one design and one width, with little between them. */
export const stacked: Block = (kit, width, height) => {
  const { dice } = kit;
  const look = { ...habits(kit).look, css: `${habits(kit).look.css} & { width: 100% }` };
  const [count, gap] = [dice.whole(2, 3), `margin:${dice.between(0.4, 1.2)}em 0 .2em;`];
  const between = dice.pick([
    () => heading(kit, 2, undefined, gap),
    () => caption(kit, 'table', gap),
    () => box('', `height:${dice.between(1.3, 2.2)}em`),
  ]);
  const one = (): string => between() + htmlTable(dice, content(kit, width, height / count), look);
  return spaced(kit, repeat(kit, count, count, one) + notes(kit));
};

function frame(kit: Kit, head: string, body: string, foot: string): string {
  const { dice, design } = kit;
  const rule = `1px solid ${dice.pick(['#000', '#888', design.accent])}`;
  const band = dice.pick([
    '',
    `border-bottom:${rule}`,
    `background:${design.tint}`,
    `background:${design.tint};border-bottom:${rule}`,
  ]);
  const inset = dice.pick([0, 0.5, 1]);
  return spaced(
    kit,
    box(head, `display:flow-root;padding:0 .5em;${band}`) +
      box(body, `padding:${inset}em`) +
      (foot && box(foot, `padding:.1em .5em .3em;${maybe(dice, 0.5, `border-top:${rule}`)}`)),
    `break-inside:avoid;${dice.pick([`border:${rule}`, `border:${rule}`, `border-block:${rule}`])}`,
  );
}

/** The caption and the notes are inside the frame. */
export const boxed =
  (kind: 'table' | 'figure', block: Block): Block =>
  (kit, width, height) =>
    frame(kit, caption(kit, kind), block(kit, width - 2.5 * kit.design.size, height - 70), notes(kit));

export const bareChart: Block = ({ dice, writer }, width, height) => htmlFigure(dice, writer, width, height, CHARTS);

/** Text in a frame with a title band, which is no table. */
export const boxedText: Block = (kit, width, height) => {
  const body = repeat(kit, 1, 2, () => kit.dice.pick([prose, bullets])(kit, width, height / 2));
  return frame(kit, heading(kit, 2, undefined, 'margin:.3em 0;'), box(body, 'padding:.3em .5em'), notes(kit));
};
