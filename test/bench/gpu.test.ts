import { expect, test } from 'vitest';
import { compareChoices, scriptedChoices } from '../../bench/gpu/scripted';
import { targetOn, tinyTarget } from '../support/tinyModel';

/** The tiny model, with each row changed before it is run. */
async function choicesWith(change) {
  const { decoder } = await tinyTarget();
  const run = decoder.run.bind(decoder);
  return scriptedChoices(targetOn(Object.assign(decoder, { run: (rows) => run(change(rows)) })));
}

test("the GPU benchmark's script shows a decoder that gets a tree's positions or its mask wrong", async () => {
  const reference = await choicesWith((rows) => rows);
  const errorWith = async (change) => compareChoices(await choicesWith(change), reference).maxError;
  expect(await errorWith((rows) => rows)).toBe(0);
  const inLine = (rows) => rows.map((row, at) => ({ ...row, position: rows[0].position + at }));
  const seeingSiblings = (rows) =>
    rows.map((row) => ({ ...row, attentionMask: rows.flatMap(({ attentionMask }) => attentionMask) }));
  expect(await errorWith(inLine)).toBeGreaterThan(0.25);
  expect(await errorWith(seeingSiblings)).toBeGreaterThan(0.25);
});
