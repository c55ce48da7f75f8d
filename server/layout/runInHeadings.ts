// A run-in heading shares its line with the paragraph that it opens, so a detector that sorts lines can't set it apart.
import { boxAround, onOneLine } from '../core/geometry';
import { isExact } from '../core/style';
import { isLevel, lineOf, plainText, wordsOf, type Line } from '../core/lines';
import { CAPTION } from '../text/patterns';
import { median } from '../util/collections';
import type { RegionWithLines } from './detector';

// The gap after a run-in heading is at least this many font sizes, and this many times the gap between the words after it.
const MIN_GAP = { ems: 0.9, spaces: 1.8 };
const MAX_WORDS = 8;
// A paragraph has at least this many words after its heading. With fewer, the bold words are a value's label.
const MIN_TEXT_WORDS = 5;
// A bold lead that ends in a stop is a part of its paragraph, as in "Theorem 1." or "Note:".
const TITLE = /\p{L}{2}.*[^.:,;–—-]$/u;

/** Makes a heading of the bold words that open a paragraph, where a wide space sets them off. */
export function withRunInHeadings(regions: readonly RegionWithLines[]): RegionWithLines[] {
  return regions.flatMap((region) => {
    const parts = region.kind === 'text' ? splitAtHeading(region.lines) : undefined;
    if (!parts) return region;
    const [heading, lines] = parts;
    return [
      { kind: 'heading', score: region.score, box: heading.box, lines: [heading] },
      { ...region, box: boxAround(lines), lines },
    ];
  });
}

function splitAtHeading(lines: readonly Line[]): [Line, Line[]] | undefined {
  if (lines.length === 0 || !lines.every(isLevel) || !isExact(lines[0])) return undefined;
  const top = lines.filter(({ box }) => onOneLine(box, lines[0].box));
  const below = lines.filter((line) => !top.includes(line));
  const words = wordsOf(top);
  const count = words.findIndex(({ bold }) => !bold);
  if (count < 1 || count > MAX_WORDS || wordsOf(lines).length - count < MIN_TEXT_WORDS) return undefined;
  const heading = lineOf(words.slice(0, count));
  const [gap, ...spaces] = words.slice(count).map(({ box }, at) => box[0] - words[count + at - 1].box[2]);
  const isSetOff = gap >= MIN_GAP.ems * heading.size && gap >= MIN_GAP.spaces * median(spaces);
  // The later lines of a definition hang beside its term.
  const isHanging = below.some(({ box }) => box[0] > heading.box[0] + heading.size);
  const opensSentence = !/^\p{Ll}/u.test(words[count].text);
  const title = plainText(heading);
  if (!isSetOff || isHanging || !opensSentence || !TITLE.test(title) || CAPTION.test(title)) return undefined;
  return [heading, [lineOf(words.slice(count)), ...below]];
}
