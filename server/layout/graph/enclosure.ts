// What is drawn around a node.
import {
  areaOf,
  centreX,
  centreY,
  grow,
  holdsCentreOf,
  intersects,
  overlapX,
  overlapY,
  union,
} from '../../core/geometry';
import type { Box } from '../../core/geometry';
import { countUnder, DisjointSets, memoizeWeakly, minBy } from '../../util/collections';
import { groupDoubleRules, type Ruling } from '../tables/ruling';

// In font sizes: how far two rules of one grid may miss each other.
const RULE_SLACK = 0.3;

/** Rules that cross or meet, with the number of distinct places at which they run across and down. */
export interface RuledGrid {
  box: Box;
  across: number;
  down: number;
}

export interface Enclosure {
  /** The nearest rule on each side. */
  above?: Box;
  below?: Box;
  left?: Box;
  right?: Box;
  /** The smallest fill under it, and the smallest grid around it. */
  fill?: Box;
  grid?: RuledGrid;
  /** Where it is in a grid and has a rule on each side, this names the box that they make. */
  cell?: string;
}

export function gridsOf({ across, down }: Ruling, size: number): RuledGrid[] {
  const sets = new DisjointSets(across.length + down.length);
  across.forEach((rule, at) => {
    const reach = grow(rule, RULE_SLACK * size);
    down.forEach((other, index) => intersects(reach, other) && sets.join(at, across.length + index));
  });
  const isDown = new Set(down);
  return sets
    .group([...across, ...down])
    .filter(({ length }) => length > 2)
    .map((rules) => ({
      box: union(rules),
      across: groupDoubleRules(rules.filter((rule) => !isDown.has(rule)).map(centreY), size).length,
      down: groupDoubleRules(rules.filter((rule) => isDown.has(rule)).map(centreX), size).length,
    }));
}

const fromTheTop = memoizeWeakly((across: readonly Box[]) => {
  const rules = across.toSorted((a, b) => a[1] - b[1]);
  return { rules, tops: rules.map((rule) => rule[1]) };
});

export function enclosureOf(
  box: Box,
  { across, down }: Ruling,
  fills: readonly Box[],
  grids: readonly RuledGrid[],
): Enclosure {
  const x = centreX(box);
  const y = centreY(box);
  let above, below, left, right, fill: Box | undefined;
  const { rules, tops } = fromTheTop(across);
  const next = countUnder(tops, y);
  for (let at = next - 1; at >= 0 && !above; at--) if (rules[at][0] <= x && rules[at][2] >= x) above = rules[at];
  for (let at = next; at < rules.length && !(below && below[1] < tops[at]); at++)
    if (rules[at][0] <= x && rules[at][2] >= x) below = rules[at];
  for (const rule of down) {
    if (rule[1] > y || rule[3] < y) continue;
    if (rule[0] < x) left = left && left[0] > rule[0] ? left : rule;
    else right = right && right[0] < rule[0] ? right : rule;
  }
  for (const other of fills) if (holdsCentreOf(other, box) && !(fill && areaOf(fill) < areaOf(other))) fill = other;
  const grid = minBy(grids, (one) => (holdsCentreOf(one.box, box) ? areaOf(one.box) : Infinity));
  const cell = grid && above && below && left && right && [above[1], below[1], left[0], right[0]].join();
  return { above, below, left, right, fill, grid, cell };
}

/** Whether a rule passes between two nodes. */
export function areRuledApart(a: Box, around: Enclosure, b: Box): boolean {
  const isBetween = (rule: Box | undefined, centre: (box: Box) => number): boolean =>
    rule !== undefined && (centre(rule) - centre(a)) * (centre(rule) - centre(b)) < 0;
  return overlapY(a, b) > overlapX(a, b)
    ? isBetween(around.left, centreX) || isBetween(around.right, centreX)
    : isBetween(around.above, centreY) || isBetween(around.below, centreY);
}
