import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { boxAround, grow } from '../../server/core/geometry';
import { makePdf, pageSaying } from '../support/files';
import { saying, windowOnResult } from './result';
import { dragOnPage, soon, windowOn } from './window';

/** Makes text of a heading, puts a paragraph too late, and runs two columns of the table together. */
function muddle(regions) {
  const [heading, paragraph, { content }] = ['1. Method', 'Three gauges', 'Orchard |'].map((text) =>
    saying(regions, text),
  );
  heading.content = { kind: 'text', text: heading.content.text };
  regions.splice(regions.indexOf(heading), 0, ...regions.splice(regions.indexOf(paragraph), 1));
  saying(regions, 'Orchard |').content = {
    ...content,
    rows: content.rows.map(([site, march, april, may]) => [
      site,
      march,
      { ...april, text: `${april.text} ${may.text}` },
    ]),
  };
}

test('wrong kinds, a wrong order and a broken table are made right with no typing, and undone after a reload', async () => {
  const window = await windowOnResult({ spoil: muddle });
  const { page, preview, palette, box, choose, press, reload, text, idOf, right, screenshot } = window;
  const muddled = text();
  await choose(box(idOf('Method')), 'Set Kind');
  await palette.getByText('heading 2').click();
  await soon(text).toContain('## 1. Method');
  await box(idOf('Three gauges')).click();
  await press('Alt+ArrowUp');
  await soon(text).toMatch(/Three gauges[^]*Method/);
  await box(idOf('Orchard |')).click();
  await press('t');
  await preview.locator('.overlay').waitFor();
  await press('ArrowRight', 'ArrowRight', 'c');
  await soon(text).toBe(right);
  await screenshot('grid');

  // This waits its turn behind the last correction, which saves its Markdown before its history.
  await window.execute('pagefork.copyMarkdown', { path: window.path, regionId: idOf('Method') });
  await reload();
  const undo = preview.getByRole('button', { name: 'Undo the last correction' });
  for (let step = 0; step < 3; step++) await undo.click();
  await soon(text).toBe(muddled);
  await preview.getByRole('button', { name: 'Redo the correction' }).click();
  await soon(text).toContain('## 1. Method');
  expect(await page.locator('.notification-list-item .codicon-error').count()).toBe(0);
});

test('a program repairs by commands with arguments, and a new parse keeps the repairs', async () => {
  const { execute, file, choose, notification, path, text, idOf, right } = await windowOnResult();
  const on = (name, words, more) => execute(`pagefork.${name}`, { path, regionId: idOf(words), ...more });
  await on('splitRegion', 'Three gauges', { before: 'This report' });
  await on('setKind', 'This report', { kind: 'list' });
  await on('moveRegion', 'This report', { before: idOf('Three gauges') });
  await on('mergeRegions', 'Empty the bottle');
  await on('deleteRegion', 'Table 1');
  await on('editTable', 'Orchard |', { edits: [{ remove: 'columns', line: 3 }] });
  const repaired = text();
  expect(repaired).toMatch(
    /\n- This report.*\n\nThree gauges[^]*morning\. Read the[^]*Results\n\n\| Site \| March \| April May \|/,
  );
  await choose(file('a.pdf'), 'Parse to Markdown');
  await notification('Your changes are kept').waitFor();
  expect([text(), repaired === right]).toEqual([repaired, false]);
});

test('a region is split by the keys, and merged again', async () => {
  const { preview, box, press, text, idOf, right } = await windowOnResult();
  await box(idOf('Three gauges')).click();
  await press('s');
  await preview.locator('.caret').waitFor({ state: 'attached' });
  await press('Enter');
  await soon(text).toMatch(/water in\n\nevery month/);
  await preview.locator('.region.selected:focus').waitFor();
  await press('m');
  await soon(text).toBe(right);
});

test('a drawn box asks before it replaces an edit, and keeps its heading and its list', async () => {
  const window = await windowOnResult({ edit: (text) => text.replace('copper', 'tin') });
  const { page, preview, regions, text, right } = window;
  const [left, top, ...end] = grow(
    boxAround(['Method', 'copper', 'Clear leaves'].map((words) => saying(regions('a'), words))),
    0.004,
  );
  await preview.getByRole('button', { name: 'Draw a box' }).click();
  await dragOnPage(window, [left, top], end);
  await page.locator('.monaco-dialog-box', { hasText: 'tin funnel' }).getByRole('button', { name: 'Replace' }).click();
  await soon(text).toBe(right);
});

test('a conflict with a changed source shows both versions, and the new one is taken', async () => {
  const notice = (time) => makePdf([pageSaying(`The gauge is read at ${time} on each day.`)]);
  const { preview, folder, file, choose, press, read, atRest, screenshot } = await windowOn({
    'notice.pdf': notice('nine'),
  });
  await choose(file('notice.pdf'), 'Parse to Markdown');
  await preview.locator('.region[data-state=done]').waitFor();
  await atRest();
  writeFileSync(join(folder, 'notice.md'), read('notice.md').replace('nine', 'ten'));
  writeFileSync(join(folder, 'notice.pdf'), notice('noon'));
  await preview.getByRole('button', { name: 'Parse again' }).click();
  await preview.getByRole('button', { name: 'Next flag, of 1' }).click();
  await soon(() => preview.locator('.review .version-text').allInnerTexts()).toEqual([
    expect.stringContaining('ten'),
    expect.stringContaining('noon'),
  ]);
  await screenshot('conflict');
  await press('F9');
  await soon(() => read('notice.md')).toBe('The gauge is read at noon on each day.\n');
});
