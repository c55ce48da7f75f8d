// The model reads a long page slice by slice. Here its blocks are laid over the layout of the whole page, and joined at the cuts.
import { shiftBox, type JoinedAnalysis } from '../analysis/joinSlices';
import { isMoreThanText, type DraftBlock, type PageAnalysis } from '../core/analysis';
import { textOf, type Block, type Cell, type Styled } from '../core/block';
import { boxAround, holdsCentreOf } from '../core/geometry';
import { isFromTextLayer, isUnread, wordsOf } from '../core/lines';
import { BASE_PROFILE } from '../core/modelProfile';
import type { Flag } from '../core/page';
import { vocabularyOf } from '../core/prose';
import { joinLines } from '../text/lineBreaks';
import { DisjointSets, sum } from '../util/collections';
import { analysedCandidates } from '../verify/candidates';
import { checkedBlocks } from '../verify/check';

/** A block of one slice, with its box on the whole page. */
type Piece = Block & { slice: number };

/** Blocks of the whole page's layout, and the pieces that hold the same words. */
interface Group {
  drafts: DraftBlock[];
  pieces: Piece[];
}

/** The page's blocks in reading order, from those of each slice. Each word is in one of them. */
export function closeSeams({ analysis, corners }: JoinedAnalysis, read: readonly Block[][]): Block[] {
  const pieces = read.flatMap((blocks, slice) =>
    blocks.map((block) => ({ ...block, box: shiftBox(block.box, corners[slice]), slice })),
  );
  const isStamp = (piece: Piece): boolean => analysis.stamps.some(({ box }) => box.join() === piece.box.join());
  const groups = groupsOf(
    analysis.blocks,
    pieces.filter((piece) => !isStamp(piece)),
  );
  return groups.flatMap((group) => blocksOf(group, analysis)).concat(analysis.stamps);
}

/** Groups the drafts and the pieces that share words, in the order of the drafts. A piece that the model alone has found follows the one before it. */
function groupsOf(drafts: readonly DraftBlock[], pieces: readonly Piece[]): Group[] {
  const sets = new DisjointSets(drafts.length + pieces.length);
  const words = drafts.map(({ lines }) => wordsOf(lines));
  const sharesWith = (piece: Piece, at: number): boolean =>
    words[at].some(({ box }) => holdsCentreOf(piece.box, box)) ||
    ((drafts[at].kind === 'figure' || words[at].length === 0) &&
      (holdsCentreOf(drafts[at].box, piece.box) || holdsCentreOf(piece.box, drafts[at].box)));
  let place = -1;
  const places = pieces.map((piece, index) => {
    const shared = [...drafts.keys()].filter((at) => sharesWith(piece, at));
    for (const at of shared) sets.join(at, drafts.length + index);
    return (place = shared[0] ?? place);
  });
  return sets
    .group([...Array(drafts.length + pieces.length).keys()])
    .map((members) => ({
      place: members[0] < drafts.length ? members[0] : places[members[0] - drafts.length] + 0.5,
      drafts: members.flatMap((at) => drafts[at] ?? []),
      pieces: members.flatMap((at) => pieces[at - drafts.length] ?? []),
    }))
    .sort((a, b) => a.place - b.place);
}

function blocksOf({ drafts, pieces }: Group, analysis: PageAnalysis): Block[] {
  const analysed = (): Block[] =>
    checkedBlocks(analysedCandidates({ ...analysis, blocks: drafts }), { ...analysis, stamps: [] }, BASE_PROFILE);
  const isCut = pieces.some(({ slice }) => slice !== pieces[0].slice);
  if (!isCut) {
    // Only the whole page shows how deep the first items of a slice are.
    const [draft] = drafts as (DraftBlock | undefined)[];
    const isItem = drafts.length === 1 && draft?.kind === 'list';
    return pieces.map((piece) => (isItem && piece.kind === 'list' ? { ...piece, depth: draft.depth } : piece));
  }
  const words = drafts.flatMap(({ lines }) => wordsOf(lines));
  if (words.every(isFromTextLayer) && drafts.every(({ needsModel }) => !needsModel)) return analysed();
  const isRead = !words.some(isUnread) && drafts.every(({ kind }) => kind !== 'formula');
  const joined = joinTables(pieces, isRead ? drafts : []) ?? joinTexts(pieces, drafts, isRead, analysis);
  return joined ? [joined] : isRead ? analysed() : pieces;
}

/** Returns nothing unless the pieces have the same columns, and part no row of the table that the analysis has read. */
function joinTables(pieces: readonly Piece[], drafts: readonly DraftBlock[]): Block | undefined {
  const tables = pieces.filter((piece) => piece.kind === 'table');
  const widthOf = (rows: Cell[][]): number => sum(rows[0] ?? [], ({ columnSpan }) => columnSpan);
  if (tables.length < pieces.length || !isOneToASlice(pieces)) return undefined;
  if (tables.some(({ rows }) => widthOf(rows) !== widthOf(tables[0].rows))) return undefined;
  const asBody = (row: Cell[]): Cell[] => row.map((cell) => ({ ...cell, header: false }));
  const rows = tables.flatMap((table, at) => (at === 0 ? table.rows : table.rows.map(asBody)));
  if (drafts.some((draft) => draft.kind === 'table' && draft.rows.length !== rows.length)) return undefined;
  // A table's text has a space after each cell, also after an empty one.
  const lengthOf = (table: (typeof tables)[number]): number => sum(table.rows.flat(), ({ text }) => text.length + 1);
  const flags = tables.flatMap((table, at) => shiftFlags(table.flags, sum(tables.slice(0, at), lengthOf)));
  return { ...tables[0], rows, flags, box: boxAround(tables) };
}

/** Returns nothing unless the pieces are of one paragraph, or of a listing that only the model has read. */
function joinTexts(
  pieces: readonly Piece[],
  drafts: readonly DraftBlock[],
  isRead: boolean,
  { primitives }: PageAnalysis,
): Block | undefined {
  const [draft] = drafts;
  if (drafts.length !== 1 || !isOneToASlice(pieces) || [draft, ...pieces].some(isMoreThanText)) return undefined;
  const isCode = [draft, ...pieces].some(({ kind }) => kind === 'code');
  // A slice's lines are indented from its own leftmost one, so the analysis's listing is the better.
  if (isCode && isRead) return undefined;
  const flags: Flag[] = [];
  const styles: Styled[] = [];
  let text = '';
  for (const piece of pieces) {
    const pieceText = textOf(piece);
    text = isCode && text !== '' ? `${text}\n${pieceText}` : joinLines(text, pieceText, vocabularyOf(primitives.lines));
    const start = text.length - pieceText.length;
    // A hyphen may have gone from the end of the piece before.
    for (const style of styles) style.end = Math.min(style.end, start);
    flags.push(...shiftFlags(piece.flags, start));
    styles.push(
      ...(piece.styles ?? []).map((style) => ({ ...style, start: style.start + start, end: style.end + start })),
    );
  }
  const first = pieces.find(({ kind }) => kind === (isCode ? 'code' : draft.kind)) ?? { ...pieces[0], kind: 'text' };
  return { ...first, text, flags, styles, box: boxAround(pieces) } as Block;
}

const isOneToASlice = (pieces: readonly Piece[]): boolean =>
  new Set(pieces.map(({ slice }) => slice)).size === pieces.length;

function shiftFlags(flags: readonly Flag[], by: number): Flag[] {
  return flags.map(({ span, ...flag }) =>
    span ? { ...flag, span: { ...span, start: span.start + by, end: span.end + by } } : flag,
  );
}
