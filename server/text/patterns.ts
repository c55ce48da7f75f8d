// The one copy of each pattern that tells a text's role from its characters.

/** A bullet that carries no meaning. A tick or a cross does carry one. */
export const PLAIN_BULLET = /^[•·▪■▫❏❐❑❒●○❍◦‣∙⁃➢➤►▶❖◆◇]/;
/** Anything that may open an item of an unordered list. */
export const BULLET = new RegExp(`${PLAIN_BULLET.source}|^[✓✔✗✘]|^[*–—-](?= |$)`);
/** A bullet that Markdown's own marker replaces, with the spaces after it. */
export const PRINTED_BULLET = new RegExp(String.raw`(?:${PLAIN_BULLET.source}|^[*–-])\s+`);
/** The label of an item of an ordered list, such as `3.`, `(b)` or `[12]`. */
export const ITEM_LABEL =
  /^(\(?(\d{1,3}|[a-z]|[ivx]{2,4})[.)]|\([A-Z]\)|\[\d{1,3}\])(?= |$)|^(\d{1,2}、|（\d{1,2}）|[①-⑳])/;
export const SECTION_NUMBER = /^((\d{1,2}|[A-Z])(\.\d{1,2})+\.?|\d{1,2}\.?|[IVX]{1,4}\.|[A-Z]\.)(?= |$)/;
export const EQUATION_NUMBER = /^\(\w{1,3}(\.\d+)*\w?\)$/;
export const CAPTION =
  /^(fig(ure|ura)?s?\.?|tab(le|leau|la|elle)?\.?|chart|diagram|graph|exhibit|plate|map|listing|scheme|abb(ildung)?\.?|图表?|表|図) ?([A-Z]?[.-]?\d[\w.–-]*|[IVX]+\b\.?|:)/i;
const TABLE_WORD = String.raw`tab(le|leau|la|elle)?\.?`;
export const TABLE_CAPTION = new RegExp(String.raw`^(${TABLE_WORD}|表) ?[A-Z]?\d`, 'i');
export const SOURCE_NOTE = /^(sources?|notes?|(资料|数据)?来源|注) ?[:：]/i;
/** What is labelled a caption, but does not name a figure. It also knows a table that has a Roman number. */
export const NOT_FIGURE_CAPTION = new RegExp(String.raw`^(${TABLE_WORD} ?[A-Z]?[\dIVX]|表)|${SOURCE_NOTE.source}`, 'i');
/** A text that is only a page number, such as `- 7 -` or `Page 7 of 9`. Its group is the number. */
export const PAGE_NUMBER =
  /^[-–—|[( ]*(?:(?:page|p\.|seite|第) ?)?(\d{1,4}|[ivxl]{1,6})(?: ?(?:of|von|\/) ?\d{1,4})?[-–—|\]) 页]*$/i;

const STOPS = '.!?:。！？：؟।';
const CLOSING_MARKS = String.raw`["”’')\]）」』]*`;
/** The end of a sentence, with any footnote marks after it. */
export const SENTENCE_END = new RegExp(String.raw`[${STOPS}]${CLOSING_MARKS}[\d⁰¹²³⁴⁵⁶⁷⁸⁹,*∗†‡ ]*$`);
/** The end of a sentence or of a clause. Items of a list often end in a semicolon. */
export const CLAUSE_END = new RegExp(String.raw`[${STOPS};；]${CLOSING_MARKS}[\d,]*$`);

/** A Chinese or Japanese letter, as the source of a pattern. It counts as a word, since these scripts have no spaces. */
export const CJK_LETTER = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]`;
/** A letter of a script that runs from right to left. Its digits run the other way. */
export const RIGHT_TO_LEFT = /(?!\p{N})[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;

// Source code has at least one bracket or operator in this many characters.
const CHARACTERS_PER_PROGRAM_SIGN = 40;

/** Whether the text has a digit and no word. A LaTeX command is no word. */
export function isNumeric(text: string): boolean {
  return /\d/.test(text) && !/\p{L}{3}/u.test(text.replace(/\\[a-z]+/gi, ''));
}

export function hasProgramSigns(text: string): boolean {
  // A run of underscores is a blank to fill in.
  const signs = text.replace(/_{3,}/g, '').match(/[{}();=<>[\]#_]/g) ?? [];
  return signs.length > text.length / CHARACTERS_PER_PROGRAM_SIGN;
}
