// Reads regions from crops of their own. Each crop has its own prompt, and all of them share the decoder's passes.
import type { ReadOptions } from '../../api/options';
import type { Monitor } from '../../api/progress';
import type { Block } from '../../core/block';
import { grow, holdsCentreOf, widthOf, type Box } from '../../core/geometry';
import { addCounts, type DecodeCounts } from '../../core/page';
import { groupBy, sum } from '../../util/collections';
import { stopwatch } from '../../util/stopwatch';
import type { Network } from '../loading/network';
import type { BoxRequest, OpenPage, PageInput, Reading } from '../pageModel';
import type { TileEncoder } from '../vision/tileEncoder';
import { cutCrop, hintsInFrame, type Crop } from './crops';
import { pageReader, type GraniteParts } from './pageReader';
import { ONE_TILE, promptRows } from './prompt';

/** A second reading opens on a box that is smaller by this share of the tile, or it would only repeat the first. */
const SECOND_INSET = 0.02;
/** On a crop, the model often puts a formula in an array of one cell. */
const ONE_CELL = /^\\begin\{array\} ?\{[ lcr]*\}((?:(?!\\\\|&|\\(?:begin|end)\b).)*)\\end\{array\}$/s;

export type BoxReader = Omit<OpenPage, 'read'>;

/** Whatever box it is asked for, it reads its crop, and gives the block that box. */
export async function openCrop(
  granite: Omit<Network, 'tower'> & TileEncoder & GraniteParts,
  { raster, hints }: PageInput,
  crop: Crop,
  options: ReadOptions,
  monitor: Monitor,
): Promise<BoxReader> {
  const { encode, target, vocabulary, engine, backend } = granite;
  const { features, encoded, seconds } = await encode([cutCrop(raster, crop, backend.addon)], options.cache, monitor);
  const prefillTime = stopwatch();
  monitor.report({ stage: 'prefill' });
  const rows = promptRows(vocabulary, ONE_TILE, [features[0], features[0]], target, crop.instruction);
  const prefix = await engine.prefill(rows, monitor.signal);
  const side = widthOf(crop.frame);
  const reader = pageReader(granite, { prefix, hints: hintsInFrame(crop, hints), extent: [side, side] }, options);
  return {
    tiles: encoded,
    seconds: { vision: seconds, prefill: prefillTime() },
    close: () => prefix.close(),
    async readBoxes(requests, { signal, report }) {
      // The model was trained to give such a picture one box, around all of it.
      const framed = requests.map(({ kind, box }) => ({
        kind,
        box: grow([0, 0, side, side] as Box, box.join() === crop.box.join() ? 0 : -SECOND_INSET * side),
      }));
      const onPage = (block: Block): Block => ({
        ...withoutArray(block),
        box: requests[framed.findIndex(({ box }) => box === block.box)].box,
      });
      const reading = await reader.readBoxes(framed, {
        signal,
        report: (step) => report(step.stage === 'decode' ? { ...step, finished: step.finished?.map(onPage) } : step),
      });
      return { ...reading, blocks: reading.blocks.map(onPage) };
    },
  };
}

/** A request may have a slightly larger box than the crop was made for. */
export function isFor({ kind, box }: Crop, request: BoxRequest): boolean {
  return kind === request.kind && holdsCentreOf(box, request.box) && holdsCentreOf(request.box, box);
}

export function withoutArray(block: Block): Block {
  const cell = block.kind === 'formula' && ONE_CELL.exec(block.text.trim())?.[1].trim();
  return cell ? { ...block, text: cell } : block;
}

/** Reads each box with the reader at its index, all at once, as one reading. */
export async function readApart(
  boxes: readonly BoxRequest[],
  readers: readonly Pick<BoxReader, 'readBoxes'>[],
  { signal, report }: Monitor,
): Promise<Reading> {
  const time = stopwatch();
  const groups = [...groupBy(boxes.keys(), (at) => readers[at])];
  const progress = groups.map(() => ({ done: 0, finished: [] as Block[] }));
  const blocks: Block[] = [];
  const outcomes = await Promise.allSettled(
    groups.map(async ([reader, indices], group) => {
      const requests = indices.map((at) => boxes[at]);
      const reading = await reader.readBoxes(requests, {
        signal,
        report(step) {
          if (step.stage !== 'decode') return report(step);
          progress[group] = { done: step.done, finished: step.finished ?? progress[group].finished };
          const finished = step.finished && progress.flatMap((one) => one.finished);
          report({ ...step, done: sum(progress, ({ done }) => done), finished });
        },
      });
      indices.forEach((at, index) => (blocks[at] = reading.blocks[index]));
      return reading;
    }),
  );
  // A failure is passed on only once every reading has ended, since the prompts are then freed.
  const readings = outcomes.map((outcome) => {
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value;
  });
  return {
    ...readings.reduce<DecodeCounts>(addCounts, { tokens: 0, passes: 0, branches: 0, drafters: {} }),
    passes: Math.max(0, ...readings.map(({ passes }) => passes)),
    blocks,
    raw: readings.map(({ raw }) => raw).join('\n'),
    seconds: time(),
  };
}
