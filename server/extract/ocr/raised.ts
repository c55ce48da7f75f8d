// OCR reads a raised or a lowered character as a level one, so that 300⁶ becomes 3006. The ink shows which it is.
import {
  centreX,
  grow,
  heightOf,
  leftToRight,
  longerSide,
  overlapX,
  union,
  widthOf,
  type Box,
} from '../../core/geometry';
import { hasScript, isFromOcr, isLevel, lineOf, type Line, type Word } from '../../core/lines';
import { areSure } from '../../image/ocr';
import { UNSPACED } from '../../text/text';
import { median, runsOf } from '../../util/collections';
import { isWithin } from '../limits';
import { indexByMiddle } from '../rowIndex';
import { spelling } from '../words';
import { lineBoxAround, type OcrContext } from './readLines';

// All lengths are in font sizes, and heights count up from the baseline.
const RAISED = { minBottom: 0.27, minTop: 0.68, height: { least: 0.22, most: 0.64 } };
const LOWERED = { maxBottom: -0.08, maxTop: 0.38, height: { least: 0.28, most: 0.56 } };
// A quotation mark is lower than a raised digit, and punctuation lower than a letter.
const MIN_DIGIT_HEIGHT = 0.37;
const MIN_LETTER_HEIGHT = 0.35;
const SPECK = 0.08;
// How far a script reaches over its line's box, and beyond the word that OCR read without it.
const REACH = { up: 0.15, before: 0.1, after: 0.7 };
// A narrower gap is no space.
const TIGHT = 0.17;
// The baseline at a mark is that of this many letters around it, since a page may curl.
const NEIGHBOURS = 8;
// Raised digits are read alone with these margins, in their own heights.
const MARGINS = { across: 0.25, down: 0.2 };

const RAISED_FORMS = /[⁰¹²³⁴-⁹⁺⁻ⁿ]/g;
// These stand high by their nature. OCR also takes raised digits for them.
const HIGH_SIGNS = /['"‘’“”`´′″*°^®™]/;
const CLOSING = /[.,;:)\]]*$/;

type Level = '^' | '_' | '';

/** The ink of one character, or of several that touch. */
interface Column {
  box: Box;
  level: Level;
}

/** Marks the subscripts and superscripts in the words that OCR read. */
export function withScripts(lines: readonly Line[], ocr: OcrContext): Promise<Line[]> {
  const marksAt = indexByMiddle(ocr.ink.marks, ({ box }) => box);
  const mend = async (line: Line): Promise<Line> => {
    const { words, size } = line;
    if (
      !isLevel(line) ||
      words.some((word) => !isFromOcr(word) || hasScript(word) || word.monospace || UNSPACED.test(word.text))
    )
      return line;
    const marks = marksAt(grow(line.box, 0, REACH.up * size)).map(({ box }) => box);
    const own = words.map((word, at) => marks.filter((mark) => isMarkOf(mark, word, words.at(at + 1))));
    const columns = withLevels(own.map(stacked), size);
    if (columns.flat().every(({ level }) => level === '')) return line;
    const texts = await Promise.all(words.map((word, at) => spellWithScripts(word, columns[at], ocr)));
    return lineOf(joinLoneScripts(words.map((word, at) => ({ ...word, text: texts[at] }))));
  };
  return Promise.all(lines.map(mend));
}

function isMarkOf(mark: Box, { box, size }: Word, next: Word | undefined): boolean {
  const end = Math.min(box[2] + REACH.after * size, (next?.box[0] ?? Infinity) - REACH.before * size);
  return (
    centreX(mark) >= box[0] - REACH.before * size &&
    centreX(mark) < end &&
    mark[1] > box[1] - size / 2 &&
    longerSide(mark) > SPECK * size
  );
}

/** Joins the marks that stand over each other, such as the parts of an i or of a broken letter. */
function stacked(marks: readonly Box[]): Box[] {
  const sorted = marks.map((box) => ({ box })).sort(leftToRight);
  const isOver = (a: Box, b: Box): boolean => overlapX(a, b) > Math.min(widthOf(a), widthOf(b)) / 2;
  return runsOf(sorted, (run, next) => run.some(({ box }) => isOver(box, next.box))).map((run) =>
    union(run.map(({ box }) => box)),
  );
}

function withLevels(words: readonly Box[][], size: number): Column[][] {
  const letters = words.flat().filter((box) => heightOf(box) > MIN_LETTER_HEIGHT * size);
  const levelOf = (box: Box): Level => {
    const start = Math.max(0, letters.findLastIndex((letter) => letter[0] <= box[0]) - NEIGHBOURS / 2);
    const near = letters.slice(start, start + NEIGHBOURS + 1).filter((letter) => letter !== box);
    if (near.length === 0) return '';
    const baseline = median(near.map((letter) => letter[3]));
    const [top, bottom] = [box[1], box[3]].map((y) => (baseline - y) / size);
    if (bottom > RAISED.minBottom && top > RAISED.minTop && isWithin(top - bottom, RAISED.height)) return '^';
    return bottom < LOWERED.maxBottom && top < LOWERED.maxTop && isWithin(top - bottom, LOWERED.height) ? '_' : '';
  };
  return words.map((boxes) => boxes.map((box) => ({ box, level: levelOf(box) })));
}

async function spellWithScripts({ text, size }: Word, columns: readonly Column[], ocr: OcrContext): Promise<string> {
  if (columns.every(({ level }) => level === '')) return text;
  const plain = text.replace(RAISED_FORMS, (form) => form.normalize('NFKC'));
  const characters = [...plain];
  const isOneToOne = characters.length === columns.length;
  if (isOneToOne && !HIGH_SIGNS.test(plain)) return spellInOrder(characters, columns) ?? text;

  // Letters touch, or OCR has missed the mark or taken it for a quote. Only the digits at the word's end can still be placed.
  const closing = CLOSING.exec(plain)![0];
  const end = columns.findLastIndex(({ level }) => level === '^') + 1;
  const isDigit = ({ box, level }: Column): boolean => level === '^' && heightOf(box) > MIN_DIGIT_HEIGHT * size;
  const raised = columns.slice(columns.slice(0, end).findLastIndex((column) => !isDigit(column)) + 1, end);
  if (raised.length === 0 || columns.length - end > closing.length) return text;
  const read = await ocr.engine.read(ocr.raster, lineBoxAround(union(raised.map(({ box }) => box)), MARGINS));
  const digits = spelling(read);
  if (!/^\d{1,3}$/.test(digits) || !areSure(read)) return text;

  const after = columns.length > end ? closing.slice(end - columns.length) : '';
  const head = plain.slice(0, plain.length - after.length);
  if (head.endsWith(digits)) return `${head.slice(0, -digits.length)}$^{${digits}}$${after}`;
  // A heavy quotation mark that is read alone passes for these digits.
  const isQuote = HIGH_SIGNS.test(head.slice(-1));
  if (isQuote ? /^(1{1,2}|6{1,2}|9{1,2})$/.test(digits) : isOneToOne) return text;
  return `${isQuote && isOneToOne ? head.slice(0, -raised.length) : head}$^{${digits}}$${after}`;
}

/** Each character has its column. It gives nothing where none is a script. */
function spellInOrder(characters: readonly string[], columns: readonly Column[]): string | undefined {
  // A letter that stands high in a word is a flaw of the print, or handwriting.
  const raisable = /\p{L}{3}/u.test(characters.join('')) ? /\d/ : /[A-Za-z\d]/;
  const placed = characters.map((text, at) => {
    // In a number of old-style digits, those that do not descend seem raised.
    const isInNumber = /\d/.test(characters[at + 1] ?? '') && columns[at + 1].level === '' && /\d/.test(text);
    const level = isInNumber ? '' : columns[at].level;
    const mayBeScript = level === '^' ? raisable.test(text) : /\d/.test(text) && /[\p{L})]/u.test(characters[0]);
    return { text, level: mayBeScript ? level : '' };
  });
  // A sign is too flat to tell by its height, and belongs to the exponent that follows it if it is level with that.
  placed.forEach((sign, at) => {
    if (/[-−+]/.test(sign.text) && placed[at + 1]?.level === '^' && columns[at].box[3] < columns[at + 1].box[3])
      sign.level = at > 0 ? '^' : '';
  });
  if (placed.every(({ level }) => level === '')) return undefined;
  return runsOf(placed, ([first], next) => first.level === next.level)
    .map((run) => (run[0].level === '' ? spelling(run) : `$${run[0].level}{${spelling(run)}}$`))
    .join('');
}

/** OCR may see a space before a script. */
function joinLoneScripts(words: readonly Word[]): Word[] {
  const isScriptOf = (last: Word, next: Word): boolean =>
    /^\$[_^]\{/.test(next.text) && next.box[0] - last.box[2] < TIGHT * last.size;
  return runsOf(words, (run, next) => isScriptOf(run.at(-1)!, next)).map((run) => ({
    ...run[0],
    text: spelling(run),
    box: union(run.map(({ box }) => box)),
    confidence: Math.min(...run.map(({ confidence }) => confidence)),
  }));
}
