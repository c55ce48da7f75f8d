// Finds the counterparts of each block of an earlier edition: the blocks of the later edition that hold its text.
import type { IndexPair } from '../../../text/similarity';
import { groupBy, partition, shareOf } from '../../../util/collections';
import { gapsAround, longestIncreasing, patienceDiff, uniquePairs } from '../diff/patience';
import { isContentWord, matchWords, sentencesOf, type DiffWord } from '../diff/words';
import type { Extent } from '../sourceMap';
import { flowsOf, isFloating, type DiffBlock, type Flow } from './blocks';
import { linksBetween, type BlockLink } from './shingles';
import { traceWords } from './traceWords';

/** A stretch of the later edition. An end that is undefined is the edition's own end. */
type Bounds = [first: DiffBlock | undefined, last: DiffBlock | undefined];

const blocksIn = (flows: readonly Flow[]): DiffBlock[] => flows.flatMap(({ blocks }) => blocks);

/** All figures without a caption have the same key, so only their neighbours tell them apart. */
const isBareFigure = ({ key }: Flow): boolean => /^!\[\w*\]\(\)$/.test(key);

export class Alignment {
  readonly #blocks: readonly DiffBlock[];
  readonly #earlier: readonly Flow[];
  readonly #later: readonly Flow[];
  readonly #flowOf: ReadonlyMap<DiffBlock, Flow>;
  /** The flows of both editions that are paired with an equal one. */
  readonly #paired = new Set<Flow>();
  readonly #counterparts = new Map<DiffBlock, DiffBlock[]>();
  /** The blocks that are equal to their one counterpart. Their words are matched only on demand. */
  readonly #unchanged = new Set<DiffBlock>();
  readonly #distinct = new Set<DiffBlock>();
  readonly #laterWords = new Map<DiffWord, DiffWord>();
  /** Maps a word of the later edition to the earlier block that it comes from. */
  readonly #sources = new Map<DiffWord, DiffBlock>();
  /** Maps each earlier flow to the nearest later blocks, on both sides, that are uniquely matched. */
  readonly #bounds = new Map<Flow, Bounds>();

  /** To save time, changed text is traced only near the blocks that are `wanted`. */
  constructor(earlier: readonly DiffBlock[], later: readonly DiffBlock[], wanted: ReadonlySet<DiffBlock>) {
    this.#blocks = earlier;
    this.#earlier = flowsOf(earlier);
    this.#later = flowsOf(later);
    const flows = [...this.#earlier, ...this.#later];
    this.#flowOf = new Map(flows.flatMap((flow) => flow.blocks.map((block) => [block, flow])));
    if (wanted.size > 0) this.#align(wanted);
  }

  /** Returns the blocks that are joined with this one, itself included. */
  flowOf(block: DiffBlock): readonly DiffBlock[] {
    return this.#flowOf.get(block)!.blocks;
  }

  counterpartsOf(block: DiffBlock): readonly DiffBlock[] {
    return this.#counterparts.get(block) ?? [];
  }

  /** Returns, for each of the block's words, the same word in the later edition, if that has it. */
  laterWordsOf(block: DiffBlock): (DiffWord | undefined)[] {
    const [same] = this.counterpartsOf(block);
    if (this.#unchanged.has(block))
      for (const [from, to] of matchWords(block.words, same.words))
        this.#laterWords.set(block.words[from], same.words[to]);
    return block.words.map((word) => this.#laterWords.get(word));
  }

  /** Tells whether a word of the later edition comes from another block than this one. */
  isForeign(word: DiffWord, block: DiffBlock): boolean {
    return (this.#sources.get(word) ?? block) !== block;
  }

  /** Tells whether no other block has a share in this one's counterparts. */
  isSoleSource(block: DiffBlock): boolean {
    if (this.#unchanged.has(block)) return true;
    return !this.counterpartsOf(block).some(({ words }) => words.some((word) => this.isForeign(word, block)));
  }

  /** Lists the block's sentences that have lost a word. `share` is the share of their words that remain. */
  changedSentences(block: DiffBlock): (Extent & { share: number })[] {
    const laterWords = this.laterWordsOf(block);
    return sentencesOf(block.words).flatMap((sentence) => {
      const content = sentence.filter((at) => isContentWord(block.words[at]));
      const share = content.length === 0 ? 1 : shareOf(content, (at) => laterWords[at] !== undefined);
      return share < 1 ? { start: block.words[sentence[0]].start, end: block.words[sentence.at(-1)!].end, share } : [];
    });
  }

  /** Tells whether the counterparts have wording that no other block of the earlier edition has. */
  isDistinct(block: DiffBlock): boolean {
    return this.#distinct.has(block);
  }

  /** Tells whether the counterparts stand next to those of a neighbour, where the block or that neighbour is distinct. */
  isInContext(block: DiffBlock): boolean {
    const stayAdjacent = (first: DiffBlock, second: DiffBlock): boolean => {
      const end = this.counterpartsOf(first).at(-1);
      const start = this.counterpartsOf(second).at(0);
      if (!end || !start || !(this.isDistinct(first) || this.isDistinct(second))) return false;
      return start === end || start.index === end.index + 1;
    };
    return stayAdjacent(this.#blocks[block.index - 1], block) || stayAdjacent(block, this.#blocks[block.index + 1]);
  }

  /** Returns the stretch of the later edition in which the block is expected, unless it has moved out of it. */
  boundsOf(block: DiffBlock): Bounds | undefined {
    const [first, last] = this.#bounds.get(this.#flowOf.get(block)!)!;
    const isInside = ({ index }: DiffBlock): boolean =>
      index >= (first?.index ?? 0) && index <= (last?.index ?? Infinity);
    return this.counterpartsOf(block).every(isInside) ? [first, last] : undefined;
  }

  /** The steps run from the surest evidence to the weakest: unique flows, repeated flows, changed text, and moved text. */
  #align(wanted: ReadonlySet<DiffBlock>): void {
    const [leftovers, fromSource] = partition(this.#earlier, ({ blocks }) => blocks[0].isLeftover === true);
    const unique = this.#pairUnique(fromSource, this.#later);
    this.#setBounds(unique);

    const links = linksBetween(blocksIn(fromSource), blocksIn(this.#unpaired(this.#later))).filter(
      (link) => !this.#counterparts.has(link.earlier),
    );
    const linksByLater = groupBy(links, (link) => link.later);
    for (const gap of this.#gaps(this.#pairRepeated(unique, links))) {
      const [before, after] = gap.map(blocksIn);
      const inGap = new Set(before);
      const isLocal = (block: DiffBlock): boolean =>
        linksByLater.get(block)?.some((link) => inGap.has(link.earlier)) ?? true;
      if (before.some((block) => wanted.has(block))) this.#trace(before, after.filter(isLocal));
    }
    this.#traceMoved(links.filter((link) => wanted.has(link.earlier)));
    for (const { earlier, later } of links)
      if (this.counterpartsOf(earlier).includes(later)) this.#distinct.add(earlier);

    // The source may have a leftover's text again.
    const claimed = new Set([...linksByLater.keys(), ...[...this.#counterparts.values()].flat()]);
    const unclaimed = this.#later.filter(({ blocks }) => !blocks.some((block) => claimed.has(block)));
    this.#pairUnique(leftovers, unclaimed);
  }

  /** A flow's own match may be a mere quotation of it, so its bounds are the matches of other flows. */
  #setBounds(unique: readonly IndexPair[]): void {
    const laterFlow = (match: number): Flow | undefined => this.#later[unique[match]?.[1]];
    let next = 0;
    for (const flow of this.#earlier) {
      const before = laterFlow(next - 1);
      if (unique[next]?.[0] === flow.index) next++;
      this.#bounds.set(flow, [before?.blocks[0], laterFlow(next)?.blocks.at(-1)]);
    }
  }

  #unpaired(flows: readonly Flow[]): Flow[] {
    return flows.filter((flow) => flow.key !== '' && !this.#paired.has(flow));
  }

  /** Records pairs of equal flows, and returns the indices of those that say something about the order of the text. */
  #pair(pairs: readonly Flow[][]): IndexPair[] {
    for (const [earlier, later] of pairs) {
      this.#paired.add(earlier).add(later);
      if (earlier.blocks.length + later.blocks.length > 2) this.#trace(earlier.blocks, later.blocks);
      else {
        this.#counterparts.set(earlier.blocks[0], later.blocks);
        this.#unchanged.add(earlier.blocks[0]);
      }
    }
    return pairs
      .filter(([{ blocks }]) => !isFloating(blocks[0]))
      .map(([earlier, later]) => [earlier.index, later.index]);
  }

  /** Pairs the flows that each side has once, wherever they stand. Returns the indices of those that kept their order. */
  #pairUnique(earlier: readonly Flow[], later: readonly Flow[]): IndexPair[] {
    const before = this.#unpaired(earlier).filter((flow) => !isBareFigure(flow));
    const after = this.#unpaired(later);
    const keys = (flows: Flow[]): string[] => flows.map(({ key }) => key);
    const pairs = uniquePairs(keys(before), keys(after)).map(([from, to]) => [before[from], after[to]]);
    for (const block of blocksIn(pairs.map(([flow]) => flow))) this.#distinct.add(block);
    return longestIncreasing(this.#pair(pairs), ([, to]) => to);
  }

  /** Diffs the flows between the unique pairs, and returns both kinds of pair. Linked flows count as equal, to give context. */
  #pairRepeated(unique: readonly IndexPair[], links: readonly BlockLink[]): IndexPair[] {
    const sharedKeys = new Map<Flow, string>();
    for (const link of links) {
      const [earlier, later] = [link.earlier, link.later].map((block) => this.#flowOf.get(block)!);
      if (earlier.key !== later.key && !sharedKeys.has(earlier) && !sharedKeys.has(later))
        sharedKeys.set(earlier, `\n${earlier.index}`).set(later, `\n${earlier.index}`);
    }
    const keys = (flows: Flow[]): string[] => flows.map((flow) => sharedKeys.get(flow) ?? flow.key);
    const pairs = this.#gaps(unique).flatMap(([before, after]) =>
      patienceDiff(keys(before), keys(after))
        .map(([from, to]) => [before[from], after[to]])
        .filter(([flow]) => !sharedKeys.has(flow)),
    );
    return [...unique, ...this.#pair(pairs)].sort(([a], [b]) => a - b);
  }

  #gaps(pairs: readonly IndexPair[]): [earlier: Flow[], later: Flow[]][] {
    return gapsAround(pairs, this.#earlier.length, this.#later.length).map(({ start, end }) => [
      this.#unpaired(this.#earlier.slice(start[0], end[0])).filter(({ blocks }) => !blocks[0].isLeftover),
      this.#unpaired(this.#later.slice(start[1], end[1])),
    ]);
  }

  /** Blocks that were both changed and moved are traced one by one, each into the blocks that it is linked to. */
  #traceMoved(links: readonly BlockLink[]): void {
    const isUnpaired = (block: DiffBlock): boolean => !this.#paired.has(this.#flowOf.get(block)!);
    for (const [block, ofBlock] of groupBy(links, (link) => link.earlier)) {
      const linked = ofBlock.map((link) => link.later).sort((a, b) => a.index - b.index);
      const isFound = linked.some((later) => this.counterpartsOf(block).includes(later));
      if (isUnpaired(block) && !isFound) this.#trace([block], linked.filter(isUnpaired));
    }
  }

  #trace(earlier: readonly DiffBlock[], later: readonly DiffBlock[]): void {
    const traced = traceWords(earlier, later, (block) => this.#flowOf.get(block)!);
    for (const [block, matches] of groupBy(traced, ({ from }) => from.block)) {
      this.#counterparts.set(block, [...new Set(matches.map(({ to }) => to.block))]);
      for (const word of block.words) this.#laterWords.delete(word);
      for (const { from, to } of matches) {
        this.#laterWords.set(from.word, to.word);
        this.#sources.set(to.word, block);
      }
    }
  }
}
