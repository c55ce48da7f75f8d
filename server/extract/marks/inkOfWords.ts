import { runsOf } from '../../util/collections';
import type { PagePrimitives } from '../../core/analysis';
import { boxAround, centreY, grow, heightOf, overlapX, shareInside, widthOf, type Box } from '../../core/geometry';
import { wordsOf } from '../../core/lines';
import { tintTest } from '../ink/inkLines';
import { keepMarks } from '../words';
// The share of a fill that lies on struck words, if it is their thick strike.
const MIN_ON_WORDS = 0.9;

/** Drops the marks that are strikes or very small type, so that the layout does not take them for rules or panels. */
export function withoutInkOfWords(primitives: PagePrimitives): PagePrimitives {
  const isInTint = tintTest(primitives.lines);
  const { rules, bars, fills } = keepMarks(primitives, (box) => !isInTint(box));
  const struck = wordsOf(primitives.lines).filter((word) => word.struck);
  const isStrike = (rule: Box): boolean =>
    widthOf(rule) > heightOf(rule) &&
    struck.some(({ box, baseline }) => overlapX(box, rule) > 0 && centreY(rule) > box[1] && centreY(rule) < baseline);
  const stretches = primitives.lines.flatMap(({ words, size }) =>
    runsOf(words, ([first], next) => first.struck === next.struck)
      .filter(([first]) => first.struck)
      .map((run) => grow(boxAround(run), size / 2, 0)),
  );
  return {
    ...primitives,
    rules: { across: rules.across.filter((rule) => !isStrike(rule)), down: rules.down },
    bars: bars.filter((bar) => !isStrike(bar)),
    fills: fills.filter((fill) => !stretches.some((stretch) => shareInside(stretch, fill) > MIN_ON_WORDS)),
  };
}
