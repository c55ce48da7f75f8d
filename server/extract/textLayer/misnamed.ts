// Finds letters and digits that a font's Unicode map calls by another's name, as where the page draws 7 and the text says 1.
import { LRUCache } from 'lru-cache';
import type { Glyph, Outline } from '../../core/drawing';
import { groupBy, memoizeWeakly } from '../../util/collections';
import { isMathsGlyph } from '../maths/symbols';
import { distance, edgeHistogram, leastDistance, unpackHistogram } from './edgeHistogram';
import glyphShapes from './glyphShapes.json';

/** The typical edge histograms of each Latin letter and digit. training/glyphShapes learns them. */
const PROTOTYPES: Record<string, string[]> = glyphShapes;
const CHARACTERS = Object.keys(PROTOTYPES);
// Some font draws each of these like another of its group. A letter may also be drawn as its small capital.
const LOOKALIKES = ['0Oo', '1Iil'];
// These are distances between histograms. A glyph that is this near to its stated character is believed at once.
const MAX_BELIEVED_DISTANCE = 0.28;
// A rival character must lie within `distance`, and the stated one `ratio` times as far. Letters vary more than digits.
const DIGIT_RIVAL = { distance: 0.45, ratio: 1.5 };
const OTHER_RIVAL = { distance: 0.33, ratio: 1.8 };
// One wrong letter may be a ligature that lost its other half. This many show that the map is scrambled.
const MIN_SCRAMBLED_LETTERS = 2;
// This holds the glyphs of about a hundred fonts.
const MAX_CACHED_BYTES = 4e6;

const unpacked = memoizeWeakly((packed: string[]) => packed.map(unpackHistogram));
/** A Type 3 font has new outlines on each page, and files share fonts, so the key is an outline's content. */
const contradictions = new LRUCache<string, boolean>({
  maxSize: MAX_CACHED_BYTES,
  sizeCalculation: (_, key) => key.length,
});

const verdictsOn = memoizeWeakly<Outline, Map<string, boolean>>(() => new Map());

const isDigit = (text: string): boolean => /\d/.test(text);
const lookalikesOf = (text: string): string =>
  text.toLowerCase() + text.toUpperCase() + (LOOKALIKES.find((group) => group.includes(text)) ?? '');

/**
 * Marks, in place, the glyphs that are plainly drawn as other characters. Not every wrong name can be
 * seen, so one wrong digit marks all the digits of its font, and a scrambled map marks its letters too.
 */
export function markMisnamed(glyphs: readonly Glyph[]): void {
  const wrong = findMisnamed(glyphs);
  for (const [font, wrongInFont] of groupBy(wrong.values(), (glyph) => glyph.font)) {
    const wrongDigits = wrongInFont.filter(({ text }) => isDigit(text)).length;
    const isScrambled = wrongInFont.length - wrongDigits >= MIN_SCRAMBLED_LETTERS;
    for (const glyph of glyphs.filter((other) => other.font === font && isCheckable(other))) {
      if (isScrambled || (wrongDigits > 0 && isDigit(glyph.text)) || wrong.has(identityOf(glyph)))
        glyph.misnamed = true;
    }
  }
}

/** All uses of one glyph of a font share this value. It is undefined where nothing tells what the glyph draws. */
type Identity = Outline | string | undefined;

function identityOf({ outline, drawnAs, text, font }: Glyph): Identity {
  return outline ?? (drawnAs && drawnAs !== text ? `${font.id} ${drawnAs} ${text}` : undefined);
}

/** Gives one use of each misnamed glyph. */
function findMisnamed(glyphs: readonly Glyph[]): Map<Identity, Glyph> {
  const wrong = new Map<Identity, Glyph>();
  const seen = new Set<Identity>();
  for (const glyph of glyphs) {
    const identity = identityOf(glyph);
    if (identity === undefined || seen.has(identity) || !isCheckable(glyph)) continue;
    seen.add(identity);
    if (isMisnamed(glyph)) wrong.set(identity, glyph);
  }
  return wrong;
}

function isCheckable(glyph: Glyph): boolean {
  return Object.hasOwn(PROTOTYPES, glyph.text) && !isMathsGlyph(glyph);
}

function isMisnamed({ outline, drawnAs = '', text }: Glyph): boolean {
  if (!outline) return Object.hasOwn(PROTOTYPES, drawnAs) && !lookalikesOf(text).includes(drawnAs);
  const verdicts = verdictsOn(outline);
  if (!verdicts.has(text)) verdicts.set(text, isKnownToContradict(outline, text));
  return verdicts.get(text)!;
}

function isKnownToContradict(outline: Outline, text: string): boolean {
  const points = Buffer.from(new Float32Array(outline.path).buffer).toString('latin1');
  const key = `${text} ${outline.toUpright.join()} ${points}`;
  const isWrong = contradictions.get(key) ?? contradicts(outline, text);
  contradictions.set(key, isWrong);
  return isWrong;
}

/** Says whether an outline is far from the character `text` and near to another. One that is near to none is believed. */
function contradicts(outline: Outline, text: string): boolean {
  const histogram = edgeHistogram(outline);
  if (!histogram) return false;
  const distanceTo = (character: string): number => leastDistance(histogram, unpacked(PROTOTYPES[character]));
  // Nearly every glyph passes this first, cheaper test.
  if (unpacked(PROTOTYPES[text]).some((prototype) => distance(histogram, prototype) < MAX_BELIEVED_DISTANCE))
    return false;
  const toStated = Math.min(...[...lookalikesOf(text)].map(distanceTo));
  if (toStated < MAX_BELIEVED_DISTANCE) return false;
  return CHARACTERS.some((rival) => {
    const limits = isDigit(text) && isDigit(rival) ? DIGIT_RIVAL : OTHER_RIVAL;
    return distanceTo(rival) <= Math.min(limits.distance, toStated / limits.ratio);
  });
}
