// Takes a loop's repeats out of a reading, and leaves as many copies as the page prints.
import type { DraftBlock } from '../../core/analysis';
import { textOf, type Block, type Cell } from '../../core/block';
import { areaOf, widthOf } from '../../core/geometry';
import { isUnread, lineOf, lineText, wordsOf, type Word } from '../../core/lines';
import type { Flag } from '../../core/page';
import { inRowOrder, rowsOf } from '../../core/rows';
import { symbolsOf } from '../../text/latex';
import { lettersAndDigits } from '../../text/similarity';
import { UNSPACED } from '../../text/text';
import { shareOf, sum } from '../../util/collections';
import { FIT, fitOf, fitsInk, printedWidth } from '../inkFit';
import { longestRepeat, longestRun, type Repeat } from './repeats';

// Fewer characters than this repeat by chance. Fewer suffice at the place where the model was stopped.
const MIN_REPEATED = { anywhere: 24, atStop: 8 };
const MIN_COPIES = 3;
// No formula has more symbols than this for each square of its font's size.
const MAX_DENSITY = 3;
// This many pixels stand in for the font size of a region that has no line.
const USUAL_SIZE = 20;
// Under this share of unread words, the evidence can show that a repeat is not printed.
const MAX_UNREAD = 0.5;
// So many words in a row, whose widths come again to within this many font sizes, are printed again.
const MIN_TWIN_WORDS = 4;
const TWIN_WIDTH = 0.15;
// Ink may differ from a text that it spells by these shares of its count of words, and of a word's width.
const MAX_MISCOUNT = 0.2;
const MAX_MISFIT = 0.2;
// A formula that was cut off renders again within this many characters, or not at all.
const MAX_BACKTRACK = 80;

const REPEATS_LEFT_OUT: Flag = { code: 'repetition', message: 'The model repeated itself here, which was left out.' };

/** What is known of a region whose reading may hold a loop. */
interface Scope {
  draft: DraftBlock;
  /** The decoder ended the reading, so a loop may be cut short at its end. */
  wasStopped: boolean;
}

export function withoutLoops(reading: Block, draft: DraftBlock): Block {
  const { lines } = draft;
  const isFlagged = reading.flags.some(({ code }) => code === 'repetition');
  const isOverlong = (text: string): boolean => overflowOf(text, draft) > 1;
  // Where the words are read, they show that a repeat is not printed. Ink shows only that there is no room for it.
  const isRead = draft.kind !== 'formula' && lines.length > 0 && shareOf(wordsOf(lines), isUnread) < MAX_UNREAD;
  if (reading.kind === 'figure' || (!isFlagged && !isRead && !isOverlong(textOf(reading)))) return reading;

  const scope = { draft, wasStopped: isFlagged || reading.flags.some(({ code }) => code === 'truncated') };
  const flags = isFlagged ? reading.flags : [...reading.flags, REPEATS_LEFT_OUT];
  if (reading.kind === 'table') {
    const once = tableOnce(reading.rows, scope);
    // A loop that counts has no equal repeats, and ends where the ink does.
    const rows = isFlagged && lines.length > 0 ? firstRows(once, rowsOf(lines).length) : once;
    return textOf({ kind: 'table', rows }) === textOf(reading) ? reading : { ...reading, rows, flags };
  }
  let text = textOnce(reading.text, scope);
  if (isFlagged && lines.length > 0 && isOverlong(text))
    text = text.slice(0, text.length / overflowOf(text, draft) / FIT.most).replace(/(?<=\s)\S*$/, '');
  if (text === reading.text) return reading;
  return { ...reading, text: draft.kind === 'formula' ? closed(text) : text.trimEnd(), flags };
}

/** The text's length over the most that the region could hold. */
function overflowOf(text: string, { kind, lines, box }: DraftBlock): number {
  if (kind !== 'formula' && lines.length > 0) return fitOf(text, lines) / FIT.most;
  const symbols = text.replace(/\\[A-Za-z]+/g, 'x').replace(/[\s{}^_&\\]/g, '').length;
  return symbols / ((MAX_DENSITY * areaOf(box)) / (lines[0]?.size ?? USUAL_SIZE) ** 2);
}

/** Takes the longest loop out of a text, and then those before and after it. */
function textOnce(text: string, scope: Scope): string {
  const isLoop = ({ start, period, length }: Repeat): boolean => {
    if (text.slice(start, start + period).trim() === '') return false;
    const copies = 1 + length / period;
    if (!scope.wasStopped || start + period + length < text.trimEnd().length)
      return length >= MIN_REPEATED.anywhere && copies >= MIN_COPIES;
    return length >= MIN_REPEATED[copies >= 2 ? 'atStop' : 'anywhere'];
  };
  const loop = longestRepeat(text, isLoop);
  if (!loop) return text;
  const { period, length } = loop;
  const end = loop.start + period + length;
  // The repeats may start inside a word that only ends as theirs does.
  const start = loop.start + Math.max(0, text.slice(loop.start, loop.start + period).search(/\s/));
  const unit = text.slice(start, start + period);
  const kept = Math.min(end, start + period * printedCopies(unit, scope.draft));
  const isAtStop = scope.wasStopped && end >= text.trimEnd().length;
  // What follows must join on where the last copy broke off.
  const cut = isAtStop ? end : end - ((end - kept) % period);
  return (
    textOnce(text.slice(0, start), { ...scope, wasStopped: false }) +
    text.slice(start, kept) +
    text.slice(cut, end) +
    textOnce(text.slice(end), scope)
  );
}

/** The model may loop inside a cell, down the rows, or from cell to cell. */
function tableOnce(rows: readonly Cell[][], scope: Scope): Cell[][] {
  const last = rows.flat().findLast(({ text }) => text !== '');
  const within = rows.map((row) =>
    row.map((cell) => ({
      ...cell,
      text: textOnce(cell.text, { ...scope, wasStopped: scope.wasStopped && cell === last }),
    })),
  );
  return cellsOnce(rowsOnce(within, scope), scope);
}

function rowsOnce(rows: Cell[][], scope: Scope): Cell[][] {
  const keys = rows.map((row) => textOf({ kind: 'table', rows: [row] }));
  const isAtStop = ({ start, period, length }: Repeat): boolean =>
    scope.wasStopped && start + period + length >= rows.length - 1;
  const loop = longestRepeat(
    keys,
    (repeat) => keys[repeat.start] !== '' && repeat.length >= repeat.period * (isAtStop(repeat) ? 1 : MIN_COPIES - 1),
  );
  if (!loop) return rows;
  const { start, period, length } = loop;
  let end = start + period + length;
  const isCutShort = isAtStop(loop) && end < rows.length && keys[end - period].startsWith(keys[end]);
  if (isCutShort) end++;
  const copies = printedCopies(keys.slice(start, start + period).join(' '), scope.draft);
  const kept = Math.min(start + period + length, start + period * copies);
  return [...firstRows(rows, kept), ...(end < rows.length ? rowsOnce(rows.slice(end), scope) : [])];
}

function cellsOnce(rows: Cell[][], { draft }: Scope): Cell[][] {
  const cells = rows.flat().filter(({ text }) => text !== '');
  const texts = cells.map(({ text }) => text);
  const loop = longestRepeat(
    texts,
    ({ start, period, length }) =>
      length >= period * (MIN_COPIES - 1) &&
      texts.slice(start + period, start + period + length).join(' ').length >= MIN_REPEATED.anywhere,
  );
  if (!loop) return rows;
  const { start, period, length } = loop;
  const copies = printedCopies(texts.slice(start, start + period).join(' '), draft);
  const repeats = new Set(cells.slice(start + period * copies, start + period + length));
  if (repeats.size === 0) return rows;
  const emptied = rows.map((row) => row.map((cell) => (repeats.has(cell) ? { ...cell, text: '' } : cell)));
  // A row that runs on has made all the others as wide as itself.
  const blanksAtEnd = emptied.map((row) => row.length - 1 - row.findLastIndex(({ text }) => text !== ''));
  const narrowed = emptied.map((row) => row.slice(0, row.length - Math.min(...blanksAtEnd)));
  return firstRows(narrowed, narrowed.findLastIndex((row) => row.some(({ text }) => text !== '')) + 1);
}

/** Keeps the first rows, and cuts the cells that span past them. */
function firstRows(rows: readonly Cell[][], count: number): Cell[][] {
  return rows
    .slice(0, count)
    .map((row, at) => row.map((cell) => ({ ...cell, rowSpan: Math.min(cell.rowSpan, count - at) })));
}

/** How many times the region has this text, by its words or by the widths of their ink. It is at least 1. */
function printedCopies(unit: string, draft: DraftBlock): number {
  const ordered = inRowOrder(draft.lines);
  const words = wordsOf(ordered);
  const keyOf = (text: string): string =>
    lettersAndDigits(unit) === '' ? text.replace(/\s/g, '') : lettersAndDigits(text);
  const countIn = (text: string): number => keyOf(text).split(keyOf(unit)).length - 1;
  // A table's text runs cell by cell, and its lines run across the cells.
  let copies = Math.max(countIn(textOf(draft)), countIn(ordered.map(lineText).join('')));
  // Most of a formula's symbols have one width.
  if (draft.kind === 'formula' || !words.some(isUnread)) return Math.max(1, copies);
  const areTwins = (a: number, b: number): boolean =>
    Math.abs(widthOf(words[a].box) - widthOf(words[b].box)) <= TWIN_WIDTH * words[a].size;
  for (let period = 1; period <= Math.min(words.length / 2, 2 * unit.split(/\s+/).length); period++) {
    const { start, length } = longestRun(words.length, period, areTwins);
    if (length >= MIN_TWIN_WORDS && couldSpell(words.slice(start, start + period), unit))
      copies = Math.max(copies, 1 + Math.floor(length / period));
  }
  return Math.max(1, copies);
}

/** Whether the ink has the text's length and its words' lengths, in any order, since a loop may start at any word. */
function couldSpell(ink: Word[], text: string): boolean {
  if (!fitsInk(text, [lineOf(ink)])) return false;
  if (UNSPACED.test(text)) return true;
  const rising = (widths: number[]): number[] =>
    widths.map((width) => width / sum(widths, Number)).sort((a, b) => a - b);
  const words = text.trim().split(/\s+/);
  if (words.length !== ink.length) return Math.abs(words.length - ink.length) <= MAX_MISCOUNT * words.length;
  const inked = rising(ink.map(({ box }) => widthOf(box)));
  // The font may be proportional or monospaced.
  return [words.map(printedWidth), words.map(({ length }) => length)].some((widths) =>
    rising(widths).every((share, at) => Math.abs(share - inked[at]) <= MAX_MISFIT * Math.max(share, 1 / words.length)),
  );
}

/** Gives the longest start of a formula that renders once its groups and its environments are closed. */
function closed(latex: string): string {
  for (let end = latex.length; end > Math.max(0, latex.length - MAX_BACKTRACK); end--) {
    const start = latex.slice(0, end).trimEnd();
    const closers: string[] = [];
    for (const [token, name] of start.matchAll(/\\begin *\{([^}]*)\}|\\end *\{[^}]*\}|\\left\b|\\right\b|\\.|[{}]/g)) {
      if (name !== undefined) closers.push(`\\end{${name}}`);
      else if (token === '{' || token === '\\left') closers.push(token === '{' ? '}' : '\\right.');
      else if (/^(\}|\\right|\\end)/.test(token)) closers.pop();
    }
    const whole = start + closers.reverse().join('');
    if (symbolsOf(whole)) return whole;
  }
  return latex;
}
