// Marks the words on a scan that are smudged or cut, so that they are flagged.
import { median } from '../../util/collections';
import { heightOf, intersects, overlapX, overlapY, widthOf, type Box } from '../../core/geometry';
import { isFromOcr, isLevel, lineOf, replaceWords, wordsOf, type Line, type Word } from '../../core/lines';
import type { Ink } from '../ink/ink';
import { clutterAround, unexplainedMarks } from '../ink/inkLines';
import { isWithin } from '../limits';
import { levelWords, unreadWord, usualSize } from '../words';

// A blurred word has under this share of the sharpness of the page's usual word, which takes this many words to know.
const BLURRED = 0.5;
const MIN_WORDS = 6;
// More soft words than this count, and than this share of all, are a picture of a lower resolution.
const MAX_BLURRED = { count: 3, share: 1 / 50 };
// In font sizes: a smudge's height, its least width (narrower marks are scraps of a photo), and its gap to a word of its row.
const SMUDGE_HEIGHT = { least: 0.55, most: 1.5 };
const MIN_SMUDGE_WIDTH = 0.8;
const ROW_REACH = 12;
// Shares: of a smudge's height that is level with that word, and of the space around the smudge that may be ink.
const MIN_OVERLAP = 0.7;
const MAX_CLUTTER = 0.05;
// In font sizes: where a further digit would stand beside a number. This share of that place may be ink.
const DIGIT = { gap: 0.15, width: 0.45, drop: 0.1 };
const MAX_INK_BESIDE = 0.18;
const CUT_CONFIDENCE = 0.75;

/** Marks the words from pixels that are smudged on an otherwise sharp page, and adds those that are past reading. */
export function markBlurred(lines: Line[], ink: Ink): Line[] {
  const words = levelWords(lines).filter(({ source, box, size }) => source !== 'text-layer' && widthOf(box) > size);
  const sharpness = words.map(({ box }) => ink.strokes(box).sharpness);
  const least = BLURRED * median(sharpness);
  const blurred = new Set(words.filter((_, at) => sharpness[at] < least));
  const most = Math.max(MAX_BLURRED.count, MAX_BLURRED.share * words.length);
  if (words.length < MIN_WORDS || blurred.size > most) return lines;
  const smudges = smudgesBeside(words, lines, ink).filter(({ box }) => ink.strokes(box).sharpness < least);
  const marked = replaceWords(lines, (word) => (blurred.has(word) ? { ...word, blurred: true } : word));
  return smudges.length > most ? marked : [...marked, ...smudges.map((word) => lineOf([word]))];
}

/** Returns an unread word for each mark of a word's size that stands clear, in the row of one of `words`. */
function smudgesBeside(words: readonly Word[], lines: readonly Line[], ink: Ink): Word[] {
  const usual = usualSize(words);
  return unexplainedMarks(ink.marks, lines).flatMap(({ box }) => {
    const height = heightOf(box);
    if (widthOf(box) < MIN_SMUDGE_WIDTH * Math.max(usual, height)) return [];
    const beside = words.find(
      (word) =>
        isWithin(height, SMUDGE_HEIGHT, word.size) &&
        overlapY(box, word.box) > MIN_OVERLAP * height &&
        overlapX(box, word.box) > -ROW_REACH * word.size,
    );
    if (!beside || clutterAround(box, ink) > MAX_CLUTTER) return [];
    return unreadWord([box[0], beside.box[1], box[2], beside.box[3]], beside);
  });
}

/** Lowers the confidence of a number with unread ink right beside it, which may be more of its digits. */
export function doubtCutNumbers(lines: Line[], ink: Ink): Line[] {
  const known = [...ink.rules.down, ...wordsOf(lines).map(({ box }) => box)];
  const isCut = ({ box: [left, top, right], size, baseline }: Word): boolean =>
    [left - (DIGIT.gap + DIGIT.width) * size, right + DIGIT.gap * size].some((x) => {
      const beside: Box = [x, top + DIGIT.drop * size, x + DIGIT.width * size, baseline];
      return ink.density(beside) > MAX_INK_BESIDE && !known.some((box) => intersects(box, beside));
    });
  return replaceWords(lines, (word, line) =>
    isLevel(line) && isFromOcr(word) && /\d\d/.test(word.text) && isCut(word)
      ? { ...word, confidence: Math.min(word.confidence, CUT_CONFIDENCE) }
      : word,
  );
}
