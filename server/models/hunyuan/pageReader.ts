// No prompt reads a given box of a page, so a region is read from its crop.
import { textOf, type Block } from '../../core/block';
import { sum } from '../../util/collections';
import { grow, scaleBox, shareInside, WHOLE_PAGE, type Box } from '../../core/geometry';
import type { ReadOptions } from '../../api/options';
import { addCounts, type DecodeCounts } from '../../core/page';
import type { Monitor } from '../../api/progress';
import { stopwatch } from '../../util/stopwatch';
import { ENDING_FLAGS } from '../reading/flags';
import { parseRegion } from '../markup/markdown';
import type { BoxRequest, OpenPage, PageInput, Reading } from '../pageModel';
import { cutOut } from '../vision/pictures';
import { asWritten, type Expected } from './drafts';
import { cleaned, parseItems } from './output';
import { cropPrompt, PROMPTS } from './prompts';
import type { Answer, Speaker, View } from './speaker';
import { kindOf, toBlocks } from './toBlocks';

const MAX_TOKENS = { page: 16_384, crop: 8192 };
/** Pixels around a box, so that no stroke is cut. */
const CROP_MARGIN = 3;
const NO_COUNTS: DecodeCounts = { tokens: 0, passes: 0, branches: 0, drafters: {} };

export async function openPage(
  speaker: Speaker,
  page: PageInput,
  options: ReadOptions,
  monitor: Monitor,
): Promise<OpenPage> {
  const { raster, hints } = page;
  const onPicture = (box: Box): Box => scaleBox(box, 1 / raster.width, 1 / raster.height);
  const analysed = hints.blocks.filter(({ kind }) => kind !== 'figure');
  let view = page.only ? undefined : await speaker.look([raster], options, monitor);

  async function readCrops(
    boxes: readonly BoxRequest[],
    { signal, report }: Monitor,
  ): Promise<Reading & { texts: string[] }> {
    const time = stopwatch();
    const [blocks, answers, written]: [Block[], Answer[], number[]] = [[], [], boxes.map(() => 0)];
    const show = (finished?: Block[]): void =>
      report({ stage: 'decode', done: sum(written, (done) => done), finished });
    const readCrop = async (crop: View, at: number): Promise<void> => {
      const { kind, box } = boxes[at];
      const inside = analysed.filter((block) => shareInside(box, block.box) > 0.5 || shareInside(block.box, box) > 0.5);
      const expected = inside.map((block) => ({ text: asWritten(block), box: WHOLE_PAGE }));
      const answer = (answers[at] = await crop.ask(
        { prompt: cropPrompt(kind), maxTokens: MAX_TOKENS.crop, expected },
        {
          signal,
          report(step) {
            if (step.stage === 'decode') written[at] = step.done;
            show();
          },
        },
      ));
      [blocks[at]] = judged([{ ...parseRegion(kind, cleaned(answer.text)), box, reader: 'model' }], answer);
      show(blocks.flat());
    };

    let counts = NO_COUNTS;
    for (let first = 0; first < boxes.length; first += speaker.maxViews) {
      const crops: View[] = [];
      try {
        // To the user, a crop's encoding is part of the reading.
        for (const { box } of boxes.slice(first, first + speaker.maxViews))
          crops.push(
            await speaker.look([cutOut(raster, grow(box, CROP_MARGIN))], options, { signal, report: () => show() }),
          );
        // None may be closed while another still decodes.
        for (const outcome of await Promise.allSettled(crops.map((crop, at) => readCrop(crop, first + at))))
          if (outcome.status === 'rejected') throw outcome.reason;
      } finally {
        for (const crop of crops) crop.close();
      }
      const together = answers.slice(first);
      const passes = counts.passes + Math.max(...together.map((answer) => answer.passes));
      counts = { ...together.reduce(addCounts, counts), passes };
    }
    const texts = answers.map(({ text }) => text);
    return { ...counts, blocks, texts, raw: texts.join('\n'), seconds: time() };
  }

  async function readWhole(whole: View, expected: readonly Expected[], own: Monitor): Promise<Reading> {
    const time = stopwatch();
    const answer = await whole.ask(
      { prompt: PROMPTS.page, maxTokens: MAX_TOKENS.page, expected },
      own,
      (text, done) => {
        const closed = parseItems(text)
          .slice(0, -1)
          .filter(({ box }) => box);
        own.report({ stage: 'decode', done, finished: toBlocks(closed, page) });
      },
    );
    const blocks = judged(toBlocks(parseItems(answer.text), page), answer);
    return { ...addCounts(NO_COUNTS, answer), blocks, raw: answer.text, seconds: time() };
  }

  /** HSD: the crops verify the analysis's text, and the page verifies theirs. */
  async function readHierarchically(whole: View, own: Monitor): Promise<Reading> {
    const crops = await readCrops(analysed, own);
    const expected = crops.texts.map((text, at) => ({ text: cleaned(text), box: onPicture(analysed[at].box) }));
    const reading = await readWhole(whole, expected, own);
    return {
      ...reading,
      ...addCounts(crops, reading),
      tokens: reading.tokens,
      seconds: crops.seconds + reading.seconds,
    };
  }

  /** The layout alone, and then the crop of each region. */
  async function readForked(whole: View, own: Monitor): Promise<Reading> {
    const time = stopwatch();
    const layout = await whole.ask({ prompt: PROMPTS.layout, maxTokens: MAX_TOKENS.page, isMostlyBoxes: true }, own);
    const regions = parseItems(layout.text).flatMap((item) =>
      item.box ? { kind: kindOf(item), box: scaleBox(item.box, raster.width, raster.height) } : [],
    );
    const crops = await readCrops(
      regions.filter(({ kind }) => kind !== 'figure'),
      own,
    );
    const blocks = regions.map(({ kind, box }): Block =>
      kind === 'figure' ? { kind, box, text: '', rows: [], flags: [], reader: 'model' } : crops.blocks.shift()!,
    );
    blocks.at(-1)?.flags.push(...ENDING_FLAGS[layout.ending]);
    return { ...addCounts(layout, crops), blocks, raw: [layout.text, ...crops.texts].join('\n'), seconds: time() };
  }

  return {
    tiles: view?.tiles ?? 0,
    seconds: view?.seconds ?? { vision: 0, prefill: 0 },
    async read(own) {
      view ??= await speaker.look([raster], options, own);
      if (options.decode === 'forked') return readForked(view, own);
      if (options.decode === 'hierarchical' && speaker.takesDrafts) return readHierarchically(view, own);
      return readWhole(
        view,
        analysed.map((block) => ({ text: asWritten(block), box: onPicture(block.box) })),
        own,
      );
    },
    readBoxes: readCrops,
    close: () => view?.close(),
  };
}

/** With the model's doubts about each, and the reason why the last one ends. */
function judged(blocks: readonly Block[], { ending, unsure }: Answer): Block[] {
  return blocks.map((block, at) => ({
    ...block,
    flags: [...block.flags, ...(at === blocks.length - 1 ? ENDING_FLAGS[ending] : [])],
    unsure: unsure?.filter(({ text }) => ` ${textOf(block)} `.includes(` ${text} `)),
  }));
}
