import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CancellationTokenSource } from 'vscode-languageserver-protocol/node';
import { filesIn, folderWith, makePdf, pageSaying, sample } from '../support/files';
import { startServer } from '../support/languageServer';

test('the server reports progress, takes a cancel, and goes on to the next file', async () => {
  const folder = folderWith({ 'a.pdf': makePdf([pageSaying('Tickets are sold at the kiosk.')]), 'empty.png': '' });
  const path = join(folder, 'a.pdf');
  const connection = await startServer();

  const source = new CancellationTokenSource();
  const stages = new Set();
  connection.onProgress(undefined, 'job', ({ step }) => {
    stages.add(step.stage);
    if (step.stage === 'vision') source.cancel();
  });
  await expect(
    connection.sendRequest(
      'pagefork/parse',
      { path, options: { effort: 'thorough' }, progressToken: 'job' },
      source.token,
    ),
  ).rejects.toMatchObject({ code: -32800 });
  expect([stages.has('load'), stages.has('decode'), filesIn(folder)]).toEqual([true, false, ['a.pdf', 'empty.png']]);
  expect(await connection.sendRequest('pagefork/result', { path })).toBeNull();

  const empty = connection.sendRequest('pagefork/parse', { path: join(folder, 'empty.png') });
  await expect(empty).rejects.toMatchObject({ message: 'the file is empty', data: { code: 'input' } });

  const { markdownPath } = await connection.sendRequest('pagefork/parse', { path });
  expect(readFileSync(markdownPath, 'utf8')).toContain('Tickets are sold at the kiosk.');
  expect(await connection.sendRequest('pagefork/result', { path: markdownPath })).toMatchObject({
    sourcePath: path,
    pages: [{ number: 1 }],
  });
});

test('a killed model process costs no page, a box is read on cached tiles, and an idle model is unloaded', async () => {
  const folder = folderWith({ 'note.png': readFileSync(sample('note.png')) });
  const path = join(folder, 'note.png');
  const connection = await startServer({ unloadAfterSeconds: 1 });
  const modelPid = () =>
    /(\d+) .*modelProcess/.exec(execFileSync('ps', ['-o', 'pid,args', '--ppid', connection.pid]))?.[1];
  const statuses = [];
  connection.onNotification('pagefork/status', (status) => statuses.push(status));
  let killed;
  connection.onProgress(undefined, 'job', ({ step }) => {
    if (step.stage === 'decode' && !killed) process.kill((killed = Number(modelPid())), 'SIGKILL');
  });
  const options = { effort: 'thorough' };
  expect(await connection.sendRequest('pagefork/parse', { path, options, progressToken: 'job' })).toMatchObject({
    failures: [],
    regions: 3,
  });
  expect(killed).toBeGreaterThan(0);

  const correct = (correction) => connection.sendRequest('pagefork/correct', { path, correction });
  await correct({ action: 'read', regionId: 'p1r3', kind: 'code' });
  expect(readFileSync(join(folder, 'note.md'), 'utf8')).toMatch(/market days\.\n\n```\w*\nTickets are sold/);
  await expect(correct({ action: 'draw', page: 1, box: [0.2, 0.88, 0.8, 0.98] })).rejects.toThrow(
    'there is nothing in this box',
  );

  await expect.poll(modelPid, { timeout: 30_000 }).toBeUndefined();
  await expect.poll(() => statuses.at(-1)).toEqual({ busy: false, device: 'cpu' });
  expect(statuses).toContainEqual({ busy: false, loaded: expect.any(String), device: 'cpu' });
});
