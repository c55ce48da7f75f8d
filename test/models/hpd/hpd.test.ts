import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { mtpDrafter } from '../../../server/decode/drafters/mtp';
import { Engine } from '../../../server/decode/engine';
import { MAX_PASS_ROWS } from '../../../server/decode/passLoop';
import { DEFAULT_OPTIONS } from '../../../server/api/options';
import { sha256 } from '../../../server/util/files';
import { HPD_FAMILY } from '../../../server/models/hpd/family';
import { Grammar } from '../../../server/models/hpd/grammar';
import { openNetwork } from '../../../server/models/hpd/network';
import { pageReader } from '../../../server/models/hpd/pageReader';
import { instructionTokens, prefixRows } from '../../../server/models/hpd/prompt';
import { cutTiles, gridOf } from '../../../server/models/hpd/tiles';
import { loadVocabulary } from '../../../server/models/reading/vocabulary';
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
const FOLDER = tinyFolder('hpd');
const reference = tinyReference('hpd');
const picture = tinyPicture(...reference.picture);
const NO_HINTS = { lines: [], graphics: [], blocks: [] };
// The grid is then the page's pixels.
const SIZE = { width: 1000, height: 1000 };
const TEXT_BOX = [100, 150, 900, 400];

async function opened(precision) {
  const network = await openNetwork(...(await openingOf(FOLDER, precision)));
  const vocabulary = await loadVocabulary(join(FOLDER, 'tokenizer.json'));
  const { features } = await network.encode(cutTiles(picture, network.tiling), false, watching());
  const [engine, rows] = [new Engine(network.target), prefixRows(vocabulary, features, network.target)];
  const opening = instructionTokens(vocabulary, 'forked');
  const prompt = [...rows, ...opening.map(network.target.embed)];
  const last = await network.target.decoder.run(
    prompt.map((embedding, slot) => ({
      embedding,
      position: slot,
      slot,
      attentionMask: [[0, slot + 1]],
      isAdapted: false,
      wantsLogits: slot >= prompt.length - reference.logits.length,
    })),
  );
  const logits = last.map((row) => reference.logits[0].map((_, token) => row.of(token)));
  const state = network.target.decoder.hiddenStates(prompt.length - 1).slice();
  const older = await engine.prefill(rows.slice(0, 1));
  const prefix = await engine.prefill(rows);
  const reader = { vocabulary, grammar: new Grammar(vocabulary), mtp: mtpDrafter(network.mtp) };

  /** Also gives each branch of the last decoding, without its opening. */
  async function read(options, { hints = NO_HINTS, mtp = reader.mtp, monitor = watching(), boxes } = {}) {
    let branches;
    const decode = async (requests, ...rest) => {
      const decoded = await prefix.decode(requests, ...rest);
      branches = decoded.branches.map(({ tokens }, at) => {
        const from = requests[at]?.opening.length ?? 1;
        return { tokens: tokens.slice(from), odds: decoded.confidences[at].slice(from) };
      });
      return decoded;
    };
    const page = pageReader(
      { ...reader, mtp },
      { prefix: { decode }, hints, size: SIZE },
      { ...DEFAULT_OPTIONS, ...options },
    );
    return { ...(await (boxes ? page.readBoxes(boxes, monitor) : page.read(monitor))), lines: branches };
  }
  return { ...reader, network, features, prompt, opening, logits, state, older, prefix, read };
}

/** The reference keeps the token that ends a branch. */
function expectLines(lines, expected) {
  expect(lines.map(({ tokens }) => tokens)).toEqual(expected.map(({ tokens }) => tokens.slice(0, -1)));
  expect(
    largestDifference(
      lines.map(({ odds }) => odds),
      expected.map(({ odds }) => odds.slice(0, -1)),
    ),
  ).toBeLessThan(2e-4);
}

test.each([
  [514, 64, 8, 1],
  [760, 865, 2, 2],
  [248, 193, 5, 4],
  [720, 1150, 2, 3],
  [1240, 1754, 2, 3],
  [1654, 2339, 4, 6],
])('a page of %d by %d is cut %d by %d', (width, height, ...grid) => {
  expect(gridOf({ width, height }, { side: 448, least: 1, most: 25 })).toEqual(grid);
});

describe('at f32', () => {
  let model;
  beforeAll(async () => void (model = await opened('f32')));

  test('the tiles are those of Pillow, and one tile has no thumbnail', () => {
    const tiles = cutTiles(picture, model.network.tiling);
    expect({ count: tiles.length, sha256: sha256(Buffer.concat(tiles.map(({ pixels }) => pixels))) }).toEqual(
      reference.tiles,
    );
    expect(cutTiles(tinyPicture(50, 50), model.network.tiling)).toHaveLength(1);
    const partial = cutTiles(picture, model.network.tiling, [[0, 0, 10, 10]]);
    expect(partial.map(({ pixels }) => pixels.every((value) => value === 255))).toEqual(
      tiles.map((_, at) => at > 0 && at < 6),
    );
  });

  test("the tiles' rows, the prompt and its logits are those of transformers", () => {
    expect(largestDifference(model.features, reference.features)).toBeLessThan(1e-4);
    expect(model.prompt).toHaveLength(reference.prompt.length);
    expect(largestDifference(model.logits, reference.logits)).toBeLessThan(1e-3);
  });

  test('the draft head gives the chain of plain PyTorch', async () => {
    let link = { state: model.state, token: reference.parent.tokens[0] };
    for (const { token, odds } of reference.drafts) {
      [link] = await model.network.mtp([link]);
      expect([link.token, link.probability]).toEqual([token, expect.closeTo(odds, 3)]);
    }
  });

  test.each([[[]], [['mtp']], [DEFAULT_OPTIONS.drafters]])(
    'with the drafters %j, each branch has the tokens and probabilities that transformers gives it alone',
    async (drafters) => {
      const forked = await model.read({ decode: 'forked', drafters });
      expect(forked.branches).toBe(5);
      expectLines(forked.lines, [reference.parent, ...reference.children]);
      const serial = await model.read({ decode: 'speculative', drafters });
      expectLines(serial.lines, [reference.serial]);
      expect(`${serial.raw}<|im_end|>`).toBe(reference.serial.text);
    },
  );

  test('the regions become blocks, which are reported as they are found and read', async () => {
    const monitor = watching();
    const { blocks } = await model.read({ drafters: [] }, { monitor });
    const [title, text, , footer] = reference.children.map((child) => child.text.replace('<|im_end|>', ''));
    expect(blocks).toMatchObject([
      { kind: 'heading', text: title, box: [100, 50, 900, 120], flags: [] },
      { kind: 'text', text, box: TEXT_BOX, unsure: text.split(' ').map((word) => ({ text: word })) },
      { kind: 'figure', flags: [] },
      { kind: 'table', rows: [[{ text: expect.stringMatching(/^(rain|snow|wind)$/) }]], flags: [] },
      { kind: 'footer', text: footer },
    ]);
    const states = monitor.steps.flatMap(
      ({ finished }) => finished?.slice(1, 2).map(({ isPending }) => Boolean(isPending)) ?? [],
    );
    expect([...new Set(states)]).toEqual([true, false]);
  });

  test('trusted prose gets no child, and other text is only a draft', async () => {
    const layoutHintsOf = (text, isTrusted) => ({
      ...NO_HINTS,
      lines: [[{ text, box: TEXT_BOX, size: 9, isTrusted }]],
    });
    const trusted = await model.read({}, { hints: layoutHintsOf('Own text', true) });
    expect([trusted.branches, trusted.blocks[1].text, trusted.blocks[1].flags]).toEqual([4, 'Own text', []]);
    const drafted = await model.read(
      { drafters: ['text'] },
      { hints: layoutHintsOf(`${reference.children[1].text.slice(0, 12)}?`, false) },
    );
    expectLines(drafted.lines, [reference.parent, ...reference.children]);
    expect(drafted.drafters.text.accepted).toBeGreaterThan(2);
  });

  test('a box is read after a forced header, as its child would be', async () => {
    const boxes = [
      { kind: 'heading', box: [100, 50, 900, 120] },
      { kind: 'text', box: [1, 2, 30, 40] },
    ];
    const { lines, blocks, raw } = await model.read({}, { boxes });
    expectLines(lines.slice(0, 1), reference.children.slice(0, 1));
    expect(blocks).toMatchObject(boxes);
    expect(raw).toMatch(/^<BLOCK>title \[100, 50, 900, 120\]<CHILD>.*<BLOCK>text \[1, 2, 30, 40\]<CHILD>/s);
  });

  test('hierarchical decoding gives the serial tokens, from the drafts of its first stage', async () => {
    const hints = { ...NO_HINTS, blocks: [{ kind: 'heading', box: [100, 50, 900, 120] }] };
    const { lines, branches, drafters } = await model.read({ decode: 'hierarchical', drafters: ['text'] }, { hints });
    expectLines(lines, [reference.serial]);
    expect([branches, drafters.text.accepted > 0]).toEqual([2, true]);
  });
});

describe.each(['f32', 'auto'])('at precision %s', (precision) => {
  let model, greedy;
  beforeAll(async () => {
    model = await opened(precision);
    greedy = await model.read({ drafters: [] });
  });
  const tokensOf = ({ lines }) => lines.map(({ tokens }) => tokens);

  test('the logits are near those of transformers', () => {
    expect(largestDifference(model.logits, reference.logits)).toBeLessThan(0.1 * Math.max(...reference.logits.flat()));
  });

  test('P-MTP equals greedy decoding, with drafts accepted and rejected', async () => {
    const drafted = await model.read({ drafters: ['mtp'] });
    expect(tokensOf(drafted)).toEqual(tokensOf(greedy));
    const { proposed, accepted } = drafted.drafters.mtp;
    expect(accepted).toBeGreaterThan(greedy.tokens / 3);
    expect(accepted).toBeLessThan(proposed);
    expect(drafted.passes).toBeLessThan(0.6 * greedy.passes);
  });

  test('children in any schedule equal children run alone', async () => {
    const { grammar, opening, prefix, older } = model;
    const [parent, ...children] = tokensOf(greedy);
    const forks = [...parent.keys()].filter((at) => parent[at] === grammar.fork);
    expect(forks).toHaveLength(4);
    for (const [index, at] of forks.entries()) {
      const own = [...opening, ...parent.slice(0, at), grammar.child];
      const { branches } = await prefix.decode([{ opening: own, stop: grammar.stopContent, drafters: [] }]);
      expect(branches[0].tokens.slice(own.length)).toEqual(children[index]);
    }

    // Branches run ahead of one another, as their drafts are cut short.
    await fc.assert(
      fc.asyncProperty(fc.infiniteStream(fc.nat(6)), async (lengths) => {
        const proposeAll = async (...call) =>
          (await model.mtp.proposeAll(...call)).map(([draft]) => [
            { ...draft, tokens: draft.tokens.slice(0, lengths.next().value) },
          ]);
        expect(tokensOf(await model.read({}, { mtp: { name: 'mtp', proposeAll } }))).toEqual(tokensOf(greedy));
      }),
      { numRuns: 4 },
    );

    // An older page leaves one row of each pass, so a child waits while its parent goes on.
    const hog = { opening: [0], stop: () => undefined, steer: () => 0, drafters: [], maxTokens: 75 };
    const [, starved] = await Promise.all([
      older.decode(Array(MAX_PASS_ROWS - 1).fill(hog)),
      model.read({ drafters: [] }),
    ]);
    expect(tokensOf(starved)).toEqual(tokensOf(greedy));
    expect(starved.passes).toBeGreaterThan(greedy.passes);
  });
});

test('a cancel ends a reading, and the page can be read again', async () => {
  const model = await HPD_FAMILY.open(...(await openingOf(FOLDER)));
  const page = await model.open({ raster: picture, hints: NO_HINTS }, DEFAULT_OPTIONS, watching());
  const cancel = new AbortController();
  const report = ({ done }) => done > 40 && cancel.abort(new Error('enough'));
  await expect(page.read({ signal: cancel.signal, report })).rejects.toThrow('enough');
  expect([page.tiles, (await page.read(watching())).blocks.length]).toEqual([reference.tiles.count, 5]);
  page.close();
  expect((await model.trial()).probabilities.every((probability) => probability > 0)).toBe(true);
});

test.each([
  ['"head_dim": 128', '"head_dim": 64', /layers.0.self_attn.q_proj.weight .* is \[256, 64\], and must be \[128, 64\]/],
  ['"num_hidden_layers": 2', '"num_hidden_layers": 3', /no tensor vision_model.encoder.layers.2.norm1.weight/],
  ['"layer_norm"', '"rms_norm"', /vision_config.norm_type is missing or not supported/],
])('a config that does not fit is refused: %s', async (right, wrong, cause) => {
  const folder = tinyCopy('hpd');
  writeFileSync(join(folder, 'config.json'), readFileSync(join(FOLDER, 'config.json'), 'utf8').replace(right, wrong));
  await expect(openNetwork(...(await openingOf(folder)))).rejects.toThrow(cause);
});

test('through the pipeline it forks, P-MTP changes no token, and the check keeps what is printed', async () => {
  const file = join(
    folderWith({ 'page.pdf': makePdf([pageSaying('The gauges are read every morning.')]) }),
    'page.pdf',
  );
  const { pages, stderr } = await parseWith(FOLDER, file, '--drafters', 'mtp');
  expect(stderr).toMatch(/failed its self-test/);
  const [{ stats, regions }] = pages;
  expect(stats.branches).toBe(5);
  expect(stats.passes).toBeLessThan(stats.tokens / 2);
  expect(regions.map(({ markdown }) => markdown)).toContain('The gauges are read every morning.');
  const [serial, drafted] = await Promise.all(
    ['serial', 'speculative'].map((mode) =>
      parseWith(FOLDER, file, '--format', 'raw', '--decode', mode, '--drafters', 'mtp'),
    ),
  );
  expect(serial.stdout).toMatch(/^<BLOCK>title.*<CHILD><table>/);
  expect(drafted.stdout).toBe(serial.stdout);
});
