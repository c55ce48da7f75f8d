// Pages whose columns are interrupted or uneven, and pages whose body looks like furniture at its top or its foot.
import { oneOf } from '../../content/wording';
import { box, escape, maybe } from '../markup';
import { flow, row, stack } from '../page';
import { footnotes, heading, list, paragraph } from '../text';
import { callout, figure, panelHeading, panelStyle, pullQuote, table } from './displays';
import { fill, runOn } from './fill';
import { abstract, titleBlock } from './journal';
import { columnWidth, gutterOf, textFlow, type Layout } from './layouts';

/** The page is mostly empty, so its foot stands far from its text. */
export const sparse: Layout = (kit, matter) =>
  textFlow(
    kit,
    matter,
    kit.width,
    kit.height * kit.dice.between(0.02, 0.35),
    maybe(kit.dice, 0.5, 'column-fill:balance'),
  );

/** The body starts and ends with something short: a last line, a heading, a caption, a table's row or one note. */
export const shortEnds: Layout = (kit, matter) => {
  const { dice, writer, width, height } = kit;
  const tops = {
    lastLine: () =>
      paragraph(kit, `${escape(writer.phrase(2, 11).toLowerCase())}.`, 'text-indent:0') +
      maybe(dice, 0.6, heading(kit, dice.whole(0, 1))),
    heading: () => heading(kit) + maybe(dice, 0.3, heading(kit, 1)),
    list: () => list(kit, 1, 3),
    table: () => table(kit, columnWidth(kit, width, matter.columns)),
  };
  const start = matter.start ?? tops[dice.weighted({ lastLine: 3, heading: 4, list: 1, table: 2 })]() + paragraph(kit);
  const feet = {
    none: () => '',
    note: () => footnotes(kit, 1, 2),
    figure: () => figure(kit, width, height * 0.25),
    table: () => table(kit, width),
  };
  return (
    textFlow(kit, { ...matter, start }) +
    feet[dice.weighted({ none: 3, note: 3, figure: 1.5, table: matter.start === undefined ? 1.5 : 0 })]()
  );
};

/** Each column is filled by itself, so they end at different heights, and one may have a box or a figure at its foot. */
export const ragged: Layout = (kit, matter) => {
  const { dice, width, height } = kit;
  const narrow = columnWidth(kit, width, matter.columns);
  const columns = dice.several(matter.columns, matter.columns, (at) => {
    const start = at ? dice.pick([runOn(kit), heading(kit, 1) + paragraph(kit)]) : matter.start;
    const end = dice.chance(0.3) ? (dice.chance(0.5) ? callout(kit) : figure(kit, narrow, height * 0.2)) : '';
    return stack(textFlow(kit, { ...matter, columns: 1, start }, narrow, height * dice.between(0.3, 1)) + end);
  });
  return row(columns.join(''), gutterOf(kit));
};

/** A quotation or a figure lies across the gutter, and both columns wrap round it. It is read after them. */
export const straddled: Layout = (kit, matter) => {
  const { dice, width, height } = kit;
  const [wide, tall, top] = [width * dice.between(0.3, 0.42), dice.between(190, 240), height * dice.between(0.05, 0.2)];
  const reach = (wide - gutterOf(kit)) / 2 + 12;
  const column = (side: string, start: string): string => {
    const hole = box('', `float:${side};width:${reach}px;height:${top + tall}px;shape-outside:inset(${top}px 0 0 0)`);
    return stack(flow(hole + start + fill(kit, { paragraph: 1 }, width / 2, height)));
  };
  const middle = flow(dice.chance(0.6) ? pullQuote(kit) : figure(kit, wide, tall * 0.55));
  const placed = box(
    middle,
    `position:absolute;display:flex;flex-direction:column;left:${(width - wide) / 2}px;top:${top + 14}px;width:${wide}px;height:${tall - 20}px`,
  );
  return row(
    column('right', matter.start ?? runOn(kit)) + column('left', runOn(kit)) + placed,
    gutterOf(kit),
    'position:relative',
  );
};

/** A panel with columns of its own lies across the page, over or under the text. */
export const panelled: Layout = (kit, matter) => {
  const { dice, width, height } = kit;
  const columns = dice.whole(1, 3);
  const inside = textFlow(
    kit,
    { ...matter, mix: { paragraph: 3, short: 1, list: 1 }, columns, start: '' },
    width,
    height * 0.25,
    'column-fill:balance',
  );
  const panel = box(
    panelHeading(kit) + inside,
    `display:flex;flex-direction:column;height:${height * dice.between(0.18, 0.32)}px;margin-block:1em;font-size:.92em;${panelStyle(kit)}`,
  );
  const text = textFlow(kit, matter, width, height * 0.75);
  return matter.start === undefined && dice.chance(0.35) ? panel + text : text + panel;
};

/** One article ends with its references, and the next starts on the same page. */
export const nextArticle: Layout = (kit, matter) => {
  const { dice, width, height } = kit;
  const share = dice.between(0.12, 0.35);
  const start = maybe(dice, 0.5, runOn(kit) + heading(kit, 1, oneOf(dice, 'References|REFERENCES|Literatur')));
  const ending = textFlow(
    kit,
    { ...matter, mix: { reference: 1 }, start },
    width,
    height * share,
    `flex:0 0 ${height * share}px`,
  );
  const rule = box('', `margin-block:1em;${maybe(dice, 0.6, 'border-top:1px solid #000')}`);
  const next = textFlow(
    kit,
    { ...matter, start: maybe(dice, 0.4, abstract(kit)) + paragraph(kit) },
    width,
    height * 0.6,
  );
  return ending + rule + titleBlock(kit, `font-size:${dice.between(1.2, 1.8)}em`) + next;
};

/** Two facing pages on one sheet. */
export const spread: Layout = (kit, matter) => {
  const spine = kit.dice.between(50, 120);
  const side = (start?: string): string => stack(textFlow(kit, { ...matter, start }, (kit.width - spine) / 2));
  return row(side(matter.start) + side(), spine);
};

export const slide: Layout = (kit) => {
  const { dice, width, height } = kit;
  const points = (): string => flow(list(kit, 2, 5));
  const body = dice.chance(0.6)
    ? points()
    : row(stack(points()) + stack(flow(figure(kit, width * 0.45, height * 0.4))), 30);
  return heading(kit, 0, kit.writer.title(2, 7), `font-size:${dice.between(1.3, 1.9)}em;margin:0 0 .6em`) + body;
};
