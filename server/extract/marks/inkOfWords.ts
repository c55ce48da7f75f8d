// Strikes and very small type are ink of their words. The layout must not take them for rules, panels or drawings.
import { runsOf } from '../../util/collections';
import { boxAround, centreY, grow, overlapX, shareInside, widthOf, heightOf, type Box } from '../../core/geometry';
import { wordsOf } from '../../core/lines';
import type { PagePrimitives } from '../../core/analysis';
import { tintsOf } from '../ink/tints';

export function withoutInkOfWords(primitives: PagePrimitives): PagePrimitives {
  const struck = wordsOf(primitives.lines).filter((word) => word.struck);
  const isStrike = (rule: Box): boolean =>
    widthOf(rule) > heightOf(rule) &&
    struck.some(({ box, baseline }) => overlapX(box, rule) > 0 && centreY(rule) > box[1] && centreY(rule) < baseline);
  const bands = primitives.lines.flatMap(({ words, size }) =>
    runsOf(words, ([first], next) => first.struck === next.struck).flatMap((run) =>
      run[0].struck ? [grow(boxAround(run), size / 2, 0)] : [],
    ),
  );
  const tints = tintsOf(primitives.lines);
  const isOwn = (box: Box): boolean => !tints.some((tint) => shareInside(tint, box) > 0.9);
  return {
    ...primitives,
    rules: {
      across: primitives.rules.across.filter((rule) => !isStrike(rule) && isOwn(rule)),
      down: primitives.rules.down.filter(isOwn),
    },
    bars: primitives.bars.filter((bar) => !isStrike(bar) && isOwn(bar)),
    fills: primitives.fills.filter((fill) => isOwn(fill) && !bands.some((band) => shareInside(band, fill) > 0.9)),
  };
}
