// The page model takes some italic letters for others, and then does so all through a formula. OCR seldom makes the same mistake.
import { symbolsOf } from '../../text/latex';

/** Each pair is what the model writes, and what is printed. */
const MISREADINGS = ['ad', 'lt', 'xz', 'zx', 'vy', 'vr', 'nu', 'un', 'bh', 'hb', 'ec', 'ce', 'gq', 'qg'];
const PROSE_COMMAND_OR_LETTER = /\\(?:text\w*|mbox|begin|end|operatorname|math\w+) *\{[^{}]*\}|\\[A-Za-z]+|[a-z]/g;

/** Replaces a letter that OCR has nowhere in the formula, if OCR has just as many more of its look-alike. `seen` are OCR's symbols. */
export function withLettersSeen(latex: string, seen: readonly string[]): string {
  const count = (symbols: readonly string[], letter: string): number =>
    symbols.filter((symbol) => symbol.replace('α', 'a') === letter).length;
  return MISREADINGS.reduce((text, [wrong, right]) => {
    if (count(seen, right) === 0) return text;
    const [variables, drawn] = [text.match(PROSE_COMMAND_OR_LETTER) ?? [], symbolsOf(text) ?? []];
    const written = variables.filter((token) => token === wrong).length;
    // The letter may also stand in a name, such as "log".
    const isUnseen = count(seen, wrong) <= count(drawn, wrong) - written;
    const isMisread = written > 0 && isUnseen && written === count(seen, right) - count(drawn, right);
    return isMisread ? text.replace(PROSE_COMMAND_OR_LETTER, (token) => (token === wrong ? right : token)) : text;
  }, latex);
}
