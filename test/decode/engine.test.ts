import fc from 'fast-check';
import { setImmediate } from 'node:timers/promises';
import { assert, beforeAll, describe, expect, test } from 'vitest';
import { dflashDrafter } from '../../server/decode/drafters/dflash';
import { ngramDrafter } from '../../server/decode/drafters/ngram';
import { Engine } from '../../server/decode/engine';
import { logitsAfterEach, OUTER_LEVELS, nativeTarget, TINY, tinyDrafter, tinyTarget } from '../support/tinyModel';

const END = 0;
const token = fc.integer({ min: 0, max: TINY.vocabulary - 1 });
const tokens = (maxLength) => fc.array(token, { minLength: 1, maxLength });
const branch = fc.record({ opening: tokens(5), maxTokens: fc.integer({ min: 6, max: 30 }) });
// Each draft follows the true continuation for a while, and then goes its own way.
const drafts = fc.array(fc.array(fc.tuple(fc.nat(8), fc.array(token, { maxLength: 4 })), { maxLength: 4 }), {
  minLength: 1,
});
const stop = (written) => (written.at(-1) === END ? { ending: 'complete', drop: 0 } : undefined);

// The oracle has a cache of its own.
let target, oracle;

const engineOn = (prefix) => new Engine(target).prefill(prefix.map(target.embed));

function drafterOf(truth, plans) {
  const propose = ({ length }) =>
    plans[length % plans.length].map(([right, wrong], rank) => ({
      tokens: [...truth.slice(length, length + right), ...wrong],
      category: String(rank),
    }));
  return { name: 'test', propose };
}

/** Greedy decoding with no cache: each token comes from one causal pass over all before it. */
async function recompute(prefix, { opening, maxTokens }) {
  const written = [...opening];
  do {
    written.push((await logitsAfterEach(oracle, [...prefix, ...written])).at(-1).best);
  } while (written.at(-1) !== END && written.length < maxTokens);
  return written;
}

describe.each(['graph', ...OUTER_LEVELS])('on a tiny random model, with %s kernels', (kernels) => {
  beforeAll(async () => {
    const open = () => (kernels === 'graph' ? tinyTarget() : nativeTarget(kernels));
    [target, oracle] = [await open(), await open()];
  });

  test('pages that share passes, opened and closed at any time, equal pages run alone', async () => {
    const page = fc.record({
      prompt: tokens(40),
      requests: fc.array(branch, { minLength: 1, maxLength: 3 }),
      wait: fc.nat(6),
    });
    let [own, run] = [0, 0];
    const counting = {
      ...target,
      decoder: {
        kvBlockSlots: target.decoder.kvBlockSlots,
        moveSlot: (from, to) => target.decoder.moveSlot(from, to),
        run: (rows) => (run++, target.decoder.run(rows)),
      },
    };
    const engine = new Engine(counting);
    await fc.assert(
      fc.asyncProperty(fc.array(page, { minLength: 2, maxLength: 4 }), drafts, (pages, plans) =>
        Promise.all(
          pages.map(async ({ prompt, requests, wait }) => {
            for (let turn = 0; turn < wait; turn++) await setImmediate();
            const prefix = await engine.prefill(prompt.map(target.embed));
            const decoded = await prefix.decode(
              requests.map((request) => ({ ...request, stop, drafters: [drafterOf([], plans), ngramDrafter] })),
            );
            prefix.close();
            own += 1 + decoded.passes;
            return decoded.branches.map(({ tokens }) => tokens);
          }),
        ).then(async (read) => {
          for (const [at, { prompt, requests }] of pages.entries())
            for (const [index, request] of requests.entries())
              expect(read[at][index]).toEqual(await recompute(prompt, request));
        }),
      ),
      { numRuns: 25 },
    );
    expect(run).toBeLessThan(0.7 * own);
  });

  test('a page that fails or is cancelled leaves the page beside it whole', async () => {
    const engine = new Engine(target);
    const request = { opening: [4], stop: () => undefined, drafters: [], maxTokens: 20 };
    const [first, second, third] = await Promise.all([1, 2, 3].map((id) => engine.prefill([target.embed(id)])));
    const alone = await second.decode([request]);
    const controller = new AbortController();
    const steer = ({ length }, choice) => (length < 5 ? choice : assert.fail('broken'));
    const outcomes = await Promise.allSettled([
      first.decode([{ ...request, steer }]),
      second.decode([request]),
      third.decode([request], controller.signal, () => controller.abort(new Error('enough'))),
    ]);
    expect(outcomes.map(({ reason, value }) => reason?.message ?? value.branches)).toEqual([
      'broken',
      alone.branches,
      'enough',
    ]);
  });

  test('a prompt in blocks gives what one pass gives in which each row sees its whole block', async () => {
    const [prompt, block] = [fc.sample(token, { numRuns: 403, seed: 1 }), 20];
    const prefix = await new Engine(target).prefill(prompt.map(target.embed), undefined, { block });
    const { confidences } = await prefix.decode([{ opening: [4], stop, drafters: [], maxTokens: 2 }]);
    const rows = [...prompt, 4].map((id, slot) => ({
      embedding: oracle.embed(id),
      position: slot,
      slot,
      attentionMask: [[0, slot < 403 ? 3 + block * Math.ceil((slot - 2) / block) : 404]],
      wantsLogits: slot === 403,
      isAdapted: false,
    }));
    const [{ probability }] = await oracle.decoder.run(rows);
    expect(confidences[0][1]).toBeCloseTo(probability, 4);
    expect((await logitsAfterEach(oracle, [...prompt, 4])).at(-1).probability).not.toBeCloseTo(probability, 4);
  });

  test('serial decoding equals decoding with no cache', () =>
    fc.assert(
      fc.asyncProperty(tokens(20), branch, async (prefix, request) => {
        const expected = await recompute(prefix, request);
        const { branches, passes } = await (await engineOn(prefix)).decode([{ ...request, stop, drafters: [] }]);
        expect(branches[0].tokens).toEqual(expected);
        expect(passes).toBe(expected.length - request.opening.length);
      }),
      { numRuns: 40 },
    ));

  test('any drafts give the tokens of serial decoding', async () => {
    const seen = { proposed: 0, accepted: 0 };
    await fc.assert(
      fc.asyncProperty(tokens(20), branch, drafts, async (prefix, request, plans) => {
        const engine = await engineOn(prefix);
        const serial = await engine.decode([{ ...request, stop, drafters: [] }]);
        const drafters = [drafterOf(serial.branches[0].tokens, plans), ngramDrafter];
        const speculative = await engine.decode([{ ...request, stop, drafters }]);
        expect(speculative.branches).toEqual(serial.branches);
        expect(speculative.passes).toBeLessThanOrEqual(serial.passes);
        for (const count in seen) seen[count] += speculative.drafters.test[count];
      }),
      { numRuns: 150 },
    );
    expect(seen.accepted).toBeGreaterThan(300);
    expect(seen.proposed - seen.accepted).toBeGreaterThan(300);
  });

  test('packed branches, with any drafts, equal branches run alone', () =>
    fc.assert(
      fc.asyncProperty(
        tokens(20),
        fc.array(branch, { minLength: 2, maxLength: 6 }),
        drafts,
        async (prefix, requests, plans) => {
          const alone = [];
          for (const request of requests)
            alone.push(await (await engineOn(prefix)).decode([{ ...request, stop, drafters: [] }]));
          const packed = await (
            await engineOn(prefix)
          ).decode(
            requests.map((request, at) => ({
              ...request,
              stop,
              drafters: [drafterOf(alone[at].branches[0].tokens, plans)],
            })),
          );
          expect(packed.branches).toEqual(alone.map(({ branches }) => branches[0]));
          expect(packed.passes).toBeLessThanOrEqual(Math.max(...alone.map(({ passes }) => passes)));
        },
      ),
      { numRuns: 60 },
    ));

  test('children, in any schedule and with any drafts, equal children run alone', async () => {
    let forked = 0;
    await fc.assert(
      fc.asyncProperty(tokens(20), branch, branch, tokens(3), drafts, async (prefix, parent, child, forced, plans) => {
        const engine = await engineOn(prefix);
        const childOf = (written, drafters) => ({
          ...child,
          opening: [written.length % TINY.vocabulary, ...child.opening],
          maxTokens: 12,
          stop,
          drafters,
        });
        const asked = [];
        const request = (drafters) => ({
          ...parent,
          isAdapted: true,
          stop,
          drafters,
          continuation: (written) =>
            written.at(-1) % 3 === 1 ? { forced, child: asked[asked.push(childOf(written, drafters)) - 1] } : undefined,
        });
        const plain = await engine.decode([request([])]);
        forked += asked.length;
        for (const [at, alone] of asked.entries())
          expect(plain.branches[at + 1].tokens).toEqual(await recompute(prefix, alone));
        const drafted = await engine.decode([request([drafterOf(plain.branches[0].tokens, plans), ngramDrafter])]);
        expect(drafted.branches).toEqual(plain.branches);
      }),
      { numRuns: 40 },
    );
    expect(forked).toBeGreaterThan(40);
  });

  test('the adapter changes the branch that asks for it, and none beside it', async () => {
    const engine = await engineOn([1, 2, 3]);
    const request = { opening: [4], stop: () => undefined, drafters: [], maxTokens: 20 };
    const { branches } = await engine.decode([{ ...request, isAdapted: true }, request]);
    expect(branches[1]).toEqual((await engine.decode([request])).branches[0]);
    expect(branches[0]).not.toEqual(branches[1]);
  });

  test.each([{}, { layer_types: ['sliding_attention', 'sliding_attention'], sliding_window: 4 }])(
    'DFlash with %j leaves the tokens unchanged, and drafts from the states of the branch alone',
    async (config) => {
      const [shared, fresh] = [
        dflashDrafter(await tinyDrafter(config, target.embed)),
        await tinyDrafter(config, target.embed),
      ];
      const engine = new Engine(target);
      let [proposed, compared] = [0, 0];
      // Its drafts are compared with those of a second network, which is given all slots anew each time.
      const checked = {
        name: 'dflash',
        async proposeAll(anchors, cache) {
          const drafts = await shared.proposeAll(anchors, cache);
          const { history } = anchors[0];
          const slots = [...history.prefix, ...history.slots];
          const hiddenStates = Float32Array.from(slots.flatMap((slot) => [...target.decoder.hiddenStates(slot)]));
          await fresh.extend({ slots: [...slots.keys()], positions: [...slots.keys()], hiddenStates });
          const [[[best]]] = await fresh.draft([
            { anchor: anchors[0].token, position: slots.length, context: [...slots.keys()] },
          ]);
          expect(drafts[0][0].probabilities[0]).toBeCloseTo(best.probability, 3);
          compared++;
          return drafts;
        },
      };
      await fc.assert(
        fc.asyncProperty(tokens(20), fc.array(branch, { minLength: 1, maxLength: 3 }), async (prefix, requests) => {
          const page = await engine.prefill(prefix.map(target.embed));
          const decode = (drafters) => page.decode(requests.map((request) => ({ ...request, stop, drafters })));
          const drafted = await decode([checked]);
          expect(drafted.branches).toEqual((await decode([])).branches);
          page.close();
          proposed += drafted.drafters.dflash.proposed;
        }),
        { numRuns: 25 },
      );
      expect(Math.min(proposed, compared)).toBeGreaterThan(50);
    },
  );

  test('a drafter proposes the same when the prompt keeps only the hidden states within its reach', async () => {
    const sliding = { layer_types: ['sliding_attention', 'sliding_attention'], sliding_window: 4 };
    const draftsOf = async (prompt, isLimited) => {
      const network = await tinyDrafter(sliding, target.embed);
      const layout = isLimited ? { drafterReach: network.reach } : {};
      const page = await new Engine(target).prefill(prompt.map(target.embed), undefined, layout);
      const drafts = [];
      const { proposeAll } = dflashDrafter(network);
      const spy = { name: 'dflash', proposeAll: async (...call) => drafts[drafts.push(await proposeAll(...call)) - 1] };
      await page.decode([{ opening: [4], stop: () => undefined, drafters: [spy], maxTokens: 6 }]);
      return drafts;
    };
    await fc.assert(
      fc.asyncProperty(tokens(20), async (prompt) => {
        // The limited run comes first, so that it finds none of the other run's states in the cache.
        const limited = await draftsOf(prompt, true);
        expect(limited).not.toEqual([]);
        expect(limited).toEqual(await draftsOf(prompt, false));
      }),
      { numRuns: 10 },
    );
  });

  test('a network whose drafts never pay is seldom run', async () => {
    const engine = await engineOn([1, 2, 3]);
    const request = { opening: [4], stop: () => undefined, steer: (_, choice) => choice, maxTokens: 400 };
    let runs = 0;
    const useless = {
      name: 'useless',
      proposeAll: async () => (runs++, [[{ tokens: [0], probabilities: [0.01], category: '' }]]),
    };
    const { passes } = await engine.decode([{ ...request, drafters: [useless] }]);
    expect(runs).toBeGreaterThan(10);
    expect(runs).toBeLessThan(passes / 3);
  });

  test('a steered branch gives the same tokens with any drafts', () =>
    fc.assert(
      fc.asyncProperty(tokens(20), branch, drafts, token, async (prefix, request, plans, banned) => {
        const engine = await engineOn(prefix);
        const steer = (_, choice) => (choice === banned ? (banned + 1) % TINY.vocabulary : choice);
        const serial = await engine.decode([{ ...request, stop, steer, drafters: [] }]);
        const [{ tokens: written }] = serial.branches;
        expect(written.slice(request.opening.length)).not.toContain(banned);
        expect(
          (await engine.decode([{ ...request, stop, steer, drafters: [drafterOf(written, plans)] }])).branches,
        ).toEqual(serial.branches);
      }),
      { numRuns: 60 },
    ));

  test('a tolerance takes a draft just where it has that share of the best probability', async () => {
    const engine = await engineOn([1, 2, 3]);
    const request = { opening: [4], stop: () => undefined, drafters: [], maxTokens: 3 };
    const {
      branches: [
        {
          tokens: [, best],
        },
      ],
      confidences: [[, bestChance]],
    } = await engine.decode([request]);
    const other = (best + 1) % TINY.vocabulary;
    const chance = (await engine.decode([{ ...request, steer: () => other }])).confidences[0][1];
    const drafters = [{ name: 'other', propose: () => [{ tokens: [other], category: '' }] }];
    const firstWith = async (tolerance) =>
      (await engine.decode([{ ...request, drafters, tolerance }])).branches[0].tokens[1];
    expect([await firstWith((0.9 * chance) / bestChance), await firstWith((1.1 * chance) / bestChance)]).toEqual([
      other,
      best,
    ]);
  });

  test('a prefix longer than a pass, and more branches than a pass holds', async () => {
    const [prefix] = fc.sample(fc.array(token, { minLength: 450, maxLength: 450 }), 1);
    const requests = fc.sample(fc.record({ opening: tokens(5), maxTokens: fc.constant(8) }), 250);
    const { branches } = await (
      await engineOn(prefix)
    ).decode(requests.map((request) => ({ ...request, stop, drafters: [] })));
    for (const at of [0, 130, 249]) expect(branches[at].tokens).toEqual(await recompute(prefix, requests[at]));
  });

  test('an opening longer than a pass is spread over several', async () => {
    const request = { opening: fc.sample(token, 450), maxTokens: 455 };
    const { branches, passes } = await (await engineOn([1])).decode([{ ...request, stop, drafters: [] }]);
    expect(branches[0].tokens).toEqual(await recompute([1], request));
    expect(passes).toBe(2 + branches[0].tokens.length - 450);
  });

  test("a branch is truncated at the model's last position", async () => {
    const engine = await engineOn(Array(TINY.maxPositions - 10).fill(3));
    const drafters = [{ name: 'long', propose: () => [{ tokens: Array(30).fill(3), category: '' }] }];
    const { branches } = await engine.decode([{ opening: [1], stop: () => undefined, drafters }]);
    expect(branches[0]).toMatchObject({ ending: 'truncated', tokens: { length: 10 } });
  });

  test('a cancel acts before the next pass, and leaves the prefix usable', async () => {
    const engine = await engineOn([1, 2, 3]);
    const request = { opening: [4], stop: () => undefined, drafters: [], maxTokens: 20 };
    const whole = await engine.decode([request]);
    const controller = new AbortController();
    let passes = 0;
    const cancel = () => ++passes === 3 && controller.abort(new Error('enough'));
    await expect(engine.decode([request], controller.signal, cancel)).rejects.toThrow('enough');
    expect(passes).toBe(3);
    expect(await engine.decode([request])).toEqual(whole);
  });

  test('a drafter that is always wrong soon gets no rows', async () => {
    const engine = await engineOn([1, 2, 3]);
    const request = { opening: [4], stop: () => undefined, drafters: [], maxTokens: 100 };
    const truth = (await engine.decode([request])).branches[0].tokens;
    const wrong = {
      name: 'wrong',
      propose: ({ length }) => [{ tokens: [((truth[length] ?? 0) + 1) % TINY.vocabulary], category: '' }],
    };
    const { drafters } = await engine.decode([{ ...request, drafters: [wrong] }]);
    expect(drafters.wrong.accepted).toBe(0);
    expect(drafters.wrong.proposed).toBeLessThan(30);
  });
});
