import { readFileSync } from 'node:fs';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { listFiles } from '../../../server/models/store/hubListing';
import { pullModel } from '../../../server/models/store/store';
import { sum } from '../../../server/util/collections';
import { sha256 } from '../../../server/util/files';
import { folderWith } from '../../support/files';
import { sending, serve } from '../../support/loopback';
import { watching } from '../../support/watch';

const pauses = vi.hoisted(() => []);
vi.mock('node:timers/promises', async (original) => ({
  ...(await original()),
  setTimeout: async (ms) => void pauses.push(ms),
}));

const BYTES = Buffer.from('weights');
const ENTRY = {
  name: 'a/b',
  revision: 'c',
  files: [{ name: 'model.bin', bytes: BYTES.length, sha256: sha256(BYTES) }],
};

beforeEach(() => {
  pauses.length = 0;
  for (const name of ['PAGEFORK_HOME', 'HF_HUB_CACHE']) vi.stubEnv(name, folderWith());
  vi.stubEnv('HF_TOKEN', undefined);
});
afterEach(() => vi.unstubAllEnvs());

const optionsFor = ({ url }) => ({ endpoint: url, noProxy: '*' });
const pull = async (hub, monitor = watching()) =>
  readFileSync((await pullModel(ENTRY, optionsFor(hub), monitor))['model.bin']);
const refusing = (status, headers) => (_, response) => response.writeHead(status, headers).end();
const hangingUp = (request) => request.socket.destroy();
const limited = (seconds) => refusing(429, { ratelimit: `"resolvers";r=0;t=${seconds}` });
/** The last answer is repeated. */
const answering = (...answers) =>
  serve((request, response, count) => answers[Math.min(count, answers.length) - 1](request, response));

test("a rate limit's window is waited out, with reports for the watchdog", async () => {
  const monitor = watching();
  expect(await pull(await answering(limited(290), sending(BYTES)), monitor)).toEqual(BYTES);
  expect([sum(pauses, Number), Math.max(...pauses)]).toEqual([290_000, 10_000]);
  expect(monitor.steps.length).toBeGreaterThan(pauses.length);
});

test('a wait that is too long is named, and not taken', async () => {
  await expect(pull(await answering(refusing(429, { 'retry-after': '3600' })))).rejects.toThrow('a wait of 3600 s');
  expect(pauses).toEqual([]);
});

test('a hub that is down gets half a minute', async () => {
  const hub = await answering(refusing(503, { ratelimit: '"resolvers";r=99;t=200' }));
  await expect(pull(hub)).rejects.toThrow(/could not download model.bin .* HTTP 503$/);
  expect([hub.requests.length, sum(pauses, Number)]).toEqual([7, 31_500]);
});

test('a download that has begun outlasts a break of the network', async () => {
  const start = (_, response) => response.writeHead(206).end(BYTES.subarray(0, 3));
  expect(await pull(await answering(start, ...Array(5).fill(hangingUp), sending(BYTES)))).toEqual(BYTES);
});

test('a hub that never answers is given up soon, and the proxy setting is named', async () => {
  await expect(pull(await answering(hangingUp))).rejects.toThrow('http.proxy');
  expect(pauses).toEqual([500, 1000]);
});

test.each([
  ['refused', refusing(403)],
  ['cut off', hangingUp],
])('a storage host that is %s is named, and the token is not blamed', async (_, answer) => {
  const storage = await answering(answer);
  const { message } = await pull(await answering(refusing(302, { location: storage.url }))).catch((error) => error);
  expect(message).toContain(`at 127.0.0.1:${storage.port}, so your network must allow`);
  expect(message).not.toContain('HF_TOKEN');
});

test("the list of a model's files is asked for again too", async () => {
  const sha = 'a'.repeat(40);
  const names = ['config.json', 'tokenizer.json', 'model.safetensors'];
  const siblings = names.map((rfilename) => ({ rfilename, size: 1, blobId: sha }));
  const hub = await answering(limited(5), (_, response) => response.end(JSON.stringify({ sha, siblings })));
  expect((await listFiles(ENTRY, optionsFor(hub), watching().signal)).files).toHaveLength(3);
  expect(pauses).toEqual([5000]);
});
