// Slides, brochures, infographics and posters.
import type { Dice } from '../../../generator/dice';
import { oneOf, organisation, person } from '../../content/wording';
import type { HtmlTemplate } from '../../typeset/chromium';
import { PAPERS, type Paper } from '../design';
import { perKit, type Kit } from '../kit';
import { box, escape, maybe, region } from '../markup';
import { bitmapUrl, CHARTS, htmlFigure } from '../objects';
import { page, row, stack, type DocumentOptions } from '../page';
import { heading, listItem, title } from '../text';
import {
  abreast,
  column,
  bareTable,
  beside,
  callout,
  cards,
  chart,
  fill,
  habits,
  headed,
  illustration,
  keyFigures,
  linesIn,
  photo,
  prose,
  repeat,
  spaced,
  table,
  text,
  type Block,
  type Choice,
} from './blocks';
import { sized, template, type PageMaker } from './recipe';

const theme = perKit(({ dice, design }) => ({
  ground: dice.pick([
    '',
    '',
    `background:${design.tint}`,
    `background:url(${bitmapUrl(dice, 215, 255)}) 0 0/100% 100%`,
    `background:linear-gradient(${design.accent},${design.accent}) ${dice.pick(['0 0/14px 100%', '0 0/100% 10px', '0 100%/100% 10px'])} no-repeat`,
  ]),
  darkGround: dice.chance(0.25)
    ? `color:#fff;background:${dice.pick(['#1c2638', `url(${bitmapUrl(dice, 10, 80)}) 0 0/100% 100%`])}`
    : '',
  headingStyle: `font:${dice.pick([400, 700, 700])} ${dice.between(1.2, 2.1)}em/1.12 ${design.headFont};margin-bottom:${dice.between(0.3, 1)}em;text-align:${dice.pick(['left', 'left', 'center'])};
    ${dice.pick(['', '', `color:${design.accent}`, `color:${design.accent}`, `border-bottom:2px solid ${design.accent};padding-bottom:.2em`, `background:${design.accent};color:#fff;padding:.3em .5em`])}`,
  markers: dice.several(3, 3, () => oneOf(dice, '•|•|•|–|▪|►|✓|o|➢|»')),
  itemGap: dice.between(0.05, 0.8),
}));

const points: Block = (kit, width, height) => {
  const { dice, writer, design } = kit;
  const { markers, itemGap } = theme(kit);
  const [most, nestedShare, sort] = [
    dice.pick([5, 9, 18]),
    dice.pick([0, 0, 0.5]),
    dice.weighted({ bullets: 7, numbers: 1.2, bare: 1 }),
  ];
  const linesEach = Math.ceil((most * 4 * design.size) / 1.3 / width) + itemGap;
  const count = Math.max(2, Math.min(9, linesIn(kit, height) / linesEach));
  let [depth, number] = [0, 0];
  return repeat(kit, Math.ceil(count / 2), count, (at) => {
    depth = at && dice.chance(nestedShare) ? Math.min(2, dice.whole(1, depth + 1)) : 0;
    const [words, style] = [
      escape(writer.phrase(2, most)),
      `margin:0 0 ${itemGap}em ${1.6 * depth}em;font-size:${1 - 0.12 * depth}em`,
    ];
    if (sort === 'bare' && !depth) return region('text', words, `${style};margin-bottom:.8em`);
    return listItem(sort === 'numbers' && !depth ? `${++number}.` : markers[depth], words, 1.3, style);
  });
};

const cardHeading = ({ writer }: Kit): string =>
  region('heading', escape(writer.title(1, 3)), 'font-weight:700;font-size:1.1em;line-height:1.15;margin-bottom:.35em');
const headedPoints: Block = (kit, width, height) => cardHeading(kit) + points(kit, width, height - 2 * kit.design.size);

const cardDeck: Block = (kit, width, height) => {
  const { dice, writer, design } = kit;
  const across = Math.max(1, Math.min(dice.whole(2, 4), Math.floor(width / design.size / 10)));
  const down = height > 15 * design.size ? dice.whole(1, 2) : 1;
  const [top, hasPoints] = [
    dice.weighted({ none: 3, icon: 2, number: 1.5, photo: down > 1 ? 0 : 2 }),
    down === 1 && dice.chance(0.35),
  ];
  const card = (at: number): string => {
    const tops = {
      none: () => '',
      icon: () => box('', `display:inline-block;width:2em;height:2em;border-radius:50%;background:${design.accent}`),
      number: () => text(`0${at + 1}`, 'font-size:1.7em;font-weight:700'),
      photo: () => photo(kit, width / across - 40, height / 3),
    };
    return (
      tops[top]() +
      cardHeading(kit) +
      (hasPoints ? box(points(kit, width / across, height / 2), 'text-align:left') : text(writer.phrase(5, 20 / down)))
    );
  };
  return box(cards(kit, across, down, card), `font-size:${dice.between(0.7, 0.9)}em`);
};

const labelledRows: Block = (kit, _width, height) => {
  const { writer, design } = kit;
  const name = (): string =>
    region(
      'heading',
      escape(writer.title(1, 2)),
      `background:${design.accent};color:#fff;font-weight:700;padding:.6em;overflow-wrap:anywhere`,
    );
  return repeat(kit, 2, Math.max(2, linesIn(kit, height) / 3.5), () =>
    abreast([name(), text(writer.phrase(8, 24))], 20, [1, 3], 'margin-bottom:.8em;font-size:.85em'),
  );
};

const drawing =
  (sorts?: typeof CHARTS): Block =>
  (kit, width, height) =>
    htmlFigure(
      kit.dice,
      kit.writer,
      width * kit.dice.between(0.8, 1),
      Math.min(width, height * kit.dice.between(0.7, 0.88)),
      sorts,
    ) + maybe(kit.dice, 0.3, text(`Source: ${kit.writer.title(2, 6)}`, `${habits(kit).noteStyle};font-size:.6em`));
const slideTable: Block = (kit, width, height) => spaced(kit, bareTable()(kit, width, 0.8 * height));

function cover(kit: Kit, index: number): string {
  const { dice, writer } = kit;
  const body =
    title(kit, writer.title(2, 9)) +
    maybe(dice, 0.6, text(writer.phrase(3, 10), 'font-size:1.15em;margin-bottom:1em')) +
    text([person(dice, writer), dice.chance(0.5) ? writer.date() : organisation(dice, writer)]);
  return page(kit, index, box(body, `margin:auto 0;text-align:${dice.pick(['left', 'center'])}`), {
    furniture: 'none',
    style: theme(kit).ground,
  });
}

/** Tables and charts need a light ground, so only a deck that `mayBeDark` gets a dark one. */
const deck =
  (mayBeDark: boolean, ...blocks: Block[]): PageMaker =>
  (kit, index) => {
    const { dice, writer, design, width, height } = kit;
    if (index % 4 === 0 && dice.chance(0.35)) return cover(kit, index);
    const { ground, darkGround, headingStyle } = theme(kit);
    const isDark = mayBeDark && darkGround !== '';
    const words = dice.chance(0.7) ? writer.title(1, 6) : writer.phrase(6, 14);
    const top = maybe(dice, 0.93, region('heading', escape(words), `${headingStyle};${isDark ? 'color:#fff' : ''}`));
    const lead = maybe(dice, 0.2, text(writer.phrase(5, 18), 'margin-bottom:.7em'));
    const body = dice.pick(blocks)(kit, width, height - design.size * (lead ? 7.5 : 5.5));
    const foot = dice.pick([
      undefined,
      '',
      box(`${index + 2}`, `font-size:12px;text-align:${dice.pick(['right', 'right', 'center', 'left'])}`),
    ]);
    return page(kit, index, top + lead + column(body), {
      head: '',
      foot: isDark ? (foot ?? '') : foot,
      style: isDark ? darkGround : ground,
    });
  };

const screen = (dice: Dice): DocumentOptions => ({
  paper: dice.pick<Paper>([
    [960, 540],
    [960, 540],
    [960, 720],
    [1122, 794],
  ]),
  design: (fonts) => {
    const [side, bodyFont] = [dice.between(30, 80), dice.chance(0.85) ? fonts.sans : fonts.serif];
    return {
      bodyFont,
      size: dice.between(15, 26),
      leading: dice.between(1.1, 1.35),
      justified: false,
      indent: 0,
      gap: 0.7,
      margins: { top: dice.between(16, 55), right: side, bottom: dice.between(14, 40), left: side },
    };
  },
});

/** Panels are read one after the other, under a title that may span them. */
const panels =
  (count: number, hasBanner: boolean, choices: Choice[]): PageMaker =>
  (kit, index) => {
    const { dice, writer, design, width, height } = kit;
    const gutter = dice.between(22, 56);
    const authors = dice.several(2, 5, () => person(dice, writer)).join(', ');
    const banner = hasBanner
      ? box(title(kit) + text([authors, organisation(dice, writer)]), 'text-align:center;margin-bottom:1.2em')
      : '';
    const panel = (): string =>
      stack(
        column(heading(kit) + fill(kit, (width - gutter * (count - 1)) / count - 20, 0.85 * height, choices)),
        undefined,
        maybe(dice, 0.3, `background:${design.tint};padding:10px`),
      );
    return page(kit, index, banner + row(repeat(kit, count, count, panel), gutter), {
      furniture: dice.chance(0.75) ? 'none' : undefined,
    });
  };

const infographic: PageMaker = (kit, index) => {
  const body = fill(kit, kit.width, kit.height - 80, [
    [headed(keyFigures), 2, 140, 260],
    [headed(cardDeck), 3, 170, 280],
    [beside(drawing(), headedPoints), 2, 170, 240],
    [labelledRows, 1, 140, 240],
    [photo, 0.6, 120, 220],
  ]);
  return page(kit, index, column(maybe(kit.dice, 0.7, title(kit)) + body), { style: theme(kit).ground });
};

const LEAFLET: Choice[] = [
  [headed(prose), 3, 90, 180],
  [headed(points), 2, 100, 190],
  [photo, 2, 100, 200],
  [callout, 0.7, 110, 170],
  [keyFigures, 0.5, 100, 120],
];
const POSTER: Choice[] = [
  [headed(prose), 3, 90, 200],
  [headed(points), 2, 100, 190],
  [illustration, 3, 180, 280],
  [table('results'), 1.2, 150, 240],
];

export const SLIDES: HtmlTemplate[] = [
  template('bullets', 'slides', deck(true, points, points, points, beside(points, photo), prose), screen),
  template(
    'comparison',
    'slides',
    deck(true, beside(headedPoints), beside(points), labelledRows, beside(headedPoints, photo)),
    screen,
  ),
  template('cards', 'slides', deck(false, cardDeck, cardDeck, cardDeck, keyFigures), screen),
  template(
    'results',
    'slides',
    deck(false, drawing(CHARTS), beside(drawing(CHARTS)), beside(drawing(CHARTS), points), beside(chart), slideTable),
    screen,
  ),
  template(
    'lecture',
    'slides',
    deck(false, points, drawing(), beside(drawing(), points), slideTable, beside(slideTable, points)),
    screen,
  ),
  template('infographic', 'slides', infographic, sized(12, 16, { pagesPerDesign: 1 })),
  template(
    'brochure',
    'slides',
    panels(3, false, LEAFLET),
    sized(11.5, 15, { paper: PAPERS.landscape, pagesPerDesign: 1 }),
  ),
  template('poster', 'slides', panels(3, true, POSTER), sized(11.5, 15, { paper: [1400, 990], pagesPerDesign: 1 })),
];
