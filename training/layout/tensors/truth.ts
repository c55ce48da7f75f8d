// Turns an example's labels into regions as they stand on the page, and carries them over to the nodes of its graph.
import { boxAround, centreY, grow, intersects, shareInside, widthOf, type Box } from '../../../server/core/geometry';
import { wordsOf, type Line, type Word } from '../../../server/core/lines';
import type { PageGraph } from '../../../server/layout/graph/graph';
import type { NodeGroup } from '../../../server/layout/graph/pairFeatures';
import type { NodeKind } from '../../../server/layout/network/outputs';
import { clusters, commonest, groupBy, runsOf } from '../../../server/util/collections';
import type { CellPlace, Example, Label } from '../labels';

// In font sizes: a paragraph has gone on in the next column if it steps up this far, beside a part this wide.
const NEXT_COLUMN = { rise: 1.5, minWidth: 6 };
// In font sizes: the gaps within one region of furniture.
const FURNITURE_GAP = { across: 2, down: 0.6 };
// The share of a shape that lies in the figure that it belongs to, and the pixels by which it may overhang.
const IN_FIGURE = { share: 0.7, slack: 4 };
const NEVER_CUT = ['table', 'figure', 'formula'];
const NOT_ORDERED = ['furniture', 'lineNumber', 'footnote'];

/** A region on the page, where a paragraph in two columns is two. `rank` orders them, where that is known. */
export interface Piece {
  rank?: number;
}

export interface Truth {
  kind: NodeKind | 'body';
  piece?: Piece;
  cell?: CellPlace;
}

export interface PageTruth {
  words: Map<Word, Truth>;
  figures?: { box: Box; piece: Piece }[];
}

/** Words of one line that have one label. `place` counts in the file's order. */
interface Run extends Pick<Line, 'words' | 'box' | 'size'> {
  label: Label;
  place: number;
}

export function truthOf(example: Example): PageTruth {
  const words = new Map<Word, Truth>();
  const pieces = new Map<number | undefined, Piece>();
  const regionOf = ({ label: { kind, region } }: Run): string => (NOT_ORDERED.includes(kind) ? kind : '') + region;
  for (const runs of groupBy(labelledRuns(example), regionOf).values())
    for (const part of partsOf(runs)) {
      const [{ label, place }] = part;
      const ranks = { regions: label.region! + place / (place + 1), file: place, unknown: undefined };
      const isGrouped = label.region !== undefined || label.kind === 'furniture' || label.kind === 'lineNumber';
      const piece = isGrouped
        ? { rank: NOT_ORDERED.includes(label.kind) ? undefined : ranks[example.order] }
        : undefined;
      if (piece && label.kind === 'figure') pieces.set(label.region, piece);
      for (const run of part) {
        const truth = { kind: run.label.kind, cell: run.label.cell, piece };
        for (const word of run.words) words.set(word, truth);
      }
    }
  const figures = example.figures?.map(({ region, box }) => ({
    box,
    piece: pieces.get(region) ?? { rank: example.order === 'regions' ? region : undefined },
  }));
  return { words, figures };
}

function labelledRuns({ primitives: { lines }, labels }: Example): Run[] {
  const labelOf = new Map(wordsOf(lines).map((word, at) => [word, labels[at]]));
  const isAlike = (a?: Label | null, b?: Label | null): boolean =>
    a?.kind === b?.kind && a?.region === b?.region && a?.cell === b?.cell;
  return lines
    .flatMap((line) => runsOf(line.words, ([first], next) => isAlike(labelOf.get(first), labelOf.get(next))))
    .flatMap((words, place) => {
      const label = labelOf.get(words[0]);
      return label ? { words, label, place, box: boxAround(words), size: words[0].size } : [];
    });
}

function partsOf(runs: Run[]): Run[][] {
  const [{ label }] = runs;
  if (label.kind === 'furniture')
    return clusters(runs, (a, b) =>
      intersects(grow(a.box, FURNITURE_GAP.across * a.size, FURNITURE_GAP.down * a.size), b.box),
    );
  if (label.region === undefined || NEVER_CUT.includes(label.kind)) return [runs];
  return runsOf(runs, (part, { box, size }) => {
    const before = boxAround(part);
    const isBeside = box[0] > before[2] - size && widthOf(before) > NEXT_COLUMN.minWidth * size;
    return !isBeside || centreY(box) > centreY(part[part.length - 1].box) - NEXT_COLUMN.rise * size;
  });
}

export function truthOfNodes({ nodes }: PageGraph, { words, figures }: PageTruth): (Truth | undefined)[] {
  return nodes.map(({ line, box }) => {
    if (line) return commonest(line.words.map((word) => words.get(word)));
    const figure = figures?.find((one) => shareInside(grow(one.box, IN_FIGURE.slack), box) > IN_FIGURE.share);
    return figure ? { kind: 'figure', piece: figure.piece } : figures && { kind: 'decoration' };
  });
}

/** The true regions whose place in the reading order is known, in that order. */
export function orderedRegions({ nodes }: PageGraph, truths: readonly (Truth | undefined)[]): NodeGroup[] {
  return [...groupBy(nodes.keys(), (at) => truths[at]?.piece)]
    .filter(([piece]) => piece?.rank !== undefined)
    .sort(([a], [b]) => a!.rank! - b!.rank!)
    .map(([, members]) => ({
      kind: truths[members[0]]!.kind,
      box: boxAround(members.map((at) => nodes[at])),
      nodes: members,
    }));
}
