import { expect, test } from 'vitest';
import { previewOf, viewOf } from './host';

const PIXEL = 'R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==';
const doubt = (text, start, more) => ({
  code: 'uncertain',
  message: `${text}?`,
  span: { text, start, end: start + text.length },
  ...more,
});
const FLAGS = [
  doubt('87', 9, { other: { text: '81', reader: 'model' }, box: [0.5, 0.06, 0.55, 0.08] }),
  doubt('mill', 4),
];
const REGIONS = [
  { markdown: 'The mill 87', flags: FLAGS },
  { markdown: 'Far down', flags: [doubt('down', 4)] },
];

test('F8 stops at every flag in the order of the text, or worst first', async () => {
  const { page, press } = await previewOf(REGIONS);
  const after = async (key) => (await press(key), page.locator('.value').inputValue());
  expect([await after('F8'), await after('F8'), await after('F8'), await after('F8'), await after('Shift+F8')]).toEqual(
    ['mill', '87', 'down', 'mill', 'down'],
  );
  await page.getByLabel('Worst first').click();
  expect([await page.locator('.value').inputValue(), await after('F8')]).toEqual(['87', 'mill']);
});

test('one key accepts, one takes the other reading, typing corrects, and each goes on to the next flag', async () => {
  const { page, press, show, corrections } = await previewOf(REGIONS);
  const withFlags = (flags) => show([viewOf(REGIONS.with(0, { ...REGIONS[0], flags }))]);
  await press('F8', 'Enter', 'Enter');
  await withFlags([FLAGS[0]]);
  await press('F9');
  await withFlags([]);
  await page.keyboard.type('up-2\n');
  expect(await corrections()).toEqual([
    { action: 'check', regionId: 'p1r1', flag: 1 },
    { action: 'takeOther', regionId: 'p1r1', flag: 0 },
    { action: 'retype', regionId: 'p1r2', flag: 0, text: 'up-2' },
  ]);
  await show([viewOf(['A', 'B'])]);
  expect(await page.locator('.review').isVisible()).toBe(false);
});

test('a flag marks its word on the page, the pointer enlarges it, and a click reviews it', async () => {
  const { page, onSheet, send, sent } = await previewOf(REGIONS);
  const [spot, [x, y]] = [await page.locator('.spot').boundingBox(), await onSheet(0.5, 0.06)];
  expect([spot.x, spot.y]).toEqual([expect.closeTo(x, 0), expect.closeTo(y, 0)]);
  await page.locator('.spot').hover();
  const [{ key, box }] = await sent('wantCrop');
  expect(box[2] - box[0]).toBeLessThan(0.2);
  await send({ type: 'crop', key, base64Jpeg: PIXEL });
  await page.locator('.loupe').waitFor();
  await page.locator('.spot').click();
  expect(await page.locator('.value').inputValue()).toBe('87');
});

test('a conflict shows both versions in the text and in the review, and each can be chosen', async () => {
  const flags = [{ code: 'disagreement', message: 'Changed.', mergeReason: 'conflict' }];
  const { page, press, corrections } = await previewOf([{ markdown: 'At ten', rival: 'At noon', flags }]);
  await page.locator('.text').getByRole('button', { name: 'Take new' }).click();
  await press('F8', 'Enter');
  expect(await page.locator('.version-text').allInnerTexts()).toEqual(['At ten', 'At noon', 'At ten', 'At noon']);
  expect((await corrections()).map(({ keep }) => keep)).toEqual(['new', 'mine']);
});
