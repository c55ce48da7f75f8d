// A row of options, such as "Insured? ☐ Yes ☑ No", means something only as a whole, and in its printed order.
import { runsOf } from '../../util/collections';
import { boxAround, type Box } from '../../core/geometry';
import { countWords, isLevel, lineOf, lineText, wordsOf, type Line } from '../../core/lines';
import { boxStates, hasBox, LEADING_BOX, TRAILING_BOX } from '../../text/ticks';
import { isPartedBy, rowsOf } from '../../core/rows';
import { isMoreThanText } from '../../core/analysis';
import type { RegionWithLines } from '../detector';

// In font sizes.
const SPACE = 1.15;
const MAX_OPTION_GAP = 10;
const MAX_QUESTION_GAP = 35;
// A longer label may wrap, in a column of its own.
const MAX_OPTION_WORDS = 4;
const MAX_WORDS_IN_ALL_OPTIONS = 12;

const startsWithBox = (line: Line): boolean => LEADING_BOX.test(lineText(line));
const countBoxes = (lines: readonly Line[]): number => boxStates(lines.map(lineText).join('')).length;
const gapBetween = (left: Line, right: Line): number => (right.box[0] - left.box[2]) / Math.max(left.size, right.size);

/** Joins a box to the words that are only a space from it, so that no table's column is seen between them. */
export function joinAtBoxes(lines: readonly Line[], rules: readonly Box[]): Line[] {
  return joinInRows(lines, (row) =>
    runsOf(row, (run, next) => isSpaced(run.at(-1)!, next) && !isPartedBy(rules, run.at(-1)!.box, next.box)),
  );
}

/** Makes each row of options whole, whatever regions its parts were given, and gives the regions with boxes their kinds. */
export function withChoices(regions: readonly RegionWithLines[], rules: readonly Box[]): RegionWithLines[] {
  const isOpen = (region: RegionWithLines): boolean => !isMoreThanText(region) && region.kind !== 'code';
  const lines = regions.filter(isOpen).flatMap((region) => region.lines);
  const rowAt = new Map(joinChoices(lines, rules).map((row) => [row.words[0], row]));
  return regions.flatMap((region) => {
    if (!isOpen(region)) return region;
    const rows = region.lines.flatMap(({ words }) => rowAt.get(words[0]) ?? []);
    if (rows.length === 0) return [];
    const isForm = countBoxes(rows) > 0 || wordsOf(rows).some(({ field }) => field);
    if (!isForm) return { ...region, lines: rows, box: boxAround(rows) };
    return runsOf(rows, (_, next) => !startsWithBox(next))
      .flatMap((part) => optionsOf(part)?.map((line) => [line]) ?? [part])
      .map((part) => ({ ...region, kind: formKind(part, region), lines: part, box: boxAround(part) }));
  });
}

/** A checkbox region has one box. Several boxes stay in the text, each beside its label. */
function formKind(lines: readonly Line[], { kind }: RegionWithLines): RegionWithLines['kind'] {
  if (startsWithBox(lines[0])) return countBoxes(lines) === 1 ? 'checkbox' : 'text';
  return kind === 'list' ? kind : 'text';
}

/** Joins the options of each row, and their question, into one line. `rules` run down. */
function joinChoices(lines: readonly Line[], rules: readonly Box[]): Line[] {
  const isOpen = (left: Line, right: Line): boolean => !isPartedBy(rules, left.box, right.box);
  return joinInRows(lines, (row) => {
    const options = runsOf(row, (run, next) => isOpen(run.at(-1)!, next) && continuesOptions(run, next, row));
    return runsOf(options, (run, next) => {
      const before = run.flat();
      return isOpen(before.at(-1)!, next[0]) && isQuestionOf(before, next);
    }).map((run) => run.flat());
  });
}

/** `group` is given each row that has a box, from the left. */
function joinInRows(lines: readonly Line[], group: (row: Line[]) => Line[][]): Line[] {
  if (!lines.some(({ words }) => words.some(({ text }) => hasBox(text)))) return [...lines];
  const rows = rowsOf(lines.filter(isLevel)).filter((row) => countBoxes(row) > 0);
  const joined = new Map<Line, Line[]>();
  for (const parts of rows.flatMap(group).filter(({ length }) => length > 1))
    parts.forEach((part, at) => joined.set(part, at === 0 ? [lineOf(wordsOf(parts))] : []));
  return lines.flatMap((line) => joined.get(line) ?? line);
}

const meetAtBox = (left: Line, right: Line): boolean => startsWithBox(right) || TRAILING_BOX.test(lineText(left));
const isSpaced = (left: Line, right: Line): boolean => meetAtBox(left, right) && gapBetween(left, right) < SPACE;

function continuesOptions(run: readonly Line[], next: Line, row: readonly Line[]): boolean {
  const last = run[run.length - 1];
  const gap = gapBetween(last, next);
  const isAtBox = meetAtBox(last, next);
  if (isSpaced(last, next)) return true;
  const isShort = (line: Line): boolean => countWords(line) <= MAX_OPTION_WORDS;
  if (gap > MAX_OPTION_GAP || !isShort(last)) return false;
  // A row that ends in a box has its labels before its boxes.
  const endsInBox = TRAILING_BOX.test(lineText(row[row.length - 1]));
  return endsInBox
    ? isShort(next) && (isAtBox || countBoxes(run) > 0)
    : countBoxes(run) > 0 && isAtBox && isShort(next);
}

function isQuestionOf(before: readonly Line[], options: readonly Line[]): boolean {
  if (countBoxes(before) > 0 || gapBetween(before[before.length - 1], options[0]) > MAX_QUESTION_GAP) return false;
  const isBare = wordsOf(options).every(({ text }) => hasBox(text) && text.length === 1);
  return isBare || (countBoxes(options) > 1 && countWords({ words: wordsOf(options) }) <= MAX_WORDS_IN_ALL_OPTIONS);
}

/** Cuts a row of a form's checkboxes into its question and a line for each option. Returns nothing where the boxes stand in a sentence. */
function optionsOf(lines: readonly Line[]): Line[] | undefined {
  const words = wordsOf(lines);
  if (lines.length > 1 || !words.slice(1).some(({ field }) => field === 'checkbox')) return undefined;
  const parts = runsOf(words, (_, next) => next.field !== 'checkbox').map((run) => lineOf(run));
  const isOption = ({ words: [, label] }: Line): boolean => /^[\p{Lu}\p{Lo}\p{N}]/u.test(label?.text ?? '');
  return parts.filter(startsWithBox).every(isOption) ? parts : undefined;
}
