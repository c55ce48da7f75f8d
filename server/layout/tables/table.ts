// Builds a table from the network's judgement of its segments.
import { difference } from 'es-toolkit';
import type { Cell } from '../../core/block';
import { boxAround, grow, intersects, onOneLine, shareInside, union, widthOf, type Box } from '../../core/geometry';
import { wordsOf, type Line } from '../../core/lines';
import { proseOf, vocabularyOf } from '../../core/prose';
import { stylesOf } from '../../extract/emphasis';
import { groupBy, median, minBy, sum } from '../../util/collections';
import { enclosureOf, type Enclosure } from '../graph/enclosure';
import { sigmoid, type CELL_TRAITS } from '../network/outputs';
import { agglomerate } from '../regions/agglomerate';
import { printedLines } from '../regions/printedLines';
import { votesAmong, type JudgedPage } from '../regions/votes';
import { placeCells, type LooseCell, type PairVote, type PlacedCell } from './grid';
import { allLines, clearOf, rulingIn, typedRulesAmong, type OwnRuling } from './ownRuling';
import { withBoxesWhole } from './ruledBoxes';

// In font sizes: how far from its text a table's outer rules lie.
const FRAME_REACH = 2;
// The share of a rule that lies within that reach.
const MIN_IN_REACH = 0.9;
// The confidence in a cell that the grid could not give a place of its own.
const CROWDED = 0.3;
// In font sizes: how far from its column's other cells a segment may start.
const MAX_OFF_COLUMN = 0.8;

interface JudgedCell extends LooseCell {
  nodes: number[];
  header: number;
  confidence: number;
}

interface Grid {
  placed: PlacedCell<JudgedCell>[];
  ofColumns: PairVote<JudgedCell>[];
  ofRows: PairVote<JudgedCell>[];
}

export interface Table {
  rows: Cell[][];
  /** Its text and its rules. */
  box: Box;
  /** The lines of each cell, in reading order, and then those of the typed rules. */
  cellLines: Line[][];
  /** The cell that is least sure, and the probability that it has the right words and place. */
  weakest: { cell: Cell; confidence: number };
}

export function tableOf(segments: readonly number[], judged: JudgedPage): Table {
  const { nodes, enclosures, ruling } = judged.graph;
  const typedRules = typedRulesAmong(segments, judged.graph);
  const members = difference(segments, typedRules);
  const texts = members.map((at) => nodes[at]);
  const size = median(texts.map((text) => text.size));
  const box = boxAround(segments.map((at) => nodes[at]));
  // A sparse column's rules may lie far from its text, so the area is the whole of the table's grid.
  const grids = members.flatMap((at) => enclosures[at].grid ?? []);
  const area = grow(boxAround([{ box }, ...new Set(grids)]), FRAME_REACH * size);
  const lines = clearOf(texts, rulingIn(area, judged.graph), size);
  const layOutCells = (own: readonly JudgedCell[]): Grid => gridOf(own, lines, size, judged);
  const first = layOutCells(cellsOf(members, lines, judged));
  const parted = first.placed.flatMap((place) => partedByColumns(place, first.placed, judged));
  const isSame = parted.length === sum(first.placed, ({ parts }) => parts.length);
  const { placed, ofColumns, ofRows } = isSame ? first : layOutCells(parted);

  // A cell is in doubt where the grid goes against the network's word on a neighbour's column or row.
  const placeOf = new Map(placed.flatMap((place) => place.parts.map((part) => [part, place])));
  for (const [key, votes] of [['columns', ofColumns] as const, ['rows', ofRows] as const])
    for (const [cell, own] of groupBy(votes, ({ pair }) => pair[0])) {
      const agreements = own.map(({ pair, logit }) => {
        const [a, b] = pair.map((one) => placeOf.get(one)![key]);
        return sigmoid(a[0] <= b[1] && b[0] <= a[1] ? logit : -logit);
      });
      cell.confidence = Math.min(cell.confidence, sum(agreements, Number) / agreements.length);
    }

  const tableLines = members.map((at) => nodes[at].line!);
  const cellLines = placed.map(({ parts }) =>
    printedLines(parts.flatMap((part) => part.nodes.map((at) => nodes[at].line!))),
  );
  const headerRows = countHeaderRows(placed);
  const restart = secondHeader(placed, headerRows);
  if (restart) restart.confidence = Math.min(restart.confidence, 1 - restart.header);
  const written = placed.map(({ parts, columns, rows }, at) => {
    const text = proseOf(cellLines[at], vocabularyOf(tableLines));
    const styles = stylesOf(text, wordsOf(cellLines[at]), tableLines);
    const [columnSpan, rowSpan] = [columns, rows].map(([first, last]) => last - first + 1);
    const cell = { text, ...(styles && { styles }), header: rows[0] < headerRows, rowSpan, columnSpan };
    return { cell, row: rows[0], confidence: parts.length > 1 ? CROWDED : (parts[0]?.confidence ?? 1) };
  });
  const rows = Array.from(
    { length: placed.reduce((most, { rows }) => Math.max(most, rows[1]), 0) + 1 },
    (): Cell[] => [],
  );
  for (const { cell, row } of written) rows[row].push(cell);

  const reach = grow(box, FRAME_REACH * size);
  const isBetweenRows = (rule: Box): boolean => intersects(box, rule) && rule[1] > box[1] && rule[3] < box[3];
  const frame = [...ruling.across, ...ruling.down].filter(
    (rule) => shareInside(reach, rule) > MIN_IN_REACH || (isBetweenRows(rule) && widthOf(rule) < 2 * widthOf(box)),
  );
  return {
    rows,
    box: union([box, ...frame]),
    cellLines: [...cellLines, ...typedRules.map((at) => [nodes[at].line!])],
    weakest: minBy(written, (one) => one.confidence)!,
  };
}

function gridOf(cells: readonly JudgedCell[], lines: OwnRuling, size: number, judged: JudgedPage): Grid {
  const cellOf = new Map(cells.flatMap((cell) => cell.nodes.map((node) => [node, cell])));
  const [ofColumns, ofRows] = (['column', 'row'] as const).map((relation) =>
    votesAmong(
      [...cellOf.keys()].sort((a, b) => a - b),
      relation,
      judged,
    )
      .map(({ a, b, logit }) => ({ pair: [cellOf.get(a)!, cellOf.get(b)!] as [JudgedCell, JudgedCell], logit }))
      .filter(({ pair: [a, b] }) => a !== b),
  );
  return { placed: placeCells(cells, [ofColumns, ofRows], clearOf(cells, lines, size), size), ofColumns, ofRows };
}

/** A cell over several columns is as many cells if it has one segment for each, which starts where that column's other cells do. */
function partedByColumns(
  { parts, columns: [from, to] }: PlacedCell<JudgedCell>,
  placed: readonly PlacedCell<JudgedCell>[],
  { graph: { nodes } }: JudgedPage,
): JudgedCell[] {
  const [cell] = parts;
  if (to === from || parts.length !== 1 || cell.nodes.length !== to - from + 1) return parts;
  const segments = cell.nodes.toSorted((a, b) => nodes[a].box[0] - nodes[b].box[0]);
  const startsColumn = (node: number, at: number): boolean => {
    const { box, size } = nodes[node];
    const lefts = placed
      .filter(({ columns }) => columns[0] === from + at && columns[1] === from + at)
      .flatMap((other) => other.parts.map((part) => part.box[0]));
    return onOneLine(box, nodes[segments[0]].box) && Math.abs(median(lefts) - box[0]) < MAX_OFF_COLUMN * size;
  };
  if (!segments.every(startsColumn)) return parts;
  return segments.map((node) => ({ ...cell, nodes: [node], box: nodes[node].box, spans: [0, cell.spans[1]] }));
}

function cellsOf(members: readonly number[], lines: OwnRuling, judged: JudgedPage): JudgedCell[] {
  const { nodes } = judged.graph;
  const enclosures: Enclosure[] = [];
  const ruling = allLines(lines);
  for (const at of members) {
    const { grid } = judged.graph.enclosures[at];
    enclosures[at] = enclosureOf(nodes[at].box, ruling, [], grid ? [grid] : []);
  }
  return withBoxesWhole(agglomerate(members, votesAmong(members, 'cell', judged)), { nodes, enclosures }).map(
    (group) => {
      const chanceOf = (trait: (typeof CELL_TRAITS)[number]): number =>
        sum(group.nodes, (at) => sigmoid(judged.prediction.trait(at, trait))) / group.nodes.length;
      return {
        nodes: group.nodes,
        box: boxAround(group.nodes.map((at) => nodes[at])),
        spans: [chanceOf('spansColumns'), chanceOf('spansRows')],
        header: chanceOf('header'),
        confidence: sigmoid(group.margin),
      };
    },
  );
}

/** Markdown's tables always have a header, so the first row is one. */
function countHeaderRows(placed: readonly PlacedCell<JudgedCell>[]): number {
  const rows = [...groupBy(placed, ({ rows: [first] }) => first).values()];
  const isHeader = (row: PlacedCell<JudgedCell>[]): boolean =>
    sum(row, ({ parts }) => sum(parts, ({ header }) => header - 0.5)) > 0;
  const firstOfBody = rows.slice(1).find((row) => !isHeader(row));
  return Math.max(firstOfBody?.[0].rows[0] ?? 1, ...rows[0].map((cell) => cell.rows[1] + 1));
}

/** The first cell of a header in the body, where two tables may have been taken for one. */
function secondHeader(placed: readonly PlacedCell<JudgedCell>[], headerRows: number): JudgedCell | undefined {
  const body = placed.filter(({ rows: [first] }) => first > headerRows);
  return [...groupBy(body, ({ rows: [first] }) => first).values()]
    .map((row) => row.flatMap(({ parts }) => parts).filter(({ header }) => header > 0.5))
    .find(({ length }) => length > 1)?.[0];
}
