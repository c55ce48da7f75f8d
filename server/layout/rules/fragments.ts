import { onOneLine, overlapY, type Box } from '../../core/geometry';
import { isMarker, plainText, type Line } from '../../core/lines';
import { haveLikeSizes, isPartedBy, joinAcross } from '../../core/rows';
import { PAGE_NUMBER } from '../../text/patterns';
import { hasLeader } from '../../text/text';

// In font sizes: the gap after a marker, between two markers, in loose text, and in a short line with no others near it.
const MAX_GAP = { marker: 4, twoMarkers: 1.5, loose: 3, shortLine: 1.6 };
// In font sizes: the gap to the line above or below.
const MAX_LINE_GAP = 0.9;
// In font sizes: how nearly the left edges of a column's lines agree, and how far up and down they are looked for.
const COLUMN = { maxShift: 0.2, reach: 5 };
// As a ratio to the font size of its item.
const MAX_MARKER_SIZE = 1.6;
const MAX_SHORT_LINE_WORDS = 13;
const MIN_CONTENTS_ENTRIES = 3;

/** Joins what is one line of text in spite of a gap: a marker and its item, loose words, an entry and its page number. */
export function joinFragments(fragments: readonly Line[], rules: readonly Box[]): Line[] {
  const numbers = fragments.filter((line) => PAGE_NUMBER.test(plainText(line).replace(/^[. ]+/, '')));
  const isFollowed = ({ box, size }: Line): boolean =>
    fragments.some(
      ({ box: other }) => other[0] > box[2] && other[0] < box[2] + MAX_GAP.marker * size && onOneLine(other, box),
    );
  const isPageOfEntry = (entry: string, number: Line): boolean => {
    if (hasLeader(entry)) return true;
    const column = numbers.filter(({ box }) => Math.abs(box[2] - number.box[2]) < number.size);
    return /\p{L}{2}/u.test(entry) && column.length >= MIN_CONTENTS_ENTRIES && !isFollowed(number);
  };

  for (let lines = fragments; ;) {
    const joined = joinAcross(lines, (left, right, gap) => {
      if (isPartedBy(rules, left.box, right.box)) return false;
      if (isMarker(left) && gap < MAX_GAP.marker && left.size < MAX_MARKER_SIZE * right.size)
        return !isMarker(right) || gap < MAX_GAP.twoMarkers;
      if (numbers.includes(right) && isPageOfEntry(plainText(left), right)) return true;
      if (gap > MAX_GAP.loose || !haveLikeSizes(left, right) || (isMarker(right) && isFollowed(right))) return false;
      return isLooseSpace(left, right, gap, lines);
    });
    if (joined.length === lines.length) return joined;
    lines = joined;
  }
}

/** A gap is a wide space, and no gutter, if a neighbouring line spans it and few other lines start where it ends. */
function isLooseSpace(left: Line, right: Line, gap: number, lines: readonly Line[]): boolean {
  const isSpanned = lines.some(
    ({ box }) =>
      !onOneLine(box, left.box) &&
      overlapY(box, left.box) > -MAX_LINE_GAP * left.size &&
      box[0] < left.box[2] &&
      box[2] > right.box[0],
  );
  const aligned = lines.filter(
    (line) =>
      line !== right &&
      Math.abs(line.box[0] - right.box[0]) < COLUMN.maxShift * right.size &&
      overlapY(line.box, right.box) > -COLUMN.reach * right.size,
  );
  if (isSpanned) return aligned.length <= 1;
  return (
    aligned.length === 0 && gap < MAX_GAP.shortLine && left.words.length + right.words.length <= MAX_SHORT_LINE_WORDS
  );
}
