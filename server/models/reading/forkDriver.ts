// Reads a page by forking. A layout branch writes the regions' headers, a child writes each region's content in the
// same passes, and the children are spliced into the layout. A family supplies only its grammar.
import type { Monitor } from '../../api/progress';
import type { Block } from '../../core/block';
import { holdsCentreOf, type Box } from '../../core/geometry';
import type { LayoutHints } from '../../core/layoutHints';
import { addCounts } from '../../core/page';
import type { BranchRequest } from '../../decode/branch';
import type { Prefix } from '../../decode/engine';
import { joinWords, stripMarks } from '../../text/text';
import { stopwatch } from '../../util/stopwatch';
import type { Reading } from '../pageModel';
import { countEnded, decodeBranches, type Decoded, type DecodedBranch } from './branches';
import { sliceTokens, type ScoredTokens } from './unsure';
import { spellOut, type Vocabulary } from './vocabulary';

/** A place in the layout branch at which a region's content belongs. */
export interface ForkPoint {
  /** The index of the region's first fork token among the layout branch's tokens. */
  at: number;
  /** The words whose centres lie in this box, in the page's pixels, are the region's. */
  area: Box;
  /** A picture has no content to read. Prose needs no child either, where all its words are trusted. */
  content: 'picture' | 'prose' | 'structured';
}

/** One region of a spliced page, whose content is the page's tokens from `from` up to `to`. */
export interface SplicedRegion<Point> {
  point: Point;
  from: number;
  to: number;
  child?: DecodedBranch;
  /** The page's own text, where that stands in for a child. */
  trusted?: string;
}

/** The tokens that a serial reading would have written. `ending` is the layout branch's. */
export type SplicedPage<Point> = DecodedBranch & { regions: SplicedRegion<Point>[] };

export interface ForkGrammar<Point extends ForkPoint> {
  /** The layout branch opens with this many tokens of the prompt, which are no part of the page. */
  readonly promptLength: number;
  /** This many tokens stand for a region's content in the layout branch. */
  readonly forkLength: number;
  /** The layout has turned out to be wrong, so the reading is neither shown nor revised. */
  readonly isAbandoned?: boolean;
  /** The branch calls `fork` as soon as it has written a header, and starts the child that it gets back, if any. */
  layout(fork: (point: Point) => BranchRequest | undefined): BranchRequest;
  child(point: Point, words: LayoutHints['lines'][number]): BranchRequest;
  /** Counts the regions that the layout branch has started, for a grammar in which some have no fork. */
  countRegions?(layout: readonly number[]): number;
  /** Gives the tokens that take the place of a region's fork tokens. */
  contentOf(point: Point, child: DecodedBranch | undefined): ScoredTokens;
  /** May read some regions again, once all branches have ended. The page is then spliced anew. */
  revise?(page: SplicedPage<Point>, monitor: Monitor): Promise<Decoded | undefined>;
  blocksOf(page: SplicedPage<Point>): Block[];
}

/** `child` is an index among the decoded branches, of which the layout branch is the first. */
interface Fork<Point> {
  point: Point;
  child?: number;
  trusted?: string;
}

export async function readForked<Point extends ForkPoint>(
  grammar: ForkGrammar<Point>,
  { prefix, vocabulary, hints }: { prefix: Pick<Prefix, 'decode'>; vocabulary: Vocabulary; hints: LayoutHints },
  monitor: Monitor,
): Promise<Reading> {
  const time = stopwatch();
  const forks: Fork<Point>[] = [];
  let children = 0;

  function fork(point: Point): BranchRequest | undefined {
    const words = hints.lines.flat().filter(({ box }) => holdsCentreOf(point.area, box));
    const isTrusted = point.content === 'prose' && words.length > 0 && words.every((word) => word.isTrusted);
    if (point.content === 'picture') forks.push({ point });
    else if (isTrusted) forks.push({ point, trusted: stripMarks(joinWords(words.map(({ text }) => text))) });
    else forks.push({ point, child: ++children });
    return forks.at(-1)!.child ? grammar.child(point, words) : undefined;
  }

  const { written, ...counts } = await decodeBranches(prefix, [grammar.layout(fork)], monitor, {
    milestones: (live) => countEnded(live) + (grammar.countRegions?.(live[0].tokens) ?? forks.length),
    blocksOf: (live) => (grammar.isAbandoned ? undefined : grammar.blocksOf(splice(grammar, forks, live))),
  });
  const revision = grammar.isAbandoned ? undefined : await grammar.revise?.(splice(grammar, forks, written), monitor);
  const page = splice(grammar, forks, written);
  const costs = { ...counts, tokens: page.tokens.length };
  return {
    ...(revision ? addCounts(costs, { ...revision, tokens: 0 }) : costs),
    blocks: grammar.blocksOf(page),
    raw: spellOut(vocabulary, page.tokens),
    seconds: time(),
  };
}

function splice<Point extends ForkPoint>(
  grammar: ForkGrammar<Point>,
  forks: readonly Fork<Point>[],
  branches: readonly DecodedBranch[],
): SplicedPage<Point> {
  const [layout] = branches;
  const tokens: number[] = [];
  const confidences: number[] = [];
  const append = (part: ScoredTokens): number => {
    confidences.push(...part.confidences);
    return tokens.push(...part.tokens);
  };
  let copied = grammar.promptLength;
  // A layout that looped has dropped its last tokens, and the forks among them.
  const kept = forks.filter(({ point }) => point.at < layout.tokens.length);
  const regions = kept.map(({ point, child: index, trusted }) => {
    const child = index === undefined ? undefined : branches[index];
    const from = append(sliceTokens(layout, copied, point.at));
    copied = point.at + grammar.forkLength;
    return { point, child, trusted, from, to: append(grammar.contentOf(point, child)) };
  });
  append(sliceTokens(layout, copied));
  return { tokens, confidences, regions, ending: layout.ending };
}
