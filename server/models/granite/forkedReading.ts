import type { BranchRequest, Ending } from '../../decode/branch';
import type { Decoding } from '../../decode/branches';
import type { Drafter } from '../../decode/drafter';
import type { Prefix } from '../../decode/engine';
import type { Block } from '../../core/block';
import { shareOf, sum } from '../../util/collections';
import { grow, holdsCentreOf, scaleBox, widthOf, type Box } from '../../core/geometry';
import type { LayoutHints } from '../../core/layoutHints';
import { addCounts, type DecodeCounts, type Flag } from '../../core/page';
import type { Monitor } from '../../api/progress';
import { joinWords, stripMarks } from '../../text/text';
import { stopwatch } from '../../util/stopwatch';
import { ENDING_FLAGS } from '../reading/flags';
import type { Reading } from '../pageModel';
import type { Written } from '../reading/unsure';
import { spellOut, type Vocabulary } from '../reading/vocabulary';
import { ELEMENTS, GRID, GROUPS, OPEN_HEADER_TOKENS } from './elements';
import { FreeInk, SLACK } from './freeInk';
import type { Grammar } from './grammar';
import { Grounding } from './grounding';
import { LayoutBranch, type LaidRegion } from './layoutBranch';
import { doubtedAmong, excerptOf, SecondReading, type Stretch } from './misalignedChildren';
import { toBlocks } from './toBlocks';

/** A layout whose boxes hold less of the analysis's words is given up. The check repairs smaller gaps. */
const MIN_COVER = 0.5;
const MAX_TABLE_SHARE = 0.3;
// In font sizes: the printed width of one token of prose, and of one in a table or a formula.
const PROSE_TOKEN_WIDTH = 2.6;
const DENSE_TOKEN_WIDTH = 1;
// A child that has outrun the estimate is taken to have this share of its length still to go.
const OVERRUN = 0.15;
// `<doctag>` and the header.
const CHILD_OPENING = 1 + OPEN_HEADER_TOKENS;

const MAY_HAVE_STRAYED: Flag = { code: 'uncertain', message: 'This may be the text of another region.' };

export interface Forking {
  prefix: Pick<Prefix, 'decode'>;
  vocabulary: Vocabulary;
  grammar: Grammar;
  forkTokens: readonly number[];
  hints: LayoutHints;
  extent: readonly [width: number, height: number];
  /** `readings` are drafts for their own boxes. */
  draftersWith: (readings: Block[]) => Drafter[];
  tolerance: number;
}

interface Region extends LaidRegion {
  /** `index` is its place among the engine's branches. */
  child?: { index: number; grounding: Grounding };
  /** Its content from a second reading, where that differs from its child's. */
  second?: Written;
  /** It was doubted, and its second reading failed. */
  isUnsettled?: boolean;
  /** The page's own text, where that stands in for a child. */
  trusted?: string;
}

type ChildStretch = Stretch & { region: Region; isTable: boolean };

type Branches = readonly (Written & { ending?: Ending })[];

/** A table is one child, so where it is much of a page that has a draft anyway, forking adds rows and saves no pass. */
export function forkingPays({ lines, blocks }: LayoutHints): boolean {
  const tables = blocks.filter(({ kind }) => kind === 'table');
  const isDraftedCell = ({ text, box }: LayoutHints['lines'][number][number]): boolean =>
    text !== '' && tables.some((table) => holdsCentreOf(table.box, box));
  return lines.length === 0 || shareOf(lines.flat(), isDraftedCell) < MAX_TABLE_SHARE;
}

/** One page, read by a layout branch and a child for each of its regions. */
export class ForkedReading {
  /** False once the layout is known to disagree with the analysis. */
  isSound = true;
  readonly #forking: Forking;
  readonly #step: readonly [x: number, y: number];
  readonly #drafters: readonly Drafter[];
  readonly #regions: Region[] = [];
  #children = 0;

  constructor(forking: Forking) {
    this.#forking = forking;
    this.#drafters = forking.draftersWith([]);
    this.#step = [forking.extent[0] / GRID, forking.extent[1] / GRID];
  }

  async read(monitor: Monitor): Promise<Reading> {
    const time = stopwatch();
    const { prefix, vocabulary } = this.#forking;
    let shown = 0;
    const first = await prefix.decode([this.#layout()], monitor.signal, (live) => {
      const [before, done] = [shown, sum(live, ({ tokens }) => tokens.length)];
      shown = this.#regions.length + live.filter(({ ending }) => ending).length;
      const hasNews = shown > before && this.isSound;
      monitor.report({ stage: 'decode', done, finished: hasNews ? this.#blocks(live) : undefined });
    });
    const all = first.branches.map((branch, index) => ({ ...branch, confidences: first.confidences[index] }));
    const second = this.isSound ? await this.#readStraysAgain(all, monitor) : undefined;
    const { tokens } = this.#splice(all);
    return {
      ...(second ? addCounts(countsOf(first), countsOf(second)) : countsOf(first)),
      blocks: this.#blocks(all),
      raw: spellOut(vocabulary, tokens),
      tokens: tokens.length,
      seconds: time(),
    };
  }

  async #readStraysAgain(branches: Branches, { signal }: Monitor): Promise<Decoding | undefined> {
    const { prefix, vocabulary, grammar, hints, draftersWith, tolerance } = this.#forking;
    const page = this.#splice(branches);
    const starts = page.stretches
      .filter(({ region }) => region.name !== 'caption')
      .map(({ from }) => from - OPEN_HEADER_TOKENS);
    const excerpt = excerptOf(page.tokens, [...new Set([1, ...starts])], doubtedAmong(page, page.stretches));
    const doubted = excerpt.stretches;
    if (doubted.length === 0) return undefined;
    const grounding = new Grounding(vocabulary, grammar, hints, this.#step);
    const again = new SecondReading(excerpt.tokens, doubted, grammar, grounding);
    const decoding = await prefix.decode(
      [{ ...again.request, drafters: draftersWith(this.#blocks(branches)), tolerance }],
      signal,
    );
    const [[{ tokens }], [confidences]] = [decoding.branches, decoding.confidences];
    for (const stretch of doubted) {
      const own = again.changed.get(stretch);
      stretch.region.second = own && {
        tokens: tokens.slice(own.from, own.to),
        confidences: confidences.slice(own.from, own.to),
      };
      stretch.region.isUnsettled = again.unsettled.includes(stretch);
    }
    return decoding;
  }

  #layout(): BranchRequest {
    const { vocabulary, grammar, hints, forkTokens } = this.#forking;
    const ink = new FreeInk(vocabulary, hints, this.#step);
    const { steer, continuation } = new LayoutBranch(vocabulary, ink, forkTokens, (region) => this.#fork(region));
    return {
      opening: [vocabulary.tag('<doctag>')],
      drafters: this.#drafters.filter((drafter) => drafter === grammar.drafter),
      isAdapted: true,
      steer,
      continuation,
      stop: (tokens) => {
        const stop = grammar.stopPage(tokens);
        if (stop) this.isSound = stop.ending === 'complete' && this.#coversWords();
        return stop;
      },
    };
  }

  #coversWords(): boolean {
    const words = this.#forking.hints.lines.flat();
    const areas = this.#regions.map(({ box }) => this.#area(box));
    return (
      words.length === 0 || shareOf(words, ({ box }) => areas.some((area) => holdsCentreOf(area, box))) >= MIN_COVER
    );
  }

  #fork(laid: LaidRegion): BranchRequest | undefined {
    const { vocabulary, grammar, hints, tolerance } = this.#forking;
    const region: Region = { ...laid };
    this.#regions.push(region);
    // All that the model says of a picture is its class.
    if (region.name === 'picture') return undefined;
    const area = this.#area(region.box);
    const words = hints.lines.flat().filter(({ box }) => holdsCentreOf(area, box));
    const isProse =
      !['table', 'formula', 'code', 'figure'].includes(ELEMENTS.get(region.name)!) && !GROUPS.has(region.name);
    if (isProse && words.length > 0 && words.every(({ isTrusted }) => isTrusted)) {
      region.trusted = stripMarks(joinWords(words.map(({ text }) => text)));
      return undefined;
    }
    region.child = { index: ++this.#children, grounding: new Grounding(vocabulary, grammar, hints, this.#step) };
    const tokenWidth = isProse ? PROSE_TOKEN_WIDTH : DENSE_TOKEN_WIDTH;
    const expected = CHILD_OPENING + sum(words, ({ box, size }) => Math.max(1, widthOf(box) / size / tokenWidth));
    return {
      opening: grammar.forkOpening(region.name, region.box),
      drafters: this.#drafters,
      tolerance,
      steer: region.child.grounding.steer,
      stop: (tokens) => (this.isSound ? grammar.stopFork(tokens) : { ending: 'truncated', drop: 0 }),
      remaining: ({ length }) => Math.max(expected - length, OVERRUN * length),
    };
  }

  #area(box: Box): Box {
    return scaleBox(grow(box, SLACK / 3), ...this.#step);
  }

  /** The DocTags that a serial reading would be: the layout, with the content of each child that has ended. */
  #splice(branches: Branches): Written & { stretches: ChildStretch[] } {
    const { vocabulary, grammar, forkTokens } = this.#forking;
    const [layout] = branches;
    const parts: Written[] = [];
    const add = ({ tokens, confidences }: Written, from: number, to?: number): number =>
      parts.push({ tokens: tokens.slice(from, to), confidences: confidences.slice(from, to) });
    let from = 0;
    const stretches: ChildStretch[] = [];
    for (const region of this.#regions.filter(({ at }) => at <= layout.tokens.length)) {
      const { at, child, second } = region;
      add(layout, from, at);
      const start = sum(parts, ({ tokens }) => tokens.length);
      const content = child && branches[child.index];
      const end = content?.ending ? content.tokens.length - Number(!grammar.openElement(content.tokens)) : 0;
      if (second) add(second, 0);
      else if (content && end > CHILD_OPENING) add(content, CHILD_OPENING, end);
      else parts.push({ tokens: vocabulary.encode('>'), confidences: [1] });
      if (child)
        stretches.push({
          region,
          isTable: ELEMENTS.get(region.name) === 'table',
          from: start,
          to: start + parts[parts.length - 1].tokens.length,
        });
      from = at + forkTokens.length;
    }
    add(layout, from);
    return {
      stretches,
      tokens: parts.flatMap(({ tokens }) => tokens),
      confidences: parts.flatMap(({ confidences }) => confidences),
    };
  }

  #blocks(branches: Branches): Block[] {
    const { vocabulary, extent } = this.#forking;
    return toBlocks(vocabulary, this.#splice(branches), extent).map(({ block, isAt }): Block => {
      const { child, second, isUnsettled, trusted } = this.#regions.find(({ box }) => isAt(box)) ?? {};
      if (trusted !== undefined && block.kind !== 'table') return { ...block, text: trusted, flags: [] };
      if (!child || second) return block;
      const { ending } = branches[child.index];
      if (!ending) return { ...block, flags: [], isPending: true };
      return {
        ...block,
        flags: [
          ...block.flags,
          ...(isUnsettled ? [MAY_HAVE_STRAYED] : []),
          ...ENDING_FLAGS[child.grounding.overfull.length > 0 ? 'repetition' : ending],
        ],
      };
    });
  }
}

function countsOf({ branches, passes, drafters }: Decoding): DecodeCounts {
  return { tokens: 0, branches: branches.length, passes, drafters };
}
