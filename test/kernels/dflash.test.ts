import { expect, test } from 'vitest';
import { dflashSpec } from '../../kernels/dflashSpec';
import { noise, TINY, TINY_DFLASH, tinyDrafter, weights } from '../support/tinyModel';

const embed = (token) => noise(`token ${token}`, TINY.width);
const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);
const add = (a, b) => a.map((value, at) => value + b[at]);
const pieces = (values, size) =>
  Array.from({ length: values.length / size }, (_, at) => [...values.slice(at * size, (at + 1) * size)]);
const linear = (x, name) => pieces(weights.floats(`${name}.weight`), x.length).map((row) => dot(row, x));
const norm = (x, name) => {
  const gains = weights.floats(`${name}.weight`);
  return x.map((value, at) => (value * gains[at]) / Math.sqrt(dot(x, x) / x.length + 1e-5));
};
const softmax = (x) => {
  const raised = x.map((value) => Math.exp(value - Math.max(...x)));
  return raised.map((value) => value / raised.reduce((a, b) => a + b));
};
const rotate = (x, position) =>
  x.map((value, at) => {
    const angle = position * TINY_DFLASH.rope_theta ** (-(at % 8) / 8);
    return value * Math.cos(angle) + (at < 8 ? -x[at + 8] : x[at - 8]) * Math.sin(angle);
  });

/** The drafter's forward pass, one row at a time and with no cache. Gives the probability of each masked row. */
function plainly(hiddenStates, anchor, sees) {
  const context = hiddenStates.map((row) => norm(linear(row, 'fc'), 'hidden_norm'));
  let rows = [anchor, 1, 1, 1].map((token) => [...embed(token)]);
  for (const layer of [0, 1]) {
    const name = `layers.${layer}`;
    const inputs = [...context, ...rows.map((x) => norm(x, `${name}.input_layernorm`))];
    const heads = (part) => inputs.map((x) => pieces(linear(x, `${name}.self_attn.${part}_proj`), TINY.headWidth));
    const placed = (part) =>
      heads(part).map((own, at) => own.map((x) => rotate(norm(x, `${name}.self_attn.${part}_norm`), at)));
    const [queries, keys, values] = [placed('q'), placed('k'), heads('v')];
    rows = rows.map((x, row) => {
      const place = context.length + row;
      const mixed = queries[place].flatMap((query, head) => {
        const shares = softmax(
          keys.map((key, at) => (sees(layer, place - at) ? dot(query, key[head >> 1]) / 4 : -Infinity)),
        );
        return values.map((value, at) => value[head >> 1].map((part) => part * shares[at])).reduce(add);
      });
      const attended = add(x, linear(mixed, `${name}.self_attn.o_proj`));
      const [gate, up] = ['gate', 'up'].map((part) =>
        linear(norm(attended, `${name}.post_attention_layernorm`), `${name}.mlp.${part}_proj`),
      );
      return add(
        attended,
        linear(
          gate.map((value, at) => (value / (1 + Math.exp(-value))) * up[at]),
          `${name}.mlp.down_proj`,
        ),
      );
    });
  }
  return rows.slice(1).map((x) => softmax(linear(norm(x, 'norm'), 'head')));
}

const [FULL, SLIDING] = ['full_attention', 'sliding_attention'];

test.each([
  ['full attention', { layer_types: [FULL, FULL] }, () => true],
  [
    'a window',
    { layer_types: [SLIDING, SLIDING], sliding_window: 5, is_causal: false },
    (_, back) => Math.abs(back) < 5,
  ],
  [
    'a causal window, then full attention',
    { layer_types: [SLIDING, FULL], sliding_window: 3 },
    (layer, back) => layer === 1 || (back >= 0 && back < 3),
  ],
])('with %s, two forks on one cache draft as each would alone', async (_, config, sees) => {
  const drafter = await tinyDrafter(config, embed);
  // Slots 0 to 5 are the prefix, and the forks take turns after it.
  const positions = [0, 1, 2, 3, 4, 5, 6, 6, 7, 7, 8];
  const hiddenStates = noise('taps', positions.length * 2 * TINY.width);
  await drafter.extend({
    slots: [0, 1, 2, 3, 4, 5, 6],
    positions: positions.slice(0, 7),
    hiddenStates: hiddenStates.slice(0, 7 * 2 * TINY.width),
  });
  await drafter.extend({
    slots: [7, 8, 9, 10],
    positions: positions.slice(7),
    hiddenStates: hiddenStates.slice(7 * 2 * TINY.width),
  });
  const forks = [
    [0, 1, 2, 3, 4, 5, 6, 8, 10],
    [0, 1, 2, 3, 4, 5, 7, 9],
  ];
  const drafted = await drafter.draft(
    forks.map((slots, fork) => ({ anchor: 7 + fork, position: slots.length, context: slots.slice(-drafter.reach) })),
  );
  forks.forEach((slots, fork) => {
    const expected = plainly(
      slots.map((slot) => pieces(hiddenStates, 2 * TINY.width)[slot]),
      7 + fork,
      sees,
    );
    expect(drafted[fork].map(([best]) => best.token)).toEqual(
      expected.map((probability) => probability.indexOf(Math.max(...probability))),
    );
    drafted[fork].forEach((row, at) =>
      row.forEach(({ token, probability }) => expect(probability).toBeCloseTo(expected[at][token], 4)),
    );
  });
});

test('a config with no hidden states gets evenly spaced ones', () => {
  const config = { ...TINY_DFLASH, num_target_layers: 36, num_hidden_layers: 5, dflash_config: { mask_token_id: 1 } };
  expect(dflashSpec(config, { ...TINY, layers: 36 }).hiddenStateLayers).toEqual([1, 9, 17, 25, 33]);
  // The second is 2.5 and the fourth is 5.5, and a half goes to the even side.
  const { hiddenStateLayers } = dflashSpec({ ...config, num_target_layers: 10 }, { ...TINY, layers: 10 });
  expect(hiddenStateLayers).toEqual([1, 2, 4, 6, 7]);
});

test.each([
  [{ architectures: ['DFlash2DraftModel'] }, 'DFlash2DraftModel'],
  [{ hidden_size: 1024 }, 'another model'],
])('%j is refused', (changes, message) => {
  expect(() => dflashSpec({ ...TINY_DFLASH, ...changes }, TINY)).toThrow(message);
});
