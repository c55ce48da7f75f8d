// Lays out a chat from the top down. Its two sides look like two columns to the detector, and its names and times like furniture.
import type { DraftBlock, PagePrimitives } from '../../core/analysis';
import {
  areaOf,
  boxAround,
  centreX,
  centreY,
  holdsCentreOf,
  overlapY,
  topToBottom,
  widthOf,
  type Box,
} from '../../core/geometry';
import { isFromTextLayer, isLevel, lineOf, lineText, wordsOf, type Line } from '../../core/lines';
import { joinAcross, rowsOf } from '../../core/rows';
import { usualSize } from '../../extract/words';
import { median, minBy, partition, runsOf, shareOf } from '../../util/collections';
import { buildBlock } from '../assembler/blocks';
import { SURE } from '../detector';

const TIME = String.raw`\[?(?:(?:Today|Yesterday)(?: at)? ?|[\d/.-]{6,10},? )?\d{1,2}:\d\d(?: ?[AaPp]\.?[Mm]\.?)?\]?`;
// A message opens with a name of up to three words and its time.
const HEADER = new RegExp(String.raw`^[\p{L}@][\p{L}\d.'’_-]*(?: [\p{L}(][\p{L}.'’)-]*){0,2}[ ,·•—-]*${TIME}$`, 'u');
// What may stand beside a bubble: its time, an avatar's initials, or a status in type that is smaller by this ratio.
const TIME_OR_INITIALS = /\d:\d\d|^[ap]\.m\.$|^\D{1,2}$/;
const MAX_STATUS_SIZE = 0.88;
const MIN_MESSAGES = 3;
// In font sizes: how far apart aligned edges may be, the widest gap before a time, and the longest step between a paragraph's rows.
const REACH = { edge: 0.8, time: 2.5, row: 1.9 };
// A bubble takes at most this share of the chat's width, and is at most this many font sizes wider than its text.
const BUBBLE = { maxWidth: 0.9, maxPadding: 5 };
// The share of the words between the first bubble and the last that must be in one.
const MIN_SHARE_IN_BUBBLES = 0.6;
// With a larger share of its rows in several pieces, a page has columns, as a programme does, and is no chat.
const MAX_SPLIT_ROWS = 0.3;
// A row that leaves this many font sizes free, besides the next row's first word, was ended by its writer.
const MIN_ROOM = 1.5;

// Where bubbles have no names, only their side tells the speaker.
const SIDES = { left: '[Left side]', right: '[Right side]' };

interface Bubble {
  box: Box;
  side: keyof typeof SIDES;
}

interface Chat {
  /** What lies in it belongs to the chat. */
  box: Box;
  bubbles: Bubble[];
}

export const isChat = (page: PagePrimitives): boolean => findChat(page) !== undefined;

/** Has `layOut` lay out what is around a chat, or the whole page if it shows none. */
export function aroundChat(page: PagePrimitives, layOut: (page: PagePrimitives) => DraftBlock[]): DraftBlock[] {
  const chat = findChat(page);
  if (!chat) return layOut(page);
  const [own, others] = partition(page.lines, (line) => isLevel(line) && holdsCentreOf(chat.box, line.box));
  // Avatars and bubbles are no figures.
  const isOutside = (box: Box): boolean => overlapY(box, chat.box) <= 0;
  const [fills, graphics] = [page.fills, page.graphics].map((boxes) => boxes.filter(isOutside));
  const around = layOut({ ...page, lines: others, fills, graphics });
  const [after, before] = partition(around, ({ box }) => box[1] > chat.box[3] || box[0] > chat.box[2]);
  return [...before, ...messagesOf(own, chat, page), ...after];
}

function findChat(page: PagePrimitives): Chat | undefined {
  if (wordsOf(page.lines).some(isFromTextLayer)) return undefined;
  const size = usualSize(wordsOf(page.lines));
  return chatOfBubbles(page, size) ?? chatOfHeaders(page, size);
}

/** Bubbles stand one under another, some against a left edge and some against a right one. */
function chatOfBubbles({ fills, lines }: PagePrimitives, size: number): Chat | undefined {
  const linesIn = (box: Box): Line[] => lines.filter((line) => holdsCentreOf(box, line.box));
  const hugging = fills.filter((fill) => {
    const held = linesIn(fill);
    return held.length > 0 && widthOf(fill) - widthOf(boxAround(held)) < BUBBLE.maxPadding * size;
  });
  const boxes = hugging
    .filter((box) => !hugging.some((other) => areaOf(other) > areaOf(box) && holdsCentreOf(other, box)))
    .map((box) => ({ box }));
  if (boxes.length < MIN_MESSAGES) return undefined;
  // Of edges that are equally common, the first is taken, so they come from the outside in.
  const commonest = (edges: number[]): number =>
    minBy(edges, (edge) => -edges.filter((other) => Math.abs(other - edge) < size).length) ?? Infinity;
  const left = commonest(boxes.map(({ box }) => box[0]).sort((a, b) => a - b));
  const right = commonest(boxes.flatMap(({ box }) => (box[0] - left > size ? box[2] : [])).sort((a, b) => b - a));
  const bubbles = boxes.sort(topToBottom).flatMap(({ box }): Bubble[] => {
    const [isLeft, isRight] = [box[0] - left, box[2] - right].map((offset) => Math.abs(offset) < size);
    return isLeft === isRight || widthOf(box) > BUBBLE.maxWidth * (right - left)
      ? []
      : [{ box, side: isLeft ? 'left' : 'right' }];
  });
  const turns = runsOf(bubbles, ([first], next) => first.side === next.side);
  const isStacked = bubbles.slice(1).every(({ box }, at) => overlapY(box, bubbles[at].box) < size / 2);
  if (turns.length < MIN_MESSAGES || !isStacked) return undefined;
  // A name may stand over the first bubble, and a time under the last.
  const box: Box = [
    left - size,
    bubbles[0].box[1] - REACH.row * size,
    right + size,
    bubbles.at(-1)!.box[3] + REACH.row * size,
  ];
  // The shaded cells of a table have others beside them.
  const hasWordsBeside = ({ box: own }: Bubble): boolean =>
    wordsOf(linesIn([box[0], own[1], box[2], own[3]])).some(
      (word) =>
        !holdsCentreOf(own, word.box) && word.size > MAX_STATUS_SIZE * size && !TIME_OR_INITIALS.test(word.text),
    );
  if (shareOf(bubbles, hasWordsBeside) > MAX_SPLIT_ROWS) return undefined;
  const isInBubble = (word: { box: Box }): boolean => boxes.some((one) => holdsCentreOf(one.box, word.box));
  return shareOf(wordsOf(linesIn(box)), isInBubble) >= MIN_SHARE_IN_BUBBLES ? { box, bubbles } : undefined;
}

/** Each message has a row with its speaker and its time, and its text starts under the name. */
function chatOfHeaders({ lines, width }: PagePrimitives, size: number): Chat | undefined {
  const hasTime = (line: Line): boolean => /\d:\d\d/.test(lineText(line));
  if (lines.filter(hasTime).length < MIN_MESSAGES) return undefined;
  const rows = joinAcross(
    lines,
    (_, right, gap) => gap < REACH.time && /^\S*( at)? ?\S*\d:\d\d/.test(lineText(right)),
  ).sort(topToBottom);
  const isHeader = (row: Line): boolean => HEADER.test(lineText(row));
  const under = (row: Line): Line | undefined =>
    rows.find(({ box }) => centreY(box) > row.box[3] && Math.abs(box[0] - row.box[0]) < REACH.edge * size);
  const headers = rows.filter((row) => {
    const text = isHeader(row) && under(row);
    return text && !isHeader(text) && text.baseline - row.baseline < 2 * REACH.row * size;
  });
  const left = median(headers.map(({ box }) => box[0]));
  const aligned = headers.filter(({ box }) => Math.abs(box[0] - left) < REACH.edge * size);
  // An agenda has names and times too, but in a chat somebody speaks twice.
  const names = new Set(aligned.map(({ words }) => words[0].text));
  if (aligned.length < MIN_MESSAGES || names.size === aligned.length) return undefined;
  let last = aligned.at(-1)!;
  for (let next; (next = under(last)) && next.baseline - last.baseline < 2 * REACH.row * size;) last = next;
  const box: Box = [left - REACH.edge * size, aligned[0].box[1], width, last.box[3]];
  const own = rowsOf(rows.filter((row) => holdsCentreOf(box, row.box)));
  return shareOf(own, ({ length }) => length > 1) > MAX_SPLIT_ROWS ? undefined : { box, bubbles: [] };
}

function messagesOf(lines: readonly Line[], { bubbles }: Chat, page: PagePrimitives): DraftBlock[] {
  const rows = rowsOf(lines).map((row) => lineOf(wordsOf(row)));
  const size = usualSize(wordsOf(lines));
  const bubbleOf = (row: Line): Bubble | undefined => bubbles.find(({ box }) => holdsCentreOf(box, row.box));
  const rightEdgeOf = (row: Line): number => boxAround(rows.filter((other) => bubbleOf(other) === bubbleOf(row)))[2];
  const paragraphs = runsOf(rows, (paragraph, next) => {
    const last = paragraph.at(-1)!;
    const isFull = rightEdgeOf(last) - last.box[2] < widthOf(next.words[0].box) + MIN_ROOM * size;
    const isNear =
      next.baseline - last.baseline < REACH.row * size && Math.abs(next.box[0] - last.box[0]) < REACH.edge * size;
    return (
      bubbleOf(last) === bubbleOf(next) && isFull && isNear && ![last, next].some((row) => HEADER.test(lineText(row)))
    );
  });

  let side: Bubble['side'] | undefined;
  const middle = centreX(boxAround(rows));
  return paragraphs.flatMap((own) => {
    const box = boxAround(own);
    const block = buildBlock({ kind: 'text', box, score: SURE, lines: own }, page);
    // A name over a bubble is on that bubble's side, and a date between two is in the middle.
    const isCentred = Math.abs(centreX(box) - middle) < 2 * size;
    const now = bubbleOf(own[0])?.side ?? (isCentred ? side : centreX(box) < middle ? 'left' : 'right');
    if (bubbles.length === 0 || now === undefined || now === side) return block;
    side = now;
    const mark: DraftBlock = {
      kind: 'text',
      text: SIDES[now],
      box: [box[0], box[1] - 1, box[2], box[1]],
      lines: [],
      flags: [],
      reader: 'line-reader',
      needsModel: false,
    };
    return [mark, block];
  });
}
