// Finds a text's inline styles: bold, italics, code and links from the text layer, and strikes.
import type { Look, Styled } from '../core/block';
import { commonest, groupBy, median, memoizeWeakly, shareOf } from '../util/collections';
import { isAscii, type Glyph } from '../core/drawing';
import { placeWords, wordsOf, type Line, type Word } from '../core/lines';
import { hasLetterOrDigit, isInlineMaths, PIECE } from '../text/text';
import { strikesIn, withStrikes } from './marks/struckText';
import { isMathsGlyph } from './maths/symbols';
import { BOLD_WEIGHT } from '../core/style';

// What nearly all of this many words have is no emphasis.
const USUAL = { words: 30, share: 0.8 };
// A subscript or a superscript is written as `$_{…}$`, so its first character is at this offset.
const SCRIPT_OFFSET = 3;
// Some printers' drivers give fonts such names, which say nothing of their weight.
const NAMELESS = /^(CIDFont\+)?([A-Z]{1,2}\d[\w-]*)? \d+$/;

/** `words` are those that `text` was made from, in its order. `around` are the lines of their page or their table. */
export function stylesOf(text: string, words: readonly Word[], around: readonly Line[]): Styled[] | undefined {
  const styles = emphasisOf(text, words, around);
  return words.some(({ struck }) => struck) ? withStrikes(styles ?? [], strikesIn(text, words)) : styles;
}

function emphasisOf(text: string, words: readonly Word[], around: readonly Line[]): Styled[] | undefined {
  const lookOf = looksIn(around);
  if (!words.some((word) => word.glyphs?.some((glyph) => glyph.link ?? lookOf(glyph, word)))) return undefined;
  const byUnit = new Array<Pick<Styled, 'look' | 'link'> | undefined>(text.length);
  for (const { word, start } of placeWords(text, words)) {
    let cursor = 0;
    for (const glyph of isInlineMaths(word.text) ? [] : (word.glyphs ?? [])) {
      const at = word.text.indexOf(glyph.text, cursor);
      // A hyphen may have been taken out, and the next word then takes its place.
      if (at < 0 || !text.startsWith(glyph.text, start + at)) continue;
      const style = { look: lookOf(glyph, word), link: glyph.link };
      for (cursor = at; cursor < at + glyph.text.length; cursor++) byUnit[start + cursor] = style;
    }
  }
  const runs: Styled[] = [];
  let end = 0;
  for (const piece of text.match(PIECE) ?? []) {
    const start = end;
    end += piece.length;
    const isScript = piece.length > 2 && !isInlineMaths(piece);
    const own = byUnit[isScript ? start + SCRIPT_OFFSET : start];
    const isAccent = !isAscii(piece) && /^\p{M}$/u.test(piece);
    const style = (isAccent && byUnit[start - 1]) || own;
    // A space, an accent or a script takes the style of what is on both its sides.
    const isNeutral = isAccent ? !byUnit[start - 1] : /^\s$/.test(piece) || (isScript && !own?.link);
    if (isNeutral) continue;
    const last = runs.at(-1);
    if (last && last.look === style?.look && last.link === style?.link) last.end = end;
    else runs.push({ ...style, start, end });
  }
  return runs
    .map((run) => (run.link ? run : withoutStrayMarks(run, text)))
    .map((run) => (isTelling(run.look, text.slice(run.start, run.end)) ? run : { ...run, look: undefined }))
    .filter(({ look, link }) => look ?? link);
}

/** The comma before a name, or the bracket after it, is often set in its font. */
function withoutStrayMarks(run: Styled, text: string): Styled {
  const styled = text.slice(run.start, run.end);
  if (run.look === 'code') return run;
  return {
    ...run,
    start: run.start + /^([,;:)\]]\s*)*/.exec(styled)![0].length,
    end: run.end - Number(/\s[([]$/.test(styled)) * 2,
  };
}

function isTelling(look: Look | undefined, text: string): boolean {
  if (look !== 'code') return hasLetterOrDigit(text);
  return /^[ -~]*$/.test(text) && /[A-Za-z]/.test(text) && !/https?:|www\.|@\w/.test(text);
}

const looksIn = memoizeWeakly((lines: readonly Line[]): ((glyph: Glyph, word: Word) => Look | undefined) => {
  const words = wordsOf(lines);
  const [isAllBold, isAllItalic] = (['bold', 'italic'] as const).map(
    (style) => words.length >= USUAL.words && shareOf(words, (word) => word[style]) > USUAL.share,
  );
  const isTypewritten = shareOf(words, ({ monospace }) => monospace) > 0.5;
  const faces = groupBy(words, ({ face }) => face);
  const weightOf = (face: Word['face']): number => median(faces.get(face)?.map(({ weight }) => weight) ?? []);
  const usual = weightOf(commonest(words.map(({ face }) => face)));
  const heavy = new Set(
    [...faces.keys()].filter((face) => face && NAMELESS.test(face) && weightOf(face) > BOLD_WEIGHT * usual),
  );
  return (glyph, word) => {
    const { font, madeBold, madeItalic } = glyph;
    if (isMathsGlyph(glyph)) return undefined;
    if (font.monospace && !isTypewritten) return glyph.link ? undefined : 'code';
    const isBold = (font.bold || madeBold || heavy.has(word.face)) && !isAllBold;
    const isItalic = (font.italic || madeItalic) && !isAllItalic;
    return isBold ? (isItalic ? 'boldItalic' : 'bold') : isItalic ? 'italic' : undefined;
  };
});
