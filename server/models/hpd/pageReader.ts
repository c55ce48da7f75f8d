import type { ReadOptions } from '../../api/options';
import type { Monitor } from '../../api/progress';
import type { Block } from '../../core/block';
import { areaOf } from '../../core/geometry';
import type { LayoutHints } from '../../core/layoutHints';
import type { RegionKind } from '../../core/page';
import type { BranchRequest, Ending } from '../../decode/branch';
import type { Drafter } from '../../decode/drafter';
import { ngramDrafter } from '../../decode/drafters/ngram';
import type { Prefix } from '../../decode/engine';
import { runsOf } from '../../util/collections';
import { placeRegions, type PageSize } from '../markup/labels';
import type { BoxRequest, OpenPage, Reading } from '../pageModel';
import { allowedDrafters, countEnded, decodeBranches, remainingOf, type DecodedBranch } from '../reading/branches';
import { ENDING_FLAGS } from '../reading/flags';
import { readForked, type ForkGrammar, type ForkPoint, type SplicedPage } from '../reading/forkDriver';
import { readHierarchically, type BoxesReading, type DraftedBlock } from '../reading/hierarchical';
import { sliceTokens, unsureOf, type ScoredTokens } from '../reading/unsure';
import { spellOut, templateTokens, type Vocabulary } from '../reading/vocabulary';
import { areaAround, contentDrafter, expectedText } from './drafts';
import type { Grammar } from './grammar';
import { instructionTokens, MAX_TOKENS, type Instruction } from './prompt';
import { contentBlock, forcedHeader, toBlocks, type WrittenRegion } from './regions';

const STRUCTURED: readonly RegionKind[] = ['table', 'formula', 'code'];
/** A region may have `spare` tokens, and one more for every `pixels`. No print is that dense, so this ends a loop. */
const ROOM = { spare: 128, pixels: 20 };
/** This rough length only decides which children draft. */
const CHARACTERS_A_TOKEN = 3;

export interface HpdParts {
  vocabulary: Vocabulary;
  grammar: Grammar;
  mtp: Drafter;
}

export interface PrefilledPage {
  prefix: Pick<Prefix, 'decode'>;
  hints: LayoutHints;
  size: PageSize;
}

type Region = ForkPoint & { place: BoxRequest };

export function pageReader(
  parts: HpdParts,
  { prefix, hints, size }: PrefilledPage,
  options: ReadOptions,
): Pick<OpenPage, 'read' | 'readBoxes'> {
  const { vocabulary, grammar, mtp } = parts;

  const drafting = (...drafters: Drafter[]): Pick<BranchRequest, 'drafters' | 'tolerance'> => ({
    tolerance: options.tolerance,
    drafters: allowedDrafters([...drafters, ngramDrafter, mtp], options),
  });

  function lastPlace(tokens: readonly number[]): BoxRequest | undefined {
    const header = grammar.lastHeader(tokens);
    return header && placeRegions([header], size).at(0);
  }

  /** `opening` ends in `<CHILD>`. */
  function contentRequest(opening: readonly number[], place: BoxRequest): BranchRequest {
    const expected = expectedText(place, { hints, size });
    return {
      ...drafting(contentDrafter(parts, () => expected, grammar.end)),
      opening,
      stop: grammar.stopContent,
      maxTokens: opening.length + Math.min(MAX_TOKENS, Math.ceil(ROOM.spare + areaOf(place.box) / ROOM.pixels)),
      remaining: expected === '' ? undefined : remainingOf(opening.length + expected.length / CHARACTERS_A_TOKEN),
    };
  }

  /** Reads one region's tokens, which start at its `<BLOCK>` or its `<CHILD>`. */
  function regionOf(written: ScoredTokens, ending: Ending | undefined): WrittenRegion {
    const plain = written.tokens.filter((token) => !grammar.isControl(token));
    const text = spellOut(vocabulary, plain);
    if (!ending) return { text, flags: [], isPending: true };
    const content = written.tokens.indexOf(grammar.child);
    const unsure = content < 0 ? [] : unsureOf(vocabulary, sliceTokens(written, content));
    return { text, flags: ENDING_FLAGS[ending], unsure };
  }

  async function readBoxes(boxes: readonly BoxRequest[], monitor: Monitor): Promise<BoxesReading> {
    const instruction = instructionTokens(vocabulary, 'forked');
    const requests = boxes.map((place) =>
      contentRequest([...instruction, ...templateTokens(vocabulary, forcedHeader(place, size))], place),
    );
    const contentOf = (branch: DecodedBranch, at: number): WrittenRegion =>
      regionOf(sliceTokens(branch, requests[at].opening.length - 1), branch.ending);
    const blocksOf = (branches: readonly DecodedBranch[]): Block[] =>
      branches.flatMap((branch, at) => (branch.ending ? contentBlock(contentOf(branch, at), boxes[at]) : []));
    const { written, ...costs } = await decodeBranches(prefix, requests, monitor, { milestones: countEnded, blocksOf });
    const output = written.flatMap(({ tokens }) => tokens.slice(instruction.length));
    const texts = written.map((branch, at) => contentOf(branch, at).text);
    return { ...costs, blocks: blocksOf(written), texts, raw: spellOut(vocabulary, output), tokens: output.length };
  }

  function regionAt(tokens: readonly number[]): Region {
    const place = lastPlace(tokens) ?? { kind: 'text', box: [0, 0, size.width, size.height] };
    const content = place.kind === 'figure' ? 'picture' : STRUCTURED.includes(place.kind) ? 'structured' : 'prose';
    return { at: tokens.length - 1, area: areaAround(place.box, size), content, place };
  }

  /** Cuts a page before each `<BLOCK>`. The last region also gets a flag for the way the layout branch ended. */
  function regionsOf(page: SplicedPage<Region>): WrittenRegion[] {
    return runsOf([...page.tokens.keys()], (_, at) => page.tokens[at] !== grammar.block).map((run) => {
      const end = run[0] + run.length;
      const { child, trusted } = page.regions.find(({ from }) => from >= run[0] && from < end) ?? {};
      const layoutEnding = end === page.tokens.length ? page.ending : 'complete';
      const ending = child ? child.ending : layoutEnding;
      const region = regionOf(sliceTokens(page, run[0], end), ending);
      const cutOff = layoutEnding && layoutEnding !== ending ? ENDING_FLAGS[layoutEnding] : [];
      return { ...region, trusted, flags: [...region.flags, ...cutOff] };
    });
  }

  /** The instruction decides whether the model forks, so a serial reading is a layout that has no forks. */
  function readPage(instruction: Instruction, drafts: DraftedBlock[], monitor: Monitor): Promise<Reading> {
    const opening = instructionTokens(vocabulary, instruction);
    const expected = (tokens: readonly number[]): string => {
      const place = lastPlace(tokens);
      return place ? expectedText(place, { hints, size }, drafts) : '';
    };
    const opener = instruction === 'forked' ? grammar.fork : grammar.child;
    const forks: ForkGrammar<Region> = {
      promptLength: opening.length,
      forkLength: 1,
      layout: (fork) => ({
        ...drafting(grammar.drafter(opener), contentDrafter(parts, expected, grammar.block)),
        opening,
        stop: grammar.stopPage,
        maxTokens: opening.length + MAX_TOKENS,
        continuation(tokens) {
          const child = tokens.at(-1) === grammar.fork ? fork(regionAt(tokens)) : undefined;
          return child && { forced: [], inherits: true, child };
        },
      }),
      child: ({ place }) => contentRequest([grammar.child], place),
      countRegions: (tokens) => tokens.filter((token) => token === grammar.block).length,
      contentOf: (_, child) => child ?? { tokens: [grammar.child], confidences: [1] },
      blocksOf: (page) => toBlocks(regionsOf(page), size),
    };
    return readForked(forks, { prefix, vocabulary, hints }, monitor);
  }

  const readSerially = (drafts: DraftedBlock[], monitor: Monitor): Promise<Reading> =>
    readPage('serial', drafts, monitor);

  function read(monitor: Monitor): Promise<Reading> {
    const { decode: mode } = options;
    if (mode === 'hierarchical') return readHierarchically({ readBoxes, readSerially }, hints, monitor);
    return readPage(mode === 'auto' || mode === 'forked' ? 'forked' : 'serial', [], monitor);
  }

  return { read, readBoxes };
}
