import { overlapX, widthOf } from '../../core/geometry';
import { wordsOf } from '../../core/lines';
import type { RegionKind } from '../../core/page';
import { isBold, type Body } from '../../core/style';
import { CAPTION, EQUATION_NUMBER, SOURCE_NOTE } from '../../text/patterns';
import { boxStates, hasBox, LEADING_BOX } from '../../text/ticks';
import { furnitureKind } from './furniture';
import { isHeading } from './headings';
import { isListing, startsFootnote, startsItem } from './lineRoles';
import type { Paragraph, Surroundings } from './paragraphs';

// As ratios to the body's font size.
const MAX_SOURCE_NOTE_SIZE = 0.95;
const MAX_FOOTNOTE_SIZE = 0.94;
// Footnotes start below this share of the page's height.
const FOOTNOTE_ZONE = 0.55;
// The rule above the footnotes. Its width is a share of the page's, and the gap under it is in body sizes.
const FOOTNOTE_RULE = { maxWidth: 0.4, maxGap: 1.5 };

export function kindOf(paragraph: Paragraph, around: Surroundings): RegionKind {
  const { lines, text } = paragraph;
  if (wordsOf(lines).some(({ field }) => field)) return formKind(paragraph);
  const isAddress = lines.length === 1 && /^(https?:|www\.)/.test(text);
  if (isListing(lines, around.body) && !isAddress) return 'code';
  if (hasBox(text)) return formKind(paragraph);
  const furniture = furnitureKind(paragraph, around);
  if (furniture) return furniture;
  if (isCaption(paragraph, around.body)) return 'caption';
  if (isHeading(paragraph, around)) return 'heading';
  if (isFootnote(paragraph, around)) return 'footnote';
  // The number of an equation looks like the label of an empty item.
  return startsItem(lines[0]) && !EQUATION_NUMBER.test(text) ? 'list' : 'text';
}

/** A checkbox region has one box. Several boxes stay in the text, each beside its label. */
export function formKind({ lines, text }: Paragraph): RegionKind {
  if (LEADING_BOX.test(text) && boxStates(text).length === 1) return 'checkbox';
  return startsItem(lines[0]) ? 'list' : 'text';
}

function isCaption({ lines, text, size }: Paragraph, body: Body): boolean {
  const label = CAPTION.exec(text)?.[0];
  if (label === undefined) return SOURCE_NOTE.test(text) && size < MAX_SOURCE_NOTE_SIZE * body.size;
  // "Figure 3 shows" starts a sentence.
  return /[.:]$/.test(label) || !/^,? (\p{Ll}|\()/u.test(text.slice(label.length)) || isBold([lines[0]], body);
}

function isFootnote(paragraph: Paragraph, { page, body, paragraphs }: Surroundings): boolean {
  const { box } = paragraph;
  const [, top, , bottom] = box;
  const isSmall = ({ size }: Paragraph): boolean => size < MAX_FOOTNOTE_SIZE * body.size;
  const isBodyBelow = (other: Paragraph): boolean =>
    other.lines[0].box[1] >= bottom && overlapX(other.box, box) >= 0 && !isSmall(other) && other.lines.length > 1;
  if (!isSmall(paragraph) || top <= FOOTNOTE_ZONE * page.height || paragraphs.some(isBodyBelow)) return false;
  if (startsFootnote(paragraph.lines[0])) return true;

  // A note that goes on from the page before has no mark. It stands under the short rule, above a marked one.
  const isUnderRule = page.rules.across.some(
    (rule) =>
      widthOf(rule) < FOOTNOTE_RULE.maxWidth * page.width &&
      rule[3] < top &&
      top - rule[3] < FOOTNOTE_RULE.maxGap * body.size &&
      overlapX(rule, box) > 0,
  );
  const isMarkedBelow = (other: Paragraph): boolean =>
    other.lines[0].box[1] > top && isSmall(other) && startsFootnote(other.lines[0]);
  return isUnderRule && paragraphs.some(isMarkedBelow);
}
