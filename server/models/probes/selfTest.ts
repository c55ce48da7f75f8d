// A model's first use reads a built-in sample, so that a wrong port or wrong weights show before a document is read.
import { readFile } from 'node:fs/promises';
import { Failure } from '../../util/failure';
import { cardNamed } from '../../api/modelCards';
import { DEFAULT_OPTIONS } from '../../api/options';
import type { Monitor } from '../../api/progress';
import { textOf } from '../../core/block';
import { heightOf } from '../../core/geometry';
import { lettersAndDigits } from '../../text/similarity';
import { sha256 } from '../../util/files';
import type { LoadedModel } from '../family';
import type { PageModel } from '../pageModel';
import { inHome } from '../store/home';
import { cardOf } from '../store/identify';
import { writePrivately } from '../store/privacy';
import { SAMPLE_BOX, SAMPLE_TEXT, samplePage } from './sample';

/** Even at a token for each letter, the sample takes fewer than this. */
const MAX_TOKENS = 64;
const SHOWN_CHARACTERS = 60;
const RAN_ON = 'it did not stop writing';

/**
 * `name` is the model as the user gave it, and `key` changes with its weights and graphs. Published weights that fail are
 * refused. A folder may hold any weights, so it gets a warning, which is returned.
 */
export async function selfTest(
  model: LoadedModel,
  name: string,
  key: string,
  report: Monitor['report'],
): Promise<string | undefined> {
  const { title, isProven } = cardOf(name);
  if (isProven) return undefined;
  const { tower, decoder } = model.kernels;
  const path = inHome('checked', sha256(['sample', key, tower.format, decoder.format].join()));
  let fault = await readFile(path, 'utf8').catch(() => undefined);
  if (fault === undefined) {
    fault = (await faultOnSample(model, () => report({ stage: 'selfTest' }))) ?? '';
    // If the result can't be kept, the sample is only read again next time.
    await writePrivately(path, fault).catch(() => {});
  }
  if (fault === '') return undefined;
  const failure = `${name} failed its self-test: the sample says "${SAMPLE_TEXT}", and ${fault}`;
  if (!cardNamed(name)) return `${failure}. Its readings can't be trusted.`;
  throw new Failure(
    'setup',
    `${failure}. Pagefork does not run ${title} rightly here; try --precision f32, or choose another model`,
  );
}

/** Says what is wrong with the model's reading of the sample, if anything. */
export async function faultOnSample(model: PageModel, onProgress: () => void): Promise<string | undefined> {
  const ranOn = new AbortController();
  const monitor: Monitor = {
    signal: ranOn.signal,
    report(step) {
      onProgress();
      if (step.stage === 'decode' && step.done > MAX_TOKENS) ranOn.abort(new Error(RAN_ON));
    },
  };
  onProgress();
  const lines = [[{ text: '', box: SAMPLE_BOX, size: heightOf(SAMPLE_BOX) }]];
  const input = { raster: samplePage(), hints: { lines, graphics: [], blocks: [] }, only: [SAMPLE_BOX] };
  const page = await model.open(input, { ...DEFAULT_OPTIONS, cache: false }, monitor);
  try {
    const { blocks } = await page.readBoxes([{ kind: 'text', box: SAMPLE_BOX }], monitor);
    const text = blocks.map(textOf).join(' ');
    return lettersAndDigits(text) === lettersAndDigits(SAMPLE_TEXT)
      ? undefined
      : `it read ${JSON.stringify(text.slice(0, SHOWN_CHARACTERS))}`;
  } catch (error) {
    if (ranOn.signal.aborted) return RAN_ON;
    throw error;
  } finally {
    page.close();
  }
}
