import { readFile } from 'node:fs/promises';
import { parse } from 'yaml';
import { readMetadata } from '../../../kernels/onnxSchema';
import type { Runtime, Session, Tensor } from '../../../kernels/runtime';
import { causeOf, Failure } from '../../document/failure';
import { heightOf, multiply, rotation, widthOf } from '../../document/geometry';
import type { LineReader } from '../../document/lineReader';
import { CHANNELS, type Raster } from '../../document/raster';
import { warp } from '../../document/warp';
import { decodeCtc } from './ctc';
import { stripsOf } from './detection';
import type { LineReaderFiles } from './files';

// Pixels.
const DETECTOR_STRIDE = 32;
const LINE_HEIGHT = 48;
const STEP_WIDTH = 8;
const LINE_WIDTHS = { least: 16, most: 4000 };

interface Scaling {
  mean: readonly number[];
  deviation: readonly number[];
}
const DETECTOR_SCALING: Scaling = { mean: [0.485, 0.456, 0.406], deviation: [0.229, 0.224, 0.225] };
const RECOGNISER_SCALING: Scaling = { mean: [0.5, 0.5, 0.5], deviation: [0.5, 0.5, 0.5] };

/** PP-OCRv6: a detector of lines, and a recogniser. */
export async function loadPpOcr(runtime: Runtime, files: LineReaderFiles, threads: number): Promise<LineReader> {
  const open = (path: string): Promise<Session> =>
    runtime.InferenceSession.create(path, {
      intraOpNumThreads: threads,
      logSeverityLevel: 4,
      // Every input has its own size, and an arena would keep the largest for good.
      enableMemPattern: false,
      enableCpuMemArena: false,
      extra: { session: { force_spinning_stop: '1' } },
    }).catch(unreadable(path));
  const [detector, recogniser] = [await open(files.detector), await open(files.recogniser)];
  const dictionary = await readDictionary(files).catch(unreadable(files.settings ?? files.recogniser));

  async function run(session: Session, image: Raster, scaling: Scaling): Promise<Tensor> {
    const input = new runtime.Tensor(toPlanes(image, scaling), [1, CHANNELS, image.height, image.width]);
    return (await session.run({ [session.inputNames[0]]: input }))[session.outputNames[0]];
  }

  return {
    async detect(page, area, scale) {
      const [width, height] = [widthOf(area), heightOf(area)].map(
        (side) => Math.ceil((side * scale) / DETECTOR_STRIDE) * DETECTOR_STRIDE,
      );
      const image = warp(page, width, height, [1 / scale, 0, 0, 1 / scale, area[0], area[1]]);
      const map = (await run(detector, image, DETECTOR_SCALING)).data as Float32Array;
      const values = new Uint8Array(map.length);
      for (let at = 0; at < map.length; at++) values[at] = 255 * map[at];
      return stripsOf({ width, height, values })
        .map(({ x, y, length, height, angle }) => {
          return {
            x: area[0] + x / scale,
            y: area[1] + y / scale,
            length: length / scale,
            height: height / scale,
            angle,
          };
        })
        .filter(({ x, y }) => x < area[2] && y < area[3]);
    },

    async read(page, { x, y, length, height, angle }, withoutColour = false) {
      const natural = Math.round((LINE_HEIGHT * length) / height / STEP_WIDTH) * STEP_WIDTH;
      const width = Math.min(LINE_WIDTHS.most, Math.max(LINE_WIDTHS.least, natural));
      const [a, b, c, d] = rotation(angle);
      const toPage = multiply(
        [a, b, c, d, x, y],
        [length / width, 0, 0, height / LINE_HEIGHT, -length / 2, -height / 2],
      );
      const image = warp(page, width, LINE_HEIGHT, toPage);
      if (withoutColour) keepBlack(image);
      const { data, dims } = await run(recogniser, image, RECOGNISER_SCALING);
      if (dims[2] !== dictionary.length + 2)
        throw new Failure('setup', `the dictionary does not belong to the line reader's ${files.recogniser}`);
      return decodeCtc(data as Float32Array, dictionary);
    },
  };
}

async function readDictionary({ recogniser, settings }: LineReaderFiles): Promise<string[]> {
  // The failsafe schema leaves entries such as 0 and ~ as text.
  const dictionary = settings
    ? (
        parse(await readFile(settings, 'utf8'), { schema: 'failsafe' }) as {
          PostProcess?: { character_dict?: string[] };
        }
      ).PostProcess?.character_dict
    : readMetadata(await readFile(recogniser))
        .get('character')
        ?.replace(/\n$/, '')
        .split('\n');
  if (!Array.isArray(dictionary)) throw new Error('it holds no dictionary');
  return dictionary;
}

function unreadable(path: string): (error: unknown) => never {
  return (error) => {
    throw new Failure('setup', `the line reader's ${path} could not be loaded: ${causeOf(error)}`);
  };
}

/** Blue, green and red planes. */
function toPlanes({ width, height, pixels }: Raster, { mean, deviation }: Scaling): Float32Array {
  const count = width * height;
  const planes = new Float32Array(CHANNELS * count);
  for (let plane = 0; plane < CHANNELS; plane++) {
    const levels = Float32Array.from({ length: 256 }, (_, value) => (value / 255 - mean[plane]) / deviation[plane]);
    for (let at = 0; at < count; at++) planes[plane * count + at] = levels[pixels[at * CHANNELS + 2 - plane]];
  }
  return planes;
}

/** Coloured ink is as light as paper in its own channel. */
function keepBlack({ pixels }: Raster): void {
  for (let at = 0; at < pixels.length; at += CHANNELS)
    pixels.fill(Math.max(pixels[at], pixels[at + 1], pixels[at + 2]), at, at + CHANNELS);
}
