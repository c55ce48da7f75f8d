// Each family of prose documents, as a choice of layouts, blocks and design.
import type { Dice } from '../../../generator/dice';
import type { Genre } from '../../labels';
import { PAPERS, type Design, type Fonts, type FurnitureStyle, type Paper } from '../design';
import type { Mix } from './fill';
import { journalOpening } from './journal';
import {
  backMatter,
  banded,
  cards,
  hangingHeadings,
  inset,
  numberedLines,
  plain,
  plates,
  sidebar,
  sideHeadings,
  type Layout,
} from './layouts';
import { frontPage, stories } from './newspaper';
import { chapter, cover, feature, letter, manuscript, memo, named, titled, type Opening } from './openings';

export interface Recipe {
  mix: Mix;
  /** Each page picks one. It is `plain` by default. */
  layouts?: Layout[];
  /** Each design picks one. It is 1 by default. */
  columns?: number[];
  /** An opening, and the share of pages that have it. */
  opens?: [Opening, number];
  /** The share of pages that have footnotes. */
  notes?: number;
  papers?: Paper[];
  languages?: string[];
  /** Each design picks one. */
  furniture?: FurnitureStyle[];
  pagesPerDesign?: number;
  design?: (dice: Dice, fonts: Fonts) => Partial<Design>;
}

export const ESSAY: Mix = { paragraph: 10, heading: 1.2, quotation: 1, short: 0.5 };
export const ARTICLE: Mix = { paragraph: 10, heading: 3.2, figure: 0.9, table: 0.5, list: 0.4, formula: 0.3 };
const SCIENCE: Mix = { ...ARTICLE, formula: 3, short: 1 };
const TEXTBOOK: Mix = { ...SCIENCE, formula: 1.5, list: 1.5, callout: 1.3, wrappedFigure: 1 };
export const REPORT: Mix = {
  paragraph: 8,
  short: 1.5,
  heading: 4,
  list: 2,
  figure: 0.8,
  table: 0.5,
  callout: 0.4,
  emphatic: 0.4,
  fields: 0.2,
};
export const MANUAL: Mix = { ...REPORT, paragraph: 3, short: 4, list: 3.5, callout: 1.3, figure: 1.2 };
const README: Mix = {
  paragraph: 1.5,
  short: 2,
  inlineCode: 3,
  heading: 4.5,
  code: 5,
  signature: 0.7,
  list: 1.7,
  table: 0.4,
  quotation: 0.3,
  figure: 0.2,
  rule: 0.15,
  emphatic: 0.2,
};
export const FEATURE: Mix = {
  paragraph: 10,
  short: 2,
  dialogue: 1,
  interview: 0.3,
  heading: 1.2,
  figure: 1,
  pullQuote: 0.6,
  callout: 0.3,
  wrappedFigure: 0.4,
};
const LETTER: Mix = { paragraph: 5, short: 3, list: 0.7, emphatic: 0.3 };
const NOTICES: Mix = { paragraph: 1, short: 5, heading: 3, fields: 1, list: 1, emphatic: 0.6 };

const JOURNALS = [PAPERS.a4, PAPERS.journal, PAPERS.letter];
const BOOKS = [PAPERS.royal, PAPERS.trade, PAPERS.a5];
export const EUROPEAN = ['deu_1996', 'fra', 'spa', 'pol', 'rus', 'ell_monotonic', 'vie'];
const EAST_ASIAN = ['cmn_hans', 'cmn_hans', 'cmn_hans', 'jpn', 'kor'];

export const dense = (dice: Dice): Partial<Design> => ({
  size: dice.between(11, 13.6),
  leading: dice.between(1.13, 1.38),
  justified: dice.chance(0.8),
  ...(dice.chance(0.75) && { gap: 0, indent: dice.between(0.8, 1.8) }),
});
const bookish = (dice: Dice, { serif }: Fonts): Partial<Design> => ({
  ...dense(dice),
  size: dice.between(12.5, 15),
  bodyFont: serif,
});
const doubleSpaced = (dice: Dice): Partial<Design> => ({
  size: dice.between(14, 16),
  leading: dice.between(1.65, 2.35),
  accent: '#000',
  margins: { top: 96, right: dice.between(70, 100), bottom: 96, left: dice.between(85, 130) },
  ...(dice.chance(0.6) && { gap: 0, indent: 3 }),
});
const typed = (dice: Dice, { mono }: Fonts): Partial<Design> => ({
  ...doubleSpaced(dice),
  bodyFont: mono,
  headFont: mono,
  justified: false,
});
const web = (dice: Dice, { sans }: Fonts): Partial<Design> => ({
  bodyFont: sans,
  leading: dice.between(1.3, 1.65),
  justified: false,
  indent: 0,
  gap: dice.between(0.6, 1.1),
});
const pandoc = (dice: Dice, { serif }: Fonts): Partial<Design> => {
  const side = dice.between(70, 175);
  const margins = { top: side, right: side, bottom: side, left: side };
  return {
    bodyFont: serif,
    headFont: serif,
    accent: '#000',
    leading: 1.2,
    justified: true,
    indent: 0,
    gap: 0.6,
    margins,
  };
};
const newsprint = (dice: Dice): Partial<Design> => ({
  ...dense(dice),
  size: dice.between(11.5, 13.5),
  margins: { top: 40, right: 38, bottom: 40, left: 38 },
});
const ideographic = (dice: Dice): Partial<Design> => ({
  justified: true,
  indent: 2,
  gap: dice.pick([0, 0, 0.6]),
  leading: dice.between(1.4, 1.9),
});

const JOURNAL: Recipe = {
  mix: ARTICLE,
  columns: [2],
  opens: [journalOpening, 0.3],
  notes: 0.08,
  papers: JOURNALS,
  design: dense,
};
const BOOK: Recipe = { mix: ESSAY, opens: [chapter, 0.2], notes: 0.2, papers: BOOKS, design: bookish };
const MAGAZINE: Recipe = {
  mix: FEATURE,
  columns: [2, 3, 3],
  layouts: [plain, inset],
  opens: [feature, 0.35],
  papers: JOURNALS,
  design: dense,
};
const NEWSPAPER: Recipe = {
  mix: FEATURE,
  layouts: [stories],
  columns: [3, 4, 4],
  opens: [frontPage, 0.15],
  design: newsprint,
};

export const RECIPES: Partial<Record<Genre, Record<string, Recipe>>> = {
  paper: {
    medical: { ...JOURNAL, layouts: [plain, plain, plain, backMatter] },
    science: { ...JOURNAL, mix: SCIENCE },
    letters: { ...JOURNAL, columns: [2, 3], layouts: [plain, inset, banded, backMatter] },
    openAccess: { ...JOURNAL, columns: [1], layouts: [plain, plain, hangingHeadings, backMatter], design: undefined },
    firstPages: { ...JOURNAL, columns: [1, 2, 2], opens: [journalOpening, 1] },
    references: {
      ...JOURNAL,
      mix: { reference: 1 },
      columns: [1, 2, 2, 2],
      opens: undefined,
      layouts: [backMatter, backMatter, banded],
    },
    law: { ...BOOK, notes: 0.95, opens: [journalOpening, 0.15] },
    humanities: { ...BOOK, notes: 0.5, opens: [journalOpening, 0.25], layouts: [plain, plain, backMatter] },
    proceedings: {
      ...JOURNAL,
      mix: { ...SCIENCE, code: 0.5, list: 1 },
      opens: [manuscript, 0.25],
      furniture: ['none', 'number', 'running'],
    },
    regional: { ...JOURNAL, columns: [1, 2], design: undefined, layouts: [plain, plain, backMatter] },
    european: { ...JOURNAL, columns: [1, 2], languages: EUROPEAN, notes: 0.3 },
    eastAsian: { ...JOURNAL, columns: [1, 2, 2], languages: EAST_ASIAN, design: ideographic },
    manuscript: {
      mix: ARTICLE,
      opens: [manuscript, 0.15],
      layouts: [plain, plain, plain, backMatter],
      design: doubleSpaced,
    },
    numberedManuscript: { mix: { paragraph: 3, heading: 1 }, layouts: [numberedLines], design: doubleSpaced },
  },
  book: {
    novel: { ...BOOK, mix: { paragraph: 5, dialogue: 5, short: 2, verse: 0.2, sceneBreak: 0.15 }, notes: 0 },
    monograph: { ...BOOK, mix: { ...ESSAY, figure: 0.4, verse: 0.3 }, notes: 0.5 },
    textbook: { mix: TEXTBOOK, layouts: [plain, sidebar, sidebar], opens: [chapter, 0.12] },
    schoolbook: { mix: { ...TEXTBOOK, clause: 1, exercise: 5 }, columns: [1, 2], layouts: [plain, banded, cards] },
    programming: { ...BOOK, mix: { ...README, paragraph: 5, heading: 2, callout: 0.6 }, papers: [PAPERS.royal] },
    thesis: {
      mix: SCIENCE,
      layouts: [plain, plain, plain, plates, backMatter],
      opens: [chapter, 0.2],
      notes: 0.2,
      design: doubleSpaced,
    },
    index: {
      ...BOOK,
      mix: { indexEntry: 1 },
      columns: [2, 2, 3],
      opens: [named('Index|Subject Index'), 0.3],
      notes: 0,
    },
    dictionary: {
      ...BOOK,
      mix: { dictionaryEntry: 1 },
      columns: [1, 2, 2],
      opens: [named('Glossary|A|M'), 0.15],
      notes: 0,
    },
    contents: {
      mix: { contentsEntry: 1 },
      opens: [named('Contents|Table of Contents|List of Figures'), 0.6],
      papers: [...BOOKS, PAPERS.a4, PAPERS.letter],
    },
    translated: { ...BOOK, languages: EUROPEAN },
    eastAsian: { ...BOOK, mix: TEXTBOOK, languages: EAST_ASIAN, design: ideographic },
  },
  manual: {
    product: {
      mix: MANUAL,
      layouts: [plain, hangingHeadings],
      opens: [chapter, 0.1],
      papers: [PAPERS.a4, PAPERS.letter, PAPERS.a5],
    },
    twoColumn: { mix: MANUAL, columns: [2], layouts: [plain, plain, banded], opens: [titled, 0.15] },
    sideHeadings: { mix: { ...MANUAL, code: 0.7 }, layouts: [sideHeadings] },
    software: { mix: { ...MANUAL, code: 3, inlineCode: 2 }, layouts: [plain, hangingHeadings], opens: [chapter, 0.1] },
    commands: {
      mix: { definition: 4, heading: 3, code: 2.5, inlineCode: 2, fields: 0.6, signature: 1.5 },
      layouts: [plain, hangingHeadings],
    },
    standard: { mix: { clause: 6, heading: 3, paragraph: 2, table: 0.5, list: 1 }, notes: 0.1, furniture: ['running'] },
    leaflet: { mix: MANUAL, columns: [2, 3, 4], papers: [PAPERS.landscape], languages: ['', '', ...EUROPEAN] },
  },
  readme: {
    github: { mix: README, opens: [titled, 0.3], design: web, furniture: ['none', 'none', 'number', 'browser'] },
    pandoc: { mix: README, opens: [titled, 0.3], design: pandoc, furniture: ['number', 'number', 'none'] },
    browser: {
      mix: { ...README, paragraph: 4, figure: 0.7 },
      layouts: [plain, plain, plain, sidebar],
      opens: [titled, 0.2],
      design: web,
      furniture: ['browser'],
    },
    tutorial: { mix: { ...README, code: 8, callout: 0.6 }, opens: [titled, 0.2] },
    notes: {
      mix: { ...README, list: 5, code: 2, table: 1 },
      opens: [titled, 0.3],
      furniture: ['none', 'number', 'running'],
    },
  },
  magazine: {
    feature: MAGAZINE,
    interview: { ...MAGAZINE, mix: { interview: 8, pullQuote: 0.7, figure: 0.7 } },
    wide: {
      ...MAGAZINE,
      columns: [3, 4],
      layouts: [plain, inset, cards],
      opens: undefined,
      papers: [PAPERS.landscape],
    },
    trade: { ...MAGAZINE, layouts: [plain, sidebar, banded, cards] },
    newsletter: {
      ...MAGAZINE,
      mix: { ...FEATURE, heading: 4, list: 1 },
      layouts: [sidebar, stories, cards, banded],
      design: undefined,
    },
    foreign: { ...MAGAZINE, languages: [...EUROPEAN, ...EAST_ASIAN], layouts: [plain, plain, sidebar] },
  },
  newspaper: {
    local: NEWSPAPER,
    tabloid: {
      ...NEWSPAPER,
      columns: [4, 5, 6],
      papers: [PAPERS.tabloid],
      design: (dice) => ({ ...newsprint(dice), size: dice.between(13.5, 15.5) }),
    },
    foreign: { ...NEWSPAPER, languages: [...EAST_ASIAN, 'deu_1996', 'spa'] },
    gazette: { mix: { ...NOTICES, paragraph: 5, clause: 1 }, columns: [2, 3, 3], notes: 0.2, design: dense },
  },
  transcript: {
    deposition: { mix: { speech: 1 }, layouts: [numberedLines], design: typed },
    pleading: { mix: { paragraph: 4, clause: 2, heading: 1.3 }, layouts: [numberedLines], design: doubleSpaced },
    hearing: { mix: { speech: 10, paragraph: 2, heading: 0.5 }, columns: [1, 1, 2], opens: [titled, 0.15] },
  },
  letter: {
    business: {
      mix: LETTER,
      opens: [letter, 0.85],
      design: (dice) => ({ leading: dice.between(1.12, 1.35), gap: dice.between(0.7, 1.2) }),
    },
    memo: { mix: { ...LETTER, heading: 1.5, clause: 1 }, opens: [memo, 0.6] },
    notice: { mix: NOTICES, opens: [titled, 0.6] },
  },
  report: {
    office: { mix: REPORT, layouts: [plain, plain, plain, hangingHeadings], opens: [titled, 0.2], notes: 0.15 },
    policy: { mix: { ...REPORT, clause: 5 }, opens: [cover, 0.12], notes: 0.5 },
    designed: {
      mix: { ...REPORT, pullQuote: 0.5, wrappedFigure: 0.6 },
      columns: [1, 2, 2],
      layouts: [plain, sidebar, cards, banded, sideHeadings],
      opens: [feature, 0.12],
      notes: 0.15,
    },
    contract: {
      mix: { clause: 8, heading: 2.5, paragraph: 2, emphatic: 0.5 },
      columns: [1, 1, 1, 2],
      opens: [titled, 0.15],
    },
    typescript: {
      mix: ESSAY,
      opens: [cover, 0.15],
      design: (dice, fonts) => ({ ...typed(dice, fonts), leading: dice.pick([1.15, 1.5, 2]) }),
    },
    foreign: { mix: REPORT, opens: [titled, 0.2], languages: [...EUROPEAN, ...EAST_ASIAN], notes: 0.15 },
  },
};
