// Works out where the text of each block of an earlier edition stands in a later one. Those blocks are its heirs.
import { groupBy, partition, shareOf } from '../../../util/collections';
import { align, gapsAround, longestRising, uniquePairs, type Pair } from '../align';
import { flowsOf, isFloating, type Block, type Flow } from './blocks';
import { linksBetween, type Link } from './links';
import { isWordLike, matchWords, sentencesOf, type Word } from '../words';
import { traceWords } from './traceWords';

const blocksIn = (flows: readonly Flow[]): Block[] => flows.flatMap(({ blocks }) => blocks);

/** Its text is every figure's that has no caption, so only its neighbours tell which one it is. */
const isBareFigure = ({ key }: Flow): boolean => /^!\[\w*\]\(\)$/.test(key);

export class Lineage {
  readonly #blocks: readonly Block[];
  readonly #earlier: readonly Flow[];
  readonly #later: readonly Flow[];
  readonly #flowOf: ReadonlyMap<Block, Flow>;
  /** The flows of both editions that are paired with an equal one. */
  readonly #paired = new Set<Flow>();
  readonly #heirs = new Map<Block, Block[]>();
  /** The blocks that are equal to their one heir. Their words are matched only when they are asked for. */
  readonly #unchanged = new Set<Block>();
  readonly #distinct = new Set<Block>();
  readonly #successors = new Map<Word, Word>();
  /** For a word of the later edition, the earlier block that it comes from. */
  readonly #sources = new Map<Word, Block>();
  /** For each earlier flow, the nearest later blocks on both sides that are known beyond doubt. */
  readonly #bounds = new Map<Flow, [Block | undefined, Block | undefined]>();

  /** Changed text is traced only near the blocks that are `wanted`. */
  constructor(earlier: readonly Block[], later: readonly Block[], wanted: ReadonlySet<Block>) {
    [this.#blocks, this.#earlier, this.#later] = [earlier, flowsOf(earlier), flowsOf(later)];
    const flows = [...this.#earlier, ...this.#later];
    this.#flowOf = new Map(flows.flatMap((flow) => flow.blocks.map((block) => [block, flow])));
    if (wanted.size === 0) return;
    const [leftovers, own] = partition(this.#earlier, ({ blocks }) => blocks[0].isLeftover === true);
    const anchors = this.#pairUnique(own, this.#later);
    this.#setBounds(anchors);

    const links = linksBetween(blocksIn(own), blocksIn(this.#free(this.#later))).filter(
      (link) => !this.#heirs.has(link.earlier),
    );
    const byLater = groupBy(links, (link) => link.later);
    for (const gap of this.#gaps(this.#pairRepeated(anchors, links))) {
      const [before, after] = gap.map(blocksIn);
      const inGap = new Set(before);
      const isLocal = (block: Block): boolean => byLater.get(block)?.some((link) => inGap.has(link.earlier)) ?? true;
      if (before.some((block) => wanted.has(block))) this.#trace(before, after.filter(isLocal));
    }
    this.#traceMoved(links.filter((link) => wanted.has(link.earlier)));
    for (const link of links) if (this.heirsOf(link.earlier).includes(link.later)) this.#distinct.add(link.earlier);

    // A leftover's text may have come back.
    const claimed = new Set([...byLater.keys(), ...[...this.#heirs.values()].flat()]);
    this.#pairUnique(
      leftovers,
      this.#later.filter(({ blocks }) => !blocks.some((block) => claimed.has(block))),
    );
  }

  /** The blocks that it is joined with, and itself. */
  flowOf(block: Block): readonly Block[] {
    return this.#flowOf.get(block)!.blocks;
  }

  heirsOf(block: Block): readonly Block[] {
    return this.#heirs.get(block) ?? [];
  }

  /** The word of the later edition that each of the block's words became. */
  successorsOf(block: Block): (Word | undefined)[] {
    const [same] = this.heirsOf(block);
    if (this.#unchanged.has(block))
      for (const [from, to] of matchWords(block.words, same.words))
        this.#successors.set(block.words[from], same.words[to]);
    return block.words.map((word) => this.#successors.get(word));
  }

  /** Whether a word of the later edition comes from another block than this one. */
  isForeign(word: Word, block: Block): boolean {
    return (this.#sources.get(word) ?? block) !== block;
  }

  /** No other block has a share in its heirs. */
  isSoleSource(block: Block): boolean {
    if (this.#unchanged.has(block)) return true;
    return !this.heirsOf(block).some(({ words }) => words.some((word) => this.isForeign(word, block)));
  }

  /** Its sentences and lines of which the later edition lacks a word, each with the share of its words that are there. */
  changedSentences(block: Block): { start: number; end: number; share: number }[] {
    const successors = this.successorsOf(block);
    return sentencesOf(block.words).flatMap((sentence) => {
      const own = sentence.filter((at) => isWordLike(block.words[at]));
      const share = own.length === 0 ? 1 : shareOf(own, (at) => successors[at] !== undefined);
      return share < 1 ? { start: block.words[sentence[0]].start, end: block.words[sentence.at(-1)!].end, share } : [];
    });
  }

  /** Its heirs have wording that no other block of the earlier edition has. */
  isDistinct(block: Block): boolean {
    return this.#distinct.has(block);
  }

  /** Its heirs stand next to those of a neighbour, and one of the two is distinct. */
  isInContext(block: Block): boolean {
    const own = this.#heirs.get(block);
    const [before, after] = [this.#blocks[block.index - 1], this.#blocks[block.index + 1]].map((neighbour) =>
      this.#distinct.has(block) || this.#distinct.has(neighbour) ? this.#heirs.get(neighbour) : undefined,
    );
    const meet = (first?: Block[], second?: Block[]): boolean =>
      !!first && !!second && [0, 1].includes(second[0].index - first[first.length - 1].index);
    return meet(before, own) || meet(own, after);
  }

  /** The stretch of the later edition that holds its heirs, if it has not moved. An end that is undefined is the edition's. */
  boundsOf(block: Block): [Block | undefined, Block | undefined] | undefined {
    const [first, last] = this.#bounds.get(this.#flowOf.get(block)!)!;
    const isInside = ({ index }: Block): boolean => index >= (first?.index ?? 0) && index <= (last?.index ?? Infinity);
    return this.heirsOf(block).every(isInside) ? [first, last] : undefined;
  }

  /** An anchor may be a mere quotation of its flow, so it is no bound of itself. */
  #setBounds(anchors: readonly Pair[]): void {
    const heirOf = (anchor: number): Flow | undefined => this.#later[anchors[anchor]?.[1]];
    let next = 0;
    for (const flow of this.#earlier) {
      const before = heirOf(next - 1);
      if (anchors[next]?.[0] === flow.index) next++;
      this.#bounds.set(flow, [before?.blocks[0], heirOf(next)?.blocks.at(-1)]);
    }
  }

  #free(flows: readonly Flow[]): Flow[] {
    return flows.filter((flow) => flow.key !== '' && !this.#paired.has(flow));
  }

  /** Returns the places of those that say something about the order of the text. */
  #pair(pairs: readonly Flow[][]): Pair[] {
    for (const [earlier, later] of pairs) {
      this.#paired.add(earlier).add(later);
      if (earlier.blocks.length + later.blocks.length > 2) this.#trace(earlier.blocks, later.blocks);
      else {
        this.#heirs.set(earlier.blocks[0], later.blocks);
        this.#unchanged.add(earlier.blocks[0]);
      }
    }
    return pairs.flatMap(([earlier, later]): Pair[] =>
      isFloating(earlier.blocks[0]) ? [] : [[earlier.index, later.index]],
    );
  }

  /** Wherever they stand. Returns the places of those that have kept their order. */
  #pairUnique(earlier: readonly Flow[], later: readonly Flow[]): Pair[] {
    const [before, after] = [this.#free(earlier).filter((flow) => !isBareFigure(flow)), this.#free(later)];
    const keys = (flows: Flow[]): string[] => flows.map(({ key }) => key);
    const pairs = uniquePairs(keys(before), keys(after)).map(([from, to]) => [before[from], after[to]]);
    for (const block of blocksIn(pairs.map(([flow]) => flow))) this.#distinct.add(block);
    return longestRising(this.#pair(pairs), ([, to]) => to);
  }

  /** Between the anchors, where changed flows that are linked count as equal. Returns the anchors with the new pairs. */
  #pairRepeated(anchors: readonly Pair[], links: readonly Link[]): Pair[] {
    const labels = new Map<Flow, string>();
    for (const link of links) {
      const [earlier, later] = [this.#flowOf.get(link.earlier)!, this.#flowOf.get(link.later)!];
      if (earlier.key !== later.key && !labels.has(earlier) && !labels.has(later))
        labels.set(earlier, `\n${earlier.index}`).set(later, `\n${earlier.index}`);
    }
    const keys = (flows: Flow[]): string[] => flows.map((flow) => labels.get(flow) ?? flow.key);
    const pairs = this.#gaps(anchors).flatMap(([before, after]) =>
      align(keys(before), keys(after))
        .map(([from, to]) => [before[from], after[to]])
        .filter(([flow]) => !labels.has(flow)),
    );
    return [...anchors, ...this.#pair(pairs)].sort(([a], [b]) => a - b);
  }

  #gaps(anchors: readonly Pair[]): Flow[][][] {
    return gapsAround(anchors, this.#earlier.length, this.#later.length).map(({ start, end }) => [
      this.#free(this.#earlier.slice(start[0], end[0])).filter(({ blocks }) => !blocks[0].isLeftover),
      this.#free(this.#later.slice(start[1], end[1])),
    ]);
  }

  /** Blocks that were changed and moved are traced one by one, each into the blocks that it is linked to. */
  #traceMoved(links: readonly Link[]): void {
    const isFree = (block: Block): boolean => !this.#paired.has(this.#flowOf.get(block)!);
    for (const [block, own] of groupBy(links, (link) => link.earlier)) {
      const linked = own.map((link) => link.later).sort((a, b) => a.index - b.index);
      const isFound = linked.some((heir) => this.heirsOf(block).includes(heir));
      if (isFree(block) && !isFound) this.#trace([block], linked.filter(isFree));
    }
  }

  #trace(earlier: readonly Block[], later: readonly Block[]): void {
    for (const [block, { heirs, words }] of traceWords(earlier, later, (one) => this.#flowOf.get(one)!)) {
      this.#heirs.set(block, heirs);
      for (const word of block.words) this.#successors.delete(word);
      for (const [from, to] of words) {
        this.#successors.set(from, to);
        this.#sources.set(to, block);
      }
    }
  }
}
