// The model finds a page's layout first, and then reads each region from its crop, which sees nothing else of the page.
import type { Addon } from '../../../kernels/native/addon';
import type { ReadOptions } from '../../api/options';
import type { Monitor } from '../../api/progress';
import type { Block } from '../../core/block';
import type { Diffused, OnDiffusion } from '../../decode/diffusion';
import type { Raster } from '../../image/raster';
import { sum } from '../../util/collections';
import { stopwatch } from '../../util/stopwatch';
import type { OpenPage, PageInput, Reading } from '../pageModel';
import { ENDING_FLAGS } from '../reading/flags';
import { unsureOf } from '../reading/unsure';
import { spellOut, type Vocabulary } from '../reading/vocabulary';
import { parseContent } from './content';
import { parseLayout, type LayoutRegion } from './layout';
import type { Prompt, Task } from './network';
import { cropPicture, layoutPicture } from './pictures';

/** The crops that are open together share passes. Each holds a prompt in the cache, so this bounds its memory. */
const CROPS_AT_ONCE = 3;

export interface MineruParts {
  vocabulary: Vocabulary;
  addon?: Addon;
  prompt(picture: Raster, task: Task, monitor: Monitor): Promise<Prompt>;
}

export async function openPage(
  parts: MineruParts,
  { raster, only }: PageInput,
  options: ReadOptions,
  opening: Monitor,
): Promise<OpenPage> {
  const threshold = options.decode === 'serial' ? 1 : options.diffusionThreshold;
  const promptLayout = (monitor: Monitor): Promise<Prompt> =>
    parts.prompt(layoutPicture(raster, parts.addon), 'layout', monitor);
  let unused = only ? undefined : await promptLayout(opening);
  return {
    tiles: unused ? 1 : 0,
    seconds: unused?.seconds ?? { vision: 0, prefill: 0 },
    async read(monitor) {
      const { readPage } = startReading(parts, raster, threshold, monitor);
      const prompt = unused;
      unused = undefined;
      return readPage(prompt ?? (await promptLayout(monitor)));
    },
    readBoxes: (boxes, monitor) =>
      startReading(parts, raster, threshold, monitor).readRegions(boxes.map((box) => ({ ...box, quarterTurns: 0 }))),
    close: () => unused?.close(),
  };
}

/** Holds one call's answers, with its counts and its progress. */
function startReading(
  parts: MineruParts,
  raster: Raster,
  threshold: number,
  { signal, report }: Monitor,
): { readPage: (layout: Prompt) => Promise<Reading>; readRegions: (regions: LayoutRegion[]) => Promise<Reading> } {
  const { vocabulary, addon } = parts;
  const time = stopwatch();
  // The layout's answer comes first, and then one for each region. A figure leaves a hole.
  const answers: Diffused[] = [];
  let passes = 0;
  let lastPass: object | undefined;
  const countTokens = (): number => sum(answers.flat(), ({ tokens }) => tokens.length);
  const show = (finished?: Block[]): void => report({ stage: 'decode', done: countTokens(), finished });

  /** `found` is asked for the blocks to show whenever the answer has grown. The prompt is closed afterwards. */
  function answer(prompt: Prompt, at: number, found?: (soFar: Diffused) => Block[]): Promise<Required<Diffused>> {
    let length = 0;
    const onPass: OnDiffusion = (soFar, pass) => {
      if (pass !== lastPass) passes++;
      lastPass = pass;
      answers[at] = soFar;
      show(soFar.tokens.length === length ? undefined : found?.(soFar));
      length = soFar.tokens.length;
    };
    return prompt.answer(threshold, signal, onPass).finally(() => prompt.close());
  }

  async function readCrop(region: LayoutRegion, at: number): Promise<Block> {
    const { kind, box } = region;
    const task = kind === 'table' || kind === 'formula' ? kind : 'text';
    // To the user, a crop's encoding is part of the reading.
    const prompt = await parts.prompt(cropPicture(raster, region, addon), task, { signal, report: () => show() });
    const written = await answer(prompt, 1 + at);
    const content = parseContent(kind, spellOut(vocabulary, written.tokens));
    const flags = [...content.flags, ...ENDING_FLAGS[written.ending]];
    return { ...content, box, flags, reader: 'model', unsure: unsureOf(vocabulary, written) };
  }

  /** With `showsPending`, progress also has the regions that are still being read. */
  async function readRegions(regions: readonly LayoutRegion[], showsPending = false): Promise<Reading> {
    const blocks = regions.map(pendingBlock);
    const waiting = [...regions.keys()].filter((at) => blocks[at].isPending);
    const tiles = waiting.length;
    const readWaiting = async (): Promise<void> => {
      for (let at = waiting.shift(); at !== undefined; at = waiting.shift()) {
        blocks[at] = await readCrop(regions[at], at).catch((error: unknown) => {
          waiting.length = 0;
          throw error;
        });
        show(blocks.filter(({ isPending }) => showsPending || !isPending));
      }
    };
    // Every crop has freed its prompt before a fault is passed on.
    for (const outcome of await Promise.allSettled(Array.from({ length: CROPS_AT_ONCE }, readWaiting)))
      if (outcome.status === 'rejected') throw outcome.reason;
    const texts = answers.flat().map(({ tokens }) => spellOut(vocabulary, tokens));
    const counts = { tokens: countTokens(), passes, branches: texts.length, drafters: {} };
    return { ...counts, blocks, tiles, raw: texts.join('\n'), seconds: time() };
  }

  async function readPage(prompt: Prompt): Promise<Reading> {
    const regionsIn = ({ tokens }: Diffused): LayoutRegion[] => parseLayout(spellOut(vocabulary, tokens), raster);
    const layout = await answer(prompt, 0, (soFar) => regionsIn(soFar).map(pendingBlock));
    const reading = await readRegions(regionsIn(layout), true);
    reading.blocks.at(-1)?.flags.push(...ENDING_FLAGS[layout.ending]);
    return reading;
  }

  return { readPage, readRegions };
}

/** A figure needs no reading, so it is never pending. */
function pendingBlock({ kind, box }: LayoutRegion): Block {
  return { ...parseContent(kind, ''), box, reader: 'model', ...(kind !== 'figure' && { isPending: true }) };
}
