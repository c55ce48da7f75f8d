// Inline maths lies between two non-characters. Readers strip them from what they read, so a document can't forge one.
const [OPEN, CLOSE] = ['\uFDD0', '\uFDD1'];

/** A piece of inline maths. The pattern's group is its LaTeX. */
export const INLINE_MATHS = /\uFDD0([^\uFDD0\uFDD1]*)\uFDD1/g;
/** White space that is anything but one plain space. Replacing only this is much faster than replacing all. */
export const ODD_SPACE = /\s{2,}|[^\S ]/g;
/** Writing with no spaces between its words, and its punctuation. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u3000-\u303F\u30FC\uFF01-\uFF60]/u;

/** What no style may cut: a formula, a subscript or a superscript, or one character. */
export const PIECE = /\uFDD0[^\uFDD1]*\uFDD1|\$[_^]\{[^{}$]*\}\$|[^]/gu;
/** This sign stands for a redaction of any length. */
export const REDACTION = '█';

const SCRIPT = /\$[_^]\{([^{}$]*)\}\$/g;
// A leader is the row of dots before a page number. Underscores with words after them are a blank in a sentence.
const LEADER = /(?: ?[.·…]){6,}|(?: ?[.·…_]){6,}(?= ?([A-Z]?[\d.-]*|[ivxlIVXL]+)$)/g;

export function inlineMaths(latex: string): string {
  return OPEN + latex + CLOSE;
}

export function isInlineMaths(text: string): boolean {
  return text.includes(OPEN);
}

export function stripMarks(text: string): string {
  return text.replace(/[\uFDD0\uFDD1]/g, '');
}

/** Writes subscripts and superscripts as ordinary characters. */
export function flattenScripts(text: string): string {
  return text.replace(SCRIPT, '$1');
}

export function hasLeader(text: string): boolean {
  return text.search(LEADER) >= 0;
}

/** Chinese shares its quotes, dashes and dots with Latin. */
function isUnspaced(pair: string): boolean {
  return (
    UNSPACED.test(pair) && [...pair].every((character) => UNSPACED.test(character) || '“”‘’—…・'.includes(character))
  );
}

export function joinWords(words: readonly string[]): string {
  let text = '';
  let last = '';
  for (const word of words) {
    if (word === '') continue;
    if (last === CLOSE && word.startsWith(OPEN)) text = `${text.slice(0, -1)} ${word.slice(1)}`;
    else text += (last === '' || isUnspaced(last + /^./su.exec(word)![0]) ? '' : ' ') + word;
    last = /.$/su.exec(word)![0];
  }
  return text;
}

/** A formula with its dollars, by the rules of VS Code's own preview. Prices such as `$5 to $6` are none. */
export const MATHS_IN_MARKDOWN = /\$\$(?:\\[^]|[^\\$])+\$\$|(?<![\w\\$])\$(?![\s$])(?:\\.|[^\\$\n])+\$(?![\w$])/g;

export const hasLetterOrDigit = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);
