import { textOf, type PageBlock, type Cell, type Content } from '../../core/block';
import { WHOLE_PAGE, type PageBox } from '../../core/geometry';
import type { Flag } from '../../core/page';
import { stripMarks } from '../../text/text';
import { isTableTag, parseOtsl } from '../markup/otsl';
import { NO_PLACE, NOTHING_READ, RAGGED } from '../reading/flags';
import type { TaggedText } from '../reading/vocabulary';
import { ELEMENTS, GRID, GROUPS, LISTS, LOCATIONS, readTag, type ElementKind } from './elements';

const CUT_HEADER = /^(<loc_\d+>)*(<(loc(_\d*)?)?)?$/;
// The model spells this markup as text: a section row's cell, and the numbered keys of a form.
const SPELT_TAGS = /<loc_\d+>|<\/?(srow|inline)>|<\/group>/g;
const FORM_TAG = /^<\/?(key|value|link)_$/;
const PICTURE_CLASSES = /^(<[a-z_]+>)+/;
// The model learnt some bullets by their codes in symbol fonts, where a disc is the letter l.
const SYMBOL_BULLET = /^(l(?= \p{Lu})|\p{Co}(?= ))/u;
const ENDS_CODE = new Set(['</code>', '</doctag>']);
const LANGUAGE = /^<_([^<>\n]*)_>/;

interface Element {
  name: string;
  kind: ElementKind;
  /** The first piece holds the header, and the rest are a table's cells. */
  pieces: TaggedText[];
  list: { depth: number; number?: number };
  /** A caption is written inside its table or figure. */
  owner?: Element;
}

/**
 * Gives all the text that it can, in reading order, with boxes on 0..1 of the grid. What was broken gets a `malformed`
 * flag, and it never throws.
 */
export function parseDocTags(pieces: readonly TaggedText[]): PageBlock[] {
  const gatherer = new Gatherer();
  for (const { tag, text } of pieces) gatherer.add({ tag, text: stripMarks(text) });
  const blocks = new Map<Element, PageBlock>();
  const ordered: PageBlock[] = [];
  for (const element of gatherer.elements) {
    const block = toBlock(element);
    if (!block) continue;
    blocks.set(element, block);
    const owner = element.owner && blocks.get(element.owner);
    const isAboveOwner = owner && block.box[1] < owner.box[1];
    ordered.splice(isAboveOwner ? ordered.indexOf(owner) : ordered.length, 0, block);
  }
  return ordered;
}

/** Sorts the pieces into elements, as they come. */
class Gatherer {
  readonly elements: Element[] = [];
  /** The lists that are open, outermost first. */
  readonly #lists: { isOrdered: boolean; count: number }[] = [];
  #open: Element | undefined;

  add(piece: TaggedText): void {
    const { name, closes } = readTag(piece.tag);
    const opened = closes ? undefined : ELEMENTS.get(name);
    const endsCode = ENDS_CODE.has(piece.tag) || (opened && LOCATIONS.test(piece.text));
    // A listing of HTML holds tags such as <title>.
    if (this.#open?.kind === 'code' && !endsCode) this.#open.pieces[0].text += piece.tag + piece.text;
    else if (opened) this.#open = this.#start(name, opened, piece.text);
    else if (isTableTag(piece.tag)) this.#addCell(piece);
    else {
      if (ELEMENTS.has(name)) this.#open = this.#open?.owner;
      if (LISTS.has(name) && closes) this.#lists.pop();
      if (LISTS.has(name) && !closes) this.#lists.push({ isOrdered: name === 'ordered_list', count: 0 });
      this.#addText(FORM_TAG.test(piece.tag) ? piece.text.replace(/^\d+>/, '') : piece.text);
    }
  }

  #addCell(piece: TaggedText): void {
    if (this.#open?.kind !== 'table' && this.#open?.kind !== 'figure') this.#open = this.#start('otsl', 'table', '');
    this.#open.pieces.push(...splitSectionRows(piece));
  }

  #addText(text: string): void {
    if (text.replace(SPELT_TAGS, '').trim() === '') return;
    if (this.#open) this.#open.pieces.at(-1)!.text += ` ${text}`;
    else this.#start('text', 'text', text);
  }

  #start(name: string, kind: ElementKind, text: string): Element {
    const inner = kind === 'list' ? this.#lists.at(-1) : undefined;
    const list = { depth: Math.max(0, this.#lists.length - 1), number: inner?.isOrdered ? ++inner.count : undefined };
    const owner = kind === 'caption' ? this.#open : undefined;
    const element = { name, kind, pieces: [{ tag: '', text }], list, owner };
    this.elements.push(element);
    return element;
  }
}

function splitSectionRows({ tag, text }: TaggedText): TaggedText[] {
  return text.split('<srow>').map((part, index) => ({ tag: index > 0 ? '<fcel>' : tag, text: part }));
}

function toBlock(element: Element): PageBlock | undefined {
  const [{ text: head }, ...cells] = element.pieces;
  const header = LOCATIONS.exec(head);
  if (!header && cells.length === 0 && CUT_HEADER.test(head)) return undefined;
  const flags = header ? [] : [NO_PLACE];
  const body = head.slice(header?.[0].length ?? 0);
  const content = readContent(element, body, cells, flags);
  const isEmpty = textOf(content) === '';
  // A form only groups other elements, and a checkbox or a figure says something without text.
  if (isEmpty && GROUPS.has(element.name)) return undefined;
  if (isEmpty && content.kind !== 'figure' && content.kind !== 'checkbox') flags.push(NOTHING_READ);
  return { ...content, box: header ? toBox(header.slice(1).map(Number)) : WHOLE_PAGE, flags, reader: 'model' };
}

function readContent({ name, kind, list }: Element, body: string, cells: TaggedText[], flags: Flag[]): Content {
  const clean = (text: string): string =>
    text
      .replace(SPELT_TAGS, '')
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim();
  const readTable = (pieces: TaggedText[]): Cell[][] => {
    const { rows, isRagged } = parseOtsl(pieces.map(({ tag, text }) => ({ tag, text: clean(text) })));
    if (isRagged) flags.push(RAGGED);
    return rows;
  };
  switch (kind) {
    case 'table': {
      // Text before the first cell's tag is a cell too.
      const first = clean(body) === '' ? [] : splitSectionRows({ tag: '<fcel>', text: body });
      return { kind, rows: readTable([...first.filter(({ text }) => text !== ''), ...cells]) };
    }
    case 'figure':
      return { kind, text: clean(body.replace(PICTURE_CLASSES, '')), rows: readTable(cells) };
    case 'code': {
      const language = LANGUAGE.exec(body)?.[1].toLowerCase() ?? '';
      const text = body.replace(LANGUAGE, '').replace(/(?![\n\t])\p{Cc}/gu, '');
      return { kind, language: language === 'unknown' ? '' : language, text: text.trimEnd() };
    }
    case 'heading':
      return { kind, text: clean(body), level: Number(name.at(-1)) };
    case 'list':
      return { kind, text: clean(body).replace(SYMBOL_BULLET, '•'), ...list };
    case 'checkbox':
      return { kind, text: clean(body), checked: name === 'checkbox_selected' };
    default:
      return { kind, text: clean(body) };
  }
}

function toBox(numbers: number[]): PageBox {
  const [x1, y1, x2, y2] = numbers.map((number) => Math.min(1, number / GRID));
  return [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)];
}
