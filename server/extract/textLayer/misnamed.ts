// Finds letters and digits that a font's Unicode map calls by another's name, as where the page draws 7 and the text says 1.
import { groupBy, partition, memoizeWeakly } from '../../util/collections';
import type { Glyph, Outline } from '../../core/drawing';
import { isMathsGlyph } from '../maths/symbols';
import { distance, edgeHistogram, unpackHistogram } from './edgeHistogram';
import glyphShapes from './glyphShapes.json';

const SHAPES: Record<string, string[]> = glyphShapes;
const CHARACTERS = Object.keys(SHAPES);
// Some font draws each of these as another of its group. A letter may also be drawn as its small capital.
const LOOKALIKES = ['0Oo', '1Iil'];
// Distances between histograms. A glyph that is this near to a shape of its own character needs no search for a rival.
const PLAINLY_OWN = 0.28;
// A rival must be as near as `within`, and the glyph's own character `times` as far. Letters have more fanciful forms than digits.
const AMONG_DIGITS = { within: 0.45, times: 1.5 };
const OTHERWISE = { within: 0.33, times: 1.8 };
// One wrong letter may be a ligature that lost its other half. This many show that the map is scrambled.
const MIN_SCRAMBLED_LETTERS = 2;

const unpacked = memoizeWeakly((packed: string[]) => packed.map(unpackHistogram));

const isDigit = (text: string): boolean => /\d/.test(text);
const lookalikesOf = (text: string): string =>
  text.toLowerCase() + text.toUpperCase() + (LOOKALIKES.find((group) => group.includes(text)) ?? '');

/**
 * Marks, in place, the glyphs that are plainly drawn as other characters, and drops all outlines. Not every wrong name can be seen,
 * so one wrong digit marks all the digits of its font, and a scrambled map marks its letters too.
 */
export function markMisnamed(glyphs: readonly Glyph[]): void {
  const wrong = new Map<Outline | string, Glyph>();
  const seen = new Set<Outline | string>();
  for (const glyph of glyphs) {
    const form = formOf(glyph);
    if (form === undefined || seen.has(form) || !isJudged(glyph)) continue;
    seen.add(form);
    if (isMisnamed(glyph)) wrong.set(form, glyph);
  }
  for (const [font, own] of groupBy(wrong.values(), (glyph) => glyph.font)) {
    const [digits, letters] = partition(own, ({ text }) => isDigit(text));
    const isScrambled = letters.length >= MIN_SCRAMBLED_LETTERS;
    for (const glyph of glyphs.filter((one) => one.font === font && isJudged(one))) {
      if (isScrambled || (digits.length > 0 && isDigit(glyph.text)) || wrong.has(formOf(glyph) ?? ''))
        glyph.misnamed = true;
    }
  }
  // An analysis keeps its glyphs, and is sent to another process.
  for (const glyph of glyphs) glyph.outline = undefined;
}

/** What all uses of one glyph of a font share, if it may be misnamed. */
function formOf({ outline, drawnAs, text, font }: Glyph): Outline | string | undefined {
  return outline ?? (drawnAs && drawnAs !== text ? `${font.id} ${drawnAs} ${text}` : undefined);
}

function isJudged(glyph: Glyph): boolean {
  return Object.hasOwn(SHAPES, glyph.text) && !isMathsGlyph(glyph);
}

function isMisnamed({ outline, drawnAs = '', text }: Glyph): boolean {
  return outline ? contradicts(outline, text) : Object.hasOwn(SHAPES, drawnAs) && !lookalikesOf(text).includes(drawnAs);
}

/** Whether `outline` is far from every shape of the letter or digit `text`, and near to one of another. An odd shape is not. */
export function contradicts(outline: Outline, text: string): boolean {
  const histogram = edgeHistogram(outline);
  if (!histogram) return false;
  if (unpacked(SHAPES[text]).some((shape) => distance(histogram, shape) < PLAINLY_OWN)) return false;
  const distanceTo = (character: string): number =>
    Math.min(...unpacked(SHAPES[character]).map((shape) => distance(histogram, shape)));
  const own = Math.min(...[...lookalikesOf(text)].map(distanceTo));
  return (
    own >= PLAINLY_OWN &&
    CHARACTERS.some((rival) => {
      const { within, times } = isDigit(text) && isDigit(rival) ? AMONG_DIGITS : OTHERWISE;
      return distanceTo(rival) <= Math.min(within, own / times);
    })
  );
}
