import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { MINERU_MODEL } from '../../../server/api/modelCards';
import { sha256 } from '../../../server/util/files';
import { MINERU_FAMILY } from '../../../server/models/mineru/family';
import { answerOn, BLOCK, openNetwork, openPrompt, promptRows } from '../../../server/models/mineru/network';
import { cropPicture, layoutPicture } from '../../../server/models/mineru/pictures';
import { selfTest } from '../../../server/models/probes/selfTest';
import {
  largestDifference,
  openingOf,
  parseWith,
  tinyCopy,
  tinyFolder,
  tinyPicture,
  tinyReference,
  useOwnHome,
} from '../../support/families';
import { folderWith, makePdf, pageSaying } from '../../support/files';
import { watching } from '../../support/watch';

useOwnHome();
const FOLDER = tinyFolder('mineru');
const reference = tinyReference('mineru');
const cropOf = (width, height, quarterTurns = 0) =>
  cropPicture(tinyPicture(width, height), { box: [0, 0, width, height], quarterTurns });

async function opened(precision) {
  const network = await openNetwork(...(await openingOf(FOLDER, precision)));
  const features = await network.tower.network.encode(cropOf(150, 61));
  const prefix = await network.engine.prefill(promptRows(network, features, 'text'), undefined, { block: BLOCK });
  const { decoder } = network.target;
  const run = decoder.run.bind(decoder);
  let logits;
  decoder.run = async (rows) => {
    const given = await run(rows);
    logits ??= given.map((row) => reference.logits[0].map((_, token) => row.of(token)));
    return given;
  };
  await answerOn(network, prefix, { threshold: 0, maxTokens: BLOCK });
  return { network, features, prefix, logits };
}

test.each(reference.crops)(
  'a crop of $from has the pixels of Pillow and transformers',
  ({ from, size, sha256: hash }) => {
    const { width, height, pixels } = cropOf(from[0], from[1], from[2] / 90);
    expect([width, height, sha256(pixels)]).toEqual([...size, hash]);
  },
);

describe('at f32', () => {
  let network, features, prefix, logits;
  beforeAll(async () => void ({ network, features, prefix, logits } = await opened('f32')));

  /** With the pass that each call of `onPass` was told of. */
  async function answer(threshold, signal) {
    const passes = [];
    const { tokens, ending } = await answerOn(network, prefix, { threshold, maxTokens: 3 * BLOCK }, signal, (_, pass) =>
      passes.push(pass),
    );
    return { tokens, ending, passes };
  }

  test("the picture's rows and a masked block's logits are those of transformers", () => {
    expect(largestDifference(features, reference.features)).toBeLessThan(1e-4);
    expect(largestDifference(logits, reference.logits)).toBeLessThan(2e-3);
  });

  test.each(reference.answers)(
    'at $threshold it commits the same tokens in as many passes',
    async ({ threshold, tokens, steps }) => {
      const own = await answer(threshold);
      expect([own.tokens, own.passes.length]).toEqual([tokens, Math.max(...steps)]);
      expect(own.ending).toBe(tokens.length < 3 * BLOCK ? 'complete' : 'truncated');
    },
  );

  test('the layout is read as by transformers', async () => {
    const prompt = await openPrompt(network, layoutPicture(tinyPicture(200, 260)), 'layout', watching());
    expect((await prompt.answer(0.5).finally(prompt.close)).tokens).toEqual(reference.layout.tokens);
  });

  test('more answers than a pass holds share passes, each as if alone, and a cancel ends one', async () => {
    const { threshold, tokens } = reference.answers.at(-1);
    const cancel = new AbortController();
    const cancelled = expect(answer(1, cancel.signal)).rejects.toThrow('enough');
    const together = Array.from({ length: 7 }, () => answer(threshold));
    await together[0];
    cancel.abort(new Error('enough'));
    const answers = await Promise.all(together);
    await cancelled;
    expect(answers.map((own) => own.tokens)).toEqual(together.map(() => tokens));
    const passes = answers.flatMap((own) => own.passes);
    expect(new Set(passes).size).toBeLessThan(passes.length / 2);
  });
});

test('at int8 the logits stay near those of transformers', async () => {
  const { logits } = await opened('auto');
  const range = Math.max(...reference.logits.flat().map(Math.abs));
  expect(largestDifference(logits, reference.logits)).toBeLessThan(0.1 * range);
});

test('weights that misread the sample are refused under their hub name', async () => {
  const model = await MINERU_FAMILY.open(...(await openingOf(FOLDER)));
  await expect(selfTest(model, MINERU_MODEL, 'key', () => {})).rejects.toThrow(
    /failed its self-test.*choose another model/,
  );
  expect((await model.trial()).probabilities).toHaveLength(BLOCK);
});

test.each([
  [
    '"intermediate_size": 128',
    '"intermediate_size": 64',
    /layers.0.mlp.gate_proj.weight .* is \[128, 64\], and must be \[64, 64\]/,
  ],
  ['"depth": 2', '"depth": 3', /no tensor vision_model.blocks.2.norm1.weight/],
  ['patch_merger2x', 'mlp2x', /vision_projector_type is missing or not supported/],
])('a config that does not fit is refused: %s', async (right, wrong, cause) => {
  const folder = tinyCopy('mineru');
  writeFileSync(join(folder, 'config.json'), readFileSync(join(FOLDER, 'config.json'), 'utf8').replace(right, wrong));
  await expect(openNetwork(...(await openingOf(folder)))).rejects.toThrow(cause);
});

test('through the pipeline it commits one token a pass at threshold 1, and more below', async () => {
  const file = join(
    folderWith({ 'page.pdf': makePdf([pageSaying('The gauges are read every morning.')]) }),
    'page.pdf',
  );
  const [exact, quick] = await Promise.all(
    ['1', '0.5'].map((threshold) => parseWith(FOLDER, file, '--precision', 'f32', '--diffusion-threshold', threshold)),
  );
  // A folder may hold any weights, so it is only warned of.
  expect(exact).toMatchObject({ status: 0, stderr: expect.stringMatching(/failed its self-test.*can't be trusted/) });
  expect(exact.pages[0].stats).toMatchObject({ tokens: 2 * BLOCK, passes: 2 * BLOCK });
  expect(quick.pages[0].stats.passes).toBeLessThan(quick.pages[0].stats.tokens);
  expect(exact.pages[0].regions.map(({ markdown }) => markdown)).toEqual(['The gauges are read every morning.']);
});
