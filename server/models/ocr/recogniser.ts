import { readFile } from 'node:fs/promises';
import { splitRows } from '../../../kernels/linear';
import { readMetadata, withTopValues } from '../../../kernels/onnx/schema';
import { multiply, rotation } from '../../core/geometry';
import type { OcrEngine, ReadCharacter } from '../../image/ocr';
import { CHANNELS, type Raster } from '../../image/raster';
import { warp } from '../../image/warp';
import { Failure } from '../../util/failure';
import { batchedByWidth } from './batches';
import { decodeCtc, TOP_CLASSES } from './ctc';
import { dictionaryIn } from './dictionary';
import type { RecogniserFiles } from './files';
import { feedOf, levelsOf, openNetwork, unreadable, type Host } from './networks';

// The recogniser takes lines of this height and these widths, in pixels, and gives a step for every `STEP_WIDTH`.
const LINE_HEIGHT = 48;
const STEP_WIDTH = 8;
const LINE_WIDTHS = { least: 16, most: 4000 };
/** A line is narrowed by up to this factor, to a width that others share. Padding would let them change its reading. */
const WIDTH_RATIO = 1.06;
const LEVELS = levelsOf([0.5, 0.5, 0.5], [0.5, 0.5, 0.5]);

export interface Recogniser {
  read: OcrEngine['read'];
  /** The characters that it can give, besides the space. */
  dictionary: readonly string[];
}

export async function loadRecogniser(host: Host, files: RecogniserFiles): Promise<Recogniser> {
  // All the scores of a page would be 500 MB to copy.
  const session = await readFile(files.network)
    .then((model) => openNetwork(host, withTopValues(model, TOP_CLASSES)))
    .catch(unreadable(files.network));
  const dictionary = await readDictionary(files).catch(unreadable(files.settings ?? files.network));

  const blank = new Uint8Array(LINE_WIDTHS.least * LINE_HEIGHT * CHANNELS);
  const tried = await session.run(
    feedOf(host, session, [{ width: LINE_WIDTHS.least, height: LINE_HEIGHT, pixels: blank }], LEVELS),
  );
  if (tried[session.outputNames[0]].dims[2] !== dictionary.length + 2)
    throw new Failure('setup', `the dictionary does not belong to the line reader's ${files.network}`);

  const recognise = batchedByWidth(async (lines: Raster[]): Promise<ReadCharacter[][]> => {
    const top = await session.run(feedOf(host, session, lines, LEVELS), ['topIndices', 'topValues']);
    const classes = Array.from(top.topIndices.data as BigInt64Array, Number);
    const size = classes.length / lines.length;
    return splitRows(top.topValues.data as Float32Array, size).map((probabilities, at) =>
      decodeCtc(classes.slice(at * size, (at + 1) * size), probabilities, dictionary),
    );
  });

  return {
    dictionary,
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

async function readDictionary({ network, settings }: RecogniserFiles): Promise<string[]> {
  const file = await readFile(settings ?? network);
  const dictionary = settings
    ? dictionaryIn(file.toString())
    : readMetadata(file).get('character')?.replace(/\n$/, '').split('\n');
  if (!dictionary) throw new Error('it holds no dictionary');
  return dictionary;
}

/** Coloured ink is as light as paper in its own channel. */
function keepBlack({ pixels }: Raster): void {
  for (let at = 0; at < pixels.length; at += CHANNELS)
    pixels.fill(Math.max(pixels[at], pixels[at + 1], pixels[at + 2]), at, at + CHANNELS);
}
