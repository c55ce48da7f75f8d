import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { keptPassCosts, rowCostOf } from '../../server/models/loading/passCosts';
import { folderWith } from '../support/files';

afterEach(() => vi.restoreAllMocks());

/** A machine with a clock of its own. `slowness` gives the factor on the time of a row, in each pass of one load. */
function machine() {
  const path = join(folderWith({}), 'costs.json');
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  async function load(slowness) {
    let [passes, rows] = [0, 0];
    const run = async ({ length }) => {
      now += 10 + 0.5 * length * slowness(passes++);
      rows += length;
    };
    const costs = await keptPassCosts(path, { decoder: { run }, width: 4, maxPositions: 2048 });
    return { rowCost: Number(rowCostOf(costs).toFixed(3)), wasTimed: rows > 1000 };
  }
  return { path, load };
}

test('costs from a busy machine are timed again once it is quiet, and then stay', async () => {
  const { load } = machine();
  const loads = [];
  for (const slowness of [5, 5, 1, 1, 5, 0.9]) loads.push(await load(() => slowness));
  expect(loads.map(({ rowCost }) => rowCost)).toEqual([0.25, 0.25, 0.05, 0.05, 0.05, 0.05]);
  expect(loads.map(({ wasTimed }) => wasTimed)).toEqual([true, false, true, false, false, false]);
});

test('a short lull does not bring in worse costs', async () => {
  const { load } = machine();
  await load(() => 4);
  expect(await load((pass) => (pass === 0 ? 1 : 6))).toEqual({ rowCost: 0.2, wasTimed: true });
});

test.each(['', 'null', '{"pass":0.01,"row":0.003}', '{"pass":"1","row":1,"gauge":0}'])(
  'a file that holds "%s" is replaced',
  async (content) => {
    const { path, load } = machine();
    writeFileSync(path, content);
    expect(await load(() => 1)).toEqual({ rowCost: 0.05, wasTimed: true });
    expect((await load(() => 1)).wasTimed).toBe(false);
  },
);
