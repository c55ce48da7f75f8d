// Strikes and very small type are ink of their words. The layout must not take them for rules, panels or drawings.
import { runsOf } from '../../document/collections';
import { boxAround, centreY, grow, overlapX, shareInside, widthOf, heightOf, type Box } from '../../document/geometry';
import { wordsOf } from '../../document/lines';
import type { Scene } from '../../document/survey';
import { tintsOf } from '../ink/tints';

export function withoutInkOfWords(scene: Scene): Scene {
  const struck = wordsOf(scene.lines).filter((word) => word.struck);
  const isStrike = (rule: Box): boolean =>
    widthOf(rule) > heightOf(rule) &&
    struck.some(({ box, baseline }) => overlapX(box, rule) > 0 && centreY(rule) > box[1] && centreY(rule) < baseline);
  const bands = scene.lines.flatMap(({ words, size }) =>
    runsOf(words, ([first], next) => first.struck === next.struck).flatMap((run) =>
      run[0].struck ? [grow(boxAround(run), size / 2, 0)] : [],
    ),
  );
  const tints = tintsOf(scene.lines);
  const isOwn = (box: Box): boolean => !tints.some((tint) => shareInside(tint, box) > 0.9);
  return {
    ...scene,
    rules: {
      across: scene.rules.across.filter((rule) => !isStrike(rule) && isOwn(rule)),
      down: scene.rules.down.filter(isOwn),
    },
    bars: scene.bars.filter((bar) => !isStrike(bar) && isOwn(bar)),
    fills: scene.fills.filter((fill) => isOwn(fill) && !bands.some((band) => shareInside(band, fill) > 0.9)),
  };
}
