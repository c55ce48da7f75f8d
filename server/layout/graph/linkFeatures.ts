// How a node stands to one of its neighbours.
import { overlapX, overlapY, widthOf } from '../../core/geometry';
import { median } from '../../util/collections';
import { areRuledApart, type Enclosure } from './enclosure';
import { aligned, ratioOf, squashed, type Features } from './feature';
import { NONE, SLOT, SLOTS } from './neighbours';
import type { GraphNode } from './nodes';

// A column's right edge is taken from this many lines above and below, each at most this many font sizes from the last.
const COLUMN = { lines: 3, maxStep: 3 };

/** It is 0 where neither has one. */
const sameness = <T>(a: T | undefined, b: T | undefined): number => (a === b ? Number(a !== undefined) : -1);

/** Measures the page once, and gives the function that describes the link from one node to another. */
export function linkFeatures(
  nodes: readonly GraphNode[],
  neighbours: Int32Array,
  enclosures: readonly Enclosure[],
): (from: number, to: number) => Features {
  const baselineOf = (at: number): number => nodes[at].line?.baseline ?? nodes[at].box[3];
  const stepsTo = (slot: number): number[] =>
    nodes.map((_, at) => {
      const next = neighbours[at * SLOTS + slot];
      return next === NONE ? Infinity : Math.abs(baselineOf(next) - baselineOf(at));
    });
  const [stepUp, stepDown] = [stepsTo(SLOT.above), stepsTo(SLOT.below)];
  const leading = median(
    nodes.flatMap(({ line, size }, at) => (line ? Math.min(stepUp[at], stepDown[at]) / size : [])),
  );
  const rooms = nodes.map(({ box, size }, at) => {
    let edge = box[2];
    for (const [slot, steps] of [[SLOT.above, stepUp] as const, [SLOT.below, stepDown] as const])
      for (let left = COLUMN.lines, next = at; left > 0 && steps[next] < COLUMN.maxStep * size; left--) {
        next = neighbours[next * SLOTS + slot];
        edge = Math.max(edge, nodes[next].box[2]);
      }
    return edge - box[2];
  });
  const firstNumbers = nodes.map(({ line }) => Number(line?.words[0].text));

  return (from, to) => {
    const a = nodes[from];
    const b = nodes[to];
    const em = Math.min(a.size, b.size);
    const upper = baselineOf(from) <= baselineOf(to) ? from : to;
    const lower = upper === from ? to : from;
    const step = baselineOf(lower) - baselineOf(upper);
    const left = (b.box[0] - a.box[0]) / em;
    const right = (b.box[2] - a.box[2]) / em;
    const ending = nodes[upper].line?.words.at(-1);
    const opening = nodes[lower].line?.words[0];
    const places = a.drawn === undefined || b.drawn === undefined ? 0 : b.drawn - a.drawn;
    return {
      present: 1,
      gapAcross: squashed(-overlapX(a.box, b.box) / em),
      gapDown: squashed(-overlapY(a.box, b.box) / em),
      left: squashed(left),
      right: squashed(right),
      sameGrid: sameness(enclosures[from].grid, enclosures[to].grid),
      sameLeft: aligned(left),
      sameRight: aligned(right),
      sameCentre: aligned((left + right) / 2),
      sameBaseline: aligned(step / em),
      step: squashed(step / em),
      stepToLeading: squashed(3 * (step / em - leading)) / 2,
      stepToUpper: squashed((3 * (step - stepUp[upper])) / em) / 2,
      stepToLower: squashed((3 * (step - stepDown[lower])) / em) / 2,
      // A line that leaves room for the next one's first word was ended on purpose.
      roomForWord: opening ? squashed((rooms[upper] - widthOf(opening.box)) / em) : 0,
      size: ratioOf(b.size, a.size),
      sameFace: ending?.face !== undefined && ending.face === opening?.face,
      sameWeight: ending?.bold === opening?.bold,
      ruledApart: areRuledApart(a.box, enclosures[from], b.box),
      sameFill: enclosures[from].fill === enclosures[to].fill,
      drawnNext: Math.abs(places) === 1 ? places : 0,
      drawnApart: Math.asinh(places) / 2,
      countsOn: firstNumbers[lower] - firstNumbers[upper] === 1,
      sameCell: sameness(enclosures[from].cell, enclosures[to].cell),
    };
  };
}
