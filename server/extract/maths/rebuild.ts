// Typesetters draw a formula nearly in the order in which it is written, so only its levels have to be found.
import { median, runsOf } from '../../util/collections';
import { glyphBox, type Glyph } from '../../core/drawing';
import { boxAround, centreX, centreY, grow, intersects, union, widthOf, type Box } from '../../core/geometry';
import { FUNCTION_NAME, isStretched, LARGE_OPERATOR, latexOf } from './symbols';

// In font sizes.
export const AXIS = 0.25;
const SAME_BASELINE = 0.1;
const SCRIPT_SIZE = 0.88;
const WORD_GAP = 0.22;
const WIDE_GAP = 0.8;

interface Atom {
  latex: string;
  alphabet: string;
  box: Box;
  baseline: number;
  size: number;
  /** Only where the atom is one glyph. */
  glyph?: Glyph;
}

export interface Rebuilt {
  latex: string;
  /** False where the symbols are all there, but their arrangement may be wrong, as in a matrix. */
  sure: boolean;
}

/** `bars` are the page's flat strokes, which make fractions and the roofs of roots. */
export function rebuildLatex(glyphs: readonly Glyph[], bars: readonly Box[]): Rebuilt {
  let sure = glyphs.every(({ text }) => text !== '' && !text.includes('\uFFFD'));
  const atoms = glyphs
    .filter(({ text }) => text !== '')
    .toSorted((a, b) => (a.order ?? 0) - (b.order ?? 0))
    .map((glyph): Atom => ({ ...latexOf(glyph), box: glyphBox(glyph), baseline: glyph.y, size: glyph.size, glyph }));
  if (atoms.length === 0) return { latex: '', sure: false };
  const fullSize = Math.max(...atoms.map(({ size }) => size));
  const area = grow(boxAround(atoms), fullSize / 3);

  const isOwnBar = (bar: Box): boolean =>
    intersects(area, bar) &&
    bar[0] >= area[0] - fullSize / 3 &&
    bar[2] <= area[2] + fullSize / 3 &&
    !atoms.some((atom) => draws(atom, bar));
  for (const bar of bars.filter(isOwnBar).sort((a, b) => widthOf(a) - widthOf(b))) applyBar(bar);
  const rows = splitRows(moveUpperLimits(atoms));
  const latex = rows.map(writeRow).join(' \\\\ ');
  // A root with no roof, or a denominator with no numerator.
  if (/\\surd|_\{\\overline/.test(latex)) sure = false;
  return rows.length > 1 ? { latex: `\\begin{gathered} ${latex} \\end{gathered}`, sure: false } : { latex, sure };

  /** Folds the atoms that a bar binds into one. Narrow bars go first, since they lie inside the wide ones. */
  function applyBar(bar: Box): void {
    const y = centreY(bar);
    const inReach = (atom?: Atom): atom is Atom =>
      atom !== undefined && centreX(atom.box) > bar[0] && centreX(atom.box) < bar[2];
    const isBelow = (atom?: Atom): boolean => inReach(atom) && atom.baseline > y && atom.box[1] - y < 1.2 * fullSize;
    const isAbove = (atom?: Atom): boolean => inReach(atom) && atom.baseline < y && y - atom.box[3] < 1.2 * fullSize;
    // A root's sign stands beside its roof, which may lie over another bar.
    const root = atoms.findIndex(
      (atom) =>
        atom.glyph?.text === '√' &&
        Math.abs(atom.box[2] - bar[0]) < atom.size / 3 &&
        atom.baseline > y &&
        atom.baseline - y < 2.5 * atom.size,
    );
    const split = root >= 0 && inReach(atoms[root + 1]) ? root + 1 : atoms.findIndex(isBelow);
    if (split < 0) return;
    let [start, end] = [split, split];
    if (!isBelow(atoms[split])) return;
    while (isBelow(atoms[end])) end++;
    while (isAbove(atoms[start - 1])) start--;
    const below = atoms.slice(split, end);
    const size = Math.max(...atoms.slice(start, end).map((atom) => atom.size));
    const baseline = below.find((atom) => atom.size === Math.max(...below.map((other) => other.size)))!.baseline;
    const fold = (from: number, latex: string, place: Partial<Atom> = {}): void => {
      const box = union([bar, boxAround(atoms.slice(from, end))]);
      atoms.splice(from, end - from, { latex, alphabet: '', box, baseline, size, ...place });
    };
    const before = atoms.at(split - 1);
    if (split > 0 && before?.glyph?.text === '√' && Math.abs(before.box[2] - bar[0]) < size / 2) {
      fold(split - 1, `\\sqrt{${writeRow(below)}}`);
    } else if (start < split) {
      // The parts of a fraction in a line of text are a size smaller than the fraction.
      const outer = Math.min(fullSize, size / 0.7);
      fold(start, `\\frac{${writeRow(atoms.slice(start, split))}}{${writeRow(below)}}`, {
        baseline: y + AXIS * outer,
        size: outer,
      });
    } else if (boxAround(below)[1] - y < size / 3) {
      fold(split, `\\overline{${writeRow(below)}}`);
    }
  }

  function writeRow(unordered: readonly Atom[]): string {
    const row = moveUpperLimits(unordered);
    const size = Math.max(...row.map((atom) => atom.size));
    const isFull = (atom: Atom): boolean => atom.size > SCRIPT_SIZE * size;
    const full = row.filter(isFull);
    const baseline = (full.find(({ glyph }) => glyph && !isStretched(glyph)) ?? full[0]).baseline;
    const slack = ({ glyph }: Atom): number =>
      !glyph || isStretched(glyph) || /^[^\p{L}\p{N}]/u.test(glyph.text) ? 2.5 : 1;
    const isMain = (atom: Atom): boolean =>
      isFull(atom) && Math.abs(atom.baseline - baseline) < SAME_BASELINE * slack(atom) * size;

    const joins = ([first, ...rest]: Atom[], next: Atom): boolean =>
      isMain(first) === isMain(next) &&
      (!isMain(next) ||
        (next.alphabet !== '' &&
          next.alphabet === first.alphabet &&
          next.box[0] - (rest.at(-1) ?? first).box[2] < 0.1 * size));
    let latex = '';
    let last: Atom[] | undefined;
    for (const run of runsOf(row, joins)) {
      const gap = last ? (run[0].box[0] - boxAround(last)[2]) / size : 0;
      if (!isMain(run[0])) {
        if (size === fullSize && run.some(isFull)) sure = false;
        const scripts = writeScripts(run, baseline);
        // A small fraction's bar may touch its letters, and then it is not found. Nothing else stacks after an operator.
        const isFraction = scripts.length === 2 && /(^|[=+\-(,<>])$/.test(latex);
        if (isFraction) latex += `\\frac{${scripts[1].latex}}{${scripts[0].latex}}`;
        else latex += (latex === '' ? '{}' : '') + scripts.map((script) => `${script.mark}{${script.latex}}`).join('');
      } else {
        const partsWords = gap > WORD_GAP && [run, last].some((side) => side && isWord(side)) && /[\w}]$/.test(latex);
        const piece =
          (gap > WIDE_GAP ? '\\quad ' : partsWords && /^\w/.test(run[0].latex) ? '\\ ' : '') + writeRun(run);
        latex += (/\\[A-Za-z]+$/.test(latex) && /^[\p{L}\d]/u.test(piece) ? ' ' : '') + piece;
      }
      last = run;
    }
    return latex
      .replace(/\\not=/g, '\\neq ')
      .replace(/(\\cdot ?){3}/g, '\\cdots ')
      .replace(/\.\.\./g, '\\ldots ')
      .trim();
  }

  function writeScripts(run: Atom[], baseline: number): { mark: string; latex: string }[] {
    const size = Math.max(...run.map((atom) => atom.size));
    const sides: Record<'_' | '^', Atom[]> = { _: [], '^': [] };
    let side: keyof typeof sides | undefined;
    for (const atom of run) {
      // A script's own script stays with it, wherever it lies.
      if (!side || atom.size > SCRIPT_SIZE * size) side = atom.baseline < baseline ? '^' : '_';
      sides[side].push(atom);
    }
    return Object.entries(sides)
      .filter(([, script]) => script.length > 0)
      .map(([mark, script]) => ({ mark, latex: writeRow(script) }));
  }
}

/** A minus sign is a flat stroke too. */
function draws({ glyph, box }: Atom, bar: Box): boolean {
  const slack = 0.15 * (box[3] - box[1]);
  const isInside = bar[0] >= box[0] - slack && bar[2] <= box[2] + slack && bar[1] > box[1] - slack && bar[3] < box[3];
  return isInside && !/^[A-Za-z\d\u0370-\u03FF\u{1D400}-\u{1D7FF}]$/u.test(glyph?.text ?? '');
}

function isWord(run: readonly Atom[]): boolean {
  return run.length > 1 && run[0].alphabet === 'mathrm' && !FUNCTION_NAME.test(run.map(({ latex }) => latex).join(''));
}

function writeRun(run: readonly Atom[]): string {
  const { alphabet } = run[0];
  const letters = run.map(({ latex }) => latex).join('');
  if (alphabet === 'mathrm' && letters === 'mod') return '\\bmod';
  if (alphabet === 'mathrm' && FUNCTION_NAME.test(letters) && !/^a(sin|cos|tan)/.test(letters)) return `\\${letters}`;
  return alphabet === '' ? letters : `\\${alphabet}{${letters}}`;
}

/** A limit above a sum, or a note above a relation, is drawn before it, and written after it. */
function moveUpperLimits(atoms: readonly Atom[]): Atom[] {
  const moved: Atom[] = [];
  for (const atom of atoms) {
    let start = moved.length;
    if (LARGE_OPERATOR.test(atom.glyph?.text ?? '')) {
      const isLimit = (other: Atom): boolean =>
        other.size < SCRIPT_SIZE * atom.size && other.baseline < atom.baseline - 0.75 * atom.size;
      while (start > 0 && isLimit(moved[start - 1])) start--;
      if (start < moved.length && boxAround(moved.slice(start))[2] < centreX(atom.box)) start = moved.length;
    }
    const isOver = (other: Atom): boolean =>
      other.size < SCRIPT_SIZE * atom.size &&
      other.baseline < atom.baseline - 0.3 * atom.size &&
      other.box[2] > atom.box[0] + 1;
    if (/[=→≈∼≤≥]/.test(atom.glyph?.text ?? '')) while (start > 0 && isOver(moved[start - 1])) start--;
    moved.splice(start, 0, atom);
  }
  return moved;
}

/** A row ends where the pen goes back and down at full size. */
function splitRows(atoms: readonly Atom[]): Atom[][] {
  const size = Math.max(...atoms.map((atom) => atom.size));
  const full = (row: readonly Atom[]): Atom[] => row.filter((atom) => atom.size > SCRIPT_SIZE * size);
  return runsOf(atoms, (row, next) => {
    const last = full(row).at(-1);
    const drop =
      next.baseline -
      median(
        full(row)
          .slice(-3)
          .map(({ baseline }) => baseline),
      );
    return !last || next.size <= SCRIPT_SIZE * size || next.box[0] > last.box[2] - 0.2 * size || drop < 0.8 * size;
  });
}
