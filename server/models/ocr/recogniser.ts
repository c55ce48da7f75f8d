import { readFile } from 'node:fs/promises';
import { readMetadata } from '../../../kernels/onnx/schema';
import { multiply, rotation } from '../../core/geometry';
import type { OcrEngine } from '../../image/ocr';
import { CHANNELS, type Raster } from '../../image/raster';
import { warp } from '../../image/warp';
import { Failure } from '../../util/failure';
import { decodeCtc } from './ctc';
import { dictionaryIn } from './dictionary';
import type { RecogniserFiles } from './files';
import { normalisationOf, openClassifier, unreadable, type Host } from './networks';

// The recogniser takes lines of this height and these widths, in pixels, and gives a step for every `STEP_WIDTH`.
const LINE_HEIGHT = 48;
const STEP_WIDTH = 8;
const LINE_WIDTHS = { least: 16, most: 4000 };
/** A line is narrowed by up to this factor, to a width that others share. Padding would let them change its reading. */
const WIDTH_RATIO = 1.06;
const NORMALISATION = normalisationOf([0.5, 0.5, 0.5], [0.5, 0.5, 0.5]);

export interface Recogniser {
  read: OcrEngine['read'];
  /** The characters that it can give, besides the space. */
  dictionary: readonly string[];
}

export async function loadRecogniser(host: Host, files: RecogniserFiles): Promise<Recogniser> {
  const pixels = new Uint8Array(LINE_WIDTHS.least * LINE_HEIGHT * CHANNELS);
  const { classCount, classify } = await readFile(files.network)
    .then((model) =>
      openClassifier(host, model, NORMALISATION, { width: LINE_WIDTHS.least, height: LINE_HEIGHT, pixels }),
    )
    .catch(unreadable(files.network));
  const dictionary = await readDictionary(files).catch(unreadable(files.settings ?? files.network));
  if (classCount !== dictionary.length + 2)
    throw new Failure('setup', `the dictionary does not belong to the line reader's ${files.network}`);

  return {
    dictionary,
    async read(page, { x, y, length, height, angle }, withoutColour = false) {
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
      const { classes, probabilities } = await classify(image);
      return decodeCtc(classes, probabilities, dictionary);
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
