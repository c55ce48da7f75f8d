// Finds the formulas inside a line that OCR read. It knows no fonts, so it goes by the signs and by the lengths of the names.
import { boxAround } from '../../core/geometry';
import { hasScript, isFromOcr, isLevel, lineOf, type Line, type Word } from '../../core/lines';
import { symbolsOf } from '../../text/latex';
import { flattenScripts, inlineMaths, isInlineMaths } from '../../text/text';
import { runsOf } from '../../util/collections';
import { commandOf, FUNCTION_NAME } from './symbols';

const SCRIPT = /\$([_^]\{[^{}$]*\})\$/g;
const RAISED_FORMS = /[⁰¹²³⁴-⁹⁺⁻ⁿ]+/g;
const LOWERED_FORMS = /[₀-₉]+/g;
const OPERATOR = String.raw`[-−–—+=<>≤≥≠≈±×÷·/]`;
const ENDS_IN_OPERATOR = new RegExp(`${OPERATOR}$`);
const OPENS_WITH_OPERATOR = new RegExp(`^${OPERATOR}`);
const RELATION = /[=<>≤≥≠≈]/;
const MATHS_CHARACTERS = /^[A-Za-z\p{sc=Greek}\p{N}\p{Sm}\-–—·/.,;:!'′()[\]{}_^⁺⁻ⁿ]+$/u;
// OCR takes a fraction in an exponent for one of these.
const MISREAD_EXPONENT = /(?<=(?<!\p{L})[A-Za-z]|\))[†‡§¼-¾āēīōū](?!\p{L})/gu;
const VARIABLE = /[A-Za-z\p{sc=Greek}]/u;
// These are also products of two variables, but far more often words.
const SHORT_WORD =
  /^\(?(of|to|in|is|if|or|at|by|as|an|be|we|it|on|so|no|do|up|he|me|us|go|am|si|et|la|le|de|du|un|en|ou|el|es|se|il|di|im|zu|um)[.,;:]?$/i;
// OCR runs an exercise's number into its formula.
const ITEM_NUMBER = /^\d{1,3}\.(?!\d)/;
const THREE_LETTER_WORD = /^(etc|and|the|for|let|but|are|see)$/i;
// The longest run of letters that may be variables: alone, and in a word that has signs or digits too.
const MAX_NAME = { alone: 2, withSigns: 3 };
// In font sizes. A wider gap parts two formulas.
const MAX_GAP = 1.5;

// Any of these shows a formula, where there is a variable too.
const SUM = /[\p{L}\d)}\]] ?[+±] ?[\p{L}\d({[√]/u;
const DIFFERENCE_OF_TERMS = /[)}\]] ?[-−–—] ?[\p{L}\d({[]|[\p{L}\d] ?[-−–—] ?[({[]|[-−–—] ?\d? ?\p{L}[\^_]/u;
const OPERATION = /[√∫∑∂]|(?<![\p{L}\d])[fghFGPφψ]'?\([-−–—\p{L}\d]/u;
const EQUATION = /[\p{L}\d)}\]'] ?[=<>≤≥≠≈] ?[-−–—±]? ?[\p{L}\d({[√.]/u;
// A statistic, such as "P < 0.05" or "n = 12", reads as well without LaTeX, and can be searched for.
const STATISTIC = /^[([]?[A-Za-z\p{sc=Greek}]{1,2}(\^\{2\})? ?[=<>≤≥] ?[-−–]? ?[\d.,]+( ?± ?[\d.]+)?[)\].,;:]*$/u;

/** Whether the word is a formula in a line of a scan. */
export const isScannedMaths = (word: Word): boolean => isFromOcr(word) && isInlineMaths(word.text);

/** Counts the formulas that could be nothing else. */
export function countFormulas(line: Line): number {
  return runsIn(line).filter((run) => isFormula(run, false)).length;
}

/** Makes one word of each formula, with OCR's reading as its LaTeX. On a page of mathematics, "x = 6" is one too. */
export function withInlineMaths(line: Line, isAmongMaths: boolean): Line {
  const runs = runsIn(line);
  const formulas = runs.map((run) => (isFormula(run, isAmongMaths) ? formulaOf(run) : undefined));
  return formulas.some(Boolean) ? lineOf(runs.flatMap((run, at) => formulas[at] ?? run)) : line;
}

function runsIn(line: Line): Word[][] {
  return isLevel(line) ? runsOf(line.words, continuesFormula) : [];
}

/** The word with its scripts as LaTeX has them. */
function sourceOf({ text }: Word): string {
  return text
    .replace(/[，（）＝＋]/g, (wide) => wide.normalize('NFKC'))
    .replace(SCRIPT, '$1')
    .replace(RAISED_FORMS, (forms) => `^{${forms.normalize('NFKC')}}`)
    .replace(LOWERED_FORMS, (forms) => `_{${forms.normalize('NFKC')}}`);
}

/** Whether the word has only the characters of maths, and no name that is too long for a product of variables. */
export function mayBeMaths(word: Word): boolean {
  const source = sourceOf(word);
  const legible = source.replace(MISREAD_EXPONENT, '');
  if (!isFromOcr(word) || hasScript(word) || word.monospace || word.struck || !MATHS_CHARACTERS.test(legible))
    return false;
  const longest = /[\d\p{Sm}^_]/u.test(source) ? MAX_NAME.withSigns : MAX_NAME.alone;
  const names = source.replace(/,etc\.?$|(sin|cos|tan)(?=\^)/g, '').match(/\p{L}+/gu) ?? [];
  return names.every(
    (name) =>
      (name.length <= longest && !THREE_LETTER_WORD.test(name)) ||
      FUNCTION_NAME.test(name) ||
      FUNCTION_NAME.test(name.slice(0, -1)),
  );
}

function continuesFormula(run: readonly Word[], next: Word): boolean {
  const last = run.at(-1)!;
  if (!mayBeMaths(last) || !mayBeMaths(next) || next.box[0] - last.box[2] > MAX_GAP * last.size) return false;
  if (run.length === 1 && (SHORT_WORD.test(last.text) || /^\(?\w{1,3}\.?\)$|\.$/.test(last.text))) return false;
  if (ENDS_IN_OPERATOR.test(last.text)) return true;
  if (SHORT_WORD.test(next.text)) return false;
  if (openBrackets(run.map(sourceOf).join('')) > 0) return true;
  if (/[.,;:]$/.test(last.text)) return false;
  // Two numbers side by side are no product, and an equation's number is no factor.
  const isApart =
    (/^[\d.]+$|[=+<>−-]\d+$/.test(flattenScripts(last.text)) && /^\d/.test(next.text)) || /^\([\d.]+\)/.test(next.text);
  return OPENS_WITH_OPERATOR.test(next.text) || !isApart;
}

function isFormula(run: readonly Word[], isAmongMaths: boolean): boolean {
  if (!run.every(mayBeMaths)) return false;
  const source = run.map(sourceOf).join(' ');
  if (isAmongMaths && (EQUATION.test(source) || /^= ?\S/.test(source) || /^\d*\p{Ll}[\^_]/u.test(source))) return true;
  if (!VARIABLE.test(source) || source.split(/[,;] /).every((part) => STATISTIC.test(part))) return false;
  // Units and acronyms are longer than one letter, so one must stand alone.
  const hasLoneLetter = /(?<!\p{L})\p{L}(?!\p{L})/u.test(source) || (isAmongMaths && !RELATION.test(source));
  return hasLoneLetter && [SUM, DIFFERENCE_OF_TERMS, OPERATION, EQUATION].some((pattern) => pattern.test(source));
}

/** Counts the opening brackets, less the closing ones. */
function openBrackets(text: string): number {
  return text.replace(/[^([{]/g, '').length - text.replace(/[^)\]}]/g, '').length;
}

/** The sentence's own punctuation, and a bracket with no partner, stay outside. It gives nothing for what would not render. */
function formulaOf(run: readonly Word[]): Word | undefined {
  const source = run.map(sourceOf).join('');
  const open = openBrackets(source);
  const number = ITEM_NUMBER.exec(source)?.[0];
  const before = number ?? (open > 0 ? /^[,;:]*\(?/ : /^[,;:]*/).exec(source)![0];
  const [after] = (open < 0 ? /\)?(,etc)?[.,;:]*$/ : /(,etc)?[.,;:]*$/).exec(source)!;
  const latex = latexOf(source.slice(before.length, source.length - after.length));
  if (!symbolsOf(latex)) return undefined;
  return {
    ...run[0],
    text: (number ? `${number} ` : before) + inlineMaths(latex) + after,
    box: boxAround(run),
    confidence: Math.min(...run.map(({ confidence }) => confidence)),
    layerText: undefined,
  };
}

function latexOf(source: string): string {
  return source
    .replace(/[_^]\{[^{}]*\}|√(\([^()]*\)|\d+|\p{L})|[a-z]{2,}|[^]/gu, (piece, radicand?: string) => {
      if (radicand) return `\\sqrt{${latexOf(radicand)}}`;
      if (/^[_^]\{/.test(piece)) return `${piece[0]}{${latexOf(piece.slice(2, -1))}}`;
      const name = [piece, piece.slice(0, -1)].find((one) => FUNCTION_NAME.test(one));
      if (name) return `\\${name} ${piece.slice(name.length)}`;
      const latex = piece.length === 1 ? commandOf(piece.replace('—', '-')) : piece;
      return /^\\[A-Za-z]+$/.test(latex) ? `${latex} ` : latex;
    })
    .replace(/ (?![A-Za-z])/g, '');
}
