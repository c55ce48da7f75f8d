import { commonest, median, quantile, runsOf, shareOf } from '../../util/collections';
import { glyphBox, type Drawing, type Font, type Glyph } from '../../core/drawing';
import { centreX, centreY, grow, holdsCentreOf, union, type Box } from '../../core/geometry';
import { SOFT_HYPHEN } from '../../text/lineBreaks';
import { lineOf, MIN_DRAWN_SIZE, type Line, type Word } from '../../core/lines';
import { WHITE } from '../../image/raster';
import { inlineMaths, UNSPACED } from '../../text/text';
import { RIGHT_TO_LEFT } from '../../text/patterns';
import type { Ink } from '../ink/ink';
import { groupMaths, isScript, type Group, type Level } from '../maths/inline';
import { rebuildLatex } from '../maths/rebuild';
import { isMathsGlyph, isStretched } from '../maths/symbols';
import { isSpace, UNKNOWN } from './clean';
import type { FontTrust } from './trust';

// In font sizes.
const WORD_GAP = 0.13;
const LINE_GAP = 0.85;
const SCRIPT_REACH = 0.62;
// Greys. Text this close to the colour under it can't be seen.
const MIN_CONTRAST = 10;
// Shares of a word's box that differ from its ground: the least around a thick strike, and the range for light letters on a dark label.
const OFF_GROUND = { struck: 0.15, least: 0.6, most: 0.97 };
const SCRIPT_TEXT = /^[\p{L}\p{N},.+−=()/'-]+$/u;

/** A word's confidence where the file's text stands unchecked, or a formula's arrangement is a guess. */
export const UNCHECKED = 0.5;

export interface TextContext {
  ink: Ink;
  links: Drawing['links'];
  trust: ReadonlyMap<Font, FontTrust>;
  /** Flat strokes, which may be the bars of fractions. */
  bars: readonly Box[];
}

/** The visible words of clean glyphs, in the file's order. Right-to-left writing is as it lies on the page. A word that can't be trusted keeps its place and has no text. */
export function textLayerLines(glyphs: readonly Glyph[], page: TextContext): Line[] {
  return splitLines(glyphs).flatMap((placed) => {
    const { angle } = placed[0];
    const inked = placed.filter((glyph) => !isSpace(glyph));
    const size = quantile(
      inked.map((glyph) => glyph.size),
      0.8,
    );
    const full = inked.filter((glyph) => glyph.size > 0.87 * size);
    const level = { size, baseline: median(full.map(({ y }) => y)) };
    const split = splitWords(placed, size).filter((word) => isVisible(word, page));
    const isPlain = angle === 0 && !inked.some(({ text }) => RIGHT_TO_LEFT.test(text));
    const groups = isPlain ? groupMaths(split, level) : split.map((word) => ({ glyphs: word }));
    const words = groups
      .map((group) => toWord(group, level, page))
      .filter(({ text, untrusted }) => text !== '' || untrusted);
    return words.length > 0 ? lineOf(words, angle === 0 ? undefined : angle) : [];
  });
}

const along = ({ x, y, angle }: Glyph): number => x * Math.cos(angle) + y * Math.sin(angle);
const across = ({ x, y, angle }: Glyph): number => y * Math.cos(angle) - x * Math.sin(angle);

function splitLines(glyphs: readonly Glyph[]): Glyph[][] {
  const lines: Glyph[][] = [];
  let open: { glyphs: Glyph[]; main: Glyph; last: Glyph; start: number; end: number; goesBack: boolean } | undefined;
  for (const glyph of glyphs) {
    if (isSpace(glyph)) {
      open?.glyphs.push(glyph);
      continue;
    }
    const [start, end] = [along(glyph), along(glyph) + glyph.advance];
    if (open && continues(open, glyph)) {
      open.glyphs.push(glyph);
      open.goesBack ||= RIGHT_TO_LEFT.test(glyph.text);
      if (glyph.size > 1.1 * open.main.size || (isStretched(open.main) && glyph.size > 0.9 * open.main.size))
        open.main = glyph;
      Object.assign(open, { last: glyph, start: Math.min(open.start, start), end: Math.max(open.end, end) });
    } else {
      open = { glyphs: [glyph], main: glyph, last: glyph, start, end, goesBack: RIGHT_TO_LEFT.test(glyph.text) };
      lines.push(open.glyphs);
    }
  }
  return lines;

  function continues({ main, last, start, end, goesBack }: NonNullable<typeof open>, glyph: Glyph): boolean {
    const size = Math.max(main.size, glyph.size);
    const drop = Math.abs(across(glyph) - across(main)) / size;
    // A drop capital is a line of its own.
    if (Math.abs(glyph.angle - main.angle) > 0.03 || main.size > 2.2 * last.size + glyph.size / 2) return false;
    if (main === last && main.size > 2 * glyph.size && drop > 0.1) return false;
    const isSmall = Math.min(main.size, glyph.size) < 0.87 * size;
    if (drop > (isSmall || isMathsGlyph(glyph) || isMathsGlyph(main) ? SCRIPT_REACH : 0.45)) return false;
    if (along(glyph) > end + LINE_GAP * (glyph.font.monospace ? 1.6 : 1) * size) return false;
    // The pen goes back for a denominator, a second script, and writing from the right.
    if (goesBack || RIGHT_TO_LEFT.test(glyph.text)) return along(glyph) + glyph.advance > start - LINE_GAP * size;
    return along(glyph) > (isSmall ? start : along(last)) - 0.5 * size;
  }
}

function splitWords(line: Glyph[], size: number): Glyph[][] {
  const isRightToLeft = line.some(({ text }) => RIGHT_TO_LEFT.test(text));
  const placed = isRightToLeft ? line.toSorted((a, b) => along(a) - along(b)) : line;
  let [end, afterSpace] = [-Infinity, false];
  const steps = placed.flatMap((glyph) => {
    if (isSpace(glyph)) afterSpace = true;
    if (isSpace(glyph)) return [];
    const step = { glyph, gap: (along(glyph) - end) / size, afterSpace };
    [end, afterSpace] = [Math.max(end, along(glyph) + glyph.advance), false];
    return step;
  });
  // Letters may be spaced out, as in a heading.
  const gaps = steps
    .slice(1)
    .filter((step) => !step.afterSpace)
    .map(({ gap }) => gap);
  const tracking =
    gaps.length >= 4 && shareOf(steps, ({ glyph }) => /\p{L}/u.test(glyph.text)) > 0.6
      ? Math.max(0, quantile(gaps, 0.3))
      : 0;
  return runsOf(steps, (_, { gap, afterSpace }) => gap < tracking + (afterSpace ? 0.04 : WORD_GAP)).map((word) =>
    word.map(({ glyph }) => glyph),
  );
}

function isVisible(word: Glyph[], { ink, trust }: TextContext): boolean {
  if (trust.get(word[0].font) === 'undrawn') return true;
  const box = union(word.map(glyphBox));
  const { grey, size } = word[0];
  // Large bold letters are patches of ground themselves.
  const isLarge = size > ink.side / 45;
  if (
    !isLarge &&
    grey !== undefined &&
    Math.abs(grey - ink.background.greyAt(centreX(box), centreY(box))) < MIN_CONTRAST
  )
    return isGroundMistaken(word, ink.density(box));
  // Type that is too small for the raster leaves only a tint, so any trace of it will do where its colour is known.
  return size < MIN_DRAWN_SIZE && grey !== undefined
    ? ink.peak(grow(box, 1)) > 0
    : ink.peak(box) > ink.background.noise;
}

/** A thick strike passes for the ground of its word, and a small dark label passes for ink. Either way, the letters show. */
function isGroundMistaken(word: readonly Glyph[], shareOff: number): boolean {
  if (word.some(({ struck }) => struck)) return shareOff > OFF_GROUND.struck;
  return (
    word[0].size >= MIN_DRAWN_SIZE &&
    shareOff > OFF_GROUND.least &&
    shareOff < OFF_GROUND.most &&
    word[0].grey! > WHITE / 2
  );
}

/** A link's box is seldom exact, so it takes or leaves a run of letters whole. */
function withLinks(glyphs: Glyph[], links: Drawing['links']): Glyph[] {
  if (links.length === 0) return glyphs;
  const isLetter = ({ text }: Glyph): boolean => /[\p{L}\p{N}]/u.test(text) && !UNSPACED.test(text);
  return runsOf(glyphs, ([first], next) => isLetter(first) && isLetter(next) && first.size === next.size).flatMap(
    (run) => {
      const box = union(run.map(glyphBox));
      const link = links.find((one) => holdsCentreOf(one.box, box))?.url;
      return link ? run.map((glyph) => ({ ...glyph, link })) : run;
    },
  );
}

function toWord({ glyphs: own, maths }: Group, level: Level, { ink, links, trust, bars }: TextContext): Word {
  const glyphs = withLinks(own, links);
  const box = union(glyphs.map(glyphBox));
  const main = glyphs.filter((glyph) => !isScript(glyph, level));
  const font = commonest(main.map((glyph) => glyph.font)) ?? glyphs[0].font;
  const size = main.length > 0 && !maths ? Math.max(...main.map((glyph) => glyph.size)) : level.size;
  const untrusted = glyphs.some(
    (glyph) =>
      glyph.misnamed ||
      (glyph.text.includes(UNKNOWN) && !(maths && isMathsGlyph(glyph))) ||
      trust.get(glyph.font) === 'differs',
  );
  const formula = maths && rebuildLatex(glyphs.slice(...maths), bars);
  const spell = (part: Glyph[]): string =>
    glyphs[0].angle === 0 ? spellScripts(part, level) : part.map(({ text }) => text).join('');
  const text = formula
    ? spell(glyphs.slice(0, maths[0])) + inlineMaths(formula.latex) + spell(glyphs.slice(maths[1]))
    : spell(glyphs).normalize('NFC');
  return {
    text: untrusted ? '' : text.replaceAll(SOFT_HYPHEN, '-'),
    box,
    baseline: level.baseline,
    size,
    source: untrusted ? 'ink' : 'text-layer',
    confidence: untrusted ? 0 : formula?.sure === false || trust.get(font) === 'undrawn' ? UNCHECKED : 1,
    bold: font.bold,
    italic: font.italic,
    monospace: font.monospace,
    weight: ink.strokes(box).width / size,
    face: `${font.name} ${Math.round((glyphs[0].grey ?? 0) / 24)}`,
    link: glyphs.find(({ link }) => link)?.link,
    glyphs,
    untrusted,
    ...(glyphs.some(({ struck }) => struck) && { struck: true }),
  };
}

function spellScripts(glyphs: Glyph[], level: Level): string {
  const markOf = (glyph: Glyph): string => (!isScript(glyph, level) ? '' : glyph.y < level.baseline ? '^' : '_');
  return runsOf(glyphs, (run, next) => markOf(run[0]) === markOf(next))
    .map((run) => {
      const text = run.map((glyph) => glyph.text).join('');
      return markOf(run[0]) !== '' && SCRIPT_TEXT.test(text) && /[\p{L}\p{N}+−-]/u.test(text)
        ? `$${markOf(run[0])}{${text}}$`
        : text;
    })
    .join('');
}
