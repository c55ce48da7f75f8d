import type { DraftNetwork } from '../../../kernels/onnx/dflashSession';
import type { ReadOptions } from '../../api/options';
import type { Monitor } from '../../api/progress';
import type { Block } from '../../core/block';
import type { Box } from '../../core/geometry';
import type { LayoutHints } from '../../core/layoutHints';
import type { BranchRequest } from '../../decode/branch';
import type { Drafter } from '../../decode/drafter';
import { dflashDrafter } from '../../decode/drafters/dflash';
import { ngramDrafter } from '../../decode/drafters/ngram';
import { textDrafter } from '../../decode/drafters/text';
import type { Prefix } from '../../decode/engine';
import { sum } from '../../util/collections';
import type { BoxRequest, OpenPage, Reading } from '../pageModel';
import { allowedDrafters, decodeBranches, type DecodedBranch } from '../reading/branches';
import { ENDING_FLAGS } from '../reading/flags';
import { readForked } from '../reading/forkDriver';
import { readHierarchically, withCostsOf, type BoxesReading } from '../reading/hierarchical';
import { spellOut, type Vocabulary } from '../reading/vocabulary';
import { sideGuesser } from './boxGuesses';
import { elementName, locationsOf, stepOf, type Extent } from './elements';
import { DocTagsForks, forkingPays } from './forkedReading';
import { Grammar } from './grammar';
import { Grounding } from './grounding';
import { fieldFinder } from './textFields';
import { blockOfFork, toBlocks } from './toBlocks';

const NO_HINTS: LayoutHints = { lines: [], graphics: [], blocks: [] };

export interface GridPage {
  prefix: Pick<Prefix, 'decode'>;
  /** Without hints, the model is neither grounded nor given the page's text as a draft. */
  hints?: LayoutHints;
  extent: Extent;
}

export interface GraniteParts {
  vocabulary: Vocabulary;
  /** These stand for a region's content in the layout branch. Pagefork trains them and the drafter, so the bare model lacks both. */
  forkTokens?: readonly number[];
  dflash?: DraftNetwork;
}

export function pageReader(
  { vocabulary, forkTokens, dflash }: GraniteParts,
  { prefix, hints, extent }: GridPage,
  options: ReadOptions,
): Pick<OpenPage, 'read' | 'readBoxes'> {
  const { decode: mode, tolerance } = options;
  const grammar = new Grammar(vocabulary);
  const step = stepOf(extent);

  function draftersWith(readings: Block[], ofGrammar = grammar.drafter): Drafter[] {
    const findField = fieldFinder(vocabulary, grammar, { hints: hints ?? NO_HINTS, readings, step });
    const text = textDrafter(findField, vocabulary.encode);
    return allowedDrafters([ofGrammar, text, ngramDrafter, dflash && dflashDrafter(dflash)], options);
  }

  function blocksOf(branch: DecodedBranch, overfull: readonly Box[] = []): Block[] {
    const blocks = toBlocks(vocabulary, branch, extent).map(({ block, isAt }) => ({
      ...block,
      flags: [...block.flags, ...(overfull.some(isAt) ? ENDING_FLAGS.repetition : [])],
    }));
    blocks.at(-1)?.flags.push(...ENDING_FLAGS[branch.ending ?? 'complete']);
    return blocks;
  }

  /** Each request is one branch, which gives any number of blocks. With a `box`, they are shown there meanwhile. */
  async function decode(
    requests: (Pick<BranchRequest, 'opening' | 'stop'> & { box?: Box })[],
    drafts: Block[],
    monitor: Monitor,
  ): Promise<Omit<BoxesReading, 'blocks'> & { byBranch: Block[][] }> {
    // Beside forks, the rows of guessed numbers cost more than the passes that they save.
    const drafters = draftersWith(drafts, grammar.drafterWith(hints && sideGuesser(hints, step)));
    const groundings = requests.map(() => hints && new Grounding(vocabulary, grammar, hints, step));
    const closedLength = ({ tokens, ending }: DecodedBranch): number =>
      ending ? tokens.length : grammar.closedLength(tokens);
    const closedBlocks = (branch: DecodedBranch, at: number): Block[] =>
      blocksOf({ tokens: branch.tokens.slice(0, closedLength(branch)), confidences: [] }).map((block) => ({
        ...block,
        box: requests[at].box ?? block.box,
      }));
    const { written, ...costs } = await decodeBranches(
      prefix,
      requests.map((request, at) => ({ ...request, drafters, tolerance, steer: groundings[at]?.steer })),
      monitor,
      { milestones: (live) => sum(live, closedLength), blocksOf: (live) => live.flatMap(closedBlocks) },
    );
    const texts = written.map(({ tokens }) => spellOut(vocabulary, tokens));
    const byBranch = written.map((branch, at) => blocksOf(branch, groundings[at]?.overfull));
    return { ...costs, byBranch, texts, raw: texts.join('\n'), tokens: sum(written, ({ tokens }) => tokens.length) };
  }

  async function readBoxes(boxes: readonly BoxRequest[], monitor: Monitor): Promise<BoxesReading> {
    const requests = boxes.map(({ kind, box }) => ({
      opening: grammar.forkOpening(elementName(kind), locationsOf(box, extent)),
      stop: grammar.stopFork,
      box,
    }));
    const { byBranch, ...reading } = await decode(requests, [], monitor);
    return { ...reading, blocks: byBranch.map((found, at) => blockOfFork(found, boxes[at].box)) };
  }

  async function readSerially(drafts: Block[], monitor: Monitor): Promise<Reading> {
    const request = { opening: [vocabulary.tag('<doctag>')], stop: grammar.stopPage };
    const { byBranch, ...reading } = await decode([request], drafts, monitor);
    return { ...reading, blocks: byBranch[0] };
  }

  async function read(monitor: Monitor): Promise<Reading> {
    if (hints && mode === 'hierarchical') return readHierarchically({ readBoxes, readSerially }, hints, monitor);
    const isForked = hints && forkTokens && (mode === 'forked' || (mode === 'auto' && forkingPays(hints)));
    if (!isForked) return readSerially([], monitor);
    const page = { prefix, vocabulary, grammar, forkTokens, hints, extent, tolerance, draftersWith };
    const forks = new DocTagsForks(page);
    const forked = await readForked(forks, page, monitor);
    return forks.isAbandoned ? withCostsOf(forked, await readSerially([], monitor)) : forked;
  }

  return { read, readBoxes };
}
