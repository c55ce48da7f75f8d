import { expect, test } from 'vitest';
import { IDENTITY } from '../../server/core/geometry';
import { previewOf, viewOf } from './host';

const GRID = { columns: [0.1, 0.3, 0.9], rows: [0.2, 0.3, 0.4], headerRows: 1, spans: [] };
const WORDS = [0.22, 0.32].flatMap((top) => [0.12, 0.32, 0.62].map((left) => [left, top, left + 0.1, top + 0.05]));
const TABLE = { kind: 'table', markdown: '| a | b c |\n| --- | --- |', box: [0.1, 0.2, 0.9, 0.4] };

async function withTool(tool, geometry, region = TABLE) {
  const preview = await previewOf([region]);
  await preview.send({
    type: 'tool',
    tool,
    regionId: 'p1r1',
    geometry: { toDisplayed: IDENTITY, words: WORDS, ...geometry },
  });
  return { ...preview, lastGrid: async () => (await preview.corrections()).at(-1)?.grid };
}

test('keys repair the focused region, in either pane', async () => {
  const { box, block, press, corrections, sent } = await previewOf(['A', 'B']);
  await box('p1r2').click();
  await press('3', '0', 'Alt+ArrowUp', 'm', 'Delete');
  expect(await corrections()).toEqual([
    { action: 'setKind', regionId: 'p1r2', kind: 'heading', level: 3 },
    { action: 'setKind', regionId: 'p1r2', kind: 'text' },
    { action: 'move', regionId: 'p1r2', to: 'up' },
    { action: 'merge', regionIds: ['p1r2'] },
    { action: 'delete', regionIds: ['p1r2'] },
  ]);
  await block('p1r1').click();
  await press('k', 's', 't');
  expect((await sent('wantTool')).map(({ tool, regionId }) => `${tool} ${regionId}`)).toEqual([
    'kind p1r1',
    'split p1r1',
    'table p1r1',
  ]);
});

test('a draft takes no repair', async () => {
  const { box, show, press, corrections } = await previewOf([]);
  await show([{ ...viewOf([{ markdown: 'A', state: 'draft' }]), isDraft: true }]);
  await box('p1r1').click();
  await press('2', 'Delete');
  expect(await corrections()).toEqual([]);
});

test('regions that are selected together are merged by the button', async () => {
  const { page, box, corrections } = await previewOf(['A', 'B', 'C']);
  await box('p1r1').click();
  await box('p1r3').click({ modifiers: ['Shift'] });
  await page.getByLabel('Merge with the next').click();
  expect(await corrections()).toEqual([{ action: 'merge', regionIds: ['p1r1', 'p1r3'] }]);
});

test('a region is dragged by its number on the page, or by its grip in the text', async () => {
  const { box, block, drag, onSheet, corrections } = await previewOf(['A', 'B', 'C']);
  const inside = async (node, down) => {
    const { x, y, width, height } = await node.boundingBox();
    return [x + width / 2, y + height * down];
  };
  await box('p1r3').click();
  await drag(await inside(box('p1r3').locator('.order'), 0.5), await onSheet(0.5, 0.06));
  await drag(await inside(block('p1r1').locator('.grip'), 0.5), await inside(block('p1r2'), 0.9));
  expect(await corrections()).toEqual([
    { action: 'move', regionId: 'p1r3', to: { before: 'p1r1' } },
    { action: 'move', regionId: 'p1r1', to: { after: 'p1r2' } },
  ]);
});

test('a slip on a selected box is no drag, and a real drag or the keys reshape it', async () => {
  const { box, drag, onSheet, press, corrections } = await previewOf(['A']);
  await box('p1r1').click();
  await drag(await onSheet(0.5, 0.08), await onSheet(0.51, 0.08));
  expect(await corrections()).toEqual([]);
  await drag(await onSheet(0.5, 0.08), await onSheet(0.55, 0.08));
  await box('p1r1').focus();
  await press('F2', 'Shift+ArrowLeft', 'Enter');
  expect((await corrections()).map(({ box }) => box[2])).toEqual([expect.closeTo(0.95, 2), expect.closeTo(0.895)]);
});

test('a split is placed by the keys, or by a click', async () => {
  for (const place of [
    ({ press }) => press('ArrowRight', 'Enter'),
    async ({ page, onSheet }) => page.mouse.click(...(await onSheet(0.3, 0.35))),
  ]) {
    const preview = await withTool('split', {}, { ...TABLE, kind: 'text' });
    await place(preview);
    expect(await preview.corrections()).toEqual([
      { action: 'split', regionId: 'p1r1', place: { at: [0.32, expect.closeTo(0.345)] } },
    ]);
  }
});

test("a grid's lines and cells are changed by the keys", async () => {
  const { press, lastGrid, page } = await withTool('table', { grid: GRID });
  await press('ArrowRight', 'c');
  expect((await lastGrid()).columns).toEqual([0.1, 0.3, 0.52, 0.9]);
  await press('Shift+ArrowRight', 'm', 'ArrowDown', 'h');
  expect(await lastGrid()).toMatchObject({ spans: [[0, 1, 1, 2]], headerRows: 2 });
  await press('ArrowUp', 's', 'Alt+ArrowLeft', 'ArrowRight');
  expect(await lastGrid()).toMatchObject({ spans: [], columns: [0.1, 0.302, 0.52, 0.9] });
  await press('Delete', 'Escape');
  expect([(await lastGrid()).columns, await page.locator('.overlay').count()]).toEqual([[0.1, 0.52, 0.9], 0]);
});

test('a line is dragged, and a rail adds one, also on a page that lies on its side', async () => {
  const { page, drag, onSheet, lastGrid } = await withTool('table', { grid: GRID, toDisplayed: [0, 1, -1, 0, 1, 0] });
  await drag(await onSheet(0.75, 0.3), await onSheet(0.75, 0.5));
  expect((await lastGrid()).columns[1]).toBeCloseTo(0.5, 2);
  await page.locator('.rail[data-axis=columns]').click({ position: { x: 3, y: 3 } });
  expect((await lastGrid()).columns).toHaveLength(4);
});

test('the grid ignores the echo of its own changes, and follows Undo', async () => {
  const { page, press, show, corrections } = await withTool('table', { grid: GRID });
  await press('ArrowRight', 'c', 'r');
  const [first, second] = (await corrections()).map(({ grid }) => grid);
  const cellsAfter = async (grid) => (await show([viewOf([{ ...TABLE, grid }])]), page.locator('.cell').count());
  expect([await cellsAfter(first), await cellsAfter(second), await cellsAfter(first)]).toEqual([9, 9, 6]);
});
