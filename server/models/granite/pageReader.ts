import type { BranchRequest, Ending } from '../../decode/branch';
import type { Drafter } from '../../decode/drafter';
import { ngramDrafter } from '../../decode/drafters/ngram';
import { textDrafter } from '../../decode/drafters/text';
import type { Engine } from '../../decode/engine';
import type { Block } from '../../document/block';
import { sum } from '../../document/collections';
import { scaleBox, type Box } from '../../document/geometry';
import type { Guide } from '../../document/guide';
import { DRAFTER_NAMES, type DrafterName, type ReadOptions } from '../../document/options';
import { addCounts, type Flag, type RegionKind } from '../../document/page';
import type { Watch } from '../../document/progress';
import { stopwatch } from '../../stopwatch';
import type { BoxRequest, OpenPage, Reading } from '../pageModel';
import { spellOut, splitAtTags, type Vocabulary } from '../vocabulary';
import { ELEMENTS, GRID } from './elements';
import { Grammar } from './grammar';
import { Grounding } from './grounding';
import { parseDocTags } from './parseDocTags';
import { fieldFinder } from './textFields';
import { unsureWords } from './unsureWords';

const ENDING_FLAGS: Record<Ending, Flag[]> = {
  complete: [],
  repetition: [{ code: 'repetition', message: 'The model began to repeat itself here, and was stopped.' }],
  truncated: [{ code: 'truncated', message: 'The model stopped here before it had finished.' }],
};
const NO_GUIDE: Guide = { lines: [], graphics: [], blocks: [] };

export interface GridPage {
  /** Without it, the model is neither grounded nor given the page's text as a draft. */
  guide?: Guide;
  /** The size of the model's whole grid, in the page's pixels. It is larger than a page that was padded. */
  extent: readonly [width: number, height: number];
}

/** Reads the page whose prefix `engine` holds. */
export function pageReader(
  engine: Pick<Engine, 'decode'>,
  vocabulary: Vocabulary,
  { guide, extent }: GridPage,
  options: ReadOptions,
): Pick<OpenPage, 'read' | 'readBoxes'> {
  const grammar = new Grammar(vocabulary);
  const step = [extent[0] / GRID, extent[1] / GRID] as const;

  function draftersWith(readings: Block[]): Drafter[] {
    const available: Record<DrafterName, Drafter> = {
      grammar: grammar.drafter,
      text: textDrafter(
        fieldFinder(vocabulary, grammar, { guide: guide ?? NO_GUIDE, readings, step }),
        vocabulary.encode,
      ),
      ngram: ngramDrafter,
    };
    return DRAFTER_NAMES.filter((name) => options.decode !== 'serial' && options.drafters.includes(name)).map(
      (name) => available[name],
    );
  }

  function toBlocks(tokens: number[], confidences: number[], ending: Ending, overfull: readonly Box[]): Block[] {
    const unsure = unsureWords(vocabulary, tokens, confidences);
    const blocks = parseDocTags(splitAtTags(vocabulary, tokens)).map((block): Block => {
      const numbers = block.box.map((side) => Math.round(side * GRID)).join();
      const looped = overfull.some((box) => box.join() === numbers) ? ENDING_FLAGS.repetition : [];
      return {
        ...block,
        box: scaleBox(block.box, ...extent),
        flags: [...block.flags, ...looped],
        unsure: unsure.get(numbers),
      };
    });
    blocks.at(-1)?.flags.push(...ENDING_FLAGS[ending]);
    return blocks;
  }

  async function decode(
    requests: Pick<BranchRequest, 'opening' | 'stop'>[],
    readings: Block[],
    watch: Watch,
    boxes?: readonly BoxRequest[],
  ): Promise<Omit<Reading, 'blocks'> & { byBranch: Block[][] }> {
    const time = stopwatch();
    const drafters = draftersWith(readings);
    const groundings = requests.map(() => guide && new Grounding(vocabulary, grammar, guide, step));
    let closed = 0;
    const report: Parameters<Engine['decode']>[2] = (live) => {
      const done = sum(live, ({ tokens }) => tokens.length);
      const lengths = live.map(({ tokens, ending }) => (ending ? tokens.length : grammar.closedLength(tokens)));
      const before = closed;
      closed = sum(lengths, (length) => length);
      if (closed === before) return watch.report({ stage: 'decode', done });
      const finished = live.flatMap(({ tokens }, index) =>
        toBlocks(tokens.slice(0, lengths[index]), [], 'complete', []).map((block) => ({
          ...block,
          box: boxes?.[index].box ?? block.box,
        })),
      );
      watch.report({ stage: 'decode', done, finished });
    };
    const { branches, confidences, ...counts } = await engine.decode(
      requests.map((request, index) => ({
        ...request,
        drafters,
        tolerance: options.tolerance,
        steer: groundings[index]?.steer,
      })),
      watch.signal,
      report,
    );
    return {
      ...counts,
      byBranch: branches.map(({ tokens, ending }, index) =>
        toBlocks(tokens, confidences[index], ending, groundings[index]?.overfull ?? []),
      ),
      raw: branches.map(({ tokens }) => spellOut(vocabulary, tokens)).join('\n'),
      tokens: sum(branches, ({ tokens }) => tokens.length),
      branches: branches.length,
      seconds: time(),
    };
  }

  async function readBoxes(boxes: readonly BoxRequest[], watch: Watch): Promise<Reading> {
    const requests = boxes.map(({ kind, box }) => {
      const locations = scaleBox(box, 1 / step[0], 1 / step[1]).map((side) =>
        Math.min(GRID, Math.max(0, Math.round(side))),
      );
      return { opening: grammar.forkOpening(elementName(kind), locations), stop: grammar.stopFork };
    });
    const { byBranch, ...reading } = await decode(requests, [], watch, boxes);
    const blocks = byBranch.map((found, index): Block => ({
      ...(found.at(0) ?? { kind: 'text', text: '', reader: 'model' }),
      box: boxes[index].box,
      flags: found.flatMap(({ flags }) => flags),
    }));
    return { ...reading, blocks };
  }

  async function read(watch: Watch): Promise<Reading> {
    const boxes =
      options.decode === 'hierarchical' ? (guide?.blocks ?? []).filter(({ kind }) => kind !== 'figure') : [];
    const regions = boxes.length > 0 ? await readBoxes(boxes, watch) : undefined;
    const request = { opening: [vocabulary.tag('<doctag>')], stop: grammar.stopPage };
    const { byBranch, ...page } = await decode([request], regions?.blocks ?? [], watch);
    const both = regions && {
      ...addCounts(regions, page),
      tokens: page.tokens,
      seconds: regions.seconds + page.seconds,
    };
    return { ...page, ...both, blocks: byBranch[0] };
  }

  return { read, readBoxes };
}

function elementName(kind: RegionKind): string {
  return [...ELEMENTS].find(([, elementKind]) => elementKind === kind)![0];
}
