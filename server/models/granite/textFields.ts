import type { FieldFinder, Passage } from '../../decode/drafters/text';
import { holdsCentreOf, onOneLine, type Box } from '../../document/geometry';
import type { TextRun } from '../../document/pageImage';
import { splitAtTags, type Vocabulary } from '../vocabulary';
import { ELEMENTS, GRID } from './elements';
import type { Grammar } from './grammar';

const HEADER = /^<loc_(\d+)><loc_(\d+)><loc_(\d+)><loc_(\d+)(>?)/;
// Steps of the model's grid by which its boxes miss.
const SLACK = 2;
const BULLET = /^[^\p{L}\p{N}\s("'[]\s+/u;
// The model writes these in ASCII.
const RESPELLINGS: [RegExp, string][] = [
  [/[‘’“”]/g, "'"],
  [/[–—−]/g, '-'],
  [/•/g, '·'],
];

/** Finds the box that a branch is writing in, and the PDF's own text inside it. The runs' boxes are on 0..1 of the tile grid. */
export function fieldFinder(vocabulary: Vocabulary, grammar: Grammar, runs: readonly TextRun[]): FieldFinder {
  const known = new Map<string, Passage[]>();
  return (tokens) => {
    const open = grammar.openElement(tokens);
    const kind = open && ELEMENTS.get(open.name);
    if (!open || kind === 'figure' || kind === 'formula') return undefined;
    const pieces = splitAtTags(vocabulary, tokens.slice(open.start));
    const header = HEADER.exec(pieces[0].text);
    if (!header) return undefined;

    const key = `${open.name} ${header.slice(1, 5).join()}`;
    const passages = known.get(key) ?? passagesOf(open.name, runsInside(header.slice(1, 5).map(Number)));
    known.set(key, passages);
    const written = pieces
      .map(({ text }) => text)
      .join('')
      .slice(header[0].length);
    if (kind !== 'table') return { passages, written, opener: header[5] ? undefined : '>' };
    const cell = pieces[pieces.length - 1];
    const startsCell = cell.text === '' && ['<fcel>', '<ched>', '<rhed>'].includes(cell.tag);
    if (startsCell) return { passages, written, opener: '' };
    return pieces.length > 1 && cell.text !== '' ? { passages, written } : undefined;
  };

  function runsInside([left, top, right, bottom]: number[]): TextRun[] {
    const box: Box = [(left - SLACK) / GRID, (top - SLACK) / GRID, (right + SLACK) / GRID, (bottom + SLACK) / GRID];
    return runs
      .filter((run) => holdsCentreOf(box, run.box))
      .map((run) => ({ ...run, text: RESPELLINGS.reduce((text, [from, to]) => text.replace(from, to), run.text) }));
  }

  function passagesOf(name: string, inside: TextRun[]): Passage[] {
    const closing = vocabulary.tag(`</${name}>`);
    if (name === 'otsl') return cellsOf(inside, closing);
    const text = inside
      .map((run) => run.text)
      .join('\n')
      .replace(/(?<=\p{Ll})-\n(?=\p{Ll})/gu, '')
      .replaceAll('\n', ' ');
    return [{ text: name === 'list_item' ? text.replace(BULLET, '') : text, closing: [closing] }];
  }

  /** Most files give a table's text cell by cell, so a run that lies under the last one goes on with its cell. */
  function cellsOf(inside: TextRun[], closing: number): Passage[] {
    const [cell, newRow] = [vocabulary.tag('<fcel>'), vocabulary.tag('<nl>')];
    const passages: Passage[] = [];
    let text = '';
    inside.forEach((run, index) => {
      const next = inside.at(index + 1);
      text += run.text;
      if (
        next &&
        !onOneLine(run.box, next.box) &&
        next.box[1] > run.box[1] &&
        next.box[0] < run.box[2] &&
        next.box[2] > run.box[0]
      ) {
        text += ' ';
        return;
      }
      passages.push({ text, closing: !next ? [newRow, closing] : next.box[0] < run.box[0] ? [newRow, cell] : [cell] });
      text = '';
    });
    return passages;
  }
}
