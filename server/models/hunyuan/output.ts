// Parses the forms in which the model gives text with boxes. Nothing here throws.
import { areaOf, type PageBox } from '../../core/geometry';
import { stripMarks } from '../../text/text';

const GRID = 1000;
const NO_TEXT = /^\s*图片中没有文字。?\s*$/;
const MARKUP = /<｜hy_[^｜]*｜>|<dir>\d*<\/dir>/g;
const PAIR = String.raw`\(\d+, ?\d+\), ?\(\d+, ?\d+\)`;
const [BOX_OPEN, BOX_CLOSE] = [110, 111].map((number) => `<｜hy_place▁holder▁no▁${number}｜>`);
const TAGGED_BOX = new RegExp(`${BOX_OPEN}([^<]*)(?:${BOX_CLOSE}|$)`, 'g');
const BARE_BOX = new RegExp(`(${PAIR})`, 'g');
/** A pair elsewhere in a line may be printed, or lie in a table's cell. */
const FIGURE = new RegExp(`(?:${BOX_OPEN}|^ *)(${PAIR})(?:${BOX_CLOSE})?(?:<｜hy_[^｜]*｜>)* *$`, 'gm');
const META = /<hy-meta>([^]*?)(?:<\/hy-meta>|$)/g;

const KEYS = '(?:layout_type|bbox|box|text)';
const JSON_START = new RegExp(String.raw`^\s*(?:\`\`\`\w*\s*)?\[?\s*(?=\{\s*"${KEYS}"\s*:)`);
const ITEM_START = new RegExp(String.raw`(?<=\}\s*,?\s*)(?=\{\s*"${KEYS}"\s*:)`);
/** A string ends only at a quote before another key or the item's end, since the model leaves some quotes bare. */
const MEMBER = new RegExp(
  String.raw`"(${KEYS})"\s*:\s*(?:"([^]*?)(?:"\s*(?=,\s*"${KEYS}"\s*:|\}[\s,\]\`]*(?:\{[^{}]{0,16})?$|,?\s*$)|$)|(\[[\d\s,.[\]]*))`,
  'g',
);
const ESCAPES: Record<string, string | undefined> = { n: '\n', t: '\t', r: '', '"': '"', '\\': '\\', '/': '/' };

export interface Item {
  label: string;
  /** The box is on 0..1 of the picture. */
  box?: PageBox;
  /** The text is Markdown. */
  text: string;
}

/** Parses a page in either layout form, or Markdown in which only figures have boxes. It may be cut short. */
export function parseItems(written: string): Item[] {
  if (JSON_START.test(written)) return jsonItems(written);
  if (!written.includes('<hy-meta>')) {
    return splitAt(written, FIGURE).flatMap(({ before, mark }) => [
      ...textItem(before),
      ...(mark ? [{ label: 'figure', box: boxIn(mark), text: '' }] : []),
    ]);
  }
  return splitAt(written, META).flatMap(({ before, mark }) => {
    if (mark === undefined) return textItem(before);
    const label = /<layout>([^<]*)/.exec(mark)?.[1];
    const corners = /<(?:quad|poly)>([^]*)<\/(?:quad|poly)>/.exec(mark)?.[1];
    return { label: label?.trim() ?? '', box: boxIn(corners ?? ''), text: cleaned(before) };
  });
}

/** Parses spotted lines. They come as JSON, with their special tokens, or without those from some servers. */
export function parseLines(written: string): { text: string; box: PageBox }[] {
  const items = JSON_START.test(written)
    ? jsonItems(written)
    : splitAt(written, written.includes(BOX_OPEN) ? TAGGED_BOX : BARE_BOX).map(({ before, mark = '' }) => ({
        text: cleaned(before),
        box: boxIn(mark),
      }));
  return items.flatMap(({ text, box }) => (box && text !== '' ? { text: text.replace(/\s+/g, ' '), box } : []));
}

/** Takes out the special tokens. The result is empty where the model says that there is no text. */
export function cleaned(written: string): string {
  return stripMarks(written).replace(TAGGED_BOX, '').replace(MARKUP, '').replace(NO_TEXT, '').trim();
}

/** Gives the box around any number of corners, however they are spelt. */
export function boxIn(corners: string): PageBox | undefined {
  const numbers = (corners.match(/\d+(\.\d+)?/g) ?? []).map((number) => Math.min(1, Number(number) / GRID));
  const [xs, ys] = [0, 1].map((axis) => numbers.filter((_, at) => at % 2 === axis).sort((a, b) => a - b));
  const box: PageBox = [xs[0], ys[0], xs[xs.length - 1], ys[ys.length - 1]];
  return areaOf(box) > 0 ? box : undefined;
}

function textItem(written: string): Item[] {
  const text = cleaned(written);
  return text === '' ? [] : [{ label: '', text }];
}

/** Gives each match's first group, with the text before it. The last part has no mark. */
function splitAt(written: string, marks: RegExp): { before: string; mark?: string }[] {
  const parts = written.split(marks);
  return parts.flatMap((before, at) => (at % 2 === 0 ? { before, mark: parts.at(at + 1) } : []));
}

function jsonItems(written: string): Item[] {
  return written.split(ITEM_START).flatMap((item) => {
    const members = new Map([...item.matchAll(MEMBER)].map(([, key, text, list]) => [key, text ?? list]));
    const box = boxIn(members.get('bbox') ?? members.get('box') ?? '');
    const text = cleaned(unescaped(members.get('text') ?? ''));
    return box || text !== '' ? { label: members.get('layout_type') ?? '', box, text } : [];
  });
}

/** Where LaTeX's backslashes were not doubled, `\times` and `\nu` are commands. */
function unescaped(text: string): string {
  const isBare = /\\[^ntr"/u]|\\[tr][a-z]|\\u(?![\da-f]{4})/i.test(text.replaceAll('\\\\', ''));
  return text.replace(isBare ? /\\("|n(?![a-z]))/g : /\\(u[\da-fA-F]{4}|.|$)/g, (whole, name: string) =>
    name.length > 1 ? String.fromCharCode(parseInt(name.slice(1), 16)) : (ESCAPES[name] ?? whole.slice(1)),
  );
}
