import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Child } from '../../server/workers/child';
import { folderWith, ROOT } from '../support/files';
import { watching } from '../support/watch';

const SERVICE = `
  import { serve } from './server/workers/serve';
  serve({
    pid: async () => process.pid,
    crash: async () => process.exit(3),
    hang: async () => { require('node:fs').writeSync(1, 'hanging'); for (;;); },
    async spin(port) {
      await new Promise((resolve) => require('node:net').connect(port, '127.0.0.1', resolve));
      for (;;);
    },
    async work(_, { signal, report }) {
      report({ stage: 'load' });
      await new Promise((resolve) => signal.addEventListener('abort', resolve));
    },
  });`;

function built(contents) {
  const script = join(folderWith(), 'script.js');
  buildSync({ stdin: { contents, resolveDir: ROOT }, bundle: true, platform: 'node', outfile: script });
  return script;
}

function childWith(silenceMs = 60_000, isConcurrent = false) {
  const script = built(SERVICE);
  // The watchdog's time passes only when the child hangs, so a slow start on a busy machine is no silence.
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const log = (text) => text === 'hanging' && vi.advanceTimersByTime(silenceMs);
  const child = new Child({ script, role: 'the worker', silenceMs, isConcurrent, log });
  onTestFinished(() => {
    child.stop();
    vi.useRealTimers();
  });
  return child;
}

test('a crash costs one call', async () => {
  const child = childWith();
  await expect(child.call('crash', null, watching())).rejects.toThrow('the worker crashed (exit code 3)');
  expect(await child.call('pid', null, watching())).toBeGreaterThan(0);
});

test('a child that hangs is killed', async () => {
  await expect(childWith(500).call('hang', null, watching())).rejects.toThrow('the worker did not answer');
});

test.each([
  ['crash', 'crashed'],
  ['hang', 'did not answer'],
])('the calls that wait behind a %s are answered by a new child', async (method, cause) => {
  const child = childWith(2000);
  const [lost, next] = await Promise.allSettled([method, 'pid'].map((name) => child.call(name, null, watching())));
  expect([lost.reason.message, next.value > 0]).toEqual([expect.stringContaining(cause), true]);
});

test('a hang amid several calls counts as a crash, so that each is tried again alone', async () => {
  const child = childWith(300, true);
  await Promise.allSettled(['hang', 'pid'].map((name) => child.call(name, null, watching())));
  expect([child.crashes, child.hangs]).toEqual([1, 0]);
});

test('the time in which the machine sleeps is not silence', async () => {
  const child = childWith(1000);
  await child.call('pid', null, watching());
  vi.useRealTimers();
  const call = child.call('pid', null, watching());
  // The clock runs on, and this process does nothing.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1200);
  expect(await call).toBeGreaterThan(0);
});

test('a cancel reaches the child and leaves it running', async () => {
  const child = childWith();
  const pid = await child.call('pid', null, watching());
  const controller = new AbortController();
  const monitor = { signal: controller.signal, report: () => controller.abort(new Error('enough')) };
  await expect(child.call('work', null, monitor)).rejects.toThrow('enough');
  expect(await child.call('pid', null, watching())).toBe(pid);
});

test('a child ends with its parent, even in the middle of a synchronous step', async () => {
  // The child's connection closes when it ends.
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const settings = { script: built(SERVICE), silenceMs: 600_000 };
  const parent = spawn(process.execPath, [
    built(`import { Child } from './server/workers/child';
      const monitor = { signal: new AbortController().signal };
      new Child({ ...${JSON.stringify(settings)}, log() {} }).call('spin', ${server.address().port}, monitor);`),
  ]);
  const [socket] = await once(server, 'connection');
  const closed = new Promise((resolve) =>
    socket
      .on('error', () => {})
      .on('close', resolve)
      .resume(),
  );
  parent.kill('SIGKILL');
  await closed;
});
