import type { BranchRequest, Ending, Continuation } from '../../decode/branch';
import type { Drafter } from '../../decode/drafter';
import { ngramDrafter } from '../../decode/drafters/ngram';
import type { Prefix } from '../../decode/engine';
import type { Block } from '../../core/block';
import { runsOf, sum } from '../../util/collections';
import { areaOf } from '../../core/geometry';
import type { LayoutHints } from '../../core/layoutHints';
import type { ReadOptions } from '../../api/options';
import { addCounts, type DecodeCounts, type RegionKind } from '../../core/page';
import type { Monitor } from '../../api/progress';
import { stopwatch } from '../../util/stopwatch';
import { ENDING_FLAGS } from '../reading/flags';
import { placeRegions, type PageSize } from '../markup/labels';
import type { BoxRequest, OpenPage, Reading } from '../pageModel';
import { unsureOf, type Written } from '../reading/unsure';
import { spellOut, templateTokens, type Vocabulary } from '../reading/vocabulary';
import { contentDrafter, Drafts } from './drafts';
import type { Grammar } from './grammar';
import { instructionTokens, MAX_TOKENS, type Instruction } from './prompt';
import { contentBlock, forcedHeader, toBlocks, type WrittenRegion } from './regions';

const NOT_PROSE: readonly RegionKind[] = ['table', 'formula', 'code'];
/** A region may have `spare` tokens, and one more for so many of its pixels. No print is that dense, so a loop that counts ends early. */
const ROOM = { spare: 128, pixels: 20 };
// A rough length, which only decides which children draft. One that has outrun it is taken to have a share more to go.
const CHARACTERS_A_TOKEN = 3;
const OVERRUN = 0.15;

export interface Reader {
  vocabulary: Vocabulary;
  grammar: Grammar;
  mtp: Drafter;
}

export interface PrefilledPage {
  prefix: Pick<Prefix, 'decode'>;
  hints: LayoutHints;
  size: PageSize;
}

type Branches = readonly (Written & { ending?: Ending })[];

/** What stands in the place of a `<FORK>`: the child that has this index among the branches, the page's own text, or nothing. */
interface Fork {
  child?: number;
  trusted?: string;
}

export function pageReader(
  reader: Reader,
  { prefix, hints, size }: PrefilledPage,
  options: ReadOptions,
): Pick<OpenPage, 'read' | 'readBoxes'> {
  const { vocabulary, grammar, mtp } = reader;
  const analysed = new Drafts(hints, size);

  const drafting = (...own: Drafter[]): Pick<BranchRequest, 'drafters' | 'tolerance'> => ({
    tolerance: options.tolerance,
    drafters: [...own, ngramDrafter, mtp].filter(
      ({ name }) => options.decode !== 'serial' && options.drafters.some((wanted) => wanted === name),
    ),
  });

  function lastPlace(tokens: readonly number[]): BoxRequest | undefined {
    const header = grammar.lastHeader(tokens);
    return header && placeRegions([header], size).at(0);
  }

  /** `opening` ends in `<CHILD>`. */
  function contentRequest(opening: readonly number[], place: BoxRequest): BranchRequest {
    const expected = analysed.textOf(place);
    const length = opening.length + expected.length / CHARACTERS_A_TOKEN;
    return {
      ...drafting(contentDrafter(reader, () => expected, grammar.end)),
      opening,
      stop: grammar.stopContent,
      maxTokens: opening.length + Math.min(MAX_TOKENS, Math.ceil(ROOM.spare + areaOf(place.box) / ROOM.pixels)),
      remaining: expected === '' ? undefined : (tokens) => Math.max(length - tokens.length, OVERRUN * tokens.length),
    };
  }

  /** `blocksOf` is asked for all that is found so far, whenever a branch has started a region or has ended. */
  async function decode(
    requests: readonly BranchRequest[],
    monitor: Monitor,
    blocksOf: (branches: Branches) => Block[],
  ): Promise<Omit<DecodeCounts, 'tokens'> & { written: Branches; blocks: Block[]; seconds: number }> {
    const time = stopwatch();
    const forced = sum(requests, ({ opening }) => opening.length);
    let news = 0;
    const { branches, confidences, ...counts } = await prefix.decode(requests, monitor.signal, (live) => {
      const before = news;
      news =
        live.filter(({ ending }) => ending).length + live[0].tokens.filter((token) => token === grammar.block).length;
      const done = sum(live, ({ tokens }) => tokens.length) - forced;
      monitor.report({ stage: 'decode', done, finished: news === before ? undefined : blocksOf(live) });
    });
    const written = branches.map((branch, index) => ({ ...branch, confidences: confidences[index] }));
    return { ...counts, branches: written.length, written, blocks: blocksOf(written), seconds: time() };
  }

  /** One region's tokens, from its `<BLOCK>` or its `<CHILD>`. Without an `ending` it is still being read. */
  function regionOf(written: Written, ending: Ending | undefined): WrittenRegion {
    const content = written.tokens.indexOf(grammar.child);
    return {
      text: spellOut(
        vocabulary,
        written.tokens.filter((token) => !grammar.isControl(token)),
      ),
      ...(ending
        ? { flags: ENDING_FLAGS[ending], unsure: content < 0 ? [] : unsureOf(vocabulary, slice(written, content)) }
        : { flags: [], isPending: true }),
    };
  }

  async function readContents(boxes: readonly BoxRequest[], monitor: Monitor): Promise<Reading & { texts: string[] }> {
    const instruction = instructionTokens(vocabulary, 'forked');
    const requests = boxes.map((place) =>
      contentRequest([...instruction, ...templateTokens(vocabulary, forcedHeader(place, size))], place),
    );
    const contentOf = (branch: Branches[number], index: number): WrittenRegion =>
      regionOf(slice(branch, requests[index].opening.length - 1), branch.ending);
    const { written, ...reading } = await decode(requests, monitor, (branches) =>
      branches.flatMap((branch, index) => (branch.ending ? contentBlock(contentOf(branch, index), boxes[index]) : [])),
    );
    const outputs = written.map(({ tokens }) => tokens.slice(instruction.length));
    return {
      ...reading,
      texts: written.map((branch, index) => contentOf(branch, index).text),
      raw: spellOut(vocabulary, outputs.flat()),
      tokens: sum(outputs, ({ length }) => length),
    };
  }

  async function readPage(instruction: Instruction, drafts: Drafts, monitor: Monitor): Promise<Reading> {
    const opening = instructionTokens(vocabulary, instruction);
    /** By the place of the `<FORK>` among the parent's tokens. */
    const forks = new Map<number, Fork>();
    let children = 0;

    function continuation(tokens: readonly number[]): Continuation | undefined {
      if (tokens.at(-1) !== grammar.fork) return undefined;
      const place = lastPlace(tokens) ?? { kind: 'text', box: [0, 0, size.width, size.height] };
      if (place.kind === 'figure') return undefined;
      const words = NOT_PROSE.includes(place.kind) ? [] : analysed.wordsIn(place.box);
      const isTrusted = words.length > 0 && words.every((word) => word.isTrusted);
      forks.set(tokens.length - 1, isTrusted ? { trusted: analysed.textOf(place) } : { child: ++children });
      return isTrusted ? undefined : { forced: [], inherits: true, child: contentRequest([grammar.child], place) };
    }

    /** The parent's regions, with each child in the place of its `<FORK>`. */
    function splice(branches: Branches): { tokens: number[]; region: WrittenRegion }[] {
      const [parent] = branches;
      const places = [...parent.tokens.keys()].slice(opening.length);
      const runs = runsOf(places, (_, at) => parent.tokens[at] !== grammar.block);
      return runs.map((run) => {
        const { child, trusted } = run.map((at) => forks.get(at)).find(Boolean) ?? {};
        const parts = run.map((at) => branches[forks.get(at)?.child ?? -1] ?? slice(parent, at, at + 1));
        const tokens = parts
          .flatMap((part) => part.tokens)
          .map((token) => (token === grammar.fork ? grammar.child : token));
        const own = run === runs.at(-1) ? parent.ending : 'complete';
        const ending = child === undefined ? own : branches[child].ending;
        const region = regionOf({ tokens, confidences: parts.flatMap((part) => part.confidences) }, ending);
        const cutOff = own && own !== ending ? ENDING_FLAGS[own] : [];
        return { tokens, region: { ...region, trusted, flags: [...region.flags, ...cutOff] } };
      });
    }

    const expected = (tokens: readonly number[]): string => {
      const place = lastPlace(tokens);
      return place ? drafts.textOf(place) : '';
    };
    const request = {
      ...drafting(
        grammar.drafter(instruction === 'forked' ? grammar.fork : grammar.child),
        contentDrafter(reader, expected, grammar.block),
      ),
      opening,
      continuation,
      stop: grammar.stopPage,
      maxTokens: opening.length + MAX_TOKENS,
    };
    const { written, ...reading } = await decode([request], monitor, (branches) =>
      toBlocks(
        splice(branches).map(({ region }) => region),
        size,
      ),
    );
    const tokens = splice(written).flatMap((run) => run.tokens);
    return { ...reading, raw: spellOut(vocabulary, tokens), tokens: tokens.length };
  }

  /** HSD's two stages: the analysis's blocks side by side, and then the page in one branch, with their text as its draft. */
  async function readHierarchically(monitor: Monitor): Promise<Reading> {
    const boxes = hints.blocks.filter(({ kind }) => kind !== 'figure');
    const first = await readContents(boxes, monitor);
    const earlier = boxes.map(({ box }, index) => ({ box, text: first.texts[index] }));
    const page = await readPage('serial', new Drafts(hints, size, earlier), monitor);
    return { ...page, ...addCounts(first, page), tokens: page.tokens, seconds: first.seconds + page.seconds };
  }

  return {
    readBoxes: readContents,
    read(monitor) {
      if (options.decode === 'hierarchical') return readHierarchically(monitor);
      return readPage(
        options.decode === 'auto' || options.decode === 'forked' ? 'forked' : 'serial',
        analysed,
        monitor,
      );
    },
  };
}

function slice({ tokens, confidences }: Written, from: number, to?: number): Written {
  return { tokens: tokens.slice(from, to), confidences: confidences.slice(from, to) };
}
