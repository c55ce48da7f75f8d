import { glyphBox } from '../../core/drawing';
import { boxAround, centreX, widthOf, type Box } from '../../core/geometry';
import { gridText, isGridWord } from '../../core/gridWords';
import { gutterOf, type Gutter } from '../../core/gutter';
import { isFromTextLayer, wordsOf, type Line, type Word } from '../../core/lines';
import { rowsOf } from '../../core/rows';
import { isMathsGlyph } from '../../extract/maths/symbols';
import { SOFT_HYPHEN } from '../../text/lineBreaks';
import { isInlineMaths } from '../../text/text';
import { restOfLine } from '../../text/wrappedCode';
import { median } from '../../util/collections';

// In steps between two rows: a step of this many holds a blank line, and a gap holds no more blank lines than this.
const BLANK_LINES = { minStep: 1.6, most: 2 };
// In characters: the widest gap that is no space in monospaced type, and the widest that is one space.
const GAP = { none: 0.35, single: 1.6 };
// In characters. A wrapped row is at least this long, it leaves no more than this room, and its rest is this far off the columns.
const WRAP = { minLength: 30, slack: 2, minOffset: 0.2 };

// The arrows that mark the rest of a wrapped line, and its break. TeX builds ↪ of a comma and an arrow.
const MARK_OF_REST = /^(↪|↳|⤷|➥|,→) ?/;
const MARK_OF_BREAK = / ?[↩↵⏎⤶⤦]$/;
// These TeX fonts draw ASCII's quotes curly, and a space in a string as ␣.
const TEX_TYPEWRITER = /^(cm|sf|ec|tx|t1x)\w?tt|^LMMono|^NimbusMon/i;
const TYPED: Record<string, string | undefined> = { '’': "'", '‘': '`', '␣': ' ' };
// TeX takes these from its maths fonts.
const OPERATORS: Record<string, string | undefined> = { '−': '-', '∗': '*', '∼': '~', [SOFT_HYPHEN]: '-' };

/** Characters with no space among them. */
interface Token {
  text: string;
  box: Box;
  /** It is from the text layer, and monospaced, so its box is as wide as its columns. */
  isOnGrid: boolean;
}

/** A printed row of code. Lengths are in characters, from the listing's left edge. */
interface Row {
  text: string;
  start: number;
  end: number;
  baseline: number;
  isOnGrid: boolean;
}

/** The text of a listing, with its indentation, inner spaces and blank lines, without line numbers, and with wrapped lines whole. */
export function listingOf(lines: readonly Line[]): string {
  if (lines.length === 0) return '';
  const words = wordsOf(lines);
  if (words.every(isGridWord)) return gridText(words).text;
  const printed = rowsOf(lines);
  const gutter = gutterOf(printed.map(wordsOf));
  const tokens = (gutter?.code ?? printed.map(wordsOf)).map((words) => words.flatMap(tokensOf));
  const pitch = pitchOf(tokens);
  const [left] = boxAround(tokens.flat());
  const rows = tokens.map((row, at) => rowOf(row, left, pitch, printed[at][0].baseline));
  const all = rows.map(({ text }) => text).join('\n');
  const leading = Math.min(...rows.slice(1).map(({ baseline }, at) => baseline - rows[at].baseline));
  const rests = rows.map((_, at) => isRest(rows, at, gutter));
  const isCut = isCutAtOneColumn(rows, rests);

  const written: string[] = [];
  for (const [at, { text, start, baseline }] of rows.entries()) {
    if (rests[at]) {
      const [before, rest] = [written.pop()!.replace(MARK_OF_BREAK, ''), text.replace(MARK_OF_REST, '')];
      written.push(before + (isCut || rest === '' ? rest : restOfLine(before, rest, all)));
      continue;
    }
    const step = at > 0 ? (baseline - rows[at - 1].baseline) / leading : 0;
    if (step > BLANK_LINES.minStep)
      written.push(...Array<string>(Math.min(BLANK_LINES.most, Math.round(step) - 1)).fill(''));
    written.push(text === '' ? '' : ' '.repeat(Math.round(start)) + text);
  }
  return written.join('\n').replace(/^\n+/, '').trimEnd();
}

/** A word that was taken for a formula has lost its spaces, so each of its glyphs is a token. */
function tokensOf(word: Word): Token[] {
  const { glyphs, box, monospace } = word;
  if (!glyphs?.length || !isFromTextLayer(word)) return [{ text: word.text, box, isOnGrid: false }];
  const texts = glyphs.map((glyph) => {
    const { text, font } = glyph;
    if (isMathsGlyph(glyph) || text === SOFT_HYPHEN) return OPERATORS[text] ?? text;
    return TEX_TYPEWRITER.test(font.name) ? (TYPED[text] ?? text) : text;
  });
  return isInlineMaths(word.text)
    ? glyphs.map((glyph, at) => ({ text: texts[at], box: glyphBox(glyph), isOnGrid: true }))
    : [{ text: texts.join(''), box, isOnGrid: monospace }];
}

/** The width of one column, in pixels. OCR's boxes hug the ink, and TeX centres a token in wider columns, so only centres are exact. */
function pitchOf(rows: readonly Token[][]): number {
  const width = median(rows.flat().map(({ box, text }) => widthOf(box) / (text.length || 1))) || 1;
  const strides = rows.flatMap((tokens) =>
    tokens.slice(1).flatMap(({ box, text }, at) => {
      const last = tokens[at];
      const gap = (box[0] - last.box[2]) / width;
      const columns = (text.length + last.text.length) / 2 + 1;
      return gap > GAP.none && gap < GAP.single ? (centreX(box) - centreX(last.box)) / columns : [];
    }),
  );
  return median(strides) || width;
}

function rowOf(tokens: readonly Token[], left: number, pitch: number, baseline: number): Row {
  if (tokens.length === 0) return { text: '', start: 0, end: 0, baseline, isOnGrid: false };
  const [start, , end] = boxAround(tokens).map((x) => (x - left) / pitch);
  const text = tokens.reduce((before, token, at) => {
    if (at === 0) return token.text;
    const gap = (token.box[0] - tokens[at - 1].box[2]) / pitch;
    if (gap < GAP.none && token.isOnGrid && tokens[at - 1].isOnGrid) return before + token.text;
    // A wide gap lines its token up with those of other rows.
    const column = Math.round((token.box[0] - left) / pitch) - Math.round(start);
    return `${before} `.padEnd(gap < GAP.single ? 0 : column) + token.text;
  }, '');
  return { text, start, end, baseline, isOnGrid: tokens.every(({ isOnGrid }) => isOnGrid) };
}

/** Whether a row is the rest of the line above. Without numbers or marks, it shows by an indent that no spaces could make. */
function isRest(rows: readonly Row[], at: number, gutter: Gutter | undefined): boolean {
  const [above, row] = [rows[at - 1] as Row | undefined, rows[at]];
  if (!above?.text || row.text === '' || gutter?.numbers[at] !== undefined) return false;
  const isLong = above.end >= WRAP.minLength;
  if (MARK_OF_BREAK.test(above.text) || (isLong && MARK_OF_REST.test(row.text))) return true;
  if (gutter?.countsEveryLine) return isLong;
  const room = Math.max(...rows.map(({ end }) => end)) - above.end;
  const isFull = isLong && room < row.text.split(' ', 1)[0].length + WRAP.slack;
  const isOffColumns = ({ start }: Row): boolean => Math.abs(start - Math.round(start)) > WRAP.minOffset;
  return isFull && row.isOnGrid && above.isOnGrid && row.start > 1 && isOffColumns(row) && !isOffColumns(rows[0]);
}

/** A terminal or a browser may cut every long line at the same column, also inside a word. */
function isCutAtOneColumn(rows: readonly Row[], rests: readonly boolean[]): boolean {
  const ends = rows.filter((_, at) => rests[at + 1]).map(({ end }) => Math.round(end));
  const startsAtEdge = rows.every(({ start }, at) => !rests[at] || Math.round(start) === 0);
  return ends.length > 1 && startsAtEdge && ends.every((end) => end === ends[0]);
}
