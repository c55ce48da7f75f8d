// Cuts LaTeX into the smallest pieces that stand by themselves, so that a part of a reading can be taken out whole.
import { symbolsOf } from '../../text/latex';

const TOKEN = /\\[A-Za-z]+|\\[^]|[^\s]/gu;
const PROSE = /^\\(text(rm|it|bf)?|mbox)$/;
const SIZED = /^\\(left|right|[bB]igg?[lrm]?|middle)$/;
const SPACING = /^(\\[,;:! \\]|\\q?quad|[~&])$/;
const ARGUMENTS: Record<string, number | undefined> = { '\\frac': 2, '\\dfrac': 2, '\\tfrac': 2, '\\binom': 2 };

/** A symbol with its arguments and its scripts, or one character of prose. */
export interface Atom {
  latex: string;
  symbols: string[];
  isProse: boolean;
}

/** It leaves out spacing, and the sizes of brackets, since a part may hold only one of a pair. */
export function atomsOf(latex: string): Atom[] {
  const tokens = (latex.match(TOKEN) ?? []).filter(
    (token, at, all) => !SIZED.test(token) && !(token === '.' && SIZED.test(all[at - 1] ?? '')),
  );
  let at = 0;
  /** Takes one token, or all up to the bracket that closes it. */
  const takeGroup = (open = '{', close = '}'): string[] => {
    const start = at;
    for (let depth = 0; at < tokens.length && (at === start || depth > 0); at++)
      depth += Number(tokens[at] === open) - Number(tokens[at] === close);
    return tokens.slice(start, at);
  };
  const atoms: Atom[] = [];
  while (at < tokens.length) {
    const own = takeGroup();
    if (SPACING.test(own[0])) continue;
    if (PROSE.test(own[0])) {
      const letters = takeGroup().filter((token) => !/^[{}\\]/.test(token));
      atoms.push(...letters.map((letter) => ({ latex: letter, symbols: [letter], isProse: true })));
      continue;
    }
    if (own[0] === '\\sqrt' && tokens[at] === '[') own.push(...takeGroup('[', ']'));
    const count = ARGUMENTS[own[0]] ?? Number(/^\\[A-Za-z]/.test(own[0]) && tokens[at] === '{');
    for (let argument = 0; argument < count; argument++) own.push(...takeGroup());
    while (tokens[at] === '^' || tokens[at] === '_') own.push(tokens[at++], ...takeGroup());
    const joined = joinLatex(own);
    atoms.push({
      latex: joined,
      symbols: /^[A-Za-z\d]$/.test(joined) ? [joined] : (symbolsOf(joined) ?? []),
      isProse: false,
    });
  }
  return atoms;
}

/** Puts a space only where a command would run into a letter. */
export function joinLatex(parts: readonly string[]): string {
  return parts.reduce(
    (latex, next) => latex + (/\\[A-Za-z]+$/.test(latex) && /^[A-Za-z]/.test(next) ? ' ' : '') + next,
    '',
  );
}
