// Statistical publications and annual reports.
import type { HtmlTemplate } from '../../typeset/chromium';
import { PAPERS } from '../design';
import { flow, page, row, stack } from '../page';
import { footnotes, title } from '../text';
import {
  beside,
  bullets,
  callout,
  chart,
  fill,
  headed,
  headedTable,
  illustration,
  keyFigures,
  photo,
  prose,
  table,
  bareTable,
  spaced,
  column,
  type Block,
  type Choice,
} from './blocks';
import { bareChart, boxed, boxedText, official, officialAlone, stacked, typed } from './official';
import { sized, template, type PageMaker } from './recipe';

const WORDS: Choice[] = [
  [prose, 4, 40, 170],
  [headed(prose), 3, 80, 200],
  [bullets, 1.2, 60, 160],
  [callout, 0.4, 110, 220],
];
const FEW_WORDS: Choice[] = [
  [prose, 1.5, 20, 70],
  [headed(prose), 1, 60, 110],
];
const MIXED: Choice[] = [...WORDS, [table(), 5, 150, 420], [chart, 2, 200, 340]];
const ACCOUNTS: Choice[] = [
  ...FEW_WORDS,
  [headedTable('accounts'), 3, 130, 380],
  [(kit, width, height) => prose(kit, width, 20) + spaced(kit, bareTable('accounts')(kit, width, height)), 2, 120, 300],
];
const HIGHLIGHTS: Choice[] = [
  ...WORDS,
  [keyFigures, 3, 110, 260],
  [chart, 2, 180, 260],
  [photo, 1.5, 130, 260],
  [headedTable(), 2.5, 140, 280],
];
/** Tables come out shorter than their room, so a page is given more than fits. */
const OVERFILL = 1.08;

const columns =
  (count: number, choices: Choice[], across?: Block): PageMaker =>
  (kit, index) => {
    const { dice, width, height } = kit;
    const gutter = dice.between(16, 36);
    const opening = index === 0 && dice.chance(0.4) ? title(kit) : '';
    const wide = across
      ? flow(
          across(kit, width, dice.between(200, 480)),
          1,
          20,
          'flex:none;max-height:55%;margin-block:.8em;--table-breaks:auto',
        )
      : '';
    const room = height * count * (across ? 0.75 : dice.pick([OVERFILL, OVERFILL, OVERFILL, 0.7]));
    const blocks = fill(kit, (width - gutter * (count - 1)) / count, room, choices);
    const body = count > 1 ? flow(blocks, count, gutter) : column(blocks);
    return page(
      kit,
      index,
      opening + (dice.chance(0.6) ? wide + body : body + wide) + (dice.chance(0.15) ? footnotes(kit, 1, 3) : ''),
    );
  };

/** One table fills the page, and may have run on from the page before. */
const wholePage =
  (...sorts: Parameters<typeof table>[0][]): PageMaker =>
  (kit, index) =>
    page(
      kit,
      index,
      column(
        kit.dice.pick([table, table, headedTable, bareTable])(kit.dice.pick(sorts))(kit, kit.width, 1.5 * kit.height),
      ),
    );

const withSidebar: PageMaker = (kit, index) => {
  const { dice, width, height } = kit;
  const [side, gutter] = [width * dice.between(0.26, 0.36), dice.between(18, 40)];
  const parts = [
    stack(column(fill(kit, width - side - gutter, height, MIXED))),
    stack(
      flow(
        fill(kit, side, 0.8 * height, [
          [keyFigures, 2, 110, 330],
          [callout, 2, 150, 300],
          [chart, 1, 180, 240],
          [table('pairs'), 1, 140, 220],
        ]),
      ),
      side,
    ),
  ];
  return page(kit, index, row((dice.chance(0.6) ? parts : parts.reverse()).join(''), gutter));
};

const usual = sized(11, 15.5);
const small = sized(9.5, 13);
const landscape = sized(10.5, 14.5, { paper: PAPERS.landscape });
const chinese = sized(11.5, 15, { language: 'cmn_hans' });

export const REPORTS: HtmlTemplate[] = [
  template('agency', 'statistics', columns(1, MIXED), usual),
  template('bulletin', 'statistics', columns(2, MIXED), small),
  template('wide-table', 'statistics', columns(2, WORDS, table()), small),
  template('survey', 'statistics', columns(1, [...WORDS, [table('counts'), 7, 130, 330]]), usual),
  template('trial', 'statistics', columns(1, [...FEW_WORDS, [table('results'), 5, 180, 480]]), usual),
  template(
    'study',
    'statistics',
    columns(2, [...WORDS, [table('results'), 4, 150, 330], [illustration, 1, 200, 300]], table('results')),
    small,
  ),
  template(
    'appendix',
    'statistics',
    columns(1, [
      [table(), 3, 130, 350],
      [headedTable(), 2, 110, 280],
    ]),
    usual,
  ),
  template('yearbook', 'statistics', wholePage('counts', 'counts', 'records'), small),
  template('landscape', 'statistics', wholePage('counts', 'results', 'records', 'prose', 'ticks'), landscape),
  template(
    'action-plan',
    'statistics',
    columns(1, [...FEW_WORDS, [table('prose'), 3, 200, 500], [headedTable('prose'), 2, 160, 400]]),
    usual,
  ),
  template('register', 'statistics', wholePage('prose', 'records'), usual),
  template(
    'data-sheet',
    'statistics',
    columns(1, [
      ...FEW_WORDS,
      [headedTable('pairs'), 2, 100, 220],
      [headedTable('records'), 2, 120, 300],
      [beside(headedTable(), illustration), 1, 180, 280],
      [bullets, 1, 60, 120],
    ]),
    usual,
  ),
  template('charts', 'statistics', columns(1, [...WORDS, [chart, 5, 220, 380], [beside(chart), 3, 200, 300]]), usual),
  template(
    'side-by-side',
    'statistics',
    columns(1, [
      ...FEW_WORDS,
      [beside(table()), 2, 160, 320],
      [beside(table(), prose), 2, 160, 320],
      [beside(table(), chart), 1, 200, 300],
      [beside(chart, prose), 1, 200, 300],
    ]),
    small,
  ),
  template('fact-sheet', 'statistics', withSidebar, small),
  template('translated', 'statistics', columns(1, MIXED), (dice) => ({
    language: dice.pick(['deu_1996', 'fra', 'spa', 'pol', 'rus']),
  })),
  template('digest', 'statistics', columns(1, [[official('digest'), 1, 350, 900]]), small),
  template('digest-wide', 'statistics', columns(1, [[official(), 1, 300, 650]]), landscape),
  template('release', 'statistics', columns(1, [...WORDS, [official(), 9, 130, 400]]), usual),
  template('audit', 'statistics', columns(1, [...FEW_WORDS, [official('framework'), 4, 250, 700]]), usual),
  template(
    'boxes',
    'statistics',
    columns(1, [
      ...WORDS,
      [boxed('table', officialAlone()), 3, 170, 380],
      [boxed('table', bareTable()), 2, 170, 380],
      [boxed('figure', bareChart), 3, 240, 360],
      [boxedText, 2, 150, 320],
    ]),
    usual,
  ),
  template(
    'annex',
    'statistics',
    columns(1, [
      ...FEW_WORDS,
      [stacked, 3, 260, 560],
      [official('strip'), 2, 90, 130],
      [beside(official()), 1, 160, 320],
    ]),
    small,
  ),
  template('typewritten', 'statistics', columns(1, [...WORDS, [typed, 9, 180, 520]]), (dice) => ({
    design: ({ mono }) => ({ size: dice.between(11, 14), bodyFont: mono, headFont: mono, justified: false }),
  })),
  template('notes', 'annualReport', columns(1, ACCOUNTS), usual),
  template('balance-sheet', 'annualReport', wholePage('accounts'), usual),
  template('review', 'annualReport', columns(2, [...HIGHLIGHTS, ...ACCOUNTS]), small),
  template(
    'highlights',
    'annualReport',
    columns(1, [
      ...FEW_WORDS,
      [headed(keyFigures), 3, 130, 280],
      [beside(chart), 2, 190, 260],
      [beside(photo, headed(prose)), 1.5, 160, 260],
      [headedTable('accounts'), 2, 150, 280],
    ]),
    usual,
  ),
  template('spread', 'annualReport', columns(3, HIGHLIGHTS), landscape),
  template(
    'chinese',
    'annualReport',
    columns(1, [...FEW_WORDS, [headedTable(), 3, 120, 340], [headedTable('accounts'), 2, 120, 340]]),
    chinese,
  ),
  template('chinese-research', 'annualReport', withSidebar, chinese),
];
