import { textOf, type Block, type Content } from '../../core/block';
import { WHOLE_PAGE, type Box } from '../../core/geometry';
import type { Flag } from '../../core/page';
import { stripMarks } from '../../text/text';
import { isTableTag, parseOtsl } from '../markup/otsl';
import type { Piece } from '../reading/vocabulary';
import { ELEMENTS, GRID, GROUPS, LISTS, LOCATIONS, readTag, type ElementKind } from './elements';

const CUT_HEADER = /^(<loc_\d+>)*(<(loc(_\d*)?)?)?$/;
// Markup that the model spells as text: a section row's cell, and the numbered keys of a form.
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
  /** The first holds the header. The rest are a table's cells. */
  pieces: Piece[];
  list: { depth: number; number?: number };
  /** A caption is written inside its table or figure. */
  owner?: Element;
}

/** Boxes are on 0..1 of the grid. Returns all the text that it can, in reading order, with a `malformed` flag on what was broken. It never throws. */
export function parseDocTags(pieces: readonly Piece[]): Block[] {
  const blocks = new Map<Element, Block>();
  const ordered: Block[] = [];
  for (const element of gather(pieces)) {
    const block = toBlock(element);
    if (!block) continue;
    blocks.set(element, block);
    const owner = element.owner && blocks.get(element.owner);
    const isAboveOwner = owner && block.box[1] < owner.box[1];
    ordered.splice(isAboveOwner ? ordered.indexOf(owner) : ordered.length, 0, block);
  }
  return ordered;
}

function gather(pieces: readonly Piece[]): Element[] {
  const elements: Element[] = [];
  const lists: { ordered: boolean; count: number }[] = [];
  let open: Element | undefined;
  const start = (name: string, kind: ElementKind, text: string): Element => {
    const list = kind === 'list' ? lists.at(-1) : undefined;
    const number = list?.ordered ? ++list.count : undefined;
    const owner = kind === 'caption' ? open : undefined;
    elements.push({
      name,
      kind,
      pieces: [{ tag: '', text }],
      list: { depth: Math.max(0, lists.length - 1), number },
      owner,
    });
    return elements[elements.length - 1];
  };

  for (const piece of pieces.map(({ tag, text }) => ({ tag, text: stripMarks(text) }))) {
    const { name, closes } = readTag(piece.tag);
    const kind = ELEMENTS.get(name);
    const startsRegion = kind && !closes && LOCATIONS.test(piece.text);
    if (open?.kind === 'code' && !startsRegion && !ENDS_CODE.has(piece.tag)) {
      // A listing of HTML holds tags such as <title>.
      open.pieces[0].text += piece.tag + piece.text;
    } else if (kind && !closes) {
      open = start(name, kind, piece.text);
    } else if (isTableTag(piece.tag)) {
      if (open?.kind !== 'table' && open?.kind !== 'figure') open = start('otsl', 'table', '');
      open.pieces.push(...splitSectionRows(piece));
    } else {
      if (kind) open = open?.owner;
      if (LISTS.has(name) && closes) lists.pop();
      if (LISTS.has(name) && !closes) lists.push({ ordered: name === 'ordered_list', count: 0 });
      const text = FORM_TAG.test(piece.tag) ? piece.text.replace(/^\d+>/, '') : piece.text;
      if (text.replace(SPELT_TAGS, '').trim() === '') continue;
      if (open) open.pieces[open.pieces.length - 1].text += ` ${text}`;
      else start('text', 'text', text);
    }
  }
  return elements;
}

function splitSectionRows({ tag, text }: Piece): Piece[] {
  return text.split('<srow>').map((part, index) => ({ tag: index > 0 ? '<fcel>' : tag, text: part }));
}

function toBlock(element: Element): Block | undefined {
  const [{ text: head }, ...cells] = element.pieces;
  const header = LOCATIONS.exec(head);
  if (!header && cells.length === 0 && CUT_HEADER.test(head)) return undefined;
  const flags: Flag[] = header
    ? []
    : [{ code: 'malformed', message: 'The model gave this text no place on the page.' }];
  const body = head.slice(header?.[0].length ?? 0);
  const content = readContent(element, body, cells, flags);
  const isEmpty = textOf(content) === '';
  // A form only groups other elements, and a checkbox or a figure says something without text.
  if (isEmpty && GROUPS.has(element.name)) return undefined;
  if (isEmpty && content.kind !== 'figure' && content.kind !== 'checkbox') {
    flags.push({ code: 'omitted', message: 'The model found this region, and read nothing in it.' });
  }
  return { ...content, box: header ? toBox(header.slice(1).map(Number)) : WHOLE_PAGE, flags, reader: 'model' };
}

function readContent({ name, kind, list }: Element, body: string, cells: Piece[], flags: Flag[]): Content {
  const clean = (text: string): string =>
    text
      .replace(SPELT_TAGS, '')
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim();
  const readTable = (pieces: Piece[]): ReturnType<typeof parseOtsl>['rows'] => {
    const { rows, ragged } = parseOtsl(pieces.map(({ tag, text }) => ({ tag, text: clean(text) })));
    if (ragged)
      flags.push({
        code: 'malformed',
        message: "The table's rows do not line up, so cells may be in the wrong column.",
      });
    return rows;
  };
  switch (kind) {
    case 'table':
      return {
        kind,
        rows: readTable(
          clean(body) === ''
            ? cells
            : [...splitSectionRows({ tag: '<fcel>', text: body }).filter(({ text }) => text !== ''), ...cells],
        ),
      };
    case 'figure':
      return { kind, text: clean(body.replace(PICTURE_CLASSES, '')), rows: readTable(cells) };
    case 'code': {
      const language = LANGUAGE.exec(body)?.[1].toLowerCase() ?? '';
      return {
        kind,
        language: language === 'unknown' ? '' : language,
        text: body
          .replace(LANGUAGE, '')
          .replace(/(?![\n\t])\p{Cc}/gu, '')
          .trimEnd(),
      };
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

function toBox(numbers: number[]): Box {
  const [x1, y1, x2, y2] = numbers.map((number) => Math.min(1, number / GRID));
  return [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)];
}
