import type { BranchRequest, Ending } from '../../decode/branch';
import type { Drafter } from '../../decode/drafter';
import { ngramDrafter } from '../../decode/drafters/ngram';
import { textDrafter } from '../../decode/drafters/text';
import type { Engine } from '../../decode/engine';
import { omission, type Block } from '../../document/block';
import { scaleBox } from '../../document/geometry';
import { DRAFTER_NAMES, type DrafterName, type ReadOptions } from '../../document/options';
import type { Flag, RegionKind } from '../../document/page';
import type { TextRun } from '../../document/pageImage';
import type { Watch } from '../../document/progress';
import { stopwatch } from '../../stopwatch';
import type { OpenPage, Reading } from '../pageModel';
import { spellOut, splitAtTags, type Vocabulary } from '../vocabulary';
import { ELEMENTS, GRID } from './elements';
import { Grammar } from './grammar';
import { parseDocTags } from './parseDocTags';
import { fieldFinder } from './textFields';
import type { Tiling } from './tiles';

const ENDING_FLAGS: Record<Ending, Flag[]> = {
  complete: [],
  repetition: [
    {
      code: 'repetition',
      message: 'The model began to repeat itself here and was stopped. What follows may be missing.',
    },
  ],
  truncated: [
    { code: 'truncated', message: 'The model stopped here before it had finished. What follows may be missing.' },
  ],
};

/** Reads the page whose prefix `engine` holds. */
export function pageReader(
  engine: Pick<Engine, 'decode'>,
  vocabulary: Vocabulary,
  { text, filled: [x, y] }: { text: readonly TextRun[]; filled: Tiling['filled'] },
  options: ReadOptions,
): Pick<OpenPage, 'read' | 'readBoxes'> {
  const grammar = new Grammar(vocabulary);
  const runs = text.map((run) => ({ ...run, box: scaleBox(run.box, x, y) }));
  const available: Record<DrafterName, Drafter> = {
    grammar: grammar.drafter,
    text: textDrafter(fieldFinder(vocabulary, grammar, runs), vocabulary.encode),
    ngram: ngramDrafter,
  };
  const drafters = DRAFTER_NAMES.filter((name) => options.decode !== 'serial' && options.drafters.includes(name)).map(
    (name) => available[name],
  );

  function toBlocks(tokens: number[], ending: Ending): Block[] {
    const blocks = parseDocTags(splitAtTags(vocabulary, tokens)).map((block) => ({
      ...block,
      box: scaleBox(block.box, 1 / x, 1 / y),
    }));
    if (blocks.length === 0) blocks.push(omission('The model read nothing here.'));
    blocks[blocks.length - 1].flags.push(...ENDING_FLAGS[ending]);
    return blocks;
  }

  async function decode(
    requests: BranchRequest[],
    watch: Watch,
  ): Promise<Omit<Reading, 'blocks'> & { byBranch: Block[][] }> {
    const time = stopwatch();
    const {
      branches,
      passes,
      drafters: counts,
    } = await engine.decode(requests, watch.signal, (done) => watch.report({ stage: 'decode', done }));
    return {
      byBranch: branches.map(({ tokens, ending }) => toBlocks(tokens, ending)),
      raw: branches.map(({ tokens }) => spellOut(vocabulary, tokens)).join('\n'),
      tokens: branches.reduce((count, { tokens }) => count + tokens.length, 0),
      passes,
      branches: branches.length,
      drafters: counts,
      seconds: time(),
    };
  }

  return {
    async read(watch) {
      const { byBranch, ...reading } = await decode(
        [{ opening: [vocabulary.tag('<doctag>')], stop: grammar.stopPage, drafters }],
        watch,
      );
      return { ...reading, blocks: byBranch[0] };
    },
    async readBoxes(boxes, watch) {
      const requests = boxes.map(({ kind, box }) => {
        const locations = scaleBox(box, x, y).map((side) => Math.round(side * GRID));
        return { opening: grammar.forkOpening(elementName(kind), locations), stop: grammar.stopFork, drafters };
      });
      const { byBranch, ...reading } = await decode(requests, watch);
      const blocks = byBranch.map((found, index) => ({
        ...found[0],
        box: boxes[index].box,
        flags: found.flatMap(({ flags }) => flags),
      }));
      return { ...reading, blocks };
    },
  };
}

function elementName(kind: RegionKind): string {
  return [...ELEMENTS].find(([, elementKind]) => elementKind === kind)![0];
}
