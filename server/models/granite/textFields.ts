import type { Cell } from '../../core/block';
import { grow, holdsCentreOf, scaleBox, shareInside, type Box } from '../../core/geometry';
import { draftedText, type LayoutHints } from '../../core/layoutHints';
import type { FieldFinder, Passage } from '../../decode/drafters/text';
import { joinWords, stripMarks } from '../../text/text';
import { minBy } from '../../util/collections';
import { toOtsl } from '../markup/otsl';
import { splitAtTags, type Vocabulary } from '../reading/vocabulary';
import { ELEMENTS, OPEN_LOCATIONS, type GridStep } from './elements';
import type { Grammar } from './grammar';

// The model's boxes miss their words by up to this many steps of the grid.
const SLACK = 2;
/** Two boxes are the same region if this share of each lies in the other. */
const SAME_BOX = 0.7;
const BULLET = /^[^\p{L}\p{N}\s("'[]\s+/u;
// The model writes these in ASCII.
const RESPELLINGS: [RegExp, string][] = [
  [/[‘’“”]/g, "'"],
  [/[–—−]/g, '-'],
  [/•/g, '·'],
];

export interface Drafts {
  hints: LayoutHints;
  /** The model has read these boxes before. Their text is a better draft than the analysis's. */
  readings: LayoutHints['blocks'];
  step: GridStep;
}

/** Finds the box that a branch is writing in, and the text that is expected there. */
export function fieldFinder(vocabulary: Vocabulary, grammar: Grammar, { hints, readings, step }: Drafts): FieldFinder {
  const known = new Map<string, Passage[]>();
  return (tokens) => {
    const open = grammar.openElement(tokens);
    const kind = open && ELEMENTS.get(open.name);
    if (!open || kind === 'figure') return undefined;
    const pieces = splitAtTags(vocabulary, tokens.slice(open.start));
    const header = OPEN_LOCATIONS.exec(pieces[0].text);
    if (!header) return undefined;

    const [left, top, right, bottom] = header.slice(1, 5).map(Number);
    const key = `${open.name} ${[left, top, right, bottom].join()}`;
    const passages =
      known.get(key) ?? passagesOf(open.name, scaleBox(grow([left, top, right, bottom], SLACK), ...step));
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

  function passagesOf(name: string, box: Box): Passage[] {
    const closing = vocabulary.tag(`</${name}>`);
    const lines = hints.lines
      .map((words) => respell(joinWords(words.filter((word) => holdsCentreOf(box, word.box)).map(draftedText))))
      .filter(Boolean);
    const isThere = (other: Box): boolean =>
      shareInside(box, other) > SAME_BOX &&
      shareInside(grow(other, 2 * SLACK * step[0], 2 * SLACK * step[1]), box) > SAME_BOX;
    const [earlier, analysed] = [readings, hints.blocks].map((blocks) =>
      minBy(
        blocks.filter((block) => isThere(block.box) && (block.kind === 'table') === (name === 'otsl')),
        (block) => -shareInside(box, block.box),
      ),
    );
    if (earlier?.kind === 'table') return cellsOf(earlier.rows, closing, (text) => text);
    if (earlier) return [{ text: earlier.text, closing: [closing] }];
    if (analysed?.kind === 'table') return cellsOf(analysed.rows, closing, respell);
    if (name === 'otsl') return lines.map((text) => ({ text, closing: [vocabulary.tag('<fcel>')] }));
    if (name === 'formula') return [];
    if (name === 'code' && analysed?.kind === 'code') return [{ text: analysed.text, closing: [closing] }];
    const text = lines
      .join('\n')
      .replace(/(?<=\p{Ll})-\n(?=\p{Ll})/gu, '')
      .replaceAll('\n', ' ');
    return [{ text: name === 'list_item' ? text.replace(BULLET, '') : text, closing: [closing] }];
  }

  /** Makes a passage of each cell with text, which closes with all the tags up to the next such cell. */
  function cellsOf(rows: readonly Cell[][], closing: number, spell: (text: string) => string): Passage[] {
    const passages: { text: string; closing: number[] }[] = [];
    for (const { tag, text } of toOtsl(rows)) {
      passages.at(-1)?.closing.push(vocabulary.tag(tag));
      if (text !== '') passages.push({ text: spell(text), closing: [] });
    }
    passages.at(-1)?.closing.push(closing);
    return passages;
  }
}

function respell(text: string): string {
  return RESPELLINGS.reduce((result, [from, to]) => result.replace(from, to), stripMarks(text));
}
