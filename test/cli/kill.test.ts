import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../bench/pages/random';
import { sha256 } from '../../server/util/files';
import { pagefork, start } from '../support/cli';
import { filesIn, folderWith, makePdf, pageSaying, ROOT, sample } from '../support/files';

/** Signals its own process a few milliseconds after it has begun the given change of a file. */
const KILLER = `
  const fs = require('node:fs/promises');
  let { changes, delayMs, signal } = JSON.parse(process.env.KILL);
  const kill = () => process.kill(process.pid, signal);
  for (const name of ['writeFile', 'appendFile', 'rename', 'rm']) {
    const real = fs[name];
    fs[name] = (...args) => {
      if (--changes === 0) delayMs ? setTimeout(kill, delayMs) : kill();
      return real(...args);
    };
  }`;

const sheets = (count) =>
  makePdf(Array.from({ length: count }, (_, at) => pageSaying(`Sheet ${'x'.repeat(at + 1)} of ${count} is read.`)));
const sources = () =>
  folderWith({
    'in/a.pdf': sheets(9),
    'in/deep/b.pdf': readFileSync(sample('report.pdf')),
    'in/deep/c.pdf': sheets(4),
    'killer.js': KILLER,
  });
const call = (out) => `parse in --out ${out} --effort fast --line-reader none --csv`.split(' ');
const isHidden = (name) => /(^|[\\/])\./.test(name);
const everythingIn = (folder) => readdirSync(folder, { recursive: true });

/** But for the timings, and the checksum that covers them. */
function outputsIn(folder) {
  const timeless = (text) =>
    JSON.stringify(JSON.parse(text), (key, value) =>
      key === 'seconds' || (key === 'pages' && typeof value === 'string') ? undefined : value,
    );
  const contentOf = (name, bytes) =>
    name.endsWith('.json') ? timeless(bytes) : name.endsWith('.png') ? sha256(bytes) : String(bytes);
  const names = filesIn(folder).filter((name) => !isHidden(name));
  return Object.fromEntries(names.map((name) => [name, contentOf(name, readFileSync(join(folder, name)))]));
}

test('a batch that is killed at random moments, again and again, ends as an unbroken one does', async () => {
  const cwd = sources();
  const [out, random] = [join(cwd, 'out'), seeded(fc.readConfigureGlobal().seed)];
  expect((await pagefork(call('unbroken'), { cwd })).status).toBe(0);
  const expected = outputsIn(join(cwd, 'unbroken'));
  expect(Object.keys(expected).join()).toMatch(/b\.assets\/table-1-[\w-]+\.p1r\d+\.csv/);
  expect(Object.keys(expected).join()).toMatch(/b\.assets\/p1r\d+\.png/);

  const said = [];
  for (let status = null; status !== 0;) {
    // Later runs may live longer, so that one ends.
    const changes = 6 + Math.floor((24 + 3 * said.length) * random());
    const kill = {
      changes,
      delayMs: random() < 0.5 ? 0 : 20 * random(),
      signal: said.length === 2 ? 'SIGINT' : 'SIGKILL',
    };
    const args = ['--require', './killer.js', join(ROOT, 'dist/cli.js'), ...call('out')];
    const run = await start(process.execPath, args, { cwd, env: { KILL: JSON.stringify(kill) } }).done;
    expect([null, 0, 130], run.stderr).toContain((status = run.status));
    said.push(run.stderr);

    for (const [name, content] of Object.entries(outputsIn(out))) {
      if (name.endsWith('.json')) expect(JSON.parse(content).pages.length).toBeGreaterThan(0);
      else if (!/<!-- (Not read yet|Parsing was cancelled).*-->\n$/.test(content)) expect(content).toBe(expected[name]);
    }
    // The next run would otherwise wait ten seconds for such a lock to go stale.
    for (const name of everythingIn(out).filter((name) => name.endsWith('.lock'))) utimesSync(join(out, name), 0, 0);
  }
  expect(said.length).toBeGreaterThan(3);
  expect(said.join()).toMatch(/resumed after \d+ page/);
  expect([outputsIn(out), everythingIn(out).filter(isHidden)]).toEqual([expected, []]);
}, 300_000);

test('two runs on one folder write each file once, and a pipe gets no bar and no summary', async () => {
  const cwd = sources();
  const runs = await Promise.all([1, 2].map(() => pagefork(call('out'), { cwd })));
  expect(runs.map(({ status }) => status)).toEqual([0, 0]);
  const lines = runs
    .flatMap(({ stderr }) => stderr.trim().split('\n'))
    .filter((line) => !/line reader|: p1r\d+: /.test(line));
  expect(
    lines
      .map((line) => line.split(' ')[0])
      .sort()
      .join(' '),
  ).toBe('Skipped Skipped Skipped Wrote Wrote Wrote');
  expect(everythingIn(join(cwd, 'out')).filter(isHidden)).toEqual([]);
});
