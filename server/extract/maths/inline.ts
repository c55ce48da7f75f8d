// Finds the formulas inside a line of a PDF's text.
import { partition, runsOf, shareOf } from '../../util/collections';
import type { Glyph } from '../../core/drawing';
import { spelling } from '../words';
import { FUNCTION_NAME, isMathsGlyph } from './symbols';

/** In font sizes. Smaller type is a subscript or a superscript, if it is off the baseline. */
export const SCRIPT_SIZE = 0.87;
// In font sizes: the least shift of a script, and the widest gap that is no space.
const MIN_SCRIPT_SHIFT = 0.07;
const TIGHT = 0.2;
// The longest run of letters that may be variables: in plain type, in italics or bold, and there with a script or a symbol.
const MAX_NAME = { plain: 1, styled: 2, marked: 3 };

const OPERATOR = /[\p{Sm}\-–/·*∗◦\uFFFD]/u;
const RELATION = /[=<>≤≥≈≠≡∈⊂→∝∼]/;
// A statistic, such as "P < 0.05" or "(n = 12)".
const STATISTIC = /^[([*#†‡]*[A-Za-z]{1,2}[=<>≤≥]−?[\d.,]+%?[)\].,;:]*$/;
const MICRO_UNIT = /^[(\d.]*[μµ](?:[gmlLMs]|mol)\b/;
const CALL = /\p{L}\(/u;

/** A line's main font size and baseline, in pixels. */
export interface LineMetrics {
  size: number;
  baseline: number;
}

/** Glyphs that become one word. The maths is `glyphs.slice(...maths)`, and the rest is punctuation or prose beside it. */
export interface GlyphGroup {
  glyphs: Glyph[];
  maths?: [start: number, end: number];
}

/** A line's metrics, and the styles of its prose, which therefore mark no variable. */
interface LineStyle extends LineMetrics {
  italic: boolean;
  bold: boolean;
}

/** The glyphs between two spaces. A `maybe` is maths only if it is joined to some. */
interface Token {
  glyphs: Glyph[];
  sort: 'maths' | 'maybe' | 'prose';
}

export function isScript({ size, y }: Glyph, line: LineMetrics): boolean {
  return size < SCRIPT_SIZE * line.size && Math.abs(y - line.baseline) > MIN_SCRIPT_SHIFT * line.size;
}

const isAlphabetic = ({ text }: Glyph): boolean => /\p{L}/u.test(text);
const isVariable = (glyph: Glyph, line: LineStyle): boolean =>
  isAlphabetic(glyph) && (isMathsGlyph(glyph) || (glyph.font.italic && !line.italic));
const isLatinVariable = (glyph: Glyph, line: LineStyle): boolean =>
  /[A-Za-z]/.test(glyph.text) && isVariable(glyph, line);
const isOperator = (glyph?: Glyph): boolean =>
  glyph !== undefined && (RELATION.test(glyph.text) || (isMathsGlyph(glyph) && /[\p{Sm}·◦]/u.test(glyph.text)));
const isMathsOperator = (glyph: Glyph): boolean => isMathsGlyph(glyph) && isOperator(glyph);

/** Joins the words of a line that make up one formula. */
export function groupMaths(words: readonly Glyph[][], metrics: LineMetrics): GlyphGroup[] {
  const isPlain = (glyph: Glyph): boolean => !glyph.font.italic && isBodyText(glyph, metrics);
  if (words.every((word) => word.every(isPlain))) return words.map((glyphs) => ({ glyphs }));
  const line = styleOf(words, metrics);
  const tokens = words.map((glyphs, at): Token => {
    const sort = sortOf(glyphs, line);
    const isOperand =
      isOperator(words[at - 1]?.at(-1)) || isOperator(words[at + 1]?.[0]) || glyphs.some(isMathsOperator);
    return { glyphs, sort: sort === 'prose' && isOperand && isName(glyphs, line) ? 'maybe' : sort };
  });
  return runsOf(tokens, (run, next) => continuesFormula(run, next, line)).flatMap((run): GlyphGroup[] => {
    const glyphs = run.flatMap((token) => token.glyphs);
    const isMaths = run[0].sort !== 'prose' && (run.some(({ sort }) => sort === 'maths') || isStatement(glyphs, line));
    return isMaths ? [{ glyphs, maths: trimProse(glyphs, line) }] : run.map((token) => ({ glyphs: token.glyphs }));
  });
}

function isBodyText(glyph: Glyph, line: LineMetrics): boolean {
  return !isMathsGlyph(glyph) && !isScript(glyph, line);
}

function styleOf(words: readonly Glyph[][], metrics: LineMetrics): LineStyle {
  const prose = words
    .filter((word) => /\p{L}{3}/u.test(spelling(word.filter((glyph) => !isScript(glyph, metrics)))))
    .flat()
    .filter((glyph) => isAlphabetic(glyph) && !isMathsGlyph(glyph));
  const isUsual = (style: 'italic' | 'bold'): boolean => shareOf(prose, ({ font }) => font[style]) > 0.5;
  return { ...metrics, italic: isUsual('italic'), bold: isUsual('bold') };
}

function sortOf(word: readonly Glyph[], line: LineStyle): Token['sort'] {
  const [scripts, main] = partition(word, (glyph) => isScript(glyph, line));
  const symbols = word.filter(isMathsGlyph);
  // A unit such as "μg" is prose, though its prefix comes from a maths font.
  if (scripts.length === 0 && MICRO_UNIT.test(spelling(word)) && !main.some((glyph) => isLatinVariable(glyph, line)))
    return 'prose';
  if (/[\p{L}∑∏∫√∂∇∞]/u.test(spelling(symbols)) || areStacked(scripts, line)) return 'maths';
  const longest = longestName(word, line);
  if (longest > MAX_NAME.marked && isCallOnVariable(word, main, line)) return 'maybe';
  const isStyled = main.some((glyph) => isVariable(glyph, line) || (glyph.font.bold && !line.bold));
  const isMarked = scripts.length > 0 || symbols.some(({ text }) => !/[•†‡§¶∗*]/.test(text));
  const maxName = !isStyled ? MAX_NAME.plain : isMarked ? MAX_NAME.marked : MAX_NAME.styled;
  if (longest > maxName || /^[•†‡§¶]$/.test(spelling(word))) return 'prose';
  if (longest === 0) return 'maybe';
  // A superscript after a longer name is likely a footnote's mark.
  if (isStyled && scripts.some(({ y }) => longest === 1 || y > line.baseline)) return 'maths';
  return isStyled || isMarked ? 'maybe' : 'prose';
}

/** Returns the length of the longest run of letters in the text's font that is no function's name. */
function longestName(word: readonly Glyph[], line: LineMetrics): number {
  const text = word.map((glyph) => (isBodyText(glyph, line) ? glyph.text : ' ')).join('');
  const names = (text.match(/\p{L}+/gu) ?? []).filter((name) => !FUNCTION_NAME.test(name));
  return Math.max(0, ...names.map((name) => name.length));
}

/** One script over another is a fraction, or a subscript with a superscript. */
function areStacked(scripts: readonly Glyph[], { baseline }: LineMetrics): boolean {
  const [lower, upper] = partition(scripts, ({ y }) => y > baseline);
  return upper.some((up) => lower.some((down) => Math.abs(down.x - up.x) < up.size));
}

/** Whether the word is an upright name with a variable as its argument, as "rank(A)" is. */
function isCallOnVariable(word: readonly Glyph[], main: readonly Glyph[], line: LineStyle): boolean {
  const [variables, upright] = partition(main.filter(isAlphabetic), (glyph) => isVariable(glyph, line));
  return variables.length > 0 && upright.length > 0 && CALL.test(spelling(word));
}

/** Whether the word may name an operand: it is one letter, is slanted, has a letter as a script, or takes an argument. */
function isName(word: readonly Glyph[], line: LineStyle): boolean {
  const [scripts, main] = partition(word.filter(isAlphabetic), (glyph) => isScript(glyph, line));
  if (main.length <= 1) return main.length === 1;
  return scripts.length > 0 || main.every((glyph) => isVariable(glyph, line)) || CALL.test(spelling(word));
}

function continuesFormula(run: readonly Token[], next: Token, { size }: LineMetrics): boolean {
  const last = run.at(-1)!;
  if (last.sort === 'prose' || next.sort === 'prose') return false;
  const end = last.glyphs.at(-1)!;
  const [start] = next.glyphs;
  const isBound =
    OPERATOR.test(end.text + start.text) ||
    [last, next].some(({ glyphs }) => spelling(glyphs) === ':') ||
    (end.text === ',' && isMathsGlyph(end)) ||
    /^\(?mod/.test(spelling(next.glyphs)) ||
    openBrackets(run.flatMap(({ glyphs }) => glyphs)) > 0;
  if (isBound || start.x - end.x - end.advance < TIGHT * size) return true;
  const endsSentence = end.text === '.' && !isMathsGlyph(end);
  return last.sort === 'maths' && next.sort === 'maths' && !endsSentence && openBrackets(next.glyphs) <= 0;
}

/** Whether an operator or a relation joins the glyphs to a variable. */
function isStatement(glyphs: readonly Glyph[], line: LineStyle): boolean {
  const operators = glyphs.filter(isMathsOperator).length;
  const hasVariable = glyphs.some((glyph) => isVariable(glyph, line));
  // Set in the text's own letters, it reads as well without LaTeX, and can be searched for.
  const isPlain = glyphs.every((glyph) => !isScript(glyph, line) && !(isAlphabetic(glyph) && isMathsGlyph(glyph)));
  if (isPlain && STATISTIC.test(spelling(glyphs))) return false;
  if (!RELATION.test(spelling(glyphs))) return hasVariable && operators > 0;
  return hasVariable || operators > 1 || glyphs.some((glyph) => isScript(glyph, line));
}

/** Counts the opening brackets, less the closing ones. */
function openBrackets(glyphs: readonly Glyph[]): number {
  const text = spelling(glyphs);
  return text.replace(/[^([{⟨]/g, '').length - text.replace(/[^)\]}⟩]/g, '').length;
}

/** Leaves out a sentence's own punctuation, and endings such as the "-th" of "n-th". */
function trimProse(glyphs: readonly Glyph[], line: LineMetrics): [number, number] {
  // The pattern has one character for each glyph: `a` for an upright letter, and `?` for maths.
  const classOf = (glyph: Glyph): string => (isAlphabetic(glyph) && !glyph.font.italic ? 'a' : glyph.text[0] || '?');
  const pattern = glyphs.map((glyph) => (isBodyText(glyph, line) ? classOf(glyph) : '?')).join('');
  let start = /^[“‘"]*(\(?a{2,}-)?/.exec(pattern)![0].length;
  let end = pattern.length - /(-a{2,}|[’']a|-)?[.,;:”’"]*$/.exec(pattern)![0].length;
  // A bracket with no partner is the sentence's.
  const open = openBrackets(glyphs.slice(start, end));
  if (open > 0 && pattern[start] === '(') start++;
  if (open < 0 && pattern[end - 1] === ')') end--;
  return start < end ? [start, end] : [0, glyphs.length];
}
