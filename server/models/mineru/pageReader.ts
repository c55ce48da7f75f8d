// Layout, then crops. A crop has a prompt of its own, and sees nothing else of the page.
import type { Addon } from '../../../kernels/native/addon';
import type { ReadOptions } from '../../api/options';
import type { Monitor } from '../../api/progress';
import type { Block } from '../../core/block';
import type { Diffused } from '../../decode/diffusion';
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

/** Their blocks share passes. Each holds a prompt in the cache, so this bounds its memory. */
const CROPS_AT_ONCE = 3;

export interface MineruParts {
  vocabulary: Vocabulary;
  addon?: Addon;
  prompt(picture: Raster, task: Task, monitor: Monitor): Promise<Prompt>;
}

export async function openPage(
  reader: MineruParts,
  { raster, only }: PageInput,
  options: ReadOptions,
  opening: Monitor,
): Promise<OpenPage> {
  const threshold = options.decode === 'serial' ? 1 : options.diffusionThreshold;
  const promptLayout = (monitor: Monitor): Promise<Prompt> =>
    reader.prompt(layoutPicture(raster, reader.addon), 'layout', monitor);
  let unread = only ? undefined : await promptLayout(opening);
  return {
    tiles: unread ? 1 : 0,
    seconds: unread?.seconds ?? { vision: 0, prefill: 0 },
    async read(monitor) {
      const [reading, prompt] = [new PageReading(reader, raster, threshold, monitor), unread];
      unread = undefined;
      return reading.ofPage(prompt ?? (await promptLayout(monitor)));
    },
    readBoxes: (boxes, monitor) =>
      new PageReading(reader, raster, threshold, monitor).ofRegions(
        boxes.map((request) => ({ ...request, quarterTurns: 0 })),
      ),
    close: () => unread?.close(),
  };
}

/** One call's answers, with its counts and its progress. */
class PageReading {
  readonly #reader: MineruParts;
  readonly #raster: Raster;
  readonly #threshold: number;
  readonly #monitor: Monitor;
  readonly #time = stopwatch();
  /** In the order of their regions, after the layout's. A figure leaves a hole. */
  readonly #answers: Diffused[] = [];
  #passes = 0;
  #lastPass: object | undefined;

  constructor(reader: MineruParts, raster: Raster, threshold: number, monitor: Monitor) {
    this.#reader = reader;
    this.#raster = raster;
    this.#threshold = threshold;
    this.#monitor = monitor;
  }

  async ofPage(layout: Prompt): Promise<Reading> {
    const regionsIn = ({ tokens }: Diffused): LayoutRegion[] =>
      parseLayout(spellOut(this.#reader.vocabulary, tokens), this.#raster);
    const answer = await this.#answer(layout, 0, (sofar) => this.#report(regionsIn(sofar).map(unread)));
    const reading = await this.ofRegions(regionsIn(answer), true);
    reading.blocks.at(-1)?.flags.push(...ENDING_FLAGS[answer.ending]);
    return reading;
  }

  /** With `showsPending`, progress also has the regions that are still being read. */
  async ofRegions(regions: readonly LayoutRegion[], showsPending = false): Promise<Reading> {
    const blocks = regions.map(unread);
    const waiting = [...regions.keys()].filter((at) => blocks[at].isPending);
    const readWaiting = async (): Promise<void> => {
      for (let at = waiting.shift(); at !== undefined; at = waiting.shift()) {
        blocks[at] = await this.#readCrop(regions[at], 1 + at).catch((error: unknown) => {
          waiting.length = 0;
          throw error;
        });
        this.#report(blocks.filter(({ isPending }) => showsPending || !isPending));
      }
    };
    // All have freed their prompts before a fault is passed on.
    for (const outcome of await Promise.allSettled(Array.from({ length: CROPS_AT_ONCE }, readWaiting)))
      if (outcome.status === 'rejected') throw outcome.reason;
    const answers = this.#answers.flat();
    return {
      blocks,
      raw: answers.map(({ tokens }) => spellOut(this.#reader.vocabulary, tokens)).join('\n'),
      tiles: regions.filter(({ kind }) => kind !== 'figure').length,
      tokens: this.#tokens,
      passes: this.#passes,
      branches: answers.length,
      drafters: {},
      seconds: this.#time(),
    };
  }

  get #tokens(): number {
    return sum(this.#answers.flat(), ({ tokens }) => tokens.length);
  }

  async #readCrop(region: LayoutRegion, place: number): Promise<Block> {
    const [{ vocabulary, addon }, { kind, box }] = [this.#reader, region];
    const task = kind === 'table' || kind === 'formula' ? kind : 'text';
    // To the user, a crop's encoding is part of the reading.
    const monitor = { signal: this.#monitor.signal, report: () => this.#report() };
    const answer = await this.#answer(
      await this.#reader.prompt(cropPicture(this.#raster, region, addon), task, monitor),
      place,
    );
    const content = parseContent(kind, spellOut(vocabulary, answer.tokens));
    const flags = [...content.flags, ...ENDING_FLAGS[answer.ending]];
    return { ...content, box, flags, reader: 'model', unsure: unsureOf(vocabulary, answer) };
  }

  /** It closes the prompt. */
  #answer(prompt: Prompt, place: number, onBlock?: (sofar: Diffused) => void): Promise<Required<Diffused>> {
    let length = 0;
    return prompt
      .answer(this.#threshold, this.#monitor.signal, (sofar, pass) => {
        if (pass !== this.#lastPass) this.#passes++;
        this.#lastPass = pass;
        this.#answers[place] = sofar;
        if (onBlock && sofar.tokens.length !== length) onBlock(sofar);
        else this.#report();
        length = sofar.tokens.length;
      })
      .finally(() => prompt.close());
  }

  #report(finished?: Block[]): void {
    this.#monitor.report({ stage: 'decode', done: this.#tokens, finished });
  }
}

/** A figure needs no reading. */
function unread({ kind, box }: LayoutRegion): Block {
  const content = parseContent(kind, '');
  return { ...content, box, reader: 'model', ...(kind !== 'figure' && { isPending: true }) };
}
