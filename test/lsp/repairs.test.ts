// Repairs that need the words of a real page.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { boxAround, grow } from '../../server/core/geometry';
import { folderWith, sample } from '../support/files';
import { startServer } from '../support/languageServer';

const options = { effort: 'fast', lineReader: 'none', hub: { offline: true } };

async function parsedReport() {
  const folder = folderWith({ 'a.pdf': readFileSync(sample('report.pdf')) });
  const path = join(folder, 'a.pdf');
  const settings = { historyFolder: folderWith() };
  let server = await startServer(settings);
  const restart = async () => (server = await startServer(settings));
  await server.sendRequest('pagefork/parse', { path, options });
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  const fix = (correction) => server.sendRequest('pagefork/correct', { path, options, correction });
  return { fix, restart, text: () => read('a.md'), regions: JSON.parse(read('a.pagefork.json')).pages[0].regions };
}

test('a drawn box is laid out, so its heading, list and table come back as they were', async () => {
  const { fix, text, regions } = await parsedReport();
  const before = text();
  const method = regions.slice(
    regions.findIndex(({ markdown }) => markdown.includes('Method')),
    regions.findLastIndex(({ kind }) => kind === 'list') + 1,
  );
  await fix({ action: 'merge', regionIds: method.map(({ id }) => id) });
  expect(text()).not.toContain('\n- ');
  await fix({ action: 'draw', page: 1, box: grow(boxAround(method), 0.004) });
  expect(text()).toBe(before);

  const results = regions.slice(
    regions.findIndex(({ markdown }) => markdown.includes('Results')),
    regions.findIndex(({ kind }) => kind === 'table') + 1,
  );
  await fix({ action: 'draw', page: 1, box: grow(boxAround(results), 0.002) });
  expect(text()).toBe(before);
});

test('a table that was made text becomes a table again, with no model, and a new server undoes that', async () => {
  const { fix, restart, text, regions } = await parsedReport();
  const [before, regionId] = [text(), regions.find(({ kind }) => kind === 'table').id];
  await fix({ action: 'setKind', regionId, kind: 'heading', level: 4 });
  expect(text()).toContain('#### Site March April May Ridge 112');
  await fix({ action: 'setKind', regionId, kind: 'table' });
  expect(text()).toBe(before);
  await restart();
  await fix({ action: 'undo' });
  expect(text()).toContain('#### Site');
});
