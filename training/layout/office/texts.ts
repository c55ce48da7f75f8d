// Text documents. One file holds several, each in a design of its own, because LibreOffice is slow to start.
import { BLACK, FIXED_CODES, withCode } from '../typeset/labelCodes';
import { Blocks } from './blocks';
import type { BlockName } from './blocks';
import { COLUMN_GAP, design } from './design';
import type { Traits } from './design';
import { element, hex, pt } from './odf';
import type { Odf } from './odf';
import { CLOSINGS, OPENINGS } from './openings';

export interface TextSort extends Traits {
  opening: keyof typeof OPENINGS;
  closing?: keyof typeof CLOSINGS;
  /** The most sections in one document. A section has a heading and a few blocks. */
  sections: number;
  headless?: boolean;
  /** The share of sentences that have a footnote. */
  notes?: number;
  blocks: Partial<Record<BlockName, number>>;
}

const REPORT = { paragraph: 8, runIn: 1, list: 3, table: 2, figure: 1 };
const ESSAY = { paragraph: 14, quote: 1, list: 1, table: 1, figure: 1 };

export const TEXT_SORTS: Record<string, TextSort> = {
  report: { genre: 'report', opening: 'cover', sections: 14, notes: 0.03, blocks: REPORT },
  briefing: { genre: 'report', opening: 'title', sections: 8, notes: 0.1, blocks: REPORT },
  policy: {
    genre: 'report',
    opening: 'title',
    sections: 10,
    blocks: { paragraph: 4, clauses: 2, list: 4, form: 1, table: 1 },
  },
  consultation: {
    genre: 'report',
    opening: 'none',
    sections: 8,
    notes: 0.15,
    blocks: { clauses: 6, paragraph: 2, quote: 1, table: 1 },
  },
  tender: {
    genre: 'report',
    opening: 'cover',
    sections: 12,
    blocks: { clauses: 3, table: 4, list: 2, paragraph: 3, form: 1 },
  },
  syllabus: {
    genre: 'report',
    opening: 'title',
    sections: 9,
    blocks: { fields: 2, runIn: 3, list: 3, table: 2, paragraph: 3 },
  },
  minutes: {
    genre: 'report',
    opening: 'meeting',
    closing: 'signature',
    sections: 8,
    blocks: { paragraph: 4, runIn: 2, clauses: 2, list: 2, table: 1 },
  },
  contract: {
    genre: 'report',
    opening: 'title',
    closing: 'signature',
    sections: 9,
    blocks: { clauses: 8, runIn: 1, paragraph: 2 },
  },
  annex: { genre: 'statistics', opening: 'none', landscape: true, sections: 4, blocks: { table: 8, paragraph: 1 } },
  bulletin: {
    genre: 'statistics',
    opening: 'title',
    sections: 7,
    notes: 0.04,
    blocks: { table: 5, figure: 2, paragraph: 4 },
  },
  thesis: {
    genre: 'book',
    opening: 'cover',
    closing: 'references',
    spaced: true,
    sections: 9,
    notes: 0.05,
    blocks: ESSAY,
  },
  essay: { genre: 'paper', opening: 'title', sections: 7, notes: 0.3, blocks: { paragraph: 10, quote: 1 } },
  manuscript: {
    genre: 'paper',
    opening: 'title',
    closing: 'references',
    spaced: true,
    lineNumbers: true,
    sections: 6,
    blocks: ESSAY,
  },
  journal: {
    genre: 'paper',
    opening: 'title',
    closing: 'references',
    sections: 9,
    notes: 0.02,
    blocks: { ...ESSAY, table: 3 },
  },
  proceedings: {
    genre: 'paper',
    opening: 'title',
    closing: 'references',
    columns: 2,
    sections: 12,
    blocks: { ...ESSAY, table: 2, figure: 2 },
  },
  newsletter: {
    genre: 'magazine',
    opening: 'title',
    columns: 3,
    sections: 12,
    blocks: { paragraph: 8, figure: 2, list: 1 },
  },
  bill: {
    genre: 'transcript',
    opening: 'title',
    spaced: true,
    lineNumbers: true,
    sections: 4,
    blocks: { clauses: 3, runIn: 1, paragraph: 2 },
  },
  hearing: {
    genre: 'transcript',
    opening: 'meeting',
    spaced: true,
    lineNumbers: true,
    headless: true,
    sections: 12,
    blocks: { speech: 1 },
  },
  letter: {
    genre: 'letter',
    opening: 'letter',
    closing: 'signature',
    headless: true,
    sections: 3,
    blocks: { paragraph: 10, list: 1, table: 0.5 },
  },
  memo: { genre: 'letter', opening: 'memo', sections: 4, notes: 0.03, blocks: REPORT },
  application: {
    genre: 'form',
    opening: 'title',
    closing: 'signature',
    sections: 6,
    blocks: { form: 7, paragraph: 2, list: 1, fields: 1 },
  },
  procedure: {
    genre: 'manual',
    opening: 'title',
    sections: 10,
    blocks: { list: 4, code: 3, paragraph: 4, figure: 2, table: 2, runIn: 1 },
  },
  cv: { genre: 'cv', opening: 'person', sections: 5, blocks: { entry: 6, list: 1, fields: 1 } },
};

/** A file ends with the document that brings it to this many sections, which fill about 25 pages. */
const SECTIONS_A_FILE = 40;

function textDocument(odf: Odf, sort: TextSort, sections: number): string {
  const { dice } = odf;
  const look = design(odf, sort);
  const blocks = new Blocks(odf, look, sort.genre, sort.notes ?? 0);
  const opening = blocks.gap(2, look.master) + OPENINGS[sort.opening](blocks);
  const section = (at: number): string => {
    const level = at ? dice.pick([0, 0, 1, 1, 2]) : 0;
    const heading = sort.headless
      ? ''
      : blocks.heading(level) + (level === 0 && dice.chance(0.2) ? blocks.heading(1) : '');
    return heading + dice.several(1, 4, () => blocks[dice.weighted(sort.blocks)]()).join('');
  };
  const body = dice.several(sections, sections, section).join('') + CLOSINGS[sort.closing ?? 'none'](blocks);
  if (!sort.columns) return opening + body;
  const columns = element('style:columns', { 'fo:column-count': sort.columns, 'fo:column-gap': pt(COLUMN_GAP) });
  const style = odf.style('section', element('style:section-properties', {}, columns));
  return opening + element('text:section', { 'text:style-name': style, 'text:name': odf.newName() }, body);
}

export function textFile(odf: Odf, sort: TextSort): string {
  const { dice } = odf;
  const characters = (name: string, properties: Record<string, string>): string =>
    element(
      'style:style',
      { 'style:name': name, 'style:family': 'text' },
      element('style:text-properties', properties),
    );
  odf.common.push(
    element('style:style', { 'style:name': 'Graphics', 'style:family': 'graphic' }),
    characters('Mark', { 'style:text-position': 'super 62%' }),
    characters('LineNumber', {
      'fo:color': hex(withCode(BLACK, FIXED_CODES.lineNumber)),
      'fo:font-size': pt(dice.whole(8, 12)),
    }),
    element('text:notes-configuration', {
      'text:note-class': 'footnote',
      'text:citation-style-name': dice.chance(0.8) ? 'Mark' : undefined,
      'text:citation-body-style-name': 'Mark',
      'style:num-format': '1',
    }),
    element('text:linenumbering-configuration', {
      'text:style-name': 'LineNumber',
      'text:number-lines': sort.lineNumbers ?? false,
      'text:increment': dice.pick([1, 1, 1, 5]),
      'text:offset': pt(dice.whole(10, 18)),
      'text:restart-on-page': dice.chance(0.5),
      'style:num-format': '1',
    }),
  );
  let body = '';
  for (let left = SECTIONS_A_FILE; left > 0;) {
    const sections = dice.whole(Math.ceil(sort.sections / 2), sort.sections);
    body += textDocument(odf, sort, sections);
    left -= sections;
  }
  return odf.file('text', body);
}
