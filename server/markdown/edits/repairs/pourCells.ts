// Deals text out to the cells of a new grid. The text is the result's, with its edits, and the page only says where it lies.
import { centreX, centreY, holdsCentreOf, type PageBox } from '../../../core/geometry';
import type { TableGrid } from '../../../core/page';
import { bandAt, cellRangesOf, overlap, type CellRange } from '../../../api/tableGrid';
import { joinWords } from '../../../text/text';
import { groupBy, minBy, runsOf } from '../../../util/collections';
import { plainDiff } from '../diff/patience';
import { joinBodies, plainBody, sliceBody, type Body } from './body';
import type { FlaggedCell } from './cells';
import { inRows } from './findGrid';
import { keyOf, matchPrinted, tokensIn, tokensInside, type PrintedToken, type Token } from './tokens';

/** A cell of an old table, or a paragraph that the table takes in. */
export interface Source {
  body: Body;
  box: PageBox;
  /** The keys of the tokens that its region had before the user edited it. Only an edited region has them. */
  parsed?: ReadonlySet<string>;
}

interface Piece extends Token {
  source: Source;
  printed?: PrintedToken;
}

type PlacedPiece = Piece & { box: PageBox };

/**
 * Each token of the `sources` lands in exactly one cell. `printed` holds the page's tokens that belong to no other region.
 * With `addsMissed`, those that the sources lack come in too.
 */
export function pourCells(
  sources: readonly Source[],
  printed: readonly PrintedToken[],
  grid: TableGrid,
  addsMissed: boolean,
): FlaggedCell[][] {
  const free = new Set(printed);
  const pieces = sources.map((source) => tokensIn(source.body.text).map((token): Piece => ({ ...token, source })));
  findPlaces(pieces, free);

  const cells = cellRangesOf(grid);
  const cellAt = ({ box }: { box: PageBox }): CellRange => {
    const position: CellRange = [bandAt(grid.rows, centreY(box)), bandAt(grid.columns, centreX(box)), 1, 1];
    return grid.spans.find((span) => overlap(span, position)) ?? position;
  };
  const placed = groupBy(pieces.flatMap(withBoxes), (piece) => cellAt(piece).join());
  const missed = groupBy(
    (addsMissed ? [...free] : [])
      .filter(lackTest(pieces.flat(), printed))
      .flatMap((token) => missedPiece(token, sources)),
    (piece) => cellAt(piece).join(),
  );
  return cells.map((row, y) =>
    row.map((cell) => {
      const own = placed.get(cell.join()) ?? [];
      // In a cell that has text, an unmatched token is most often the same word, read another way.
      const isNew = ({ box }: PlacedPiece): boolean =>
        own.length === 0 || !sources.some((source) => holdsCentreOf(source.box, box));
      const body = bodyOfPieces([...own, ...(missed.get(cell.join()) ?? []).filter(isNew)]);
      // A flag on a cell that could not be read has no token to go with.
      const unread = sources.filter((one) => one.body.text === '' && cellAt(one).join() === cell.join());
      const flags = [...body.flags, ...unread.flatMap((one) => one.body.flags)];
      return { ...body, flags, header: y < grid.headerRows, rowSpan: cell[2], columnSpan: cell[3] };
    }),
  );
}

/** Gives pieces their printed tokens, which leave `free`. The steps run from the surest evidence to the weakest. */
function findPlaces(bySource: readonly Piece[][], free: Set<PrintedToken>): void {
  const take = (piece: Piece, token: PrintedToken | undefined): void => {
    if (!token || piece.printed) return;
    piece.printed = token;
    free.delete(token);
  };
  const groups = bySource.filter((pieces) => pieces.length > 0);
  const freeAt = ([{ source }]: readonly Piece[]): PrintedToken[] => inRows(tokensInside([...free], source.box));
  const takeByPosition = (pieces: readonly Piece[], there: readonly PrintedToken[]): void =>
    matchPrinted(pieces, there).forEach((match, at) => take(pieces[at], match === undefined ? match : there[match]));

  for (const pieces of groups) {
    const there = freeAt(pieces);
    // What the user has typed stands for what is printed in its cell, even if another cell prints the same.
    if (pieces[0].source.parsed) takeByPosition(pieces, there);
    else for (const [at, match] of plainDiff(pieces.map(keyOf), there.map(keyOf))) take(pieces[at], there[match]);
  }
  // The parse may have put a token in the wrong cell.
  for (const piece of groups.flat().filter(({ printed }) => !printed)) {
    const { box } = piece.source;
    const distance = (token: PrintedToken): number =>
      Math.hypot(centreX(token.box) - centreX(box), centreY(token.box) - centreY(box));
    take(
      piece,
      minBy(
        [...free].filter((token) => keyOf(token) === keyOf(piece)),
        distance,
      ),
    );
  }
  for (const pieces of groups)
    takeByPosition(
      pieces.filter(({ printed }) => !printed),
      freeAt(pieces),
    );
}

/** A piece that is not printed goes with the one before it, or after it, or else stays in the middle of its old cell. */
function withBoxes(pieces: readonly Piece[]): PlacedPiece[] {
  let box = pieces.find(({ printed }) => printed)?.printed?.box;
  return pieces.map((piece) => ({ ...piece, box: (box = piece.printed?.box ?? box ?? piece.source.box) }));
}

/** Returns a test of whether the text lacks a printed token. One that it has in another place, or in a mended word, is not added again. */
function lackTest(pieces: readonly Piece[], printed: readonly PrintedToken[]): (token: PrintedToken) => boolean {
  const [ours, theirs] = [groupBy(pieces, keyOf), groupBy(printed, keyOf)];
  const unprinted = [...ours.keys()].filter((key) => !theirs.has(key) && /\p{L}/u.test(key));
  return (token) => {
    const key = keyOf(token);
    return theirs.get(key)!.length > (ours.get(key)?.length ?? 0) && !unprinted.some((word) => word.includes(key));
  };
}

/** A token that the parse had, and the edited table lacks, was deleted by the user. */
function missedPiece(token: PrintedToken, sources: readonly Source[]): PlacedPiece[] {
  const { text, box } = token;
  const isDeleted = sources.some((source) => holdsCentreOf(source.box, box) && source.parsed?.has(keyOf(token)));
  const source = { body: plainBody(text), box };
  return text === '' || isDeleted ? [] : [{ text, start: 0, end: text.length, source, box }];
}

function bodyOfPieces(pieces: readonly PlacedPiece[]): Body {
  const isOneSource = pieces.every(({ source }) => source === pieces[0].source);
  const follows = (last: Piece, next: Piece): boolean =>
    last.source === next.source &&
    last.end <= next.start &&
    last.source.body.text.slice(last.end, next.start).trim() === '';
  const bodies = runsOf(isOneSource ? pieces : inRows(pieces), (run, next) => follows(run[run.length - 1], next)).map(
    (run) => sliceBody(run[0].source.body, run[0].start, run[run.length - 1].end),
  );
  return bodies.reduce((all, next) => {
    const isSpaced = joinWords([all.text, next.text]) !== all.text + next.text;
    return joinBodies(all, next, isSpaced ? ' ' : '');
  }, plainBody(''));
}
