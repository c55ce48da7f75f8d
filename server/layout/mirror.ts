// The layout's rules read from left to right. They get right-to-left writing as in a mirror.
import { clusters } from '../util/collections';
import { boxAround, leftToRight, overlapX, overlapY, widthOf, type Box } from '../core/geometry';
import { lineOf, wordsOf, type Line, type Word } from '../core/lines';
import type { DraftBlock, PagePrimitives } from '../core/analysis';
import { RIGHT_TO_LEFT } from '../text/patterns';
import { readsLeftwards } from '../extract/textLayer/logicalOrder';

// In font sizes. A narrower line may be a cell of a table.
const MIN_PARAGRAPH_WIDTH = 10;

/** About the middle of `frame`. */
const mirrored = ([left, top, right, bottom]: Box, frame: Box): Box => [
  frame[0] + frame[2] - right,
  top,
  frame[0] + frame[2] - left,
  bottom,
];

/** Runs `layOut` on a scene whose words all lie in their order of reading, and gives its blocks the true places. */
export function readingRightwards(
  primitives: PagePrimitives,
  layOut: (primitives: PagePrimitives) => DraftBlock[],
): DraftBlock[] {
  if (!wordsOf(primitives.lines).some(({ text }) => RIGHT_TO_LEFT.test(text))) return layOut(primitives);
  const isLeftwards = readsLeftwards(wordsOf(primitives.lines));
  const flip = (box: Box): Box => (isLeftwards ? mirrored(box, [0, 0, primitives.width, primitives.height]) : box);
  const runsAgainst = (words: readonly Word[]): boolean =>
    words.some(({ text }) => /\p{L}/u.test(text)) && readsLeftwards(words) !== isLeftwards;
  const level = primitives.lines.filter(({ angle }) => angle === undefined);
  // A paragraph that runs against the page is mirrored once more, in its own place.
  const paragraphs = clusters(
    level.filter(({ words }) => runsAgainst(words)),
    (a, b) => overlapX(a.box, b.box) > 0 && overlapY(a.box, b.box) > -a.size,
  ).filter((lines) => widthOf(boxAround(lines)) > MIN_PARAGRAPH_WIDTH * lines[0].size);

  const originals = new Map<Word, Word>();
  const lines = primitives.lines.map((line) => {
    const paragraph = paragraphs.find((own) => own.includes(line));
    const moved = line.words.map((word) => ({
      ...word,
      box: flip(paragraph ? mirrored(word.box, boxAround(paragraph)) : word.box),
    }));
    const words = line.angle === undefined ? inTurn(moved) : moved;
    words.forEach((word, at) => originals.set(word, line.words[at]));
    return lineOf(words, line.angle);
  });
  const [fills, graphics, pictures, bars, across, down] = [
    primitives.fills,
    primitives.graphics,
    primitives.pictures,
    primitives.bars,
    primitives.rules.across,
    primitives.rules.down,
  ].map((boxes) => boxes.map(flip));

  const restored = ({ words, angle }: Line): Line =>
    lineOf(
      words.map((word) => originals.get(word) ?? { ...word, box: flip(word.box) }),
      angle,
    );
  return layOut({ ...primitives, lines, fills, graphics, pictures, bars, rules: { across, down } }).map((block) => {
    const own = block.lines.map(restored);
    if (block.kind === 'table') {
      const rows = runsAgainst(wordsOf(own)) ? block.rows.map((row) => row.toReversed()) : block.rows;
      return { ...block, rows, lines: own, box: flip(block.box) };
    }
    const isLoose = block.kind === 'figure' || block.kind === 'formula';
    return { ...block, lines: own, box: isLoose ? flip(block.box) : boxAround(own) };
  });
}

/** The words one after another, over the same stretch and with the same gaps. */
function inTurn(words: readonly Word[]): Word[] {
  const places = words.toSorted(leftToRight);
  const gaps = places.map(({ box }, at) => (at === 0 ? 0 : box[0] - places[at - 1].box[2]));
  let x = places[0].box[0];
  return words.map((word, at) => {
    const left = x + gaps[at];
    x = left + widthOf(word.box);
    return { ...word, box: [left, word.box[1], x, word.box[3]] };
  });
}
