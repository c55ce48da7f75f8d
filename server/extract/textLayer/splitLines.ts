// Cuts a page's glyphs, which are in the file's order, into lines and words.
import { quantile, runsOf, shareOf } from '../../util/collections';
import { isAscii, type Glyph } from '../../core/drawing';
import { RIGHT_TO_LEFT } from '../../text/patterns';
import { UNSPACED } from '../../text/text';
import { SCRIPT_SIZE } from '../maths/inline';
import { isMathsGlyph, isStretched } from '../maths/symbols';
import { isSpace } from './clean';
import { withSpacedLettersJoined } from './spacedLetters';

// Radians between two glyphs of one line.
const MAX_BEND = 0.03;
// In font sizes: the gap that ends a line, in a monospaced font too, and how far the pen may go back in one.
const LINE_GAP = { usual: 0.85, monospace: 1.36, back: 0.5 };
// In font sizes: how far off the baseline a letter, a script and a drop capital's neighbour may lie.
const MAX_SHIFT = { letter: 0.45, script: 0.62, dropCapital: 0.1 };
// A drop capital is this many times as large as the glyph after it, or this many times as large as a later one.
const DROP_CAPITAL = { next: 2, later: 2.2 };
// A glyph becomes its line's main one at this many times that one's size. A large bracket gives way sooner.
const NEW_MAIN = { usual: 1.1, afterBracket: 0.9 };
// In font sizes: the least gap between words, without and with a space character in it.
const WORD_GAP = { bare: 0.13, spaced: 0.04 };
// In font sizes: the widest space character, and the widest gap between two words whose letters are spaced out.
const SPACE_WIDTH = 0.45;
const MAX_SPACED_GAP = 2;
// Letter-spacing is this quantile of a line's gaps, if it has this many of them, and this share of its glyphs are letters.
const TRACKING = { quantile: 0.3, gaps: 4, letters: 0.6 };

/** The line that is being collected. `start` and `end` are positions along its baseline. */
interface OpenLine {
  glyphs: Glyph[];
  /** The glyph that gives the line its size and its baseline. */
  main: Glyph;
  /** That glyph is a large bracket or operator. */
  isOnBracket: boolean;
  last: Glyph;
  start: number;
  end: number;
  hasRightToLeft: boolean;
}

const along = ({ x, y, angle }: Glyph): number => (angle === 0 ? x : x * Math.cos(angle) + y * Math.sin(angle));
const across = ({ x, y, angle }: Glyph): number => (angle === 0 ? y : y * Math.cos(angle) - x * Math.sin(angle));
const isLetter = ({ text }: Glyph): boolean => (isAscii(text) ? /[A-Za-z]/ : /\p{L}/u).test(text);
export const isRightToLeft = ({ text }: Glyph): boolean => !isAscii(text) && RIGHT_TO_LEFT.test(text);

export function splitLines(glyphs: readonly Glyph[]): Glyph[][] {
  const lines: OpenLine[] = [];
  let line: OpenLine | undefined;
  for (const glyph of glyphs) {
    if (isSpace(glyph)) {
      line?.glyphs.push(glyph);
      continue;
    }
    if (!line || !isOnBaseline(glyph, line) || !isInReach(glyph, line)) {
      line = {
        glyphs: [],
        main: glyph,
        isOnBracket: isStretched(glyph),
        last: glyph,
        start: Infinity,
        end: -Infinity,
        hasRightToLeft: false,
      };
      lines.push(line);
    }
    line.glyphs.push(glyph);
    if (glyph.size > (line.isOnBracket ? NEW_MAIN.afterBracket : NEW_MAIN.usual) * line.main.size) {
      line.main = glyph;
      line.isOnBracket = isStretched(glyph);
    }
    line.last = glyph;
    line.start = Math.min(line.start, along(glyph));
    line.end = Math.max(line.end, along(glyph) + glyph.advance);
    line.hasRightToLeft ||= isRightToLeft(glyph);
  }
  return runsOf(lines, continuesSpacedLine).map((run) =>
    run.length > 1 ? run.flatMap((line) => line.glyphs) : run[0].glyphs,
  );
}

/** The usual gap between the line's letters, in font sizes. It is 0 for a number, and a lone glyph has none. */
function spacingOf({ glyphs, main }: OpenLine): number | undefined {
  const inked = glyphs.filter((glyph) => !isSpace(glyph));
  if (shareOf(inked, isLetter) <= TRACKING.letters) return inked.length > 1 ? 0 : undefined;
  const gaps = inked.slice(1).map((glyph, at) => along(glyph) - along(inked[at]) - inked[at].advance);
  return gaps.length > 0 ? quantile(gaps, TRACKING.quantile) / main.size : undefined;
}

/** Letter-spacing widens the gap between two words on both sides of its space, until it is as wide as one that ends a line. */
function continuesSpacedLine(run: readonly OpenLine[], next: OpenLine): boolean {
  const line = run[run.length - 1];
  const { main } = line;
  const gap = (next.start - line.end) / main.size;
  const isAlike = next.main.font === main.font && next.main.size === main.size && !isMathsGlyph(main);
  if (!isAlike || gap <= 0 || gap > MAX_SPACED_GAP || !isOnBaseline(next.main, line)) return false;
  const spacings = [...run.slice(-2), next].flatMap((part) => spacingOf(part) ?? []);
  const spacing = Math.min(...spacings);
  const isSpaced = spacings.length > 0 && spacing > WORD_GAP.bare && !UNSPACED.test(main.text);
  return isSpaced && gap < SPACE_WIDTH + 2 * spacing;
}

const isEitherScript = (a: Glyph, b: Glyph): boolean =>
  Math.min(a.size, b.size) < SCRIPT_SIZE * Math.max(a.size, b.size);

function isOnBaseline(glyph: Glyph, { main, last }: OpenLine): boolean {
  if (Math.abs(glyph.angle - main.angle) > MAX_BEND) return false;
  const shift = Math.abs(across(glyph) - across(main)) / Math.max(main.size, glyph.size);
  // A drop capital is a line of its own.
  if (main.size > DROP_CAPITAL.later * last.size + glyph.size / 2) return false;
  if (main === last && main.size > DROP_CAPITAL.next * glyph.size && shift > MAX_SHIFT.dropCapital) return false;
  if (shift <= MAX_SHIFT.letter) return true;
  const mayBeScript = isEitherScript(main, glyph) || isMathsGlyph(glyph) || isMathsGlyph(main);
  return mayBeScript && shift <= MAX_SHIFT.script;
}

function isInReach(glyph: Glyph, { main, last, start, end, hasRightToLeft }: OpenLine): boolean {
  const size = Math.max(main.size, glyph.size);
  if (along(glyph) > end + (glyph.font.monospace ? LINE_GAP.monospace : LINE_GAP.usual) * size) return false;
  // The pen goes back for writing from the right, for a denominator, and for a second script.
  if (hasRightToLeft || isRightToLeft(glyph)) return along(glyph) + glyph.advance > start - LINE_GAP.usual * size;
  return along(glyph) > (isEitherScript(main, glyph) ? start : along(last)) - LINE_GAP.back * size;
}

/** Returns the line's words, without its spaces. `size` is its font's, in pixels. */
export function splitWords(line: Glyph[], size: number): Glyph[][] {
  const placed = line.some(isRightToLeft) ? line.toSorted((a, b) => along(a) - along(b)) : line;
  const inked = placed.filter((glyph) => !isSpace(glyph));
  // Each of these has an entry for each inked glyph.
  const [gaps, followsSpace]: [number[], boolean[]] = [[], []];
  let end = -Infinity;
  placed.forEach((glyph, at) => {
    if (isSpace(glyph)) return;
    gaps.push((along(glyph) - end) / size);
    followsSpace.push(at > 0 && isSpace(placed[at - 1]));
    end = Math.max(end, along(glyph) + glyph.advance);
  });
  // Letters may be spaced out, as in a heading.
  const bare = gaps.filter((_, at) => at > 0 && !followsSpace[at]);
  const isLettered = bare.length >= TRACKING.gaps && shareOf(inked, isLetter) > TRACKING.letters;
  const tracking = isLettered ? Math.max(0, quantile(bare, TRACKING.quantile)) : 0;
  const words: Glyph[][] = [];
  inked.forEach((glyph, at) => {
    if (at > 0 && gaps[at] < tracking + (followsSpace[at] ? WORD_GAP.spaced : WORD_GAP.bare))
      words[words.length - 1].push(glyph);
    else words.push([glyph]);
  });
  return withSpacedLettersJoined(words);
}
