// Decides whether the page supports the kind that the model gave a region.
import type { Candidate, DraftBlock, PageAnalysis, PagePrimitives } from '../../core/analysis';
import { textOf, type Block } from '../../core/block';
import {
  areaOf,
  boxAround,
  grow,
  heightOf,
  holdsCentreOf,
  intersects,
  onOneLine,
  overlapY,
  widthOf,
  type Box,
} from '../../core/geometry';
import { isProse, lineText, plainText, wordsOf, type Line, type Word } from '../../core/lines';
import { rowsOf, toFragments } from '../../core/rows';
import { isMonospace } from '../../core/style';
import { CAPTION, hasProgramSigns, isNumeric } from '../../text/patterns';
import { shareOf, sum } from '../../util/collections';
import { isMostlyUnread } from '../evidence';
import { looksLikeFormula } from './formulaSigns';
import { isGap, isMeasured, isTick } from './trust';

/** A region of up to this many words inside a figure is one of its labels. */
const MAX_LABEL_WORDS = 3;
const MAX_HEADING_WORDS = 40;
/** Writing may cover this share of a picture, by whether the analysis sees a drawing there too. */
const MAX_WRITTEN = { drawn: 0.3, plain: 0.15 };
/** A table shows by one of these: its share of numeric lines, its share of rows with several cells, or its rules. */
const TABLE_SIGNS = { numericLines: 0.3, partedRows: 0.3, rules: 3 };
/** At most this share of a listing's lines may look like prose. */
const MAX_PROSE_IN_CODE = 0.5;
/** These bound a checkbox's side and its distance from its label, in font sizes. */
const CHECKBOX = { leastSide: 0.5, mostSide: 2, reach: 3 };
/** An indent or a ragged edge may leave a line this many font sizes shorter than it could be. */
const MAX_RAG = 4;

/** The draft holds the analysis's words that the model's region would take, and `all` are the model's regions. */
export function isKindSupported(
  { draft: region, readings: [reading] }: Candidate,
  all: readonly DraftBlock[],
  analysis: PageAnalysis,
): boolean {
  const words = new Set(wordsOf(region.lines));
  const sources = analysis.blocks.filter(({ lines }) => wordsOf(lines).some((word) => words.has(word)));
  return (
    showsKind(region, reading, sources, analysis) &&
    sources.every((source) => mayTakeFrom(source, region, all)) &&
    !joinsItems(region, sources) &&
    !joinsShortLines(region, sources) &&
    !isLabel(region, analysis) &&
    !takesTicks(region, sources)
  );
}

const isRunningText = ({ kind }: DraftBlock): boolean => !['table', 'figure', 'formula', 'code'].includes(kind);
const isProgram = (lines: readonly Line[]): boolean => hasProgramSigns(lines.map(plainText).join('\n'));
const isOfNumbers = (lines: readonly Line[]): boolean =>
  shareOf(lines, (line) => isNumeric(lineText(line))) > TABLE_SIGNS.numericLines;

/** Whether the region has the look of its kind. */
function showsKind(
  region: DraftBlock,
  reading: Block,
  sources: readonly DraftBlock[],
  analysis: PageAnalysis,
): boolean {
  const { kind, lines, box } = region;
  if (kind === 'figure') return isPicture(box, analysis);
  if (kind === 'checkbox') return hasBoxBefore(region, analysis.primitives);
  if (sources.every((source) => source.kind === kind)) return true;
  const isUnmarked = !wordsOf(lines).some((word) => isMeasured(word) || word.struck);
  switch (kind) {
    case 'formula':
      return isUnmarked && looksLikeFormula(lines, analysis.primitives.bars, textOf(reading));
    case 'code':
      return isUnmarked && looksLikeCode(lines, sources);
    case 'table':
      return (
        (sources.some((source) => source.kind === 'table') || looksLikeTable(region, analysis.primitives)) &&
        !reachesOverText(region, sources, analysis.primitives)
      );
    case 'title':
    case 'heading':
      return wordsOf(lines).length <= MAX_HEADING_WORDS;
    default:
      return true;
  }
}

/** A model may call a screenshot a picture, and skip its text. */
function isPicture(box: Box, { blocks, primitives }: PageAnalysis): boolean {
  const { graphics, pictures, fills, rules } = primitives;
  const written = blocks.filter((block) => block.kind !== 'figure' && holdsCentreOf(box, block.box));
  const isDrawn = blocks.some((block) => block.kind === 'figure' && intersects(block.box, box));
  const hasOtherInk = [graphics, pictures, fills, rules.across, rules.down]
    .flat()
    .some((mark) => intersects(mark, box));
  return (
    (isDrawn || hasOtherInk) &&
    sum(written, (block) => areaOf(block.box)) < MAX_WRITTEN[isDrawn ? 'drawn' : 'plain'] * areaOf(box)
  );
}

/** A box that the analysis has measured is not the model's to judge, and one that it has missed leaves ink. */
function hasBoxBefore({ lines, box }: DraftBlock, { graphics }: PagePrimitives): boolean {
  const words = wordsOf(lines);
  if (words.length === 0 || words.some(isTick)) return false;
  const [{ size, box: first }] = lines;
  const isSide = (length: number): boolean => length >= CHECKBOX.leastSide * size && length <= CHECKBOX.mostSide * size;
  return graphics.some(
    (mark) =>
      isSide(widthOf(mark)) &&
      isSide(heightOf(mark)) &&
      onOneLine(mark, first) &&
      mark[0] < first[0] &&
      box[0] - mark[2] < CHECKBOX.reach * size,
  );
}

/** Pseudocode may be set in any font, in short lines. */
function looksLikeCode(lines: readonly Line[], sources: readonly DraftBlock[]): boolean {
  if (isMonospace(lines) || isMostlyUnread(lines)) return true;
  if (sources.some(cannotBeCode)) return false;
  if (sources.some(({ kind }) => kind === 'code')) return true;
  const isInShortLines = lines.length > 1 && !sources.some(({ kind }) => kind === 'table' || kind === 'list');
  return shareOf(lines, isProse) <= MAX_PROSE_IN_CODE && (isProgram(lines) || isInShortLines);
}

function cannotBeCode(source: DraftBlock): boolean {
  const { lines } = source;
  if (source.kind === 'code' || isMonospace(lines)) return false;
  if (source.kind === 'table') return isOfNumbers(lines);
  return source.text.startsWith('•') || (lines.filter(isProse).length > 1 && !isProgram(lines));
}

function looksLikeTable({ lines, box }: DraftBlock, { rules }: PagePrimitives): boolean {
  const ruled = rules.across.filter((rule) => holdsCentreOf(grow(box, lines[0].size), rule));
  return (
    isMostlyUnread(lines) || isOfNumbers(lines) || ruled.length >= TABLE_SIGNS.rules || hasColumns(lines, rules.down)
  );
}

/** Items or lines of prose that have no cell beside them, and no rule at their side, stand over or under the table. */
function reachesOverText(
  { lines, box }: DraftBlock,
  sources: readonly DraftBlock[],
  { rules }: PagePrimitives,
): boolean {
  const isText = (source: DraftBlock): boolean =>
    source.kind === 'list' || (source.kind === 'text' && source.lines.filter(isProse).length > 1);
  const text = new Set(sources.filter(isText).flatMap((source) => wordsOf(source.lines)));
  const isFramed = (line: Line): boolean =>
    rules.down.some((rule) => intersects(rule, grow(box, line.size)) && overlapY(rule, line.box) > 0);
  return rowsOf(lines).filter(([line, next]) => !next && text.has(line.words[0]) && !isFramed(line)).length > 1;
}

function hasColumns(lines: readonly Line[], rules: readonly Box[]): boolean {
  return shareOf(rowsOf(toFragments(lines, rules)), (row) => row.length > 1) >= TABLE_SIGNS.partedRows;
}

/** Whether the region may take words from this block of the analysis's, whose shape says something too. */
function mayTakeFrom(source: DraftBlock, region: DraftBlock, all: readonly DraftBlock[]): boolean {
  switch (source.kind) {
    case 'code': {
      // A model may read code as prose, or in pieces, which loses its lines and its indentation.
      if (source.lines.length === 1 && !isProgram(source.lines)) return true;
      if (region.kind === 'table') return !isProgram(source.lines) && hasColumns(source.lines, []);
      return region.kind === 'code' && takesAll(source, region);
    }
    case 'table': {
      // A model may read a table of numbers column by column, as text, or leave out its last rows.
      const isCaption = region.kind === 'caption' && !holdsCellsOf(source, region);
      return isCaption || isLaidOutAnew(source, all) || (source.needsModel && !isOfNumbers(source.lines));
    }
    case 'formula':
      // Running text has no place for a fraction, or for rows.
      return !isRunningText(region) || source.text === '' || rowsOf(source.lines).length === 1;
    default:
      // A model may take a redaction or a blank for the end of a paragraph.
      return !isRunningText(region) || !wordsOf(source.lines).some(isGap) || takesAll(source, region);
  }
}

function takesAll(source: DraftBlock, { lines }: DraftBlock): boolean {
  const taken = new Set(wordsOf(lines));
  return wordsOf(source.lines).every((word) => taken.has(word));
}

/** Lists the words that have another cell beside them. The analysis's table may also hold a caption, notes or prose. */
function cellWordsOf(table: DraftBlock): Word[] {
  return wordsOf(rowsOf(table.lines.filter((line) => !isProse(line))).flatMap((row) => (row.length > 1 ? row : [])));
}

function holdsCellsOf(table: DraftBlock, { lines }: DraftBlock): boolean {
  const taken = new Set(wordsOf(lines));
  return !CAPTION.test(plainText(lines[0])) && cellWordsOf(table).some((word) => taken.has(word));
}

/** Whether the model has a chart or a formula in the table's place, or tables that hold all its cells. */
function isLaidOutAnew(table: DraftBlock, all: readonly DraftBlock[]): boolean {
  const over = all.filter((other) => !isRunningText(other) && intersects(other.box, table.box));
  if (over.some(({ kind }) => kind === 'figure' || kind === 'formula')) return true;
  const captions = all.filter(
    ({ kind, lines }) => kind === 'caption' && lines.some((line) => CAPTION.test(plainText(line))),
  );
  const taken = new Set([...over, ...captions].flatMap(({ lines }) => wordsOf(lines)));
  return over.length > 0 && cellWordsOf(table).every((word) => taken.has(word));
}

/** One box over several items would make one paragraph of them. */
function joinsItems(region: DraftBlock, sources: readonly DraftBlock[]): boolean {
  const words = wordsOf(region.lines);
  const items = sources.filter(({ kind, lines }) => kind === 'list' && words.includes(lines[0].words[0]));
  return isRunningText(region) && items.length > 1;
}

/** Text wraps only where the next word has no room, so a block that ends before that ends in a real line break. */
function joinsShortLines({ kind, lines }: DraftBlock, sources: readonly DraftBlock[]): boolean {
  if ((kind !== 'text' && kind !== 'list') || sources.length < 2 || isMostlyUnread(lines)) return false;
  const rows = rowsOf(lines).map((row) => ({
    words: wordsOf(row),
    room: widthOf(boxAround(lines)) - widthOf(boxAround(row)),
  }));
  const sourceOf = (word: Word): DraftBlock | undefined => sources.find((one) => wordsOf(one.lines).includes(word));
  return rows.slice(1).some(({ words: [next] }, at) => {
    const { words, room } = rows[at];
    return sourceOf(words[words.length - 1]) !== sourceOf(next) && room > widthOf(next.box) + MAX_RAG * next.size;
  });
}

/** The model's box of a diagram may leave out its outer labels. */
function isLabel(region: DraftBlock, { blocks, sort }: PageAnalysis): boolean {
  const isShort =
    region.kind !== 'figure' && region.kind !== 'table' && textOf(region).split(' ').length <= MAX_LABEL_WORDS;
  return (
    isShort && sort !== 'scan' && blocks.some(({ kind, box }) => kind === 'figure' && holdsCentreOf(box, region.box))
  );
}

/** The model guesses at whether a box is ticked, and the analysis has measured it. */
function takesTicks({ kind }: DraftBlock, sources: readonly DraftBlock[]): boolean {
  const hasTicks = (source: DraftBlock): boolean => isRunningText(source) && wordsOf(source.lines).some(isTick);
  return kind !== 'table' && kind !== 'figure' && sources.some(hasTicks);
}
