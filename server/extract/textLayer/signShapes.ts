// Tells a Greek letter, a sign of maths or a ligature by its outline, for fonts that do not say what their glyphs mean.
import { clamp, memoize, once } from 'es-toolkit';
import type { Outline } from '../../core/drawing';
import { memoizeWeakly } from '../../util/collections';
import { isWithin } from '../limits';
import { edgeHistogram, leastDistance, unpackHistogram } from './edgeHistogram';
import { measuresOf } from './outlines';
import signShapes from './signShapes.json';

/** These have shapes only so that no sign is mistaken for them. They are too alike to be told apart by shape. */
const ONLY_RIVALS = /^[\dA-Za-z.,:;'"|-]$/;
// These are distances between shapes. The nearest character is within the first, and any other this many times as far.
const MATCH = { distance: 0.36, lead: 1.3 };
// A character that the file states is overruled only from this many times as far.
const LEAD_OVER_STATED = 1.7;
// In font sizes, the lowest point of a glyph lies no further than this under its baseline.
const MAX_DEPTH = 0.35;
// In font sizes. A minus sign is too flat for a histogram, so its extent tells it.
const MINUS = { maxHeight: 0.1, width: { least: 0.45, most: 0.8 }, bottom: { least: 0.18, most: 0.36 } };
// A font size counts for this much beside the histogram, which is a unit vector.
const EXTENT_WEIGHT = 0.75;

/** The typical shapes of each character. training/glyphShapes learns them. */
const prototypes = once(() =>
  Object.entries<string[]>(signShapes).map(([text, packed]) => ({ text, shapes: packed.map(unpackHistogram) })),
);

/** The edge histogram knows no size or place, so the glyph's bottom, top and width follow it. All values are on 0..1. */
export function shapeOf(outline: Outline): Float32Array | undefined {
  const histogram = edgeHistogram(outline);
  if (!histogram) return undefined;
  const { bottom, top, width } = measuresOf(outline);
  const extent = [bottom + MAX_DEPTH, top + MAX_DEPTH, width];
  return Float32Array.of(...histogram, ...extent.map((length) => clamp(EXTENT_WEIGHT * length, 0, 1)));
}

/** The characters that are nearer than `limit`, from the nearest. */
function rankingOf(shape: Float32Array, limit: number): { text: string; away: number }[] {
  return prototypes()
    .map(({ text, shapes }) => ({ text, away: leastDistance(shape, shapes, limit) }))
    .filter(({ away }) => away < limit)
    .sort((a, b) => a.away - b.away);
}

const nearestSignOf = memoizeWeakly((outline: Outline) => memoize((stated: string) => nearestSign(outline, stated)));

const isMinus = memoizeWeakly((outline: Outline): boolean => {
  const { bottom, top, width } = measuresOf(outline);
  return top - bottom < MINUS.maxHeight && isWithin(width, MINUS.width) && isWithin(bottom, MINUS.bottom);
});

/** Gives the sign that the outline plainly draws, unless it may as well be the character that the file states. */
export function signDrawnBy(outline: Outline, stated: string): string | undefined {
  if (isMinus(outline)) return /[\p{Pd}¯]/u.test(stated) ? undefined : '−';
  return nearestSignOf(outline)(stated);
}

function nearestSign(outline: Outline, stated: string): string | undefined {
  const shape = shapeOf(outline);
  if (!shape) return undefined;
  const toStated = leastDistance(shape, prototypes().find(({ text }) => text === stated)?.shapes ?? []);
  // Most glyphs are near to their stated character, and then the search for a nearer one ends early.
  const best = rankingOf(shape, Math.min(MATCH.distance, toStated / LEAD_OVER_STATED)).at(0);
  if (!best || ONLY_RIVALS.test(best.text)) return undefined;
  return rankingOf(shape, MATCH.lead * best.away).length > 1 ? undefined : best.text;
}
