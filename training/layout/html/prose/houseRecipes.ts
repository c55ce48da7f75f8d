// The documents of small publishers and offices, as the web has them. Their furniture is in a house style.
import type { Dice } from '../../../generator/dice';
import type { Genre } from '../../labels';
import { PAPERS, typedHeadings, type Design } from '../design';
import type { Mix } from './fill';
import { nextArticle, panelled, ragged, shortEnds, slide, sparse, spread, straddled } from './houseLayouts';
import { coverSheet, officeDocument, publishedArticle, typedArticle } from './houseOpenings';
import { backMatter, banded, inset, plain, plates, sidebar } from './layouts';
import { chapter, cover, feature } from './openings';
import { ARTICLE, dense, ESSAY, EUROPEAN, FEATURE, MANUAL, REPORT, type Recipe } from './recipes';

const margins = (dice: Dice, least: number, most: number): Design['margins'] => {
  const side = dice.between(55, 115);
  return {
    top: dice.between(least, most),
    right: side,
    bottom: dice.between(least, most),
    left: side * dice.between(1, 1.25),
  };
};
const wordProcessed = (dice: Dice): Partial<Design> => ({
  size: dice.pick([13.3, 14.7, 14.7, 16, 16]),
  leading: dice.pick([1.15, 1.15, 1.22, 1.35, 1.7]),
  margins: margins(dice, 50, 120),
  ...(dice.chance(0.6) && { accent: '#000' }),
  ...(dice.chance(0.75) && { headings: typedHeadings(dice) }),
});
const typeset = (dice: Dice): Partial<Design> => ({
  ...dense(dice),
  ...(dice.chance(0.3) && { gutter: dice.between(0.7, 1.1) }),
  ...(dice.chance(0.4) && { headings: typedHeadings(dice) }),
});
const proof = (dice: Dice): Partial<Design> => {
  const [x, y] = [dice.between(35, 120), dice.between(40, 150)];
  return { ...dense(dice), trim: [x, y], margins: { top: y + 55, right: x + 50, bottom: y + 55, left: x + 50 } };
};

const OFFICE_MIX: Mix = { ...REPORT, heading: 5, short: 3, emphatic: 0.7, fields: 0.6, signOff: 0.2 };
const LANGUAGES = ['', '', '', '', '', '', '', '', '', '', '', '', ...EUROPEAN];
const HOUSE = { furniture: ['house'], pagesPerDesign: 1, languages: LANGUAGES } satisfies Partial<Recipe>;
const PAPER: Recipe = { ...HOUSE, mix: ARTICLE, columns: [2], notes: 0.12, design: typeset };
const OFFICE: Recipe = {
  ...HOUSE,
  mix: OFFICE_MIX,
  layouts: [plain, plain, shortEnds, sparse],
  notes: 0.1,
  design: wordProcessed,
};
const BARE: Recipe = {
  ...OFFICE,
  layouts: [shortEnds],
  furniture: ['none', 'none', 'number'],
  design: (dice) => ({ ...wordProcessed(dice), margins: margins(dice, 22, 100) }),
};

export const HOUSE_RECIPES: Partial<Record<Genre, Record<string, Recipe>>> = {
  paper: {
    masthead: { ...PAPER, columns: [1, 2, 2], opens: [publishedArticle, 1] },
    typedMasthead: {
      ...PAPER,
      opens: [typedArticle, 1],
      design: (dice) => ({ ...wordProcessed(dice), leading: 1.17 }),
    },
    regional: { ...PAPER, columns: [1, 2], layouts: [plain, plain, backMatter, shortEnds], design: wordProcessed },
    published: { ...PAPER, layouts: [plain, plain, backMatter, ragged, shortEnds, sparse] },
    correspondence: { ...PAPER, columns: [2, 2, 3], layouts: [nextArticle, nextArticle, panelled, banded] },
    abstracts: { ...PAPER, mix: { meetingAbstract: 1 }, columns: [1, 2, 2, 3], opens: [coverSheet, 0.4], notes: 0 },
    proof: { ...PAPER, columns: [1, 2], layouts: [plain, plain, backMatter], notes: 0.3, design: proof },
  },
  book: {
    thesis: {
      ...OFFICE,
      mix: ARTICLE,
      layouts: [plain, plain, shortEnds, plates, backMatter, sparse],
      opens: [chapter, 0.15],
      notes: 0.25,
    },
    monograph: { ...HOUSE, mix: ESSAY, papers: [PAPERS.royal, PAPERS.trade], notes: 0.5, design: typeset },
    bare: { ...BARE, mix: ARTICLE, columns: [1, 1, 2] },
  },
  manual: {
    dataSheet: {
      ...OFFICE,
      mix: { ...MANUAL, fields: 3, table: 2 },
      columns: [1, 1, 2],
      opens: [officeDocument, 0.45],
      design: typeset,
    },
    catalogue: { ...OFFICE, columns: [1, 2, 2, 3], layouts: [ragged, ragged, plain, sparse], design: typeset },
  },
  magazine: {
    feature: {
      ...PAPER,
      mix: FEATURE,
      columns: [2, 3],
      layouts: [straddled, panelled, ragged, inset, sidebar],
      notes: 0,
    },
    spread: { ...PAPER, mix: FEATURE, columns: [1, 2], layouts: [spread], papers: [PAPERS.landscape], notes: 0 },
  },
  transcript: {
    filing: { ...OFFICE, mix: { paragraph: 4, clause: 4, heading: 2, quotation: 1, signOff: 0.3 }, notes: 0.35 },
  },
  letter: {
    headed: { ...OFFICE, layouts: [plain, plain, sparse], opens: [officeDocument, 1] },
    minutes: {
      ...OFFICE,
      mix: { ...OFFICE_MIX, clause: 3, figure: 0 },
      layouts: [plain, sparse],
      opens: [officeDocument, 0.5],
    },
  },
  report: {
    office: { ...OFFICE, opens: [cover, 0.08] },
    designed: {
      ...OFFICE,
      columns: [1, 2],
      layouts: [plain, sidebar, panelled, sparse],
      opens: [feature, 0.1],
      design: typeset,
    },
    bare: BARE,
  },
  slides: {
    lecture: {
      ...HOUSE,
      mix: {},
      layouts: [slide],
      papers: [
        [960, 720],
        [1122, 794],
      ],
      design: (dice) => ({ size: dice.between(20, 28), leading: 1.2, justified: false }),
    },
  },
};
