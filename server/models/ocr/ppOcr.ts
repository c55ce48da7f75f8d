import { readFile } from 'node:fs/promises';
import { parse } from 'yaml';
import { splitRows } from '../../../kernels/linear';
import { openSession, type Runtime, type Session, type Tensor } from '../../../kernels/onnx/runtime';
import { readMetadata, withTopValues } from '../../../kernels/onnx/schema';
import { causeOf, Failure } from '../../util/failure';
import { heightOf, multiply, rotation, widthOf } from '../../core/geometry';
import type { OcrEngine, ReadCharacter } from '../../image/ocr';
import { CHANNELS, type Raster } from '../../image/raster';
import { warp } from '../../image/warp';
import { DETECTOR_STRIDE, mapInBands } from './bands';
import { batchedByWidth } from './batches';
import { decodeCtc, TOP_CLASSES } from './ctc';
import { lineBoxesOf } from './detection';
import type { OcrModelFiles } from './files';

// The recogniser takes lines of this height and these widths, in pixels, and gives a step for every `STEP_WIDTH`.
const LINE_HEIGHT = 48;
const STEP_WIDTH = 8;
const LINE_WIDTHS = { least: 16, most: 4000 };
/** A line is narrowed by up to this factor, to a width that others share. Padding would let them change its reading. */
const WIDTH_RATIO = 1.06;

interface Scaling {
  mean: readonly number[];
  deviation: readonly number[];
}
const DETECTOR_SCALING: Scaling = { mean: [0.485, 0.456, 0.406], deviation: [0.229, 0.224, 0.225] };
const RECOGNISER_SCALING: Scaling = { mean: [0.5, 0.5, 0.5], deviation: [0.5, 0.5, 0.5] };

/** PP-OCRv6: a detector of lines, and a recogniser. */
export async function loadPpOcr(runtime: Runtime, files: OcrModelFiles, threads: number): Promise<OcrEngine> {
  // These graphs are not fused by hand. Every input has its own size, so an arena would keep growing.
  const open = (model: Uint8Array): Promise<Session> =>
    openSession(runtime, model, threads, { graphOptimizationLevel: 'all', enableCpuMemArena: false });
  const detector = await readFile(files.detector).then(open).catch(unreadable(files.detector));
  // All the scores of a page would be 500 MB to copy.
  const recogniser = await readFile(files.recogniser)
    .then((model) => open(withTopValues(model, TOP_CLASSES)))
    .catch(unreadable(files.recogniser));
  const dictionary = await readDictionary(files).catch(unreadable(files.settings ?? files.recogniser));

  function feed(session: Session, images: readonly Raster[], scaling: Scaling): Record<string, Tensor> {
    const [{ width, height, pixels }] = images;
    const planes = new Float32Array(images.length * pixels.length);
    images.forEach((image, at) => toPlanes(image, scaling, planes.subarray(at * pixels.length)));
    return { [session.inputNames[0]]: new runtime.Tensor(planes, [images.length, CHANNELS, height, width]) };
  }

  const blank = new Uint8Array(LINE_WIDTHS.least * LINE_HEIGHT * CHANNELS);
  const tried = await recogniser.run(
    feed(recogniser, [{ width: LINE_WIDTHS.least, height: LINE_HEIGHT, pixels: blank }], RECOGNISER_SCALING),
  );
  if (tried[recogniser.outputNames[0]].dims[2] !== dictionary.length + 2)
    throw new Failure('setup', `the dictionary does not belong to the line reader's ${files.recogniser}`);

  const recognise = batchedByWidth(async (lines: Raster[]): Promise<ReadCharacter[][]> => {
    const top = await recogniser.run(feed(recogniser, lines, RECOGNISER_SCALING), ['topIndices', 'topValues']);
    const classes = Array.from(top.topIndices.data as BigInt64Array, Number);
    const size = classes.length / lines.length;
    return splitRows(top.topValues.data as Float32Array, size).map((probabilities, at) =>
      decodeCtc(classes.slice(at * size, (at + 1) * size), probabilities, dictionary),
    );
  });

  return {
    async detect(page, area, scale) {
      const [width, height] = [widthOf(area), heightOf(area)].map(
        (side) => Math.ceil((side * scale) / DETECTOR_STRIDE) * DETECTOR_STRIDE,
      );
      const map = await mapInBands(width, height, async (band) => {
        const [left, top] = [area[0] + band.left / scale, area[1] + band.top / scale];
        const image = warp(page, band.width, band.height, [1 / scale, 0, 0, 1 / scale, left, top]);
        const outputs = await detector.run(feed(detector, [image], DETECTOR_SCALING));
        return outputs[detector.outputNames[0]].data as Float32Array;
      });
      return lineBoxesOf(map)
        .map(({ x, y, length, height, angle }) => ({
          x: area[0] + x / scale,
          y: area[1] + y / scale,
          length: length / scale,
          height: height / scale,
          angle,
        }))
        .filter(({ x, y }) => x < area[2] && y < area[3]);
    },

    read(page, { x, y, length, height, angle }, withoutColour = false) {
      const natural = Math.min(LINE_WIDTHS.most, Math.max(LINE_WIDTHS.least, (LINE_HEIGHT * length) / height));
      const shared = WIDTH_RATIO ** Math.floor(Math.log(natural) / Math.log(WIDTH_RATIO));
      const width = Math.round(shared / STEP_WIDTH) * STEP_WIDTH;
      const [a, b, c, d] = rotation(angle);
      const toPage = multiply(
        [a, b, c, d, x, y],
        [length / width, 0, 0, height / LINE_HEIGHT, -length / 2, -height / 2],
      );
      const image = warp(page, width, LINE_HEIGHT, toPage);
      if (withoutColour) keepBlack(image);
      return recognise(image);
    },
  };
}

async function readDictionary({ recogniser, settings }: OcrModelFiles): Promise<string[]> {
  type Settings = { PostProcess?: { character_dict?: string[] } };
  const file = await readFile(settings ?? recogniser);
  // The failsafe schema leaves entries such as 0 and ~ as text.
  const dictionary = settings
    ? (parse(file.toString(), { schema: 'failsafe' }) as Settings).PostProcess?.character_dict
    : readMetadata(file).get('character')?.replace(/\n$/, '').split('\n');
  if (!Array.isArray(dictionary)) throw new Error('it holds no dictionary');
  return dictionary;
}

function unreadable(path: string): (error: unknown) => never {
  return (error) => {
    throw new Failure('setup', `the line reader's ${path} could not be loaded: ${causeOf(error)}`);
  };
}

/** The networks take a blue, a green and a red plane, in that order. */
function toPlanes({ width, height, pixels }: Raster, { mean, deviation }: Scaling, planes: Float32Array): void {
  const count = width * height;
  for (let plane = 0; plane < CHANNELS; plane++) {
    const levels = Float32Array.from({ length: 256 }, (_, value) => (value / 255 - mean[plane]) / deviation[plane]);
    for (let at = 0; at < count; at++) planes[plane * count + at] = levels[pixels[at * CHANNELS + 2 - plane]];
  }
}

/** Coloured ink is as light as paper in its own channel. */
function keepBlack({ pixels }: Raster): void {
  for (let at = 0; at < pixels.length; at += CHANNELS)
    pixels.fill(Math.max(pixels[at], pixels[at + 1], pixels[at + 2]), at, at + CHANNELS);
}
