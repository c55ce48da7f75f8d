// The signs that stand for checkboxes in a text.

export const [EMPTY_BOX, TICKED_BOX] = ['☐', '☑'];

const EMPTY = '☐□◻▢';
const TICKED = '☑☒⊠⌧▣🗹🗷🗵⮽';

export const IS_EMPTY_BOX = new RegExp(`^[${EMPTY}]`, 'u');
export const IS_TICKED_BOX = new RegExp(`^[${TICKED}]`, 'u');
export const LEADING_BOX = new RegExp(`^[${EMPTY}${TICKED}]\\uFE0F?\\s*`, 'u');
export const TRAILING_BOX = new RegExp(`[${EMPTY}${TICKED}]\\uFE0F?$`, 'u');
const BOX = new RegExp(`[${EMPTY}${TICKED}]`, 'gu');

/** What is typed into a box, or over one, to tick it. */
export const TICK_MARK = /^[✓✔🗸√✗✘✕✖×Xx•●■◆★]$/u;

/** Whether each of a text's boxes is ticked, in their order. */
export function boxStates(text: string): boolean[] {
  return (text.match(BOX) ?? []).map((sign) => IS_TICKED_BOX.test(sign));
}

export function hasBox(text: string): boolean {
  return text.search(BOX) >= 0;
}
