// Several stories on one grid of columns.
import { furnitureLine } from '../../content/furniture';
import { oneOf, person } from '../../content/wording';
import { slots } from '../furniture';
import { perKit, type Kit } from '../kit';
import { box, escape, maybe, region } from '../markup';
import { flow, page, row, stack } from '../page';
import { figure } from './displays';
import { dropCapped, fill } from './fill';
import { columnWidth, gutterOf, inset, type Layout } from './layouts';
import type { Opening } from './openings';

/** No story is given less height than this, in pixels. */
const LEAST_HEIGHT = 190;

const house = perKit(({ dice }) => ({
  rule: dice.pick(['1px solid #000', '1px solid #aaa', '2px solid #000', '0']),
  columnRule: maybe(dice, 0.3, 'column-rule:1px solid #999;'),
  bylineStyle: `margin-bottom:.5em;font-size:.92em;${oneOf(dice, 'font-weight:700|font-weight:700;text-transform:uppercase|font-style:italic|text-align:center;font-weight:700')}`,
  align: oneOf(dice, 'left|left|center'),
}));

function story(kit: Kit, columns: number, height: number, column: number): string {
  const { dice, writer, design } = kit;
  const { columnRule, bylineStyle, align } = house(kit);
  const width = columns * column + (columns - 1) * gutterOf(kit);
  const scale = Math.min(height / 90, dice.between(1.2, 1.6) + columns * dice.between(0.15, 0.55));
  const font = `font:${oneOf(dice, '700|700|700|400|italic 700')} ${scale}em/1.08 ${design.headFont};text-align:${align};margin-bottom:.3em;${maybe(dice, 0.1, 'text-transform:uppercase')}`;
  const headline = region('heading', escape(writer.phrase(3, 9)), font);
  const deck = maybe(
    dice,
    height > 300 ? 0.35 : 0,
    region(
      'text',
      escape(writer.phrase(7, 18)),
      `font-size:1.25em;line-height:1.15;margin-bottom:.5em;text-align:${align}`,
    ),
  );
  const isInset = columns > 2 && height > 330 && dice.chance(0.45);
  const picture = !isInset && height > 400 && dice.chance(0.6) ? figure(kit, width, height * 0.36) : '';
  const byline = maybe(
    dice,
    0.65,
    region(
      'text',
      `By ${person(dice, writer)}${maybe(dice, 0.5, `<br>${oneOf(dice, 'Staff Writer|Correspondent|Political Editor')}`)}`,
      bylineStyle,
    ),
  );
  const mix = { short: 6, paragraph: 3, dialogue: 1, heading: 0.2, pullQuote: 0.15, figure: height > 300 ? 0.4 : 0 };
  if (isInset) return headline + deck + inset({ ...kit, width, height }, { mix, columns, notes: 0, start: byline });
  const text =
    byline + maybe(dice, 0.15, dropCapped(kit)) + fill(kit, mix, column, height * columns * (picture ? 0.6 : 0.85));
  const jump = maybe(
    dice,
    0.15,
    region(
      'text',
      `${oneOf(dice, 'Continued on page|See STORY, Page|Turn to page')} ${dice.whole(2, 20)}`,
      'text-align:right;font-weight:700;font-size:.9em',
    ),
  );
  return (
    (dice.chance(0.3) ? picture + headline + deck : headline + deck + picture) +
    flow(text, columns, gutterOf(kit), columnRule) +
    jump
  );
}

/** Cuts a space in two until each part suits one story. The part above or to the left is read first. */
function divide(kit: Kit, columns: number, height: number, column: number): string {
  const { dice } = kit;
  const { rule } = house(kit);
  const gutter = gutterOf(kit);
  const cut = dice.weighted({
    none: 1300 / (columns * height),
    across: height > 2.4 * LEAST_HEIGHT ? 2.5 : 0,
    down: columns > 2 ? columns / 2.5 : 0,
  });
  if (cut === 'none') return story(kit, columns, height, column);
  if (cut === 'across') {
    const upper = dice.between(LEAST_HEIGHT, height - LEAST_HEIGHT);
    const part = (tall: number, style: string): string =>
      stack(divide(kit, columns, tall, column), undefined, `flex:${tall} 1 0;min-height:0;${style}`);
    return part(upper, '') + part(height - upper, `border-top:${rule};margin-top:9px;padding-top:7px`);
  }
  const left = dice.whole(1, columns - 1);
  const parts = [
    stack(divide(kit, left, height, column), left * (column + gutter) - gutter),
    box('', `border-left:${rule}`),
    stack(divide(kit, columns - left, height, column)),
  ];
  return row(parts.join(''), gutter / 2);
}

export const stories: Layout = (kit, { columns, start }) =>
  divide(kit, columns, kit.height - (start === undefined ? 40 : 170), columnWidth(kit, kit.width, columns));

export const frontPage: Opening = (kit, matter, index) => {
  const { dice, writer, design } = kit;
  const name = `${oneOf(dice, 'The |')}${writer.name()} ${oneOf(dice, 'Times|Herald|Gazette|News|Post')}`;
  const nameplate = box(
    name,
    `font:700 ${dice.between(38, 70)}px/1.15 ${design.headFont};color:${design.accent};text-align:${oneOf(dice, 'center|center|left')}`,
  );
  const dateline = slots(
    (['volume', 'date', 'site'] as const).map((sort) => escape(furnitureLine(dice, writer, sort))),
  );
  const head = nameplate + box(dateline, 'border-block:1px solid #000;padding:.2em 0');
  return page(kit, index, stories(kit, { ...matter, start: '' }), { head });
};
