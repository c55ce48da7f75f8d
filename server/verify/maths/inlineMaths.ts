// Takes the formulas of a scanned line from the page model's reading of the whole line as LaTeX, and checks each against OCR.
import { textOf, type Block } from '../../core/block';
import { lineOf, type Line, type Word } from '../../core/lines';
import { isScannedMaths } from '../../extract/maths/fromOcr';
import { symbolsIn, symbolsOf } from '../../text/latex';
import { longestCommonSubsequence } from '../../text/similarity';
import { flattenScripts, INLINE_MATHS, inlineMaths } from '../../text/text';
import { countLacking } from '../differences';
import { OCR_CONFIDENCE } from '../evidence';
import { atomsOf, joinLatex, type Atom } from './atoms';
import { withLettersSeen } from './letters';

/** With less than this share of OCR's symbols, the model was reading something else. */
const MIN_AGREEMENT = 0.6;
/** The confidence of a formula that the two have read otherwise, which gets it a flag. */
const DISPUTED = 0.5;
/** OCR misses up to this many symbols of a formula, and as many of each script or fraction. */
const MAX_ADDED = 2;
const PUNCTUATION = /^[.,;:]$/;

/** One symbol that OCR saw, with the word whose formula it is part of. */
interface Seen {
  symbol: string;
  owner?: Word;
}

export function withMathsRead(line: Line, reading: Block): Line {
  if (reading.flags.length > 0) return line;
  const atoms = atomsOf(textOf(reading));
  const read = atoms.flatMap(({ symbols }, atom) => symbols.map((symbol) => ({ symbol, atom })));
  const seen = line.words.flatMap(seenIn);
  const [ours, theirs] = [seen, read].map((some) => some.map(({ symbol }) => keyOf(symbol)));
  const matches = longestCommonSubsequence(ours, theirs).map(([at, other]) => ({
    ...seen[at],
    atom: read[other].atom,
  }));

  const words = line.words.map((word) => {
    const first = matches.findIndex(({ owner }) => owner === word);
    if (first < 0) return word;
    const last = matches.findLastIndex(({ owner }) => owner === word);
    // What the model has between the formula and its neighbours is a part that OCR missed.
    const from = Math.min(matches[first].atom, (matches[first - 1]?.atom ?? -1) + 1);
    const to = Math.max(matches[last].atom + 1, matches[last + 1]?.atom ?? atoms.length);
    const isEnd = ({ isProse, latex }: Atom): boolean => isProse || PUNCTUATION.test(latex);
    const before = atoms.slice(from, matches[first].atom).findLastIndex(isEnd);
    const after = atoms.slice(matches[last].atom + 1, to).findIndex(isEnd);
    return judged(word, atoms.slice(from + before + 1, after < 0 ? to : matches[last].atom + 1 + after));
  });
  return lineOf(words, line.angle);
}

/** OCR can't tell a product's dot from a point, or an italic a from an alpha. */
const keyOf = (symbol: string): string => symbol.replace('·', '.').replace('α', 'a').replace('—', '-');

const latexIn = ({ text }: Word): string => text.split(INLINE_MATHS)[1];

function seenIn(word: Word): Seen[] {
  const prose = (text: string): Seen[] => symbolsIn(flattenScripts(text)).map((symbol) => ({ symbol }));
  if (!isScannedMaths(word)) return prose(word.text);
  const [before, latex, after] = word.text.split(INLINE_MATHS);
  return [...prose(before), ...(symbolsOf(latex) ?? []).map((symbol) => ({ symbol, owner: word })), ...prose(after)];
}

/** The model's formula stands unless it lacks what OCR is sure of. Where it lacks or adds a digit, the word gets a flag. */
function judged(word: Word, atoms: readonly Atom[]): Word {
  const latex = withLettersSeen(
    joinLatex(atoms.map((atom) => atom.latex)),
    word.confidence >= OCR_CONFIDENCE.sure ? (symbolsOf(latexIn(word)) ?? []) : [],
  );
  const [seen, read] = [latexIn(word), latex].map((one) => (symbolsOf(one) ?? []).map(keyOf));
  if (longestCommonSubsequence(seen, read).length < MIN_AGREEMENT * seen.length) return word;
  if (word.confidence >= OCR_CONFIDENCE.sure && countLacking(seen, read) > 0) return { ...word, confidence: DISPUTED };
  const [seenDigits, readDigits] = [seen, read].map((symbols) => symbols.filter((symbol) => /\d/.test(symbol)));
  // OCR misses the small digits of scripts and fractions.
  const small = latex.match(/[_^]|\\frac/g)?.length ?? 0;
  // A root draws no symbol. Many more symbols than OCR saw are the start of the next line.
  const losesRoot = word.text.includes('\\sqrt') && !latex.includes('\\sqrt');
  if (losesRoot || read.length - seen.length > MAX_ADDED * (small + 1)) return { ...word, confidence: DISPUTED };
  const areDigitsAlike = countLacking(seenDigits, readDigits) === 0 && readDigits.length - seenDigits.length <= small;
  const text = word.text.replace(INLINE_MATHS, () => inlineMaths(latex));
  return { ...word, text, confidence: areDigitsAlike ? 1 : DISPUTED };
}
