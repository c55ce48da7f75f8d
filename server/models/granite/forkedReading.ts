// Granite-Docling's side of the fork driver. Its children see the page, and nothing of the layout branch.
import type { Monitor } from '../../api/progress';
import type { Block } from '../../core/block';
import { grow, holdsCentreOf, scaleBox, widthOf, type Box, type Boxed } from '../../core/geometry';
import type { LayoutHints } from '../../core/layoutHints';
import type { Flag } from '../../core/page';
import type { BranchRequest, Stop } from '../../decode/branch';
import type { Drafter } from '../../decode/drafter';
import type { Prefix } from '../../decode/engine';
import { shareOf, sum } from '../../util/collections';
import { decodeBranches, remainingOf, type Decoded, type DecodedBranch } from '../reading/branches';
import { ENDING_FLAGS } from '../reading/flags';
import type { ForkGrammar, ForkPoint, SplicedPage } from '../reading/forkDriver';
import { sliceTokens, type ScoredTokens } from '../reading/unsure';
import type { Vocabulary } from '../reading/vocabulary';
import { ELEMENTS, GROUPS, OPEN_HEADER_TOKENS, stepOf, type Extent, type GridStep } from './elements';
import { FreeInk, WORD_SLACK } from './freeInk';
import type { Grammar } from './grammar';
import { Grounding } from './grounding';
import { layoutBranch, type LaidRegion } from './layoutBranch';
import { excerptOf, secondReading, suspectsAmong } from './misalignedChildren';
import { toBlocks } from './toBlocks';

/** A layout whose boxes hold a smaller share of the analysis's words is given up. The check repairs smaller gaps. */
const MIN_COVER = 0.5;
/** A layout has lost its way, and is given up, once more boxes of prose than this lie on words that earlier ones hold. */
const MAX_RETAKING = 2;
/** From this share of its words in tables, a page is not forked. */
const MAX_TABLE_SHARE = 0.3;
/** The printed width of one token, in font sizes. */
const TOKEN_WIDTH = { prose: 2.6, structured: 1 };
/** A child opens with this many tokens: `<doctag>` and the region's header. */
const CHILD_OPENING = 1 + OPEN_HEADER_TOKENS;

const LOST: Stop = { ending: 'repetition', drop: 0 };
const MAY_BE_MISALIGNED: Flag = { code: 'uncertain', message: 'This may be the text of another region.' };

export interface ForkedPage {
  prefix: Pick<Prefix, 'decode'>;
  vocabulary: Vocabulary;
  grammar: Grammar;
  forkTokens: readonly number[];
  hints: LayoutHints;
  extent: Extent;
  /** The text drafter expects each of `readings` in its own box. */
  draftersWith: (readings: Block[]) => Drafter[];
  tolerance: number;
}

interface Region extends LaidRegion, ForkPoint {
  /** It steers the region's child. */
  grounding?: Grounding;
  /** The content from a second reading, where that differs from the child's. */
  second?: ScoredTokens;
  /** The child may have read another region, and the second reading failed. */
  isUnconfirmed?: boolean;
}

/** A table is one child. Where tables that have a draft are much of a page, forking adds rows and saves no pass. */
export function forkingPays({ lines, blocks }: LayoutHints): boolean {
  const tables = blocks.filter(({ kind }) => kind === 'table');
  const isDraftedCell = ({ text, box }: LayoutHints['lines'][number][number]): boolean =>
    text !== '' && tables.some((table) => holdsCentreOf(table.box, box));
  return shareOf(lines.flat(), isDraftedCell) < MAX_TABLE_SHARE;
}

export class DocTagsForks implements ForkGrammar<Region> {
  readonly promptLength = 0;
  readonly forkLength: number;
  isAbandoned = false;
  readonly #page: ForkedPage;
  readonly #step: GridStep;
  readonly #drafters: readonly Drafter[];

  constructor(page: ForkedPage) {
    this.#page = page;
    this.forkLength = page.forkTokens.length;
    this.#drafters = page.draftersWith([]);
    this.#step = stepOf(page.extent);
  }

  layout(fork: (region: Region) => BranchRequest | undefined): BranchRequest {
    const { vocabulary, grammar, hints, forkTokens } = this.#page;
    const areas: Box[] = [];
    const pageWords = hints.lines.flat();
    const taken = new Set<Boxed>();
    let retaking = 0;
    const ink = new FreeInk(vocabulary, hints, this.#step);
    const { steer, continuation } = layoutBranch(vocabulary, ink, forkTokens, (region) => {
      const area = scaleBox(grow(region.box, WORD_SLACK), ...this.#step);
      areas.push(area);
      const content = contentTypeOf(region.name);
      const words = content === 'prose' ? pageWords.filter(({ box }) => holdsCentreOf(area, box)) : [];
      if (shareOf(words, (word) => taken.has(word)) > 1 / 2) retaking++;
      for (const word of words) taken.add(word);
      return fork({ ...region, area, content });
    });
    return {
      opening: [vocabulary.tag('<doctag>')],
      drafters: this.#drafters.filter((drafter) => drafter === grammar.drafter),
      isAdapted: true,
      steer,
      continuation,
      stop: (tokens) => {
        const stop = retaking > MAX_RETAKING ? LOST : grammar.stopPage(tokens);
        if (stop) this.isAbandoned = stop.ending !== 'complete' || !coversWords(areas, hints);
        return stop;
      },
    };
  }

  child(region: Region, words: LayoutHints['lines'][number]): BranchRequest {
    const { vocabulary, grammar, hints, tolerance } = this.#page;
    region.grounding = new Grounding(vocabulary, grammar, hints, this.#step);
    const tokenWidth = region.content === 'prose' ? TOKEN_WIDTH.prose : TOKEN_WIDTH.structured;
    const expected = sum(words, ({ box, size }) => Math.max(1, widthOf(box) / size / tokenWidth));
    return {
      opening: grammar.forkOpening(region.name, region.box),
      drafters: this.#drafters,
      tolerance,
      steer: region.grounding.steer,
      stop: (tokens) => (this.isAbandoned ? { ending: 'truncated', drop: 0 } : grammar.stopFork(tokens)),
      remaining: remainingOf(CHILD_OPENING + expected),
    };
  }

  /** The layout branch has the header and the closing tag. The header's last `>` belongs to the content. */
  contentOf({ second }: Region, child: DecodedBranch | undefined): ScoredTokens {
    const { vocabulary, grammar } = this.#page;
    if (second) return second;
    const end = child?.ending ? child.tokens.length - Number(!grammar.openElement(child.tokens)) : 0;
    if (child && end > CHILD_OPENING) return sliceTokens(child, CHILD_OPENING, end);
    return { tokens: vocabulary.encode('>'), confidences: [1] };
  }

  /** Reads again, after the text before it, each child that may have read another region than its own. */
  async revise(page: SplicedPage<Region>, monitor: Monitor): Promise<Decoded | undefined> {
    const { prefix, vocabulary, grammar, hints, draftersWith, tolerance } = this.#page;
    const children = page.regions
      .filter(({ child }) => child)
      .map((region) => ({ ...region, isTable: ELEMENTS.get(region.point.name) === 'table' }));
    const starts = children
      .filter(({ point }) => point.name !== 'caption')
      .map(({ from }) => from - OPEN_HEADER_TOKENS);
    const { tokens, ranges } = excerptOf(page.tokens, [...new Set([1, ...starts])], suspectsAmong(page, children));
    if (ranges.length === 0) return undefined;
    const again = secondReading(tokens, ranges, grammar, new Grounding(vocabulary, grammar, hints, this.#step));
    const request = { ...again.request, drafters: draftersWith(this.blocksOf(page)), tolerance };
    const decoded = await decodeBranches(prefix, [request], monitor);
    for (const range of ranges) {
      const changed = again.changed.get(range);
      range.point.second = changed && sliceTokens(decoded.written[0], changed.from, changed.to);
      range.point.isUnconfirmed = again.unconfirmed.includes(range);
    }
    return decoded;
  }

  blocksOf(page: SplicedPage<Region>): Block[] {
    return toBlocks(this.#page.vocabulary, page, this.#page.extent).map(({ block, isAt }): Block => {
      const { point, child, trusted } = page.regions.find((region) => isAt(region.point.box)) ?? {};
      if (trusted !== undefined && block.kind !== 'table') return { ...block, text: trusted, flags: [] };
      if (!child || !point?.grounding || point.second) return block;
      if (!child.ending) return { ...block, flags: [], isPending: true };
      const ending = point.grounding.overfull.length > 0 ? 'repetition' : child.ending;
      const doubts = point.isUnconfirmed ? [MAY_BE_MISALIGNED] : [];
      return { ...block, flags: [...block.flags, ...doubts, ...ENDING_FLAGS[ending]] };
    });
  }
}

/** All that the model says of a picture is its class, while it may write a table for a chart. */
function contentTypeOf(name: string): ForkPoint['content'] {
  if (name === 'picture') return 'picture';
  const isStructured = ['table', 'formula', 'code', 'figure'].includes(ELEMENTS.get(name)!) || GROUPS.has(name);
  return isStructured ? 'structured' : 'prose';
}

function coversWords(areas: readonly Box[], { lines }: LayoutHints): boolean {
  const words = lines.flat();
  return words.length === 0 || shareOf(words, ({ box }) => areas.some((area) => holdsCentreOf(area, box))) >= MIN_COVER;
}
