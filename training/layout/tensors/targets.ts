// The tensors that the network is trained on, for one page.
import { MAX_FEATURE } from '../../../server/layout/graph/feature';
import { graphOf } from '../../../server/layout/graph/graph';
import { NONE, SLOTS } from '../../../server/layout/graph/neighbours';
import { pairFeatures } from '../../../server/layout/graph/pairFeatures';
import { NODE_KINDS } from '../../../server/layout/network/outputs';
import type { Dice } from '../../generator/dice';
import type { Example } from '../labels';
import { augmented } from './augment';
import { orderedRegions, truthOf, truthOfNodes, type Truth } from './truth';

/** A target that is not known, and a kind that is known only to be of the page's body. model/pages.py has the same. */
const UNKNOWN = -1;
const BODY = -2;
/** Features are stored as bytes, in steps of this size. */
const FEATURE_STEP = MAX_FEATURE / 125;
// Regions that are this near in the order are always a pair, and about this many other pairs are drawn for each region.
const PAIRS = { reach: 2, others: 4 };

export type PageTensors = Record<string, Int8Array | Int32Array>;

export function tensorsOf(example: Example, dice: Dice): PageTensors {
  const truth = truthOf(example);
  const graph = graphOf(augmented(example.primitives, truth, dice));
  const truths = truthOfNodes(graph, truth);
  const regions = orderedRegions(graph, truths);
  const pairs = regions.flatMap((_, first) =>
    regions.flatMap((_, second): [number, number][] =>
      second > first && (second - first <= PAIRS.reach || dice.chance((2 * PAIRS.others) / regions.length))
        ? [
            [first, second],
            [second, first],
          ]
        : [],
    ),
  );
  const firstOf = new Map(truths.map((one, at) => [one?.piece, at] as const).reverse());
  const regionOf = truths.map((one, at) => (one?.piece ? firstOf.get(one.piece)! : at));
  return {
    nodes: quantised(graph.nodeFeatures),
    links: quantised(graph.linkFeatures),
    neighbours: graph.neighbours,
    pools: graph.pools,
    kinds: Int8Array.from(truths, (one) =>
      !one ? UNKNOWN : one.kind === 'body' ? BODY : NODE_KINDS.indexOf(one.kind),
    ),
    traits: Int8Array.from(truths.flatMap(traitsOf)),
    relations: Int8Array.from(
      [...graph.neighbours].flatMap((to, link) =>
        relationsOf(truths[Math.floor(link / SLOTS)], to === NONE ? undefined : truths[to]),
      ),
    ),
    regions: Int32Array.from(regionOf),
    pairs: Int32Array.from(pairs.flat(), (region) => regionOf[regions[region].nodes[0]]),
    pair_features: quantised(pairFeatures(graph, regions, pairs)),
  };
}

function quantised(values: Float32Array): Int8Array {
  const bytes = new Int8Array(values.length);
  for (let at = 0; at < values.length; at++) bytes[at] = Math.round(values[at] / FEATURE_STEP);
  return bytes;
}

function traitsOf(truth: Truth | undefined): number[] {
  const cell = truth?.cell;
  return cell ? [cell.header, cell.columnSpan > 1, cell.rowSpan > 1].map(Number) : [UNKNOWN, UNKNOWN, UNKNOWN];
}

function relationsOf(a: Truth | undefined, b: Truth | undefined): number[] {
  const region = sharesRegion(a, b);
  const [one, other] = [a?.cell, b?.cell];
  if (region !== 1 || !one || !other) return [region, UNKNOWN, UNKNOWN, UNKNOWN];
  const row = one.row < other.row + other.rowSpan && other.row < one.row + one.rowSpan;
  const column = one.column < other.column + other.columnSpan && other.column < one.column + one.columnSpan;
  return [region, row && column, row, column].map(Number);
}

function sharesRegion(a: Truth | undefined, b: Truth | undefined): number {
  if (!a || !b) return UNKNOWN;
  if (a.piece && b.piece) return Number(a.piece === b.piece);
  const kinds = [a.kind, b.kind];
  if (kinds.includes('decoration')) return 0;
  if (kinds.includes('body')) return kinds.includes('furniture') || kinds.includes('lineNumber') ? 0 : UNKNOWN;
  return a.kind === b.kind ? UNKNOWN : 0;
}
