// Decides whether one of the model's regions reads what is in its box. A region that does not gives its words back.
import type { Candidate, DraftBlock, PageAnalysis } from '../core/analysis';
import { textOf, type Block } from '../core/block';
import { boxAround, grow, holdsCentreOf, intersects, shareInside } from '../core/geometry';
import { isUnread, wordsOf, type Line } from '../core/lines';
import type { ModelProfile } from '../core/modelProfile';
import { lettersAndDigits } from '../text/similarity';
import { shareOf } from '../util/collections';
import { agreement, MIN_AGREEMENT } from './adjudicate';
import { fitOf } from './inkFit';
import { isBeyondOcr, isForTesseract, isOutsideScripts } from './writingSystems';

/** A region lies in a figure of the analysis's if this share of its box does. */
const IN_FIGURE = 0.5;
/** Each loose mark may spell this many letters, and the region as many again. */
const LETTERS_A_MARK = 4;
/** In a script that the model lacks, its layout is believed only from this agreement on. */
const MIN_FOREIGN_AGREEMENT = 0.85;
/** A region cuts a sentence if it leaves more than this many words of a paragraph's line. */
const MAX_LEFT_WORDS = 2;
/** With a larger share of its words unread, a region is judged by its ink and not by its text. */
const MAX_UNREAD = 0.3;
/** So much of the ink must lie in the box, and so much of the box near the ink. */
const ON_INK = { ink: 0.7, box: 0.6 };
/** The text may be longer or shorter than its ink by this factor. */
const MAX_MISFIT = 2;

export function isSoundReading({ draft, readings }: Candidate, analysis: PageAnalysis, profile: ModelProfile): boolean {
  const [reading] = readings;
  const words = wordsOf(draft.lines);
  if (reading.kind === 'figure') {
    const { graphics, pictures, fills } = analysis.primitives;
    return words.length > 0 || [...graphics, ...pictures, ...fills].some((box) => intersects(box, reading.box));
  }
  if (isForTesseract(draft)) return false;
  if (words.length === 0) return spellsLooseMarks(reading, analysis);
  if (reading.kind === 'formula') return true;
  if (reading.kind === 'table') {
    const isAnalysedAsTable = analysis.blocks.some(({ kind, box }) => kind === 'table' && intersects(box, draft.box));
    const isTable = !profile.repairs.isFalseTable(reading.rows) || words.some(isUnread) || isAnalysedAsTable;
    return draft.kind === 'table' && draft.rows.length > 0 && isTable;
  }
  if (reading.text === '' || cutsSentence(draft, analysis)) return false;
  if (isOutsideScripts(textOf(draft), profile) && agreement(reading, draft) < MIN_FOREIGN_AGREEMENT) return false;
  const isComparable = shareOf(words, isUnread) <= MAX_UNREAD && !isBeyondOcr(reading.text);
  return isComparable ? agreement(reading, draft) >= MIN_AGREEMENT : liesOnInk(reading, draft);
}

/** Where the analysis has no word, a short text may stand for marks that it did not take for writing. */
function spellsLooseMarks(reading: Block, { primitives, blocks }: PageAnalysis): boolean {
  const text = textOf(reading);
  const marks = primitives.graphics.filter((mark) => holdsCentreOf(reading.box, mark)).length;
  const isInFigure = blocks.some(({ kind, box }) => kind === 'figure' && shareInside(box, reading.box) > IN_FIGURE);
  const isTaken = wordsOf(primitives.lines).some(({ box }) => holdsCentreOf(reading.box, box));
  const hasInkEnough = marks > 0 && lettersAndDigits(text).length < LETTERS_A_MARK * (marks + 1);
  return text !== '' && !isInFigure && !isTaken && hasInkEnough;
}

function cutsSentence({ lines: [line, next] }: DraftBlock, { blocks }: PageAnalysis): boolean {
  const isCut = ({ words }: Line): boolean =>
    words.includes(line.words[0]) && words.length > line.words.length + MAX_LEFT_WORDS;
  return !next && blocks.some(({ lines }) => lines.length > 1 && lines.some(isCut));
}

/** With no text to compare, a box or a text that fits its ink badly is the sign of a guess. */
function liesOnInk(reading: Block, { lines }: DraftBlock): boolean {
  const words = wordsOf(lines);
  const inked = boxAround(words);
  const [{ size }] = words;
  return (
    shareInside(grow(reading.box, size, size / 4), inked) > ON_INK.ink &&
    shareInside(grow(inked, 2 * size, size / 2), reading.box) > ON_INK.box &&
    Math.abs(Math.log(fitOf(textOf(reading), lines))) < Math.log(MAX_MISFIT)
  );
}
