// Tells a Greek letter, a sign of maths or a ligature by its outline, for fonts that do not say what their glyphs mean.
import { clamp, once } from 'es-toolkit';
import type { Outline } from '../../core/drawing';
import { memoizeWeakly } from '../../util/collections';
import { isWithin } from '../limits';
import { contoursOf, edgeHistogram, leastDistance, unpackHistogram } from './edgeHistogram';
import signShapes from './signShapes.json';

/** These have shapes only so that no sign is mistaken for them. They are too alike to be told apart by shape. */
const ONLY_RIVALS = /^[\dA-Za-z.,:;'"|-]$/;
// These are distances between shapes. The nearest character is within the first, and any other this many times as far.
const MATCH = { distance: 0.36, lead: 1.3 };
// A character that the file states is overruled only from this many times as far.
const LEAD_OVER_STATED = 1.7;
// No character that is further away than this can change a match, so its distance is not worked out.
const FAR = 1.01 * LEAD_OVER_STATED * MATCH.distance;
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

/** In font sizes, with y running up from the baseline. */
export function extentOf(outline: Outline): Record<'bottom' | 'top' | 'width', number> {
  let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const contour of contoursOf(outline)) {
    for (let at = 0; at < contour.length; at += 2) {
      left = Math.min(left, contour[at]);
      right = Math.max(right, contour[at]);
      bottom = Math.min(bottom, contour[at + 1]);
      top = Math.max(top, contour[at + 1]);
    }
  }
  if (left > right) return { bottom: 0, top: 0, width: 0 };
  return { bottom, top, width: right - left };
}

/** The edge histogram knows no size or place, so the glyph's bottom, top and width follow it. All values are on 0..1. */
export function shapeOf(outline: Outline): Float32Array | undefined {
  const histogram = edgeHistogram(outline);
  if (!histogram) return undefined;
  const { bottom, top, width } = extentOf(outline);
  const extent = [bottom + MAX_DEPTH, top + MAX_DEPTH, width];
  return Float32Array.of(...histogram, ...extent.map((length) => clamp(EXTENT_WEIGHT * length, 0, 1)));
}

/** All characters, from the nearest. */
const rankingOf = memoizeWeakly((outline: Outline): { text: string; away: number }[] => {
  const shape = shapeOf(outline);
  return (shape ? prototypes() : [])
    .map(({ text, shapes }) => ({ text, away: leastDistance(shape!, shapes, FAR) }))
    .sort((a, b) => a.away - b.away);
});

const isMinus = memoizeWeakly((outline: Outline): boolean => {
  const { bottom, top, width } = extentOf(outline);
  return top - bottom < MINUS.maxHeight && isWithin(width, MINUS.width) && isWithin(bottom, MINUS.bottom);
});

/** Gives the sign that the outline plainly draws, unless it may as well be the character that the file states. */
export function signDrawnBy(outline: Outline, stated: string): string | undefined {
  if (isMinus(outline)) return /[\p{Pd}¯]/u.test(stated) ? undefined : '−';
  const ranking = rankingOf(outline);
  if (ranking.length === 0) return undefined;
  const [best, next] = ranking;
  if (ONLY_RIVALS.test(best.text) || best.away > MATCH.distance || next.away < MATCH.lead * best.away) return undefined;
  const toStated = ranking.find(({ text }) => text === stated)?.away ?? Infinity;
  return toStated > LEAD_OVER_STATED * best.away ? best.text : undefined;
}
