import { expect, test } from 'vitest';
import { shippedGranite } from '../../bench/inProcess';
import { asPageModel } from '../../server/models/granite/granite';
import { faultOnSample } from '../../server/models/probes/selfTest';

test('a model that works passes the self-test', async () => {
  const model = asPageModel(await shippedGranite({ precision: 'auto', threads: 0 }));
  expect(await faultOnSample(model, () => {})).toBeUndefined();
});
