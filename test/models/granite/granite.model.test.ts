import { readFileSync } from 'node:fs';
import { memoize, once } from 'es-toolkit';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { backendOn } from '../../../bench/backendOn';
import { analyseFile, shippedGranite } from '../../../bench/inProcess';
import { corrupted } from '../../../bench/pages/corrupt';
import { KvCache } from '../../../server/decode/kvCache';
import { grow, scaleBox } from '../../../server/core/geometry';
import { layoutHintsOf } from '../../../server/core/layoutHints';
import { DEFAULT_OPTIONS } from '../../../server/api/options';
import { symbolsOf } from '../../../server/text/latex';
import { similarity } from '../../../server/text/similarity';
import { openSource } from '../../../server/input/openSource';
import { asPageModel } from '../../../server/models/granite/granite';
import { pageReader } from '../../../server/models/granite/pageReader';
import { promptRows, promptTokens } from '../../../server/models/granite/prompt';
import { cutTiles, LONGEST_SIDE } from '../../../server/models/granite/tiles';
import { spellOut } from '../../../server/models/reading/vocabulary';
import references from '../../fixtures/reference.json';
import { sample } from '../../support/files';
import { analysisOf } from '../../support/analysis';
import { watching } from '../../support/watch';

// Timing the passes takes seconds for each model, and a busy machine would change the sizes of the drafts.
vi.mock('../../../server/models/loading/passCosts', async (original) => ({
  ...(await original()),
  keptPassCosts: async () => ({ pass: 0.007, row: 0.0007 }),
}));

const TABLE_TILE = 4;

const tilingOf = memoize(async (name) => cutTiles((await render(`${name}.png`)).raster));
const analysisOfSample = memoize((name) => analysisOf(readFileSync(sample(`${name}.pdf`))));

async function render(name) {
  const source = await openSource(sample(name));
  return source.render({ page: 1, longestSide: LONGEST_SIDE, withText: true }).finally(source.close);
}

/** A sample's prompt. With `knownFeatures`, the tower encodes only the tiles whose indices are `own`. */
async function promptOf(name, decoder, { knownFeatures, own = [] } = {}) {
  const { target, encode, vocabulary } = decoder;
  const tiling = await tilingOf(name);
  const features = [];
  for (const [at, tile] of tiling.tiles.entries()) {
    const isKnown = knownFeatures && !own.includes(at);
    features.push(isKnown ? knownFeatures[at] : (await encode([tile], false, watching())).features[0]);
  }
  return { target, decoder, vocabulary, tiling, features, prompt: promptRows(vocabulary, tiling, features, target) };
}

async function readerOf(name, decoder, prefix, options = {}, spoil = (hints) => hints) {
  const analysis = await analysisOfSample(name);
  const extent = [analysis.primitives.width, analysis.primitives.height];
  return {
    extent,
    ...pageReader(
      decoder,
      { prefix, hints: spoil(layoutHintsOf(analysis)), extent },
      { ...DEFAULT_OPTIONS, ...options },
    ),
  };
}

const openModel = (precision) => shippedGranite({ precision, threads: 0 });
const exactNote = once(async () => promptOf('note', await openModel('f32')));

let report;
beforeAll(async () => void (report = await promptOf('report', await openModel('auto'))));

describe('at f32', () => {
  const reference = references.note;
  let exact;
  beforeAll(async () => void (exact = await exactNote()));

  test('the prompt is that of transformers', () => {
    expect(promptTokens(exact.vocabulary, exact.tiling)).toEqual(reference.prompt);
  });

  test('serial decoding has the logits of transformers at every step, and speculative decoding its tokens', async () => {
    const { decoder, target, prompt } = exact;
    const prefix = await decoder.engine.prefill(prompt);
    // The first token, <doctag>, is forced.
    const chosen = [reference.tokens[0]];
    const errors = [];
    const runPass = target.decoder.run.bind(target.decoder);
    const spy = vi.spyOn(target.decoder, 'run').mockImplementation(async (rows) => {
      const logits = await runPass(rows);
      errors.push(...reference.top[chosen.length].map(([token, logit]) => Math.abs(logits[0].of(token) - logit)));
      chosen.push(logits[0].best);
      return logits;
    });
    const read = async (decode) => (await readerOf('note', decoder, prefix, { decode })).read(watching());
    const serial = await read('serial').finally(() => spy.mockRestore());
    expect(chosen).toEqual(reference.tokens.slice(0, -1));
    expect(Math.max(...errors)).toBeLessThan(0.01);

    const speculative = await read('speculative');
    expect([speculative.raw, speculative.passes < serial.passes]).toEqual([serial.raw, true]);
  });
});

describe('where a row does not depend on its pass', () => {
  const reference = references.report;
  let decoder, vocabulary, prefix, notePrefix;
  const guided = (options, spoil) => readerOf('report', decoder, prefix, options, spoil);

  beforeAll(async () => {
    // That holds on the native kernels, and on the graph only at f32.
    const isNative = (await backendOn({ precision: 'auto', threads: 0 })).kernels.format === 'native';
    const note = await exactNote();
    ({ decoder, vocabulary } = isNative ? report : note);
    const prefill = async (name, { features }) =>
      decoder.engine.prefill((await promptOf(name, decoder, { knownFeatures: features })).prompt);
    prefix = await prefill('report', report);
    notePrefix = await prefill('note', note);
  });

  // Readings that run at once share their passes, and each counts those that it took part in.
  test('drafts from the page give the tokens of serial decoding', async () => {
    const drafters = ['grammar', 'text', 'ngram'];
    const [serial, speculative, hierarchical] = await Promise.all(
      ['serial', 'speculative', 'hierarchical'].map(async (decode) =>
        (await guided({ decode, drafters })).read(watching()),
      ),
    );
    expect([speculative.raw, speculative.tokens]).toEqual([serial.raw, serial.tokens]);
    expect(speculative.passes).toBeLessThan(serial.passes / 3);
    for (const name of drafters) expect(speculative.drafters[name].accepted).toBeGreaterThan(0);
    expect([hierarchical.raw, hierarchical.branches > 10]).toEqual([serial.raw, true]);
  });

  test('so do the drafts of the network, and spoilt ones', async () => {
    const read = async (decode, spoil, drafters = DEFAULT_OPTIONS.drafters) =>
      (await readerOf('note', decoder, notePrefix, { decode, drafters }, spoil)).read(watching());
    const [serial, speculative, blind, spoilt] = await Promise.all([
      read('serial'),
      read('speculative'),
      read('speculative', undefined, ['grammar', 'dflash']),
      read('speculative', (hints) => corrupted(hints, 0.1)),
    ]);
    expect([speculative.raw, blind.raw]).toEqual([serial.raw, serial.raw]);
    expect(blind.drafters.dflash.accepted).toBeGreaterThan(0.1 * serial.tokens);
    expect([spoilt.raw, spoilt.passes > speculative.passes]).toEqual([serial.raw, true]);
  });

  test('a forked reading finds and reads what the serial one does, and drafts change none of it', async () => {
    const read = async (drafters) => (await guided({ decode: 'forked', drafters })).read(watching());
    const [plain, drafted] = [await read(['grammar']), await read(DEFAULT_OPTIONS.drafters)];
    const withoutBoxes = (raw) => raw.replace(/<loc_\d+>/g, '');
    expect(similarity(withoutBoxes(plain.raw), withoutBoxes(spellOut(vocabulary, reference.tokens)))).toBeGreaterThan(
      0.97,
    );
    expect(plain.passes).toBeLessThan(reference.tokens.length / 3);
    expect([drafted.raw, drafted.passes < plain.passes]).toEqual([plain.raw, true]);
  });

  test('forks read several boxes in the same passes, each as it would be read alone', async () => {
    const page = await guided();
    const boxes = [
      { kind: 'table', box: [0.294, 0.452, 0.706, 0.548] },
      { kind: 'heading', box: [0.1, 0.084, 0.522, 0.108] },
      { kind: 'list', box: [0.132, 0.264, 0.432, 0.276] },
      { kind: 'formula', box: [0.466, 0.342, 0.534, 0.382] },
      { kind: 'code', box: [0.1, 0.756, 0.898, 0.844] },
    ].map(({ kind, box }) => ({ kind, box: scaleBox(box, ...page.extent) }));
    const together = await page.readBoxes(boxes, watching());
    expect(together.blocks).toMatchObject(boxes.map((box) => ({ ...box, flags: [] })));
    const [table, heading, item, formula, code] = together.blocks;
    expect(table.rows[2].map(({ text }) => text)).toEqual(['Orchard', '87', '71', '58']);
    expect([heading.text, item.text]).toEqual([
      'Rainfall in the Upper Valley',
      'Read the level to the nearest millimetre.',
    ]);
    expect(formula.text).toContain('\\frac { V }');
    expect(code.text).toContain('millimetres += reading.depth');

    const alone = [];
    for (const box of boxes) alone.push(await page.readBoxes([box], watching()));
    // Confidences differ in their last digits.
    const read = (block) => ({ ...block, unsure: undefined });
    expect(together.blocks.map(read)).toEqual(alone.flatMap(({ blocks }) => blocks.map(read)));
    expect(together.branches).toBe(boxes.length);
    expect(together.passes).toBeLessThan(alone.reduce((sum, { passes }) => sum + passes, 0));
  });
});

test('a formula is read from one tile of its own, also in a second reading', async () => {
  const { raster, analysis } = await analyseFile(sample('report.pdf'), true);
  const hints = layoutHintsOf(analysis);
  const box = scaleBox([0.46, 0.34, 0.54, 0.384], raster.width, raster.height);
  const input = { raster, hints: { ...hints, blocks: [{ kind: 'formula', text: '', box }] }, only: [box] };
  const page = await asPageModel(report.decoder).open(input, { ...DEFAULT_OPTIONS, cache: false }, watching());
  const requests = [box, grow(box, 8)].map((asked) => ({ kind: 'formula', box: asked }));
  const { blocks } = await page.readBoxes(requests, watching()).finally(page.close);
  expect([page.tiles, blocks]).toMatchObject([1, requests]);
  for (const { text } of blocks) expect(symbolsOf(text)).toEqual(symbolsOf('d = \\frac{V}{\\pi r^2}'));
});

// The graph is the slow fallback, so its tower encodes only the tile that holds most of the table.
test.each(['', 'onnx'])(
  'at int8 with the kernels %j, nearly every token is the one that transformers chooses at f32',
  async (kernels) => {
    vi.stubEnv('PAGEFORK_KERNELS', kernels);
    const reference = references.report;
    const known = { knownFeatures: report.features, own: [TABLE_TILE] };
    const { vocabulary, target, prompt } = kernels ? await promptOf('report', await openModel('auto'), known) : report;
    const inputs = [...prompt, ...reference.tokens.slice(0, -1).map(target.embed)];
    const history = { prefix: [], slots: [] };
    const rows = inputs.map((embedding, at) => ({
      embedding,
      history,
      parent: at - 1,
      wantsLogits: at >= prompt.length - 1,
    }));
    const chosen = [...(await new KvCache(target.decoder).run(rows)).values()].map(({ best }) => best);
    const differing = reference.tokens.filter((token, at) => token !== chosen[at]);
    // Coordinates are near ties, so they move by a step or two.
    const words = differing.filter((token) => !/^\d+$/.test(vocabulary.decode([token])));
    expect(differing.length).toBeLessThan(0.05 * reference.tokens.length);
    expect(words.length).toBeLessThan(0.02 * reference.tokens.length);
  },
);
