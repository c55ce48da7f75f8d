// The tiny checkpoint against test/fixtures/families/make_hunyuan.py.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { patchesAt } from '../../../kernels/onnx/vit/rows';
import { DEFAULT_OPTIONS } from '../../../server/api/options';
import { sha256 } from '../../../server/util/files';
import { architectureOf } from '../../../server/models/hunyuan/architecture';
import { HUNYUAN_FAMILY, pageModelOf } from '../../../server/models/hunyuan/family';
import { localGenerator, openingOf as instructionOf, promptOf } from '../../../server/models/hunyuan/localGenerator';
import { openNetwork } from '../../../server/models/hunyuan/network';
import { PROMPTS } from '../../../server/models/hunyuan/prompts';
import { resized } from '../../../server/models/hunyuan/vision';
import { fittedSize } from '../../../server/models/vision/pictures';
import { spellOut } from '../../../server/models/reading/vocabulary';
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
import { relativeError } from '../../support/tinyModel';
import { watching } from '../../support/watch';
import sharp from 'sharp';

useOwnHome();
const [FOLDER, reference] = [tinyFolder('hunyuan'), tinyReference('hunyuan')];
const [PAGE, PICTURES] = [join(FOLDER, 'page.png'), [tinyPicture(170, 90), tinyPicture(30, 50)]];
const QUESTION = 'Which is wider?';
const OPTIONS = { ...DEFAULT_OPTIONS, cache: false };
const hints = { lines: [], graphics: [], blocks: [] };
let network, raster;

beforeAll(async () => {
  network = await openNetwork(...(await openingOf(FOLDER)));
  raster = { width: 640, height: 400, pixels: await sharp(PAGE).raw().toBuffer() };
});

/** The pictures' rows, and the logits after the question. */
async function outputsOf(own) {
  const encoded = await Promise.all(PICTURES.map((picture) => own.encodePicture(picture, false)));
  const [{ rows, axes }, opening, logits] = [promptOf(own, encoded), instructionOf(own, QUESTION), []];
  const prefix = await own.engine.prefill(rows, undefined, { axes });
  const steer = ({ length }, choice, { of }) => (
    logits.push(reference.logits[0].map((_, token) => of(token))),
    opening[length] ?? choice
  );
  await prefix.decode([
    { opening: opening.slice(0, -2), maxTokens: opening.length + 1, stop: () => undefined, steer, drafters: [] },
  ]);
  prefix.close();
  return { features: encoded.map((picture) => picture.rows), logits };
}

async function read(options, blocks = []) {
  const page = await pageModelOf(localGenerator(network)).open(
    { raster, hints: { ...hints, blocks } },
    { ...OPTIONS, ...options },
    watching(),
  );
  return page.read(watching()).finally(page.close);
}

describe('as transformers does', () => {
  test('pictures are sized, resampled and normalised', async () => {
    for (const [[width, height], expected] of reference.sizes)
      expect(fittedSize({ width, height }, { step: 32, least: 512 ** 2, most: 4096 ** 2 })).toEqual(expected);
    const { limits, tower } = architectureOf((await openingOf(FOLDER))[1], 'vit');
    const picture = resized(PICTURES[0], limits);
    expect(sha256(picture.pixels)).toBe(reference.resized);
    expect(largestDifference(patchesAt(picture, tower, [[1, 3]]), reference.patch)).toBeLessThan(1e-4);
  });

  test('two pictures give their rows, and a question on them its logits', async () => {
    const { features, logits } = await outputsOf(network);
    expect(largestDifference(features, reference.features)).toBeLessThan(1e-4);
    expect(largestDifference(logits, reference.logits)).toBeLessThan(1e-3);
  });

  test('int8 is near them', async () => {
    const { features, logits } = await outputsOf(await openNetwork(...(await openingOf(FOLDER, 'auto'))));
    expect(
      relativeError(
        features.flat().flatMap((row) => [...row]),
        reference.features.flat(2),
      ),
    ).toBeLessThan(0.05);
    expect(relativeError(logits.flat(), reference.logits.flat())).toBeLessThan(0.2);
  });

  test('a question on two pictures is answered, with the penalty', async () => {
    const reply = await pageModelOf(localGenerator(network)).perform(
      { task: 'ask', question: QUESTION },
      PICTURES,
      OPTIONS,
      watching(),
    );
    expect(reply.text).toBe(reference.asked.trim());
  });
});

test("the drafter's first block is that of plain PyTorch", async () => {
  const blocks = [];
  const { dflash: drafter } = network;
  const draft = async (own) => (blocks.push(await drafter.draft(own)), blocks.at(-1));
  const spied = {
    ...network,
    dflash: { reach: drafter.reach, extend: (hiddenStates) => drafter.extend(hiddenStates), draft },
  };
  const prefix = await localGenerator(spied).prefill([raster], { ...OPTIONS, drafters: ['dflash'] }, watching());
  await prefix.ask({ prompt: PROMPTS.page, maxTokens: 8 }, watching()).finally(prefix.close);
  const best = blocks[0][0].map(([first]) => first);
  expect(best.map(({ token }) => token)).toEqual(reference.drafted.tokens);
  expect(
    largestDifference(
      best.map(({ probability }) => probability),
      reference.drafted.odds,
    ),
  ).toBeLessThan(1e-3);
});

test("serial decoding and HSD's two stages give transformers' penalised tokens", async () => {
  expect(reference.answer).not.toEqual(reference.unpenalised);
  const expected = spellOut(network.vocabulary, reference.answer);
  const serial = await read({ decode: 'serial' });
  expect(serial).toMatchObject({ raw: expected, tokens: reference.answer.length, drafters: {} });
  expect(serial.blocks.at(-1).flags.at(-1).code).toBe('truncated');
  const blocks = [
    [50, 50, 600, 100],
    [50, 100, 500, 150],
  ].map((box) => ({ kind: 'text', text: 'The rain', box }));
  const staged = await read({ decode: 'hierarchical' }, blocks);
  expect(staged).toMatchObject({ raw: expected, branches: 3 });
  expect(staged.drafters.text.proposed).toBeGreaterThan(0);
});

test('crops that share passes read as each does alone, and a cancel frees them', async () => {
  const boxes = [
    [50, 50, 600, 100],
    [50, 100, 500, 150],
  ].map((box, at) => ({ kind: at ? 'table' : 'text', box }));
  const page = await pageModelOf(localGenerator(network)).open(
    { raster, hints, only: [] },
    { ...OPTIONS, drafters: [] },
    watching(),
  );
  const stop = new AbortController();
  const report = ({ done }) => done > 5 && stop.abort(new Error('cancelled'));
  await expect(page.readBoxes(boxes, { signal: stop.signal, report })).rejects.toThrow('cancelled');
  const both = await page.readBoxes(boxes, watching());
  const alone = await Promise.all(boxes.map((box) => page.readBoxes([box], watching())));
  expect(both.raw).toBe(alone.map(({ raw }) => raw).join('\n'));
  expect(both.passes).toBe(Math.max(...alone.map(({ passes }) => passes)));
  expect(both.blocks.map(({ box }) => box)).toEqual(boxes.map(({ box }) => box));
});

test('through the command line, DFlash gives those tokens too, with drafts accepted and rejected', async () => {
  const flags = ['--precision', 'f32', '--decode', 'speculative', '--drafters', 'dflash'];
  const [{ stats }] = (await parseWith(FOLDER, PAGE, ...flags)).pages;
  expect(stats.drafters.dflash.accepted).toBeGreaterThan(stats.tokens / 3);
  expect(stats.drafters.dflash.proposed).toBeGreaterThan(stats.drafters.dflash.accepted);
  expect(stats.passes).toBeLessThan(stats.tokens / 1.5);
  const { stdout } = await parseWith(FOLDER, PAGE, ...flags, '--format', 'raw');
  expect(stdout.trim()).toBe(spellOut(network.vocabulary, reference.answer).trim());
});

test('an encoded picture is kept, and the built-in sample is read', async () => {
  const [first, again] = [
    await network.encodePicture(PICTURES[1], true),
    await network.encodePicture(PICTURES[1], true),
  ];
  expect(first.isEncoded).toBe(true);
  expect(again).toEqual({ ...first, isEncoded: false });
  const { probabilities, seconds } = await (await HUNYUAN_FAMILY.open(...(await openingOf(FOLDER)))).trial();
  expect(Math.min(seconds, ...probabilities)).toBeGreaterThan(0);
});

test.each([
  [
    'config.json',
    '"intermediate_size": 80',
    '"intermediate_size": 96',
    /vit.layers.0.mlp.dense_h_to_4h.weight .* is \[80, 64\], and must be \[96, 64\]/,
  ],
  ['config.json', '"text_config"', '"flat"', /text_config is missing/],
  ['config.json', '"xdrope_section"', '"other"', /no XD-RoPE/],
  ['dflash/config.json', '"num_hidden_layers": 2', '"num_hidden_layers": 3', /no tensor layers.2.input_layernorm/],
  ['dflash/config.json', 'DFlashDraft', 'DFlash2Draft', /only a DFlashDraftModel/],
])('%s with %s as %s is refused', async (name, from, to, message) => {
  const folder = tinyCopy('hunyuan');
  writeFileSync(join(folder, name), readFileSync(join(folder, name), 'utf8').replace(from, to));
  await expect(openNetwork(...(await openingOf(folder)))).rejects.toThrow(message);
});
