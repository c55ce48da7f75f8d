import { fork } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import {
  CancellationTokenSource,
  createProtocolConnection,
  IPCMessageReader,
  IPCMessageWriter,
} from 'vscode-languageserver-protocol/node';
import { filesIn, folderWith, makePdf, pageSaying, ROOT } from '../support/files';

async function startServer() {
  const server = fork(join(ROOT, 'dist/server.js'), ['--node-ipc'], { execArgv: [] });
  onTestFinished(() => server.kill());
  const connection = createProtocolConnection(new IPCMessageReader(server), new IPCMessageWriter(server));
  connection.listen();
  await connection.sendRequest('initialize', { processId: process.pid, rootUri: null, capabilities: {} });
  return connection;
}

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
