// A footnote's label is its printed mark, with symbols spelt out, after `p7-` where the mark alone would not be unique.

const SYMBOLS: Record<string, string> = { star: '*', dagger: '†', ddagger: '‡', section: '§', pilcrow: '¶' };

/** A footnote's label at the start of a text. The pattern's group is the mark's name. */
export const FOOTNOTE = /^\[\^(?:p\d+-)?(\w+)\]/;

export const RAISED_DIGITS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

/** As much of markdown-it's inline state as a footnote needs. */
interface InlineState {
  src: string;
  pos: number;
  posMax: number;
  push(type: string, tag: string, nesting: 0): { content: string };
}

/**
 * A rule for markdown-it, to go before `link`. A region is rendered alone, so a note and its mark can't be looked up from
 * each other. Both show the printed mark, in `tag`.
 */
export function footnoteRule(tag: string): (state: InlineState, isSilent: boolean) => boolean {
  return (state, isSilent) => {
    const found = state.src[state.pos] === '[' && FOOTNOTE.exec(state.src.slice(state.pos, state.posMax));
    if (!found) return false;
    const isNote = state.pos === 0 && state.src[found[0].length] === ':';
    if (!isSilent) state.push('html_inline', '', 0).content = `<${tag}>${printedMark(found[1])}</${tag}>`;
    state.pos += found[0].length + Number(isNote);
    return true;
  };
}

export function raised(mark: string): string {
  return mark.replace(/\d/g, (digit) => RAISED_DIGITS[Number(digit)]);
}

export function markName(printed: string): string {
  return printed.replace(/\W/g, (symbol) => Object.keys(SYMBOLS).find((name) => SYMBOLS[name] === symbol) ?? '');
}

export function printedMark(name: string): string {
  return name.replace(new RegExp(Object.keys(SYMBOLS).join('|'), 'g'), (symbol) => SYMBOLS[symbol]);
}
