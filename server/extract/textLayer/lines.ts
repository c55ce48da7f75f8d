import { commonest, median, memoizeWeakly, quantile, runsOf } from '../../util/collections';
import { boxOfGlyphs, isAscii, type Drawing, type Font, type Glyph } from '../../core/drawing';
import { centreX, centreY, grow, holdsCentreOf, overlapX, overlapY, type Box } from '../../core/geometry';
import { lineOf, MIN_DRAWN_SIZE, type Line, type Word } from '../../core/lines';
import { WHITE } from '../../image/raster';
import { SOFT_HYPHEN } from '../../text/lineBreaks';
import { hasLetterOrDigit, inlineMaths, UNSPACED } from '../../text/text';
import type { Ink } from '../ink/ink';
import { isWithin } from '../limits';
import { groupMaths, isScript, SCRIPT_SIZE, type GlyphGroup, type LineMetrics } from '../maths/inline';
import { rebuildLatex } from '../maths/rebuild';
import { isMathsGlyph } from '../maths/symbols';
import { spelling } from '../words';
import { isSpace, UNKNOWN } from './clean';
import { strokeWidthOf } from './outlines';
import { withSmallWordsLevel } from './smallWords';
import { isRightToLeft, splitLines, splitWords } from './splitLines';
import type { FontTrust } from './trust';

// Makes lines of words from a PDF's clean glyphs.

// A line's font size is this quantile of its glyphs' sizes.
const SIZE_QUANTILE = 0.8;
// Greys on 0..255: text that is closer than the first to its background can't be seen, and texts within the second look alike.
const MIN_CONTRAST = 10;
const GREY_STEP = 24;
// A share of the page's side. Bold letters of a larger font are patches of background themselves.
const LARGE_TYPE = 1 / 45;
// Shares of a word's box that differ from its background: the least around a thick strike, and the range for light letters on a dark label.
const OFF_BACKGROUND = { struck: 0.15, least: 0.6, most: 0.97 };
const SCRIPT_TEXT = /^[\p{L}\p{N},.+−=()/'-]+$/u;

// A word has this confidence where the file's text stands unchecked, or a formula's arrangement is a guess.
const UNCHECKED = 0.5;

/** A font's faces, by shade. The words of one face share one string, which is quick to compare and to send. */
const facesOf = memoizeWeakly<Font, string[]>(() => []);

export interface TextContext {
  ink: Ink;
  links: Drawing['links'];
  trust: ReadonlyMap<Font, FontTrust>;
  /** Flat strokes, which may be the bars of fractions. */
  bars: readonly Box[];
}

/**
 * Returns the visible words, in the file's order. Right-to-left writing stays as it lies on the page.
 * A word that can't be trusted keeps its place, and has no text.
 */
export function textLayerLines(glyphs: readonly Glyph[], page: TextContext): Line[] {
  return splitLines(glyphs).flatMap((placed) => {
    const { angle } = placed[0];
    const inked = placed.filter((glyph) => !isSpace(glyph));
    const sizes = inked.map((glyph) => glyph.size);
    const size = quantile(sizes, SIZE_QUANTILE);
    const full = inked.filter((glyph) => glyph.size > SCRIPT_SIZE * size);
    const metrics = { size, baseline: median(full.map(({ y }) => y)) };
    const split = withSmallWordsLevel(splitWords(placed, size), metrics).filter((word) => isVisible(word, page));
    const mayHoldMaths = angle === 0 && !inked.some(isRightToLeft);
    const groups = mayHoldMaths ? groupMaths(split, metrics) : split.map((word) => ({ glyphs: word }));
    const words = groups
      .map((group) => toWord(group, metrics, page))
      .filter((word) => word.text !== '' || word.untrusted);
    return words.length > 0 ? lineOf(words, angle === 0 ? undefined : angle) : [];
  });
}

function isVisible(word: Glyph[], { ink, trust }: TextContext): boolean {
  if (word.some(({ unpainted }) => unpainted) || trust.get(word[0].font) === 'undrawn') return true;
  const box = boxOfGlyphs(word);
  const { grey, size } = word[0];

  const isLarge = size > LARGE_TYPE * ink.side;
  if (
    !isLarge &&
    grey !== undefined &&
    Math.abs(grey - ink.background.greyAt(centreX(box), centreY(box))) < MIN_CONTRAST
  )
    return isBackgroundMistaken(word, ink.density(box));
  // Type that is too small for the raster leaves only a tint, so any trace of it will do where its colour is known.
  return size < MIN_DRAWN_SIZE && grey !== undefined
    ? ink.exceeds(grow(box, 1), 0)
    : ink.exceeds(box, ink.background.noise);
}

/** A thick strike passes for the background of its word, and a small dark label passes for ink. Either way, the letters show. */
function isBackgroundMistaken(word: readonly Glyph[], shareOff: number): boolean {
  if (word.some(({ struck }) => struck)) return shareOff > OFF_BACKGROUND.struck;
  return word[0].size >= MIN_DRAWN_SIZE && isWithin(shareOff, OFF_BACKGROUND) && word[0].grey! > WHITE / 2;
}

/** A link's box is seldom exact, so it takes or leaves a run of letters whole. */
function withLinks(glyphs: Glyph[], links: Drawing['links']): Glyph[] {
  if (links.length === 0) return glyphs;
  const isLetter = ({ text }: Glyph): boolean => hasLetterOrDigit(text) && !UNSPACED.test(text);
  return runsOf(glyphs, ([first], next) => isLetter(first) && isLetter(next) && first.size === next.size).flatMap(
    (run) => {
      const box = boxOfGlyphs(run);
      const link = links.find((one) => holdsCentreOf(one.box, box))?.url;
      return link ? run.map((glyph) => ({ ...glyph, link })) : run;
    },
  );
}

function toWord(
  { glyphs: unlinked, maths }: GlyphGroup,
  metrics: LineMetrics,
  { ink, links, trust, bars }: TextContext,
): Word {
  const box = boxOfGlyphs(unlinked);
  const near = links.filter((link) => overlapY(link.box, box) >= 0 && overlapX(link.box, box) >= 0);
  const glyphs = withLinks(unlinked, near);
  const main = glyphs.filter((glyph) => !isScript(glyph, metrics));
  const font = commonest(main.map((glyph) => glyph.font)) ?? glyphs[0].font;
  const size = main.length > 0 && !maths ? Math.max(...main.map((glyph) => glyph.size)) : metrics.size;
  const untrusted = glyphs.some(
    (glyph) =>
      glyph.misnamed ||
      (!isAscii(glyph.text) && glyph.text.includes(UNKNOWN) && !(maths && isMathsGlyph(glyph))) ||
      trust.get(glyph.font) === 'differs',
  );
  const formula = maths && rebuildLatex(glyphs.slice(...maths), bars);
  const spell = (part: Glyph[]): string => (glyphs[0].angle === 0 ? spellScripts(part, metrics) : spelling(part));
  const text = formula
    ? spell(glyphs.slice(0, maths[0])) + inlineMaths(formula.latex) + spell(glyphs.slice(maths[1]))
    : spell(glyphs).normalize('NFC');
  const shade = Math.round((glyphs[0].grey ?? 0) / GREY_STEP);
  const word: Word = {
    text: untrusted ? '' : text.replaceAll(SOFT_HYPHEN, '-'),
    box,
    baseline: metrics.baseline,
    size,
    source: untrusted ? 'ink' : 'text-layer',
    confidence: untrusted ? 0 : formula?.sure === false || trust.get(font) === 'undrawn' ? UNCHECKED : 1,
    bold: font.bold,
    italic: font.italic,
    monospace: font.monospace,
    weight: (strokeWidthOf(glyphs) ?? ink.strokes(box).width) / size,
    face: (facesOf(font)[shade] ??= `${font.name} ${shade}`),
    link: glyphs.find(({ link }) => link)?.link,
    glyphs,
    untrusted,
  };
  if (glyphs.some(({ struck }) => struck)) word.struck = true;
  return word;
}

function spellScripts(glyphs: Glyph[], metrics: LineMetrics): string {
  if (!glyphs.some((glyph) => isScript(glyph, metrics))) return spelling(glyphs);
  const markOf = (glyph: Glyph): string => (!isScript(glyph, metrics) ? '' : glyph.y < metrics.baseline ? '^' : '_');
  return runsOf(glyphs, (run, next) => markOf(run[0]) === markOf(next))
    .map((run) => {
      const text = spelling(run);
      return markOf(run[0]) !== '' && SCRIPT_TEXT.test(text) && /[\p{L}\p{N}+−-]/u.test(text)
        ? `$${markOf(run[0])}{${text}}$`
        : text;
    })
    .join('');
}
