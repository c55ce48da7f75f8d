// Rebuilds LaTeX from a formula's glyphs. Typesetters draw a formula nearly in the order in which it is written, so only its levels
// have to be found.
import { median, minBy, partition, runsOf } from '../../util/collections';
import { glyphBox, type Glyph } from '../../core/drawing';
import { boxAround, centreX, centreY, grow, intersects, union, widthOf, type Box } from '../../core/geometry';
import { isWithin } from '../limits';
import { inWrittenOrder, isOutOfOrder } from './drawingOrder';
import { FUNCTION_NAME, isStretched, LARGE_OPERATOR, latexOf } from './symbols';

/** In font sizes: the height of a fraction's bar above the baseline. */
export const MATHS_AXIS = 0.25;
// In font sizes: the least size that is no script's, and the size of the parts of a fraction in a line of text.
const FULL_SIZE = 0.88;
const FRACTION_SIZE = 0.7;
// In font sizes: how far a letter, and a symbol or a folded atom, may lie off the baseline.
const OFF_BASELINE = { letter: 0.1, symbol: 0.25 };
// In font sizes: the gaps between two letters of a name, between two words, and that of a \quad.
const GAP = { letter: 0.1, word: 0.22, quad: 0.8 };
// In font sizes: the gap from a bar to what it binds, the height of a root, and the offset of things that touch.
const BAR_REACH = 1.2;
const MAX_ROOT_HEIGHT = 2.5;
const TOUCHING = 1 / 3;
// In font sizes: how far a limit is raised over its operator, and a note over its relation.
const RAISED = { limit: 0.75, note: 0.3 };
// In font sizes: how far the pen goes back and down for a new row. The old row's baseline is that of its last few atoms.
const NEW_ROW = { back: 0.2, down: 0.8 };
const BASELINE_ATOMS = 3;
// In heights of a glyph: how far its own stroke may lie outside its box.
const STROKE_SLACK = 0.15;

/** A glyph, or a fraction or a root that has been folded into one piece. */
interface Atom {
  latex: string;
  alphabet: string;
  box: Box;
  baseline: number;
  size: number;
  glyph?: Glyph;
}

export interface RebuiltFormula {
  latex: string;
  /** False where the symbols are all there, but their arrangement may be wrong, as in a matrix. */
  sure: boolean;
}

/** What the steps share: the size of the formula's largest glyph, and whether any step has had to guess. */
interface FormulaState {
  readonly fullSize: number;
  isGuessed: boolean;
}

const largestSize = (atoms: readonly Atom[]): number => Math.max(...atoms.map(({ size }) => size));
const isRootSign = (atom?: Atom): atom is Atom => atom?.glyph?.text === '√';

/** `bars` are the page's flat strokes, which make fractions and the roofs of roots. */
export function rebuildLatex(glyphs: readonly Glyph[], bars: readonly Box[]): RebuiltFormula {
  const atoms = glyphs
    .filter(({ text }) => text !== '')
    .sort((a, b) => (a.order ?? 0) - (b.order ?? 0))
    .map((glyph): Atom => ({ ...latexOf(glyph), box: glyphBox(glyph), baseline: glyph.y, size: glyph.size, glyph }));
  if (atoms.length === 0) return { latex: '', sure: false };
  const isGuessed = glyphs.some(({ text }) => text === '' || text.includes('\uFFFD'));
  const state = { fullSize: largestSize(atoms), isGuessed };

  const margin = TOUCHING * state.fullSize;
  const area = grow(boxAround(atoms), margin);
  const inFormula = bars
    .filter((bar) => intersects(area, bar) && bar[0] >= area[0] - margin && bar[2] <= area[2] + margin)
    .filter((bar) => !atoms.some((atom) => draws(atom, bar)));
  const drawn = atoms.map(({ glyph }) => glyph!);
  if (isOutOfOrder(drawn)) {
    const written = inWrittenOrder(drawn, inFormula);
    atoms.sort((a, b) => written.indexOf(a.glyph!) - written.indexOf(b.glyph!));
    state.isGuessed ||= inFormula.length > 1;
  }
  // Narrow bars go first, since they lie inside the wide ones.
  for (const bar of inFormula.sort((a, b) => widthOf(a) - widthOf(b))) foldAtBar(bar, atoms, state);
  const rows = splitRows(moveUpperLimits(atoms));
  const latex = rows.map((row) => writeRow(row, state)).join(' \\\\ ');
  if (rows.length > 1) return { latex: `\\begin{gathered} ${latex} \\end{gathered}`, sure: false };
  // A root with no roof, or a denominator with no numerator, shows that a bar was missed.
  return { latex, sure: !state.isGuessed && !/\\surd|_\{\\overline/.test(latex) };
}

/** Whether the bar is the glyph's own stroke, as a minus sign's is. */
function draws({ glyph, box: [left, top, right, bottom] }: Atom, bar: Box): boolean {
  const slack = STROKE_SLACK * (bottom - top);
  const isInside = bar[0] >= left - slack && bar[2] <= right + slack && bar[1] > top - slack && bar[3] < bottom;
  return isInside && !/^[A-Za-z\d\u0370-\u03FF\u{1D400}-\u{1D7FF}]$/u.test(glyph?.text ?? '');
}

/** Folds, in place, the atoms that a bar binds into one root, fraction or overline. */
function foldAtBar(bar: Box, atoms: Atom[], state: FormulaState): void {
  const bound = boundBy(bar, atoms, state.fullSize);
  if (!bound) return;
  const { start, split, end } = bound;
  const below = atoms.slice(split, end);
  const size = largestSize(atoms.slice(start, end));
  const { baseline } = minBy(below, (atom) => -atom.size)!;
  const fold = (from: number, latex: string, level = { baseline, size }): void => {
    const box = union([bar, boxAround(atoms.slice(from, end))]);
    atoms.splice(from, end - from, { latex, alphabet: '', box, ...level });
  };
  if (isRootSign(atoms[split - 1]) && Math.abs(atoms[split - 1].box[2] - bar[0]) < size / 2) {
    fold(split - 1, `\\sqrt{${writeRow(below, state)}}`);
  } else if (start < split) {
    const outer = Math.min(state.fullSize, size / FRACTION_SIZE);
    const latex = `\\frac{${writeRow(atoms.slice(start, split), state)}}{${writeRow(below, state)}}`;
    fold(start, latex, { baseline: centreY(bar) + MATHS_AXIS * outer, size: outer });
  } else if (boxAround(below)[1] - centreY(bar) < TOUCHING * size) {
    fold(split, `\\overline{${writeRow(below, state)}}`);
  }
}

/** The atoms from `start` to `split` lie over the bar, and those from there to `end` lie under it. */
function boundBy(
  bar: Box,
  atoms: readonly Atom[],
  fullSize: number,
): Record<'start' | 'split' | 'end', number> | undefined {
  const y = centreY(bar);
  const reach = BAR_REACH * fullSize;
  const isAlong = (atom?: Atom): atom is Atom =>
    atom !== undefined && centreX(atom.box) > bar[0] && centreX(atom.box) < bar[2];
  const isBelow = (atom?: Atom): boolean => isAlong(atom) && atom.baseline > y && atom.box[1] - y < reach;
  const isAbove = (atom?: Atom): boolean => isAlong(atom) && atom.baseline < y && y - atom.box[3] < reach;
  // A root's sign stands beside its roof, which may lie over another bar.
  const root = atoms.findIndex(
    (atom) =>
      isRootSign(atom) &&
      Math.abs(atom.box[2] - bar[0]) < TOUCHING * atom.size &&
      isWithin(atom.baseline - y, { least: 0, most: MAX_ROOT_HEIGHT }, atom.size),
  );
  const split = root >= 0 && isAlong(atoms[root + 1]) ? root + 1 : atoms.findIndex(isBelow);
  let start = split;
  let end = split;
  while (isBelow(atoms[end])) end++;
  while (isAbove(atoms[start - 1])) start--;
  return end > split ? { start, split, end } : undefined;
}

function writeRow(unordered: readonly Atom[], state: FormulaState): string {
  const row = moveUpperLimits(unordered);
  const size = largestSize(row);
  const isFull = (atom: Atom): boolean => atom.size > FULL_SIZE * size;
  const full = row.filter(isFull);
  const { baseline } = full.find(({ glyph }) => glyph && !isStretched(glyph)) ?? full[0];
  const slackOf = ({ glyph }: Atom): number =>
    !glyph || isStretched(glyph) || /^[^\p{L}\p{N}]/u.test(glyph.text) ? OFF_BASELINE.symbol : OFF_BASELINE.letter;
  const isMain = (atom: Atom): boolean => isFull(atom) && Math.abs(atom.baseline - baseline) < slackOf(atom) * size;
  const continuesName = (last: Atom, next: Atom): boolean =>
    next.alphabet !== '' && next.alphabet === last.alphabet && next.box[0] - last.box[2] < GAP.letter * size;
  const runs = runsOf(row, (run, next) =>
    isMain(run[0]) ? isMain(next) && continuesName(run.at(-1)!, next) : !isMain(next),
  );

  let latex = '';
  runs.forEach((run, at) => {
    if (isMain(run[0])) return void (latex += writeOnBaseline(run, runs[at - 1], latex, size));
    if (size === state.fullSize && run.some(isFull)) state.isGuessed = true;
    latex += writeScripts(run, baseline, latex, state);
  });
  return latex
    .replace(/\\not=/g, '\\neq ')
    .replace(/(\\cdot ?){3}/g, '\\cdots ')
    .replace(/\.\.\./g, '\\ldots ')
    .trim();
}

/** Writes a name or a symbol, with the space that it needs after `written`, which is the row so far. */
function writeOnBaseline(run: Atom[], previous: Atom[] | undefined, written: string, size: number): string {
  const gap = previous ? (run[0].box[0] - boxAround(previous)[2]) / size : 0;
  const isByWord = isUprightWord(run) || (previous !== undefined && isUprightWord(previous));
  const partsWords = gap > GAP.word && isByWord && /[\w}]$/.test(written) && /^\w/.test(run[0].latex);
  const latex = (gap > GAP.quad ? '\\quad ' : partsWords ? '\\ ' : '') + writeName(run);
  return /\\[A-Za-z]+$/.test(written) && /^[\p{L}\d]/u.test(latex) ? ` ${latex}` : latex;
}

function writeScripts(run: Atom[], baseline: number, written: string, state: FormulaState): string {
  const size = largestSize(run);
  // A script's own script stays with it, wherever it lies.
  const scripts = runsOf(run, (_, next) => next.size <= FULL_SIZE * size);
  const [upper, lower] = partition(scripts, ([first]) => first.baseline < baseline).map((side) =>
    side.length > 0 ? `{${writeRow(side.flat(), state)}}` : '',
  );
  // A small fraction's bar may touch its letters, and then it is not found. Nothing else stacks after an operator.
  if (upper && lower && /(^|[=+\-(,<>])$/.test(written)) return `\\frac${upper}${lower}`;
  return (written === '' ? '{}' : '') + (lower && `_${lower}`) + (upper && `^${upper}`);
}

const lettersOf = (run: readonly Atom[]): string => run.map(({ latex }) => latex).join('');

function isUprightWord(run: readonly Atom[]): boolean {
  return run.length > 1 && run[0].alphabet === 'mathrm' && !FUNCTION_NAME.test(lettersOf(run));
}

function writeName(run: readonly Atom[]): string {
  const { alphabet } = run[0];
  const letters = lettersOf(run);
  if (alphabet === 'mathrm' && letters === 'mod') return '\\bmod';
  if (alphabet === 'mathrm' && FUNCTION_NAME.test(letters) && !/^a(sin|cos|tan)/.test(letters)) return `\\${letters}`;
  return alphabet === '' ? letters : `\\${alphabet}{${letters}}`;
}

/** A limit above a sum, or a note above a relation, is drawn before it, and written after it. */
function moveUpperLimits(atoms: readonly Atom[]): Atom[] {
  const moved: Atom[] = [];
  for (const atom of atoms) {
    const text = atom.glyph?.text ?? '';
    const isRaised = (other: Atom, by: number): boolean =>
      other.size < FULL_SIZE * atom.size && other.baseline < atom.baseline - by * atom.size;
    let start = moved.length;
    if (LARGE_OPERATOR.test(text)) {
      start = moved.findLastIndex((other) => !isRaised(other, RAISED.limit)) + 1;
      if (start < moved.length && boxAround(moved.slice(start))[2] < centreX(atom.box)) start = moved.length;
    } else if (/[=→≈∼≤≥]/.test(text)) {
      start = moved.findLastIndex((other) => !isRaised(other, RAISED.note) || other.box[2] <= atom.box[0] + 1) + 1;
    }
    moved.splice(start, 0, atom);
  }
  return moved;
}

/** A row ends where the pen goes back and down at full size. */
function splitRows(atoms: readonly Atom[]): Atom[][] {
  const size = largestSize(atoms);
  const isFull = (atom: Atom): boolean => atom.size > FULL_SIZE * size;
  return runsOf(atoms, (row, next) => {
    const recent = row.filter(isFull).slice(-BASELINE_ATOMS);
    if (recent.length === 0 || !isFull(next) || next.box[0] > recent.at(-1)!.box[2] - NEW_ROW.back * size) return true;
    return next.baseline - median(recent.map(({ baseline }) => baseline)) < NEW_ROW.down * size;
  });
}
