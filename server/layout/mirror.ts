// A detector reads from left to right, so it is given right-to-left writing as in a mirror.
import { omit } from 'es-toolkit';
import { isMoreThanText, marksBy, type DraftBlock, type PagePrimitives } from '../core/analysis';
import { boxAround, leftToRight, overlapX, overlapY, widthOf, type Box } from '../core/geometry';
import { isLevel, lineOf, replaceWords, wordsOf, type Line, type Word } from '../core/lines';
import { readsLeftwards } from '../extract/textLayer/logicalOrder';
import { RIGHT_TO_LEFT } from '../text/patterns';
import { clusters } from '../util/collections';

// In font sizes. A narrower line may be a cell of a table.
const MIN_PARAGRAPH_WIDTH = 10;

/** Runs `layOut` on a copy of the page whose words all run from left to right, and moves its blocks back to their true places. */
export function readingRightwards(page: PagePrimitives, layOut: (page: PagePrimitives) => DraftBlock[]): DraftBlock[] {
  if (!wordsOf(page.lines).some(({ text }) => RIGHT_TO_LEFT.test(text))) return layOut(page);
  const isLeftwards = readsLeftwards(wordsOf(page.lines));
  const flip = (box: Box): Box => (isLeftwards ? mirrored(box, [0, 0, page.width, page.height]) : box);
  const runsAgainstPage = (words: readonly Word[]): boolean =>
    words.some(({ text }) => /\p{L}/u.test(text)) && readsLeftwards(words) !== isLeftwards;
  // A paragraph that runs against the page is mirrored once more, in its own place.
  const paragraphs = clusters(
    page.lines.filter((line) => isLevel(line) && runsAgainstPage(line.words)),
    (a, b) => overlapX(a.box, b.box) > 0 && overlapY(a.box, b.box) > -a.size,
  ).filter((lines) => widthOf(boxAround(lines)) > MIN_PARAGRAPH_WIDTH * lines[0].size);

  const originals = new Map<Word, Word>();
  const mirrorLine = (line: Line): Line => {
    const paragraph = paragraphs.find((lines) => lines.includes(line));
    const moved = line.words.map((word) => ({
      ...word,
      box: flip(paragraph ? mirrored(word.box, boxAround(paragraph)) : word.box),
    }));
    const words = isLevel(line) ? setInOrder(moved) : moved;
    words.forEach((word, at) => originals.set(word, line.words[at]));
    return lineOf(words, line.angle);
  };
  const restoreWord = (word: Word): Word => originals.get(word) ?? { ...word, box: flip(word.box) };

  const blocks = layOut({
    ...page,
    ...marksBy((boxesOf) => boxesOf(page).map(flip)),
    lines: page.lines.map(mirrorLine),
  });
  return blocks.map((block) => {
    const lines = replaceWords(block.lines, restoreWord);
    const box = isMoreThanText(block) ? flip(block.box) : boxAround(lines);
    return block.kind === 'table' && runsAgainstPage(wordsOf(lines))
      ? {
          ...block,
          lines,
          box,
          rows: block.rows.map((row) => row.toReversed()),
          flags: block.flags.map((flag) => omit(flag, ['span'])),
        }
      : { ...block, lines, box };
  });
}

/** Mirrors a box about the middle of `frame`. */
function mirrored([left, top, right, bottom]: Box, frame: Box): Box {
  return [frame[0] + frame[2] - right, top, frame[0] + frame[2] - left, bottom];
}

/** Sets the words from left to right in their reading order, over the same stretch and with the same gaps. */
function setInOrder(words: readonly Word[]): Word[] {
  const places = words.toSorted(leftToRight);
  const gaps = places.map(({ box }, at) => (at === 0 ? 0 : box[0] - places[at - 1].box[2]));
  let x = places[0].box[0];
  return words.map((word, at) => {
    const left = x + gaps[at];
    x = left + widthOf(word.box);
    return { ...word, box: [left, word.box[1], x, word.box[3]] };
  });
}
