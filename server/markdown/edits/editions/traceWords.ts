// Matches the words of two stretches of text without regard to their blocks, which a reflow cuts in other places.
import { groupBy, runsOf, sum } from '../../../util/collections';
import { isWordLike, matchWords, type Word } from '../words';
import type { Block, Flow } from './blocks';

// Two flows are versions of each other where they have this share of their words in common.
const ALIKE = 0.5;
// So many words in a row are the same text, even where the two editions cut it into other paragraphs.
const MIN_RUN = 5;

interface Placed {
  word: Word;
  /** Among the words of its stretch. */
  at: number;
  block: Block;
  flow: Flow;
}

interface Match {
  from: Placed;
  to: Placed;
}

export interface Trace {
  heirs: Block[];
  words: [earlier: Word, later: Word][];
}

const sizeOf = (blocks: readonly Block[]): number => sum(blocks, ({ words }) => words.filter(isWordLike).length);
const weigh = (matches: readonly Match[]): number => matches.filter(({ from }) => isWordLike(from.word)).length;
const opensFlow = ({ word, flow }: Placed): boolean => word === flow.blocks[0].words[0];

/** Any two texts have some words in common, so a block that has no more than those gets no trace. */
export function traceWords(
  earlier: readonly Block[],
  later: readonly Block[],
  flowOf: (block: Block) => Flow,
): Map<Block, Trace> {
  if (later.length === 0) return new Map();
  const [before, after] = [earlier, later].map((blocks) =>
    blocks
      .flatMap((block) => block.words.map((word) => ({ word, block })))
      .map((one, at): Placed => ({ ...one, at, flow: flowOf(one.block) })),
  );
  const matches = matchWords(
    before.map(({ word }) => word),
    after.map(({ word }) => word),
  ).map(([from, to]): Match => ({ from: before[from], to: after[to] }));

  const runs = runsOf(matches, (run, { from, to }) => {
    const last = run[run.length - 1];
    return from.at === last.from.at + 1 && to.at === last.to.at + 1 && !(opensFlow(from) && opensFlow(to));
  });
  const inLongRun = new Set(runs.filter((run) => weigh(run) >= MIN_RUN).flat());
  const meant = runsOf(
    matches,
    ([first], { from, to }) => from.flow === first.from.flow && to.flow === first.to.flow,
  ).filter(
    (common) =>
      common.some((match) => inLongRun.has(match)) ||
      2 * weigh(common) >= ALIKE * sizeOf([...common[0].from.flow.blocks, ...common[0].to.flow.blocks]),
  );

  const given = new Set([...earlier, ...later]);
  const sizeIn = (places: readonly Placed[]): number =>
    sizeOf(
      [...new Set(places.map(({ flow }) => flow))].flatMap(({ blocks }) => blocks.filter((one) => given.has(one))),
    );
  const enough = [...groupBy(meant.flat(), ({ from }) => from.flow).values()].filter(
    (own) => weigh(own) >= ALIKE * Math.min(sizeIn([own[0].from]), sizeIn(own.map(({ to }) => to))),
  );
  return new Map(
    [...groupBy(enough.flat(), ({ from }) => from.block)].map(([block, own]) => [
      block,
      { heirs: [...new Set(own.map(({ to }) => to.block))], words: own.map(({ from, to }) => [from.word, to.word]) },
    ]),
  );
}
