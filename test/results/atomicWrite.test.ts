import { readdirSync, readFileSync, rmdirSync, mkdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { withResultLock } from '../../server/results/commit';
import { outputPathsAt } from '../../server/results/outputPaths';
import { withLock } from '../../server/util/lock';
import { start } from '../support/cli';
import { folderWith, makePdf, pageSaying, ROOT } from '../support/files';

const CLI = join(ROOT, 'dist/cli.js');
const READING = ['--effort', 'fast', '--line-reader', 'none'];
const sheets = (count) => makePdf(Array.from({ length: count }, (_, at) => pageSaying(`This is sheet ${at + 1}.`)));

test.skipIf(process.platform === 'win32')('a write that the disk cuts short replaces nothing', async () => {
  const cwd = folderWith({
    'a.pdf': sheets(12),
    'lines.json': 'old',
    'survive.js': `process.on('SIGXFSZ', () => {});`,
  });
  // No file may grow past 512 bytes, so the system takes only the start of the output.
  const args = [
    '-c',
    'ulimit -f 1 && exec "$@"',
    'sh',
    process.execPath,
    '--require',
    './survive.js',
    CLI,
    'spot',
    'a.pdf',
    ...READING,
  ];
  const { status, stderr } = await start('sh', [...args, '--out', 'lines.json', '--overwrite'], { cwd }).done;
  expect([status, stderr]).toEqual([1, expect.stringContaining('cannot write lines.json')]);
  expect([readdirSync(cwd), readFileSync(join(cwd, 'lines.json'), 'utf8')]).toEqual([
    ['a.pdf', 'lines.json', 'survive.js'],
    'old',
  ]);
});

/** Interrupts its own process in the middle of the atomic write of the second page. */
const INTERRUPTER = `
  const fs = require('node:fs/promises');
  const { writeFile } = fs;
  fs.writeFile = async (path, ...rest) => {
    if (/pages.2\\./.test(path)) {
      process.kill(process.pid, 'SIGINT');
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    return writeFile(path, ...rest);
  };`;

test.skipIf(process.platform === 'win32')('Ctrl-C during an atomic write still writes the finished pages', async () => {
  const cwd = folderWith({ 'a.pdf': sheets(40), 'interrupter.js': INTERRUPTER });
  const args = ['--require', './interrupter.js', CLI, 'parse', 'a.pdf', '--out', '.', ...READING];
  expect((await start(process.execPath, args, { cwd }).done).status).toBe(130);
  expect(readFileSync(join(cwd, 'a.md'), 'utf8')).toMatch(/sheet 2\.[^]*<!-- Parsing was cancelled/);
});

test('work that fails under a lock is run again only if the lock was lost', async () => {
  const path = join(folderWith(), 'a.lock');
  let runs = 0;
  const work = async (_, assertHeld) => {
    if (++runs === 1) rmdirSync(path);
    assertHeld();
    throw new Error('its own fault');
  };
  await expect(withLock(path, work)).rejects.toThrow('its own fault');
  expect(runs).toBe(2);
});

test("a result's lock that never goes stale is not waited for for ever", async () => {
  const paths = outputPathsAt(join(folderWith(), 'a'));
  mkdirSync(paths.lock);
  utimesSync(paths.lock, new Date(), new Date(Date.now() + 86_400_000));
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 20_000));
  onTestFinished(() => clock.mockRestore());
  await expect(withResultLock(paths, async () => {})).rejects.toThrow('another program has locked it');
});
