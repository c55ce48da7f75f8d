import { overlapX, widthOf } from '../core/geometry';
import { HYPHEN } from '../text/hyphens';
import { joinLines } from '../text/lineBreaks';
import { SENTENCE_END } from '../text/patterns';
import { UNSPACED } from '../text/text';
import { vocabularyIn } from '../text/vocabulary';
import { shareOf } from '../util/collections';
import { isSameSize, plainText, type Break, type PageNode, type RegionNode, type Seam } from './nodes';

// These are in font sizes.
const MIN_INDENT = 0.6;
const LETTER_WIDTH = 0.55;
/** The room that a line may have to spare and still be continued: in general, in mid-sentence, and that at a page's foot. */
const MAX_SPARE = { full: 1, midSentence: 6, midSentenceAtFoot: 25 };

/** Two columns of one text are at least this alike in width, as a ratio. */
const MIN_WIDTH_RATIO = 0.7;
/** Anything shorter is more likely a label than the start of a sentence. */
const MIN_OPEN_SENTENCE = { words: 5, characters: 30 };
/** A document indents its paragraphs if this share of at least this many do. */
const INDENTING = { share: 0.7, paragraphs: 3 };

const ABBREVIATION = /\b(e\.g|i\.e|cf|vs|et al|Figs?|Eq|Mrs?|Dr)\.$/;
const ENDS_IN_HYPHEN = new RegExp(String.raw`\p{L}\p{M}*${HYPHEN}$`, 'u');
const LOWER_CASE_START = /^[(“"]?\p{Ll}/u;
const LOWER_CASE_LABEL = /^(\(?\p{Ll}|[ivx]+)[.)] /u;

export function startsInLowerCase(node: RegionNode): boolean {
  const text = plainText(node);
  return LOWER_CASE_START.test(text) && !LOWER_CASE_LABEL.test(text);
}

export function isOneParagraph(where: Break): boolean {
  const { first, second, across, isAtFoot } = where;
  if (!isSameSize(first.features, second.features) || first.features.bold !== second.features.bold) return false;
  // Without its brackets, a citation after a full stop passes for a footnote's mark.
  const [before, after] = [first, second].map((node) => plainText(node).replace(/[[\]]/g, '').trim());
  const isLowerCase = LOWER_CASE_START.test(after) && !LOWER_CASE_LABEL.test(after);
  if (isLowerCase && ENDS_IN_HYPHEN.test(before)) return true;
  if (across === 'column' && differInMeasure(where)) return false;

  // The last line of a paragraph has room for the next word.
  const nextWord = UNSPACED.test(after.charAt(0)) ? 1 : LETTER_WIDTH * after.split(' ', 1)[0].length;
  const spare = (first.features.room ?? 0) - nextWord;
  const isEnded = SENTENCE_END.test(before) && !ABBREVIATION.test(before);
  if (isLowerCase && !isEnded) {
    const maxSpare = across === 'page' && isAtFoot ? MAX_SPARE.midSentenceAtFoot : MAX_SPARE.midSentence;
    return before.split(' ').length >= MIN_OPEN_SENTENCE.words && spare < maxSpare;
  }

  if (across === 'float' || !isAtFoot || spare > MAX_SPARE.full || opensParagraph(where)) return false;
  if (!isEnded)
    return before.length > MIN_OPEN_SENTENCE.characters && (second.features.lines > 1 || SENTENCE_END.test(after));
  return first.kind === 'text' && haveSeveralLines(where) && !before.endsWith(':') && indentsParagraphs(where.pages);
}

const haveSeveralLines = ({ first, second }: Break): boolean => first.features.lines > 1 && second.features.lines > 1;
const isIndented = ({ features }: RegionNode): boolean => (features?.indent ?? 0) > MIN_INDENT;

function differInMeasure(where: Break): boolean {
  const widths = [where.first, where.second].map(({ box }) => widthOf(box));
  return haveSeveralLines(where) && Math.min(...widths) < MIN_WIDTH_RATIO * Math.max(...widths);
}

/** Whether the second starts with an indent or a run-in heading. The rest of a list item is indented anyway. */
function opensParagraph({ first, second }: Break): boolean {
  return (isIndented(second) && first.kind === 'text') || (second.features.opensBold === true && !second.features.bold);
}

/** Where paragraphs start with an indent, a line with none continues the one before. */
function indentsParagraphs(pages: readonly PageNode[]): boolean {
  const following = pages.flatMap(({ nodes }) =>
    nodes.filter(({ kind, features, region, join }, at) => {
      const isAfterText = nodes[at - 1]?.kind === 'text' && overlapX(nodes[at - 1].region.box, region.box) > 0;
      return kind === 'text' && isAfterText && features && features.lines > 1 && !features.opensBold && !join;
    }),
  );
  return following.length >= INDENTING.paragraphs && shareOf(following, isIndented) > INDENTING.share;
}

export function paragraphSeam({ first, second, pages }: Break): Seam {
  const [before, after] = [first, second].map(plainText);
  // The pages' words are needed only to tell whether a hyphen belongs to its word.
  const context = ENDS_IN_HYPHEN.test(before) ? pages.flatMap(({ nodes }) => nodes.map(plainText)).join('\n') : '';
  const added = joinLines(before, after, vocabularyIn(context)).length - before.length - after.length;
  return { kind: 'paragraph', dropsHyphen: added < 0, hasSpace: added > 0 };
}
