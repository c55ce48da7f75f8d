import { shareOf } from '../util/collections';
import { overlapX, widthOf } from '../core/geometry';
import { HYPHEN } from '../text/hyphens';
import { joinLines } from '../text/lineBreaks';
import { isTouched, type Page, type Region } from '../core/page';
import { MATHS_IN_MARKDOWN, UNSPACED } from '../text/text';
import { vocabularyIn } from '../text/vocabulary';
import { asRead, isSameSize, roughlyPlain, splice, uprightBox, type Break, type Seam } from './regions';
import { SENTENCE_END } from '../text/patterns';

// In font sizes.
const INDENT = 0.6;
const LETTER_WIDTH = 0.55;
const ABBREVIATION = /\b(e\.g|i\.e|cf|vs|et al|Figs?|Eq|Mrs?|Dr)\.$/;
const ENDS_IN_HYPHEN = new RegExp(String.raw`\p{L}\p{M}*${HYPHEN}$`, 'u');
// Such as "a) ", which starts an item.
const LABEL = /^(\(?\p{Ll}|[ivx]+)[.)] /u;
const EMPHASIS = /^(?:~~|\*{1,3})(?=\S)/;
// The marks that are harmless alone, and what holds them for good reason.
const LONE_MARK = new RegExp(
  String.raw`${MATHS_IN_MARKDOWN.source}|\\.|(\x60+).*?\1|\]\(\S*\)|<https?:\S*>|~~|[$~]`,
  'g',
);

export function isOneParagraph({ first, second, pages, across, isAtFoot }: Break): boolean {
  const [a, b] = [first.cues, second.cues];
  if (!isSameSize(a, b) || a.bold !== b.bold) return false;
  const [before, after] = [first, second].map((region) => roughlyPlain(asRead(region)));
  const isLowerCase = /^[(“"]?\p{Ll}/u.test(after) && !LABEL.test(after);
  if (isLowerCase && ENDS_IN_HYPHEN.test(before)) return true;

  // A paragraph's last line is known by the room in it for the next word.
  const word = UNSPACED.test(after.charAt(0)) ? 1 : LETTER_WIDTH * after.split(' ', 1)[0].length;
  const spare = (a.room ?? 0) - word;
  const isEnded = SENTENCE_END.test(before) && !ABBREVIATION.test(before);
  const isIndented = (b.indent ?? 0) > INDENT && first.kind === 'text';
  const widths = [first, second].map((region) => widthOf(uprightBox(region)));
  const isOtherMeasure = a.lines > 1 && b.lines > 1 && Math.min(...widths) < 0.7 * Math.max(...widths);
  if (across === 'column' && isOtherMeasure) return false;
  if (isLowerCase && !isEnded) return before.split(' ').length >= 5 && spare < (across === 'page' && isAtFoot ? 25 : 6);

  if (across === 'float' || !isAtFoot || spare > 1 || isIndented || (b.opensBold && !b.bold)) return false;
  if (!isEnded) return before.length > 30 && (b.lines > 1 || SENTENCE_END.test(after));
  return first.kind === 'text' && a.lines > 1 && b.lines > 1 && !before.endsWith(':') && indentsParagraphs(pages);
}

/** Where paragraphs start with an indent, a line with none goes on with the one before. */
function indentsParagraphs(pages: readonly Page[]): boolean {
  const following = pages.flatMap(({ regions }) =>
    regions.filter(({ kind, cues, box, continues }, at) => {
      const isAfterText = regions[at - 1]?.kind === 'text' && overlapX(regions[at - 1].box, box) > 0;
      return kind === 'text' && isAfterText && cues && cues.lines > 1 && !cues.opensBold && !continues;
    }),
  );
  return following.length >= 3 && shareOf(following, ({ cues }) => (cues!.indent ?? 0) > INDENT) > 0.7;
}

export function paragraphSeam({ first, second, pages }: Break): Seam {
  for (const region of [first, second]) if (!isTouched(region)) escapeLoneMarks(region);
  // Emphasis that goes on is not closed and opened again, which inside a word would show its marks.
  const opening = EMPHASIS.exec(second.markdown)?.[0] ?? '';
  const shared = /(?<!\\)~~$|(?<![\\*])\*+$/.exec(first.markdown)?.[0] === opening ? opening.length : 0;
  const [before, after] = [first.markdown.slice(0, first.markdown.length - shared), second.markdown.slice(shared)];
  // Only a hyphen needs the pages' words.
  const text = ENDS_IN_HYPHEN.test(before)
    ? pages.flatMap(({ regions }) => regions.map(({ markdown }) => markdown)).join('\n')
    : '';
  const added = joinLines(before, after, vocabularyIn(text)).length - before.length - after.length;
  return { cut: shared + Math.max(0, -added), joint: added > 0 ? ' ' : '', skip: shared };
}

/** One dollar in each part would make a formula of all between them. */
function escapeLoneMarks(region: Region): void {
  for (const { 0: found, index } of [...region.markdown.matchAll(LONE_MARK)].reverse())
    if (found.length === 1) splice(region, index, index, '\\');
}
