import type { BranchRequest, Ending } from '../../decode/branch';
import type { OnPass } from '../../decode/branches';
import type { Drafter } from '../../decode/drafter';
import { ngramDrafter } from '../../decode/drafters/ngram';
import { textDrafter } from '../../decode/drafters/text';
import type { Prefix } from '../../decode/engine';
import type { Block } from '../../core/block';
import { sum } from '../../util/collections';
import type { Box } from '../../core/geometry';
import type { LayoutHints } from '../../core/layoutHints';
import { DRAFTER_NAMES, type DrafterName, type ReadOptions } from '../../api/options';
import { addCounts } from '../../core/page';
import type { Monitor } from '../../api/progress';
import { stopwatch } from '../../util/stopwatch';
import { ENDING_FLAGS } from '../reading/flags';
import type { BoxRequest, OpenPage, Reading } from '../pageModel';
import type { Written } from '../reading/unsure';
import { spellOut, type Vocabulary } from '../reading/vocabulary';
import { elementName, GRID, locationsOf } from './elements';
import { ForkedReading, forkingPays } from './forkedReading';
import { Grammar } from './grammar';
import { Grounding } from './grounding';
import { fieldFinder } from './textFields';
import { blockOfFork, toBlocks } from './toBlocks';

const NO_GUIDE: LayoutHints = { lines: [], graphics: [], blocks: [] };

export interface GridPage {
  prefix: Pick<Prefix, 'decode'>;
  /** Without it, the model is neither grounded nor given the page's text as a draft. */
  hints?: LayoutHints;
  /** The size of the model's whole grid, in the page's pixels. It is larger than a page that was padded. */
  extent: readonly [width: number, height: number];
}

export interface Reader {
  vocabulary: Vocabulary;
  /** The trained parts, which the bare model lacks. */
  forkTokens?: readonly number[];
  dflash?: Drafter;
}

export function pageReader(
  { vocabulary, forkTokens, dflash }: Reader,
  { prefix, hints, extent }: GridPage,
  options: ReadOptions,
): Pick<OpenPage, 'read' | 'readBoxes'> {
  const grammar = new Grammar(vocabulary);
  const step = [extent[0] / GRID, extent[1] / GRID] as const;

  function draftersWith(readings: Block[]): Drafter[] {
    const available: Partial<Record<DrafterName, Drafter>> = {
      grammar: grammar.drafter,
      text: textDrafter(
        fieldFinder(vocabulary, grammar, { hints: hints ?? NO_GUIDE, readings, step }),
        vocabulary.encode,
      ),
      ngram: ngramDrafter,
      dflash,
    };
    return DRAFTER_NAMES.filter((name) => options.decode !== 'serial' && options.drafters.includes(name)).flatMap(
      (name) => available[name] ?? [],
    );
  }

  function blocksOf(written: Written, ending: Ending, overfull: readonly Box[]): Block[] {
    const blocks = toBlocks(vocabulary, written, extent).map(({ block, isAt }) => ({
      ...block,
      flags: [...block.flags, ...(overfull.some(isAt) ? ENDING_FLAGS.repetition : [])],
    }));
    blocks.at(-1)?.flags.push(...ENDING_FLAGS[ending]);
    return blocks;
  }

  async function decode(
    requests: Pick<BranchRequest, 'opening' | 'stop'>[],
    readings: Block[],
    monitor: Monitor,
    boxes?: readonly BoxRequest[],
  ): Promise<Omit<Reading, 'blocks'> & { byBranch: Block[][] }> {
    const time = stopwatch();
    const drafters = draftersWith(readings);
    const groundings = requests.map(() => hints && new Grounding(vocabulary, grammar, hints, step));
    let closed = 0;
    const report: OnPass = (live) => {
      const done = sum(live, ({ tokens }) => tokens.length);
      const lengths = live.map(({ tokens, ending }) => (ending ? tokens.length : grammar.closedLength(tokens)));
      const before = closed;
      closed = sum(lengths, (length) => length);
      if (closed === before) return monitor.report({ stage: 'decode', done });
      const finished = live.flatMap(({ tokens }, index) =>
        blocksOf({ tokens: tokens.slice(0, lengths[index]), confidences: [] }, 'complete', []).map((block) => ({
          ...block,
          box: boxes?.[index].box ?? block.box,
        })),
      );
      monitor.report({ stage: 'decode', done, finished });
    };
    const { branches, confidences, ...counts } = await prefix.decode(
      requests.map((request, index) => ({
        ...request,
        drafters,
        tolerance: options.tolerance,
        steer: groundings[index]?.steer,
      })),
      monitor.signal,
      report,
    );
    return {
      ...counts,
      byBranch: branches.map(({ tokens, ending }, index) =>
        blocksOf({ tokens, confidences: confidences[index] }, ending, groundings[index]?.overfull ?? []),
      ),
      raw: branches.map(({ tokens }) => spellOut(vocabulary, tokens)).join('\n'),
      tokens: sum(branches, ({ tokens }) => tokens.length),
      branches: branches.length,
      seconds: time(),
    };
  }

  async function readBoxes(boxes: readonly BoxRequest[], monitor: Monitor): Promise<Reading> {
    const requests = boxes.map(({ kind, box }) => ({
      opening: grammar.forkOpening(elementName(kind), locationsOf(box, extent)),
      stop: grammar.stopFork,
    }));
    const { byBranch, ...reading } = await decode(requests, [], monitor, boxes);
    return { ...reading, blocks: byBranch.map((found, index) => blockOfFork(found, boxes[index].box)) };
  }

  /** One branch reads the whole page. The blocks of an `earlier` reading are its draft, and the costs add up. */
  async function readSerially(monitor: Monitor, earlier?: Reading): Promise<Reading> {
    const request = { opening: [vocabulary.tag('<doctag>')], stop: grammar.stopPage };
    const { byBranch, ...page } = await decode([request], earlier?.blocks ?? [], monitor);
    const both = earlier && {
      ...addCounts(earlier, page),
      tokens: page.tokens,
      seconds: earlier.seconds + page.seconds,
    };
    return { ...page, ...both, blocks: byBranch[0] };
  }

  async function read(monitor: Monitor): Promise<Reading> {
    const { decode: mode, tolerance } = options;
    if (hints && forkTokens && (mode === 'forked' || (mode === 'auto' && forkingPays(hints)))) {
      const forked = new ForkedReading({
        prefix,
        vocabulary,
        grammar,
        forkTokens,
        hints,
        extent,
        tolerance,
        draftersWith,
      });
      const reading = await forked.read(monitor);
      return forked.isSound ? reading : readSerially(monitor, { ...reading, blocks: [] });
    }
    const boxes = mode === 'hierarchical' ? (hints?.blocks ?? []).filter(({ kind }) => kind !== 'figure') : [];
    return readSerially(monitor, boxes.length > 0 ? await readBoxes(boxes, monitor) : undefined);
  }

  return { read, readBoxes };
}
