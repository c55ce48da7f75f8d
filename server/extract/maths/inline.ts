import { runsOf, shareOf } from '../../util/collections';
import type { Glyph } from '../../core/drawing';
import { FUNCTION_NAME, isMathsGlyph } from './symbols';

/** A line's main size and baseline. */
export interface Level {
  size: number;
  baseline: number;
}

/** Glyphs that become one word. The maths is `glyphs.slice(...maths)`; the rest is punctuation or prose beside it. */
export interface Group {
  glyphs: Glyph[];
  maths?: [start: number, end: number];
}

type Sort = 'maths' | 'maybe' | 'prose';

const OPERATOR = /[\p{Sm}\-–/·*∗◦\uFFFD]/u;
const RELATION = /[=<>≤≥≈≠≡∈⊂→∝∼]/;

export function isScript({ size, y }: Glyph, level: Level): boolean {
  return size < 0.87 * level.size && Math.abs(y - level.baseline) > 0.07 * level.size;
}

/** Joins the words of a line that make up one formula. */
export function groupMaths(words: readonly Glyph[][], level: Level): Group[] {
  const isPlain = (glyph: Glyph): boolean => !glyph.font.italic && !isMathsGlyph(glyph) && !isScript(glyph, level);
  if (words.every((word) => word.every(isPlain))) return words.map((glyphs) => ({ glyphs }));
  const letters = words.flat().filter((glyph) => /\p{L}/u.test(glyph.text) && !isMathsGlyph(glyph));
  const prose = words
    .filter((word) => /\p{L}{3}/u.test(textOf(word.filter((glyph) => !isScript(glyph, level)))))
    .flat()
    .filter((glyph) => letters.includes(glyph));
  const [inItalic, inBold] = (['italic', 'bold'] as const).map(
    (style) => shareOf(prose, ({ font }) => font[style]) > 0.5,
  );
  const isVariable = (glyph: Glyph): boolean =>
    /\p{L}/u.test(glyph.text) && (isMathsGlyph(glyph) || (glyph.font.italic && !inItalic));

  function sortOf(word: Glyph[]): Sort {
    const main = word.filter((glyph) => !isScript(glyph, level));
    const runs =
      textOf(
        main.filter((glyph) => !isMathsGlyph(glyph)),
        word,
      ).match(/\p{L}+/gu) ?? [];
    const hasScript = main.length < word.length;
    if (word.some((glyph) => isMathsGlyph(glyph) && /[\p{L}∑∏∫√∂∇∞]/u.test(glyph.text))) return 'maths';
    const isStyled = main.some((glyph) => isVariable(glyph) || (glyph.font.bold && !inBold));
    const longest = Math.max(0, ...runs.filter((run) => !FUNCTION_NAME.test(run)).map((run) => run.length));
    const hasSymbol = word.some((glyph) => isMathsGlyph(glyph) && !/[•†‡§¶∗*]/.test(glyph.text));
    // A fraction, or a name with a script and an argument.
    const scripts = word.filter((glyph) => isScript(glyph, level));
    if (
      scripts.some(
        (up) =>
          up.y < level.baseline && scripts.some((down) => down.y > level.baseline && Math.abs(down.x - up.x) < up.size),
      )
    )
      return 'maths';
    if (
      longest > 3 &&
      main.some(isVariable) &&
      /\p{L}\(/u.test(textOf(word)) &&
      main.some((glyph) => /\p{L}/u.test(glyph.text) && !isVariable(glyph))
    )
      return 'maybe';
    if (longest > (isStyled && (hasScript || hasSymbol) ? 3 : isStyled ? 2 : 1) || /^[•†‡§¶]$/.test(textOf(word)))
      return 'prose';
    if (
      isStyled &&
      longest > 0 &&
      word.some((glyph) => isScript(glyph, level) && (longest === 1 || glyph.y > level.baseline))
    )
      return 'maths';
    return longest > 0 && !isStyled && !hasScript && !hasSymbol ? 'prose' : 'maybe';
  }

  const sorted = words.map((glyphs) => ({ glyphs, sort: sortOf(glyphs) }));
  // A short or slanted name beside an operator of a maths font is an operand.
  const isOperator = (glyph?: Glyph): boolean =>
    glyph !== undefined && (RELATION.test(glyph.text) || (isMathsGlyph(glyph) && /[\p{Sm}·◦]/u.test(glyph.text)));
  sorted.forEach((word, at) => {
    const main = word.glyphs.filter((glyph) => !isScript(glyph, level) && /\p{L}/u.test(glyph.text));
    const isName =
      main.length > 0 &&
      (main.every(isVariable) ||
        main.length === 1 ||
        main.length < word.glyphs.filter((glyph) => /\p{L}/u.test(glyph.text)).length ||
        /\p{L}\(/u.test(textOf(word.glyphs)));
    const isOperand =
      isOperator(sorted[at - 1]?.glyphs.at(-1)) ||
      isOperator(sorted[at + 1]?.glyphs[0]) ||
      word.glyphs.some((glyph) => isMathsGlyph(glyph) && isOperator(glyph));
    if (word.sort === 'prose' && isName && isOperand) word.sort = 'maybe';
  });
  const joins = (run: typeof sorted, next: (typeof sorted)[number]): boolean => {
    const last = run[run.length - 1];
    const [end, start] = [last.glyphs[last.glyphs.length - 1], next.glyphs[0]];
    const isBound =
      [end, start].some(({ text }) => OPERATOR.test(text)) ||
      /^\(?mod/.test(textOf(next.glyphs)) ||
      isOpen(run.flatMap(({ glyphs }) => glyphs));
    const isColon = (word: Glyph[]): boolean => textOf(word) === ':';
    const isTight = start.x - end.x - end.advance < 0.2 * level.size;
    const endsSentence = end.text === '.' && !isMathsGlyph(end);
    if (last.sort === 'prose' || next.sort === 'prose') return false;
    return (
      isBound ||
      isTight ||
      isColon(last.glyphs) ||
      isColon(next.glyphs) ||
      (last.sort === 'maths' && next.sort === 'maths' && !endsSentence && !isOpen(next.glyphs)) ||
      (end.text === ',' && isMathsGlyph(end))
    );
  };
  return runsOf(sorted, joins).flatMap((run): Group[] => {
    const glyphs = run.flatMap((word) => word.glyphs);
    const symbols = glyphs.filter((glyph) => isMathsGlyph(glyph) && isOperator(glyph)).length;
    const hasVariable = glyphs.some((glyph) => isVariable(glyph) || isScript(glyph, level));
    const isStatement = RELATION.test(textOf(glyphs))
      ? hasVariable || symbols > 1
      : symbols > 0 && glyphs.some(isVariable);
    const isMaths = run[0].sort !== 'prose' && (isStatement || run.some(({ sort }) => sort === 'maths'));
    return isMaths ? [{ glyphs, maths: trimProse(glyphs, level) }] : run.map((word) => ({ glyphs: word.glyphs }));
  });
}

/** The text of `glyphs`, with a space in place of each glyph of `whole` that is not among them. */
function textOf(glyphs: readonly Glyph[], whole = glyphs): string {
  return whole.map((glyph) => (whole === glyphs || glyphs.includes(glyph) ? glyph.text : ' ')).join('');
}

function isOpen(glyphs: readonly Glyph[]): boolean {
  return textOf(glyphs).replace(/[^([{⟨]/g, '').length > textOf(glyphs).replace(/[^)\]}⟩]/g, '').length;
}

/** Leaves out a sentence's own punctuation, and endings such as the "-th" of "n-th". */
function trimProse(glyphs: readonly Glyph[], level: Level): [number, number] {
  const isProse = (glyph: Glyph): boolean => !isMathsGlyph(glyph) && !isScript(glyph, level);
  const marks = glyphs
    .map((glyph) =>
      isProse(glyph) ? (/\p{L}/u.test(glyph.text) && !glyph.font.italic ? 'a' : glyph.text[0] || '?') : '?',
    )
    .join('');
  let start = /^[“‘"]*(\(?a{2,}-)?/.exec(marks)![0].length;
  let end = marks.length - /(-a{2,}|[’']a|-)?[.,;:”’"]*$/.exec(marks)![0].length;
  // A bracket with no partner is the sentence's.
  const inner = textOf(glyphs.slice(start, end));
  const excess = inner.replace(/[^([{⟨]/g, '').length - inner.replace(/[^)\]}⟩]/g, '').length;
  if (excess > 0 && marks[start] === '(') start++;
  if (excess < 0 && marks[end - 1] === ')') end--;
  return start < end ? [start, end] : [0, glyphs.length];
}
