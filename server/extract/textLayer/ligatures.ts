// Old files give a ligature no meaning, or that of another character. The words that it stands in tell which it is.
import type { Glyph } from '../../core/drawing';
import { isEnglishWord } from '../../text/vocabulary';
import { groupBy, minBy, shareOf } from '../../util/collections';

const LIGATURES = ['fi', 'fl', 'ff', 'ffi', 'ffl'];
// These are control codes, private ones, and what Latin-1 has at the codes of Adobe's ligatures.
const SUSPECT = /^[\p{Cc}\p{Co}®¯]$/u;
const LETTER = /^[A-Za-z]$/;
// In font sizes: the widest gap inside a word, and the least width of a ligature.
const MAX_GAP = 0.12;
const MIN_ADVANCE = 0.4;
// A glyph is a ligature if that makes English of more than this share of its words, each of which has this many other letters.
const EVIDENCE = { share: 0.5, letters: 2 };
// TeX's old text encoding, OT1, has "fi" at the first code, and its quotes and dashes at those of ASCII signs.
const OT1 = { fi: '\f', marks: { '\\': '“', '"': '”', '{': '–', '|': '—' } as Record<string, string | undefined> };

/** Gives the glyphs, in their order, with each such ligature spelt out. */
export function withLigatures(glyphs: readonly Glyph[]): readonly Glyph[] {
  const suspects: number[] = [];
  glyphs.forEach(({ text, advance, size, angle }, at) => {
    if ((text < ' ' || text > '~') && SUSPECT.test(text) && advance > MIN_ADVANCE * size && angle === 0)
      suspects.push(at);
  });
  if (suspects.length === 0) return glyphs;
  const mended = [...glyphs];
  for (const places of groupBy(suspects, (at) => `${glyphs[at].font.id} ${glyphs[at].text}`).values()) {
    const words = places.map((at) => [lettersBeside(glyphs, at, -1), lettersBeside(glyphs, at, 1)]);
    const fitOf = (ligature: string): number =>
      shareOf(
        words,
        ([head, tail]) => (head + tail).length >= EVIDENCE.letters && isEnglishWord(head + ligature + tail),
      );
    const best = minBy(LIGATURES, (ligature) => -fitOf(ligature))!;
    if (fitOf(best) <= EVIDENCE.share) continue;
    for (const at of places) mended[at] = { ...glyphs[at], text: best };
    const { font, text } = glyphs[places[0]];
    if (text !== OT1.fi || best !== 'fi') continue;
    for (const [at, glyph] of glyphs.entries()) {
      const mark = glyph.font === font && OT1.marks[glyph.text];
      if (mark) mended[at] = { ...glyph, text: mark };
    }
  }
  return mended;
}

/** The letters of the same word and font that stand before a glyph, or after it, in lower case. */
function lettersBeside(glyphs: readonly Glyph[], from: number, step: 1 | -1): string {
  let letters = '';
  for (let at = from + step; glyphs[at]?.font === glyphs[from].font && LETTER.test(glyphs[at].text); at += step) {
    const [left, right] = step > 0 ? [glyphs[at - 1], glyphs[at]] : [glyphs[at], glyphs[at + 1]];
    if (Math.abs(right.x - left.x - left.advance) > MAX_GAP * left.size) break;
    letters = step > 0 ? letters + glyphs[at].text : glyphs[at].text + letters;
  }
  return letters.toLowerCase();
}
