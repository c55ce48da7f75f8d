// Cuts a stack of evenly spaced lines where a new paragraph starts.
import { boxAround, centreX, widthOf } from '../../core/geometry';
import { plainText, type Line } from '../../core/lines';
import { isBold, isExact, isMonospace, tellingWords, type Body } from '../../core/style';
import { BULLET, CAPTION, CLAUSE_END, SOURCE_NOTE } from '../../text/patterns';
import { hasLeader, UNSPACED } from '../../text/text';
import { hasBox, LEADING_BOX } from '../../text/ticks';
import { runsOf } from '../../util/collections';
import { endsSetApart, startsItem, startsSection } from './lineRoles';

// In font sizes.
const INDENT = 0.7;
const JUSTIFIED = { maxRaggedness: 0.3, maxRoom: 2 };
const CENTRED = { maxCentreShift: 0.4, minLeftShift: 0.5 };
const FIRST_WORD = { unspaced: 2, maxWidth: 8, space: 0.6 };
// Text may flow round a picture, so only this many lines above and below tell where the margin is.
const MARGIN_LINES = 2;
const MIN_JUSTIFIED_LINES = 4;
// The size of a heading's type, as a ratio to the body's, and its most lines.
const DISPLAY_TYPE = { minSize: 1.2, maxLines: 2 };
// A form's label, such as "Due date:".
const FIELD_LABEL = /^[\p{Lu}\p{Lo}][\p{L} .]{1,22}[:：]/u;

/** The break between the last line of a paragraph so far and the next line. */
interface LineBreak {
  paragraph: Line[];
  last: Line;
  next: Line;
  lastText: string;
  nextText: string;
  isCentred: boolean;
  /** The next line's first word would have fitted on the last line. */
  endsShort: boolean;
  endsClause: boolean;
  /** The next line goes on in lower case with a clause that has not ended. */
  goesOn: boolean;
}

export function splitStack(stack: Line[], body: Body): Line[][] {
  const [, , right] = boxAround(stack);
  const flush = stack.filter(({ box, size }) => right - box[2] < JUSTIFIED.maxRaggedness * size);
  const isJustified = stack.length >= MIN_JUSTIFIED_LINES && flush.length > stack.length / 2;
  return runsOf(stack, (paragraph, next) => {
    const lineBreak = measureBreak(paragraph, next, stack, isJustified);
    // Each rule says whether the paragraph goes on, or leaves that to the rules after it.
    return (
      byMarkers(lineBreak) ??
      byFields(lineBreak) ??
      byOpeners(lineBreak) ??
      byFont(lineBreak, body) ??
      byShape(lineBreak)
    );
  });
}

function measureBreak(paragraph: Line[], next: Line, stack: readonly Line[], isJustified: boolean): LineBreak {
  const last = paragraph[paragraph.length - 1];
  const { box, size } = last;
  const lastText = plainText(last);
  const nextText = plainText(next);
  const isCentred =
    Math.abs(centreX(box) - centreX(next.box)) < CENTRED.maxCentreShift * size &&
    Math.abs(box[0] - next.box[0]) > CENTRED.minLeftShift * size;
  const at = stack.indexOf(last);
  const column = boxAround(stack.slice(Math.max(0, at - MARGIN_LINES), at + MARGIN_LINES + 1));
  const room = isCentred ? widthOf(column) - widthOf(box) : column[2] - box[2];
  const firstWord = UNSPACED.test(nextText[0] ?? '')
    ? FIRST_WORD.unspaced * size
    : Math.min(FIRST_WORD.maxWidth * size, widthOf(next.words[0].box)) + FIRST_WORD.space * size;
  const endsShort = room > (isJustified ? Math.min(firstWord, JUSTIFIED.maxRoom * size) : firstWord + size);
  const endsClause = CLAUSE_END.test(lastText);
  const goesOn = /^\p{Ll}/u.test(nextText) && !endsClause;
  return { paragraph, last, next, lastText, nextText, isCentred, endsShort, endsClause, goesOn };
}

/** A bullet, an item's number or a checkbox starts a paragraph, unless a sentence may have wrapped just before it. */
function byMarkers({
  paragraph,
  next,
  lastText,
  nextText,
  endsShort,
  endsClause,
  goesOn,
}: LineBreak): boolean | undefined {
  const hasEnded = endsClause || endsShort;
  const expectsItem = hasEnded || startsItem(paragraph[0]);
  if (BULLET.test(nextText) && (expectsItem || !/^[*–—-]/.test(nextText))) return false;
  if (LEADING_BOX.test(nextText) && (hasEnded || paragraph.some((line) => hasBox(plainText(line))))) return false;
  if (hasBox(lastText) && hasBox(nextText) && !goesOn) return false;
  // A range of pages may break after its dash.
  if (/\d[-–]$/.test(lastText) && /^\d/.test(nextText) && !endsShort) return true;
  return expectsItem && startsItem(next) ? false : undefined;
}

/** Each field of a form is a paragraph, and a value may have several lines. */
function byFields({ last, next, lastText, nextText, goesOn }: LineBreak): boolean | undefined {
  if (FIELD_LABEL.test(lastText) && FIELD_LABEL.test(nextText)) return false;
  const { field } = next.words[0];
  if (field === 'checkbox') return false;
  return last.words.at(-1)!.field === 'value' && !goesOn ? field === 'value' : undefined;
}

/** A paragraph starts after an entry of a table of contents, and at a caption or a footnote. */
function byOpeners({ last, next, lastText, nextText, endsShort, endsClause, goesOn }: LineBreak): false | undefined {
  const isBlankInSentence = lastText.endsWith('_') && goesOn;
  if (hasLeader(lastText) && !isBlankInSentence) return false;
  if (/ (\d{1,4}|[ivxl]{1,6})$/i.test(lastText) && endsSetApart(last, last.size)) return false;
  const opensNote = CAPTION.test(nextText) || SOURCE_NOTE.test(nextText) || next.words[0].text.startsWith('$^');
  return opensNote && (endsClause || endsShort) ? false : undefined;
}

/** A change of font starts a paragraph, and the lines of a heading stay together however short they are. */
function byFont(
  { paragraph, last, next, nextText, endsShort, endsClause, goesOn }: LineBreak,
  body: Body,
): boolean | undefined {
  const mayRunOn = goesOn || CAPTION.test(plainText(paragraph[0])) || (!endsClause && isInlineCode(next));
  if ((endsShort || !mayRunOn) && changesFont(paragraph, next, body)) return false;
  if (paragraph.length > DISPLAY_TYPE.maxLines) return undefined;
  const wasBold = isBold(paragraph, body);
  const isDisplayType = wasBold || last.size > DISPLAY_TYPE.minSize * body.size;
  if (!isDisplayType || isBold([next], body) !== wasBold) return undefined;
  return !startsSection(nextText) && !(endsClause && endsShort);
}

/** A short line ends a paragraph, and an indented one starts one. */
function byShape({ paragraph, last, next, lastText, isCentred, endsShort, endsClause, goesOn }: LineBreak): boolean {
  if (goesOn) return true;
  if (endsShort) return false;
  if (isCentred) return true;
  const [left] = next.box;
  const indent = (left - last.box[0]) / last.size;
  // The second line of an item has a hanging indent.
  if (paragraph.length === 1) return indent <= INDENT || !endsClause || startsItem(last) || LEADING_BOX.test(lastText);
  return Math.abs(indent) < INDENT || (indent < 0 && paragraph[0].box[0] > left + INDENT * last.size);
}

/** Names in a monospaced font may fill a line of prose. */
function isInlineCode(line: Line): boolean {
  return isMonospace([line]) && /^\(?[^\s=;]+(, [^\s=;]+)+,?$/.test(plainText(line));
}

/** Whether one side is all bold or all in another font, and the other has none of that where they meet. */
function changesFont(paragraph: Line[], next: Line, body: Body): boolean {
  const last = paragraph[paragraph.length - 1];
  const wasBold = isBold([last], body);
  if (wasBold === isBold([next], body)) {
    const faces = new Set(tellingWords(paragraph).map(({ face }) => face));
    return paragraph.length <= DISPLAY_TYPE.maxLines && !tellingWords([next]).some(({ face }) => faces.has(face));
  }
  if (wasBold) return paragraph.every((line) => isBold([line], body)) && !tellingWords([next])[0].bold;
  const mayEnd = CLAUSE_END.test(plainText(last)) || !isExact(last) || paragraph.length === 1;
  return mayEnd && !tellingWords([last]).at(-1)!.bold;
}
