// Matches the words of two stretches of text without regard to their blocks, which a reflow cuts in other places.
import { groupBy, runsOf, sum } from '../../../util/collections';
import { isContentWord, matchWords, type DiffWord } from '../diff/words';
import type { DiffBlock, Flow } from './blocks';

/** Two flows are versions of each other if they have this share of their words in common. */
const MIN_COMMON_SHARE = 0.5;
/** This many words in a row are the same text, even where the two editions cut it into different paragraphs. */
const MIN_RUN_WORDS = 5;

interface LocatedWord {
  word: DiffWord;
  /** Its index among the words of its stretch. */
  at: number;
  block: DiffBlock;
  flow: Flow;
}

export interface WordMatch {
  from: LocatedWord;
  to: LocatedWord;
}

const countWords = (blocks: readonly DiffBlock[]): number =>
  sum(blocks, ({ words }) => words.filter(isContentWord).length);
const countMatches = (matches: readonly WordMatch[]): number =>
  matches.filter(({ from }) => isContentWord(from.word)).length;
const startsFlow = ({ word, flow }: LocatedWord): boolean => word === flow.blocks[0].words[0];

/** Any two texts have some words in common, so a flow that has no more than those gets no matches. */
export function traceWords(
  earlier: readonly DiffBlock[],
  later: readonly DiffBlock[],
  flowOf: (block: DiffBlock) => Flow,
): WordMatch[] {
  if (later.length === 0) return [];
  const [before, after] = [earlier, later].map((blocks) =>
    blocks
      .flatMap((block) => block.words.map((word) => ({ word, block })))
      .map((one, at): LocatedWord => ({ ...one, at, flow: flowOf(one.block) })),
  );
  const [wordsBefore, wordsAfter] = [before, after].map((side) => side.map(({ word }) => word));
  const matches = matchWords(wordsBefore, wordsAfter).map(([from, to]) => ({ from: before[from], to: after[to] }));

  const given = new Set([...earlier, ...later]);
  const sizeOfFlows = (words: readonly LocatedWord[]): number =>
    countWords(
      [...new Set(words.map(({ flow }) => flow))].flatMap(({ blocks }) => blocks.filter((one) => given.has(one))),
    );
  const isEnough = (ofFlow: WordMatch[]): boolean =>
    countMatches(ofFlow) >=
    MIN_COMMON_SHARE * Math.min(sizeOfFlows([ofFlow[0].from]), sizeOfFlows(ofFlow.map(({ to }) => to)));
  return [...groupBy(withoutChanceMatches(matches), ({ from }) => from.flow).values()].filter(isEnough).flat();
}

/** Keeps the matches between two flows only if they include a long run, or make up much of both flows. */
function withoutChanceMatches(matches: readonly WordMatch[]): WordMatch[] {
  const runs = runsOf(matches, (run, { from, to }) => {
    const last = run[run.length - 1];
    return from.at === last.from.at + 1 && to.at === last.to.at + 1 && !(startsFlow(from) && startsFlow(to));
  });
  const inLongRun = new Set(runs.filter((run) => countMatches(run) >= MIN_RUN_WORDS).flat());
  const isMeaningful = (common: WordMatch[]): boolean =>
    common.some((match) => inLongRun.has(match)) ||
    2 * countMatches(common) >=
      MIN_COMMON_SHARE * countWords([...common[0].from.flow.blocks, ...common[0].to.flow.blocks]);
  return runsOf(matches, ([first], { from, to }) => from.flow === first.from.flow && to.flow === first.to.flow)
    .filter(isMeaningful)
    .flat();
}
