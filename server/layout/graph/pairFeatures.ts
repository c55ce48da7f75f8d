// How two regions stand to each other, for the choice of which is read first.
import { boxAround, heightOf, overlapX, overlapY, union, widthOf, type Box } from '../../core/geometry';
import { median, shareOf } from '../../util/collections';
import { xyCut } from '../regions/xyCut';
import { aligned, squashed, writeFeatures } from './feature';
import type { PageGraph } from './graph';

export const PAIR_FEATURES = 24;

/** A region, as the indexes of its nodes. */
export interface NodeGroup {
  kind: string;
  box: Box;
  nodes: number[];
}

/** Gives a row of features for each pair of indexes into `regions`. */
export function pairFeatures(
  { nodes, body: { size: em } }: PageGraph,
  regions: readonly NodeGroup[],
  pairs: readonly [number, number][],
): Float32Array {
  if (pairs.length === 0) return new Float32Array();
  const byCut = xyCut(regions, em);
  const cutRanks = regions.map((region) => byCut.indexOf(region));
  const places = regions.map((region) => region.nodes.flatMap((at) => nodes[at].drawn ?? []));
  const byFile = [...regions.keys()].filter((at) => places[at].length > 0);
  byFile.sort((a, b) => median(places[a]) - median(places[b]));
  const fileRanks = regions.map((_, at) => (places[at].length > 0 ? byFile.indexOf(at) : NaN));
  const steps = byFile.slice(1).map((next, at) => [byFile[at], next]);
  const fileFollowsCut = shareOf(steps, ([a, b]) => cutRanks[b] === cutRanks[a] + 1);
  // A file that draws a region and then one above it in the same column is not in reading order.
  const goesBack = ([a, b]: number[]): boolean =>
    overlapX(regions[a].box, regions[b].box) > 0 && regions[b].box[3] < regions[a].box[1];
  const fileGoesBack = shareOf(steps, goesBack);
  const backSteps = steps.map((step) => Number(goesBack(step)));
  const all = boxAround(regions);

  const values = new Float32Array(pairs.length * PAIR_FEATURES);
  pairs.forEach(([first, second], at) => {
    const [a, b] = [regions[first].box, regions[second].box];
    const both = union([a, b]);
    const [upper, lower] = a[1] < b[1] ? [a, b] : [b, a];
    const spanning = regions.filter(
      ({ box }) => box !== a && box !== b && overlapX(box, a) > em && overlapX(box, b) > em,
    );
    const [cutStep, fileStep] = [cutRanks[second] - cutRanks[first], fileRanks[second] - fileRanks[first]];
    const fileRange = [fileRanks[first], fileRanks[second]].sort((one, other) => one - other);
    const features = {
      left: squashed((b[0] - a[0]) / em),
      top: squashed((b[1] - a[1]) / em),
      right: squashed((b[2] - a[2]) / em),
      bottom: squashed((b[3] - a[3]) / em),
      gapAcross: squashed(-overlapX(a, b) / em),
      gapDown: squashed(-overlapY(a, b) / em),
      sameTop: aligned((b[1] - a[1]) / em / 2),
      firstWidth: (2 * widthOf(a)) / widthOf(all),
      secondWidth: (2 * widthOf(b)) / widthOf(all),
      firstHeight: squashed(heightOf(a) / em),
      secondHeight: squashed(heightOf(b) / em),
      spannedBetween: spanning.some(({ box }) => box[1] > upper[3] - em && box[3] < lower[1] + em),
      spannedAbove: spanning.some(({ box }) => box[3] < both[1] + em),
      spannedBelow: spanning.some(({ box }) => box[1] > both[3] - em),
      cutOrder: Math.sign(cutStep),
      cutStep: Math.asinh(cutStep) / 2,
      fileOrder: Math.sign(fileStep),
      fileStep: Math.asinh(fileStep) / 2,
      fileFollowsCut,
      fileGoesBack: Math.sqrt(fileGoesBack),
      goesBackBetween: backSteps.slice(...fileRange).includes(1),
      firstInFile: fileRanks[first] / byFile.length,
      secondInFile: fileRanks[second] / byFile.length,
    };
    writeFeatures(features, values, at * PAIR_FEATURES);
  });
  return values;
}
