import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { pruneHistories } from '../../server/results/historyFile';
import { NO_OPEN_FILES } from '../../server/results/markdownFile';
import { ResultFile } from '../../server/results/resultFile';
import { correct } from '../../server/session/correct';
import { filesIn, folderWith } from '../support/files';
import { setUp } from '../support/session';

const LINES = ['One', 'Two', 'Three', 'Four', 'Five'];
const [UNDO, REDO] = [{ action: 'undo' }, { action: 'redo' }];
const remove = (regionId) => ({ action: 'delete', regionIds: [regionId] });

/** Each correction is made by a new ResultFile, as if the window were reloaded before it. */
async function reloading() {
  const { folder, paths, parse, text } = setUp();
  await parse([LINES]);
  const [path, histories] = [join(folder, 'a.pdf'), folderWith()];
  const fix = (correction) =>
    correct(new ResultFile(path, paths, NO_OPEN_FILES, histories), {}, { path, options: DEFAULT_OPTIONS }, correction);
  const state = () => [text(), JSON.parse(readFileSync(paths.record, 'utf8'))];
  const type = (from, to) => writeFileSync(paths.markdown, text().replace(from, to));
  return { fix, state, type, parse, histories, words: () => text().match(/\w+/g).join(' ') };
}

test('undo and redo bring back each version of both files, after a reload', async () => {
  const { fix, state } = await reloading();
  const states = [state()];
  for (const correction of [
    remove('p1r1'),
    { action: 'check', regionId: 'p1r2' },
    { action: 'move', regionId: 'p1r2', to: 'down' },
  ]) {
    await fix(correction);
    states.push(state());
  }
  for (const [step, at] of [
    [UNDO, 2],
    [UNDO, 1],
    [REDO, 2],
    [UNDO, 1],
    [UNDO, 0],
    [REDO, 1],
    [REDO, 2],
    [REDO, 3],
  ]) {
    await fix(step);
    expect(state()).toEqual(states[at]);
  }
  await expect(fix(REDO)).rejects.toThrow('no correction to redo');
});

test('undo keeps later typing elsewhere, and refuses where it would lose some', async () => {
  const { fix, type, words } = await reloading();
  await fix(remove('p1r1'));
  await fix({ action: 'setKind', regionId: 'p1r2', kind: 'heading' });
  type('Five', 'Six');
  await fix(UNDO);
  await fix(UNDO);
  expect(words()).toBe('One Two Three Four Six');
  await fix(REDO);
  await fix(REDO);
  type('Two', 'Deux');
  await expect(fix(UNDO)).rejects.toThrow('you have typed');
  expect(words()).toBe('Deux Three Four Six');
});

test('a history is not used after another writer, or if it is damaged, and goes when it is old', async () => {
  const { fix, parse, histories } = await reloading();
  await fix(remove('p1r1'));
  await parse([LINES, ['Six']]);
  await expect(fix(UNDO)).rejects.toThrow('no correction to undo');
  await fix(remove('p1r2'));
  const file = join(histories, filesIn(histories)[0]);
  writeFileSync(file, readFileSync(file).subarray(0, 99));
  await expect(fix(UNDO)).rejects.toThrow('no correction to undo');
  await pruneHistories(histories);
  expect(filesIn(histories)).toHaveLength(1);
  utimesSync(file, 0, 0);
  await pruneHistories(histories);
  expect(filesIn(histories)).toEqual([]);
});
