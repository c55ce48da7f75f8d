// No prompt reads a given box of a page, so a region is read from its crop.
import type { ReadOptions } from '../../api/options';
import type { Monitor } from '../../api/progress';
import { textOf, type Block } from '../../core/block';
import { grow, scaleBox, shareInside, WHOLE_PAGE, type Box, type PageBox } from '../../core/geometry';
import { addCounts, type DecodeCounts } from '../../core/page';
import { sum } from '../../util/collections';
import { stopwatch } from '../../util/stopwatch';
import { parseRegion } from '../markup/markdown';
import type { BoxRequest, OpenPage, PageInput, Reading } from '../pageModel';
import { NOT_PREFILLED } from '../reading/chatReading';
import { ENDING_FLAGS } from '../reading/flags';
import { readHierarchically, type BoxesReading, type DraftedBlock } from '../reading/hierarchical';
import { cutOut } from '../vision/pictures';
import { asWritten, type ExpectedText } from './drafts';
import type { Answer, AnswerGenerator, PicturePrefix, Question } from './generator';
import { cleaned, parseItems } from './output';
import { cropPrompt, PROMPTS } from './prompts';
import { kindOf, toBlocks } from './toBlocks';

const MAX_TOKENS = { page: 16_384, crop: 8192 };
/** A crop has this many pixels around its box, so that no stroke is cut. */
const CROP_MARGIN = 3;
/** A block of the analysis's is a draft for a crop if this share of either lies in the other. */
const MIN_OVERLAP = 0.5;
const NO_COUNTS: DecodeCounts = { tokens: 0, passes: 0, branches: 0, drafters: {} };

export async function openPage(
  generator: AnswerGenerator,
  page: PageInput,
  options: ReadOptions,
  opening: Monitor,
): Promise<OpenPage> {
  const { raster, hints } = page;
  const onPicture = (box: Box): PageBox => scaleBox(box, 1 / raster.width, 1 / raster.height);
  const analysed = hints.blocks.filter(({ kind }) => kind !== 'figure');
  let whole = page.only ? undefined : await generator.prefill([raster], options, opening);

  function questionFor({ kind, box }: BoxRequest): Question {
    const expected = analysed
      .filter((block) => Math.max(shareInside(box, block.box), shareInside(block.box, box)) > MIN_OVERLAP)
      .map((block) => ({ text: asWritten(block), box: WHOLE_PAGE }));
    return { prompt: cropPrompt(kind), maxTokens: MAX_TOKENS.crop, expected };
  }

  async function readBoxes(boxes: readonly BoxRequest[], { signal, report }: Monitor): Promise<BoxesReading> {
    const time = stopwatch();
    const blocks: Block[] = [];
    const answers: Answer[] = [];
    const written = boxes.map(() => 0);
    const show = (finished?: Block[]): void => report({ stage: 'decode', done: sum(written, Number), finished });
    // To the user, a crop's encoding is part of the reading, so every step is reported as decoding.
    const monitorFor = (at: number): Monitor => ({
      signal,
      report(step) {
        if (step.stage === 'decode') written[at] = step.done;
        show();
      },
    });
    const readCrop = async (crop: PicturePrefix, at: number): Promise<void> => {
      const { kind, box } = boxes[at];
      answers[at] = await crop.ask(questionFor(boxes[at]), monitorFor(at));
      const block: Block = { ...parseRegion(kind, cleaned(answers[at].text)), box, reader: 'model' };
      [blocks[at]] = withDoubts([block], answers[at]);
      show(blocks.flat());
    };

    let counts = NO_COUNTS;
    for (let first = 0; first < boxes.length; first += generator.maxPrefixes) {
      const crops: PicturePrefix[] = [];
      try {
        for (const { box } of boxes.slice(first, first + generator.maxPrefixes))
          crops.push(await generator.prefill([cutOut(raster, grow(box, CROP_MARGIN))], options, monitorFor(first)));
        // No crop may be closed while another still decodes.
        for (const outcome of await Promise.allSettled(crops.map((crop, at) => readCrop(crop, first + at))))
          if (outcome.status === 'rejected') throw outcome.reason;
      } finally {
        for (const crop of crops) crop.close();
      }
      // The crops of one batch share their passes.
      const batch = answers.slice(first);
      const passes = counts.passes + Math.max(...batch.map((answer) => answer.passes));
      counts = { ...batch.reduce(addCounts, counts), passes };
    }
    const texts = answers.map(({ text }) => text);
    return { ...counts, blocks, texts, raw: texts.join('\n'), seconds: time() };
  }

  async function readWhole(expected: readonly ExpectedText[], monitor: Monitor): Promise<Reading> {
    const time = stopwatch();
    const blocksOf = (text: string): Block[] => {
      const closed = parseItems(text).filter(({ box }, at, { length }) => box && at < length - 1);
      return toBlocks(closed, page);
    };
    const answer = await whole!.ask({ prompt: PROMPTS.page, maxTokens: MAX_TOKENS.page, expected, blocksOf }, monitor);
    const blocks = withDoubts(toBlocks(parseItems(answer.text), page), answer);
    return { ...addCounts(NO_COUNTS, answer), blocks, raw: answer.text, seconds: time() };
  }

  function readSerially(drafts: DraftedBlock[], monitor: Monitor): Promise<Reading> {
    const expected = drafts.map(({ written, box }) => ({ text: cleaned(written), box: onPicture(box) }));
    return readWhole(expected, monitor);
  }

  /** The model can't fork, so it is asked for the layout alone, and then for the crop of each region. */
  async function readByLayout(monitor: Monitor): Promise<Reading> {
    const time = stopwatch();
    const question = { prompt: PROMPTS.layout, maxTokens: MAX_TOKENS.page, isMostlyBoxes: true };
    const layout = await whole!.ask(question, monitor);
    const regions = parseItems(layout.text).flatMap((item) =>
      item.box ? { kind: kindOf(item), box: scaleBox(item.box, raster.width, raster.height) } : [],
    );
    const withText = regions.filter(({ kind }) => kind !== 'figure');
    const crops = await readBoxes(withText, monitor);
    const blocks = regions.map(({ kind, box }): Block =>
      kind === 'figure' ? { kind, box, text: '', rows: [], flags: [], reader: 'model' } : crops.blocks.shift()!,
    );
    blocks.at(-1)?.flags.push(...ENDING_FLAGS[layout.ending]);
    return { ...addCounts(layout, crops), blocks, raw: [layout.text, ...crops.texts].join('\n'), seconds: time() };
  }

  async function read(monitor: Monitor): Promise<Reading> {
    whole ??= await generator.prefill([raster], options, monitor);
    if (options.decode === 'forked') return readByLayout(monitor);
    if (options.decode === 'hierarchical' && generator.takesDrafts)
      return readHierarchically({ readBoxes, readSerially }, hints, monitor);
    const expected = analysed.map((block) => ({ text: asWritten(block), box: onPicture(block.box) }));
    return readWhole(expected, monitor);
  }

  const { tiles, seconds } = whole ?? NOT_PREFILLED;
  return { tiles, seconds, read, readBoxes, close: () => whole?.close() };
}

/** Gives each block its unsure words, and the last one a flag for the way the answer ended. */
function withDoubts(blocks: readonly Block[], { ending, unsure }: Answer): Block[] {
  return blocks.map((block, at) => ({
    ...block,
    flags: [...block.flags, ...(at === blocks.length - 1 ? ENDING_FLAGS[ending] : [])],
    unsure: unsure?.filter(({ text }) => ` ${textOf(block)} `.includes(` ${text} `)),
  }));
}
