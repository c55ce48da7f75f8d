// The kinds that leave words out of the Markdown, or move them out of its text, need more than the network's word.
import { boxAround } from '../../core/geometry';
import { countWords, isFromTextLayer, isLevel, isProse, plainText, wordsOf, type Line } from '../../core/lines';
import { isWithin } from '../../extract/limits';
import { CAPTION } from '../../text/patterns';
import { shareOf, sum } from '../../util/collections';
import type { PageGraph } from '../graph/graph';
import type { GraphNode } from '../graph/nodes';
import { marginOf } from '../margins';
import type { NodeKind } from '../network/outputs';

// The margins are shares of the page's height and of its width.
const FURNITURE = { margin: 0.25, outerMargin: 0.13, sideMargin: 0.14, maxWords: 80 };
// The least probability of furniture in the outer margin or at a side, and further in.
const MIN_CHANCE = { outer: 0.35, inner: 0.85 };
// Real pages have furniture in more forms than the training pages, so the network underrates it at the very edge, which is this
// share of the page's height. There it wins over each of these kinds with the probability that is given.
const EDGE = 0.085;
const MIN_CHANCE_AT_EDGE: Partial<Record<NodeKind, number>> = { text: 0.07, list: 0.07, heading: 0.2, footnote: 0.2 };
// Its size is a ratio to the body's, and this share of its words are in small letters.
const CARRIED_OVER = { size: { least: 0.93, most: 1.07 }, minWords: 4, minSmallShare: 0.5 };
// As a ratio to the body's size. A note in larger type needs other signs.
const MAX_FOOTNOTE_SIZE = 0.98;
// In font sizes. Some text stands at least this far above a note.
const MIN_NOTE_GAP = 0.5;
// Its size is a ratio to the body's.
const WATERMARK = { minSize: 2.5, maxWords: 5 };
// Without a shape among them, this many lines of prose are no figure's lettering.
const MIN_PARAGRAPH_LINES = 2;

const PLAIN_WORD = /^(\p{L}{3,}|\d+)[.,]?$/u;
// A line is slanted if the sine of twice its angle is over this.
const MIN_SLANT = 0.5;

export function isWatermark(nodes: readonly GraphNode[], { body }: PageGraph): boolean {
  return nodes.every(
    ({ line, size }) => Math.abs(Math.sin(2 * (line?.angle ?? 0))) > MIN_SLANT && size > WATERMARK.minSize * body.size,
  );
}

export function mayBe(kind: NodeKind, chance: number, nodes: readonly GraphNode[], graph: PageGraph): boolean {
  const lines = nodes.flatMap(({ line }) => line ?? []);
  switch (kind) {
    case 'decoration':
      return false;
    case 'furniture':
      return standsAsFurniture(lines, chance, graph) && !isCitedNote(lines, graph) && !isCarriedOver(lines, graph);
    case 'footnote':
      if (!graph.page.lines.some(({ box }) => box[3] < lines[0].box[1] - MIN_NOTE_GAP * lines[0].size)) return false;
      return lines[0].size < MAX_FOOTNOTE_SIZE * graph.body.size || hasOtherSignsOfNote(lines, graph);
    case 'lineNumber':
      return lines.every((line) => /^\d{0,5}$/.test(plainText(line)));
    case 'figure':
      return lines.length < nodes.length || lines.filter(isProse).length < MIN_PARAGRAPH_LINES;
    case 'caption':
      return !citesFigure(lines[0], graph);
    // Neither has a place for a form's value.
    case 'code':
      return !wordsOf(lines).some(({ field }) => field);
    case 'formula':
      return !wordsOf(lines).some(({ field }) => field) && !wordsOf(lines).every(({ text }) => PLAIN_WORD.test(text));
    default:
      return true;
  }
}

/** Whether a region at the page's very edge is furniture, though `kind` is likelier to the network. */
export function isFurnitureAtEdge(
  kind: NodeKind,
  chance: number,
  nodes: readonly GraphNode[],
  graph: PageGraph,
): boolean {
  const lines = nodes.flatMap(({ line }) => line ?? []);
  if (chance < (MIN_CHANCE_AT_EDGE[kind] ?? Infinity) || !marginOf(boxAround(lines), graph.page.height, EDGE))
    return false;
  const isOfForm = wordsOf(lines).some(({ field, standsFor }) => field ?? standsFor);
  return (
    !isOfForm &&
    sum(lines, countWords) <= FURNITURE.maxWords &&
    !isCitedNote(lines, graph) &&
    !isCarriedOver(lines, graph)
  );
}

function standsAsFurniture(lines: readonly Line[], chance: number, { page, body }: PageGraph): boolean {
  const box = boxAround(lines);
  const words = sum(lines, countWords);
  const isAtSide = box[2] < FURNITURE.sideMargin * page.width || box[0] > (1 - FURNITURE.sideMargin) * page.width;
  const isOuter = isAtSide || !lines.some(isLevel) || marginOf(box, page.height, FURNITURE.outerMargin);
  const isAtEdge = Math.min(box[1], page.height - box[3]) < (FURNITURE.outerMargin / 2) * page.height;
  if (words > FURNITURE.maxWords || chance < (isOuter || isAtEdge || words === 0 ? MIN_CHANCE.outer : MIN_CHANCE.inner))
    return false;
  if (isOuter || marginOf(box, page.height, FURNITURE.margin)) return true;
  return lines[0].size > WATERMARK.minSize * body.size && words <= WATERMARK.maxWords;
}

/** Whether the lines are a sentence in the body's type at the top of the page, which a paragraph of the page before may end with. */
function isCarriedOver(lines: readonly Line[], { page, body }: PageGraph): boolean {
  const text = lines.map(plainText).join(' ');
  const words = text.split(' ');
  return (
    lines[0].box[1] < page.height / 2 &&
    isWithin(lines[0].size, CARRIED_OVER.size, body.size) &&
    words.length >= CARRIED_OVER.minWords &&
    shareOf(words, (word) => /^\p{Ll}+[,.]?$/u.test(word)) >= CARRIED_OVER.minSmallShare &&
    /^\p{L}.*\.$/u.test(text) &&
    !/©|www\.|https?:|\b(19|20)\d\d\b/.test(text)
  );
}

/** Whether the lines start with a number that is raised in the text above them. */
function isCitedNote([{ words, box }]: readonly Line[], { page }: PageGraph): boolean {
  const mark = /^\d{1,3}(?= \S)/.exec(plainText({ words }))?.[0];
  const isCiting = (line: Line): boolean =>
    line.box[3] < box[1] && line.words.some(({ text }) => text.includes(`$^{${mark}}$`));
  return mark !== undefined && page.lines.some(isCiting);
}

/** A note's size tells nothing where it comes from pixels, or where the notes outweigh the text and so set the body's size. */
function hasOtherSignsOfNote(lines: readonly Line[], graph: PageGraph): boolean {
  const larger = graph.page.lines.filter((line) => isProse(line) && MAX_FOOTNOTE_SIZE * line.size > lines[0].size);
  return (
    !isFromTextLayer(lines[0].words[0]) ||
    larger.length > MIN_PARAGRAPH_LINES ||
    lines[0].words[0].text.startsWith('$^') ||
    isCitedNote(lines, graph)
  );
}

/** "Figure 3 shows" starts a sentence, where it is in the body's type. */
function citesFigure(line: Line, { body }: PageGraph): boolean {
  const text = plainText(line);
  const label = CAPTION.exec(text)?.[0];
  const isBodyType = !line.words[0].bold && line.size > MAX_FOOTNOTE_SIZE * body.size;
  return label !== undefined && isBodyType && /^\d,? \p{Ll}{2}/u.test(text.slice(label.length - 1));
}
