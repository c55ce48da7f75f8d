import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { sha256 } from '../../../server/util/files';
import { checkFolder, findFiles, pullModel, removeModel } from '../../../server/models/store/store';
import { filesIn, folderWith, ROOT } from '../../support/files';
import { companyCertificate, proxyTo, sending, serve } from '../../support/loopback';
import { watching } from '../../support/watch';

const BYTES = Buffer.from(Array.from({ length: 90_000 }, (_, at) => (at * at) % 251));
const FILE = { name: 'model.bin', bytes: BYTES.length, sha256: sha256(BYTES) };
const ENTRY = { name: 'maker/tiny', revision: 'abc123', licence: 'MIT', files: [FILE] };
const STORED = 'models/maker--tiny/abc123/model.bin';
const NETWORK_VARIABLES = /^(HF_|HUGGINGFACE_|(https?|all|no)_proxy$)/i;

let home;
beforeEach(() => {
  for (const name of Object.keys(process.env)) if (NETWORK_VARIABLES.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv('PAGEFORK_HOME', (home = folderWith()));
  vi.stubEnv('HF_HOME', folderWith());
});
afterEach(() => vi.unstubAllEnvs());

const pull = async (hub, monitor = watching()) => readFileSync((await pullModel(ENTRY, hub, monitor))[FILE.name]);

function leavePart(bytes) {
  mkdirSync(dirname(join(home, STORED)), { recursive: true });
  writeFileSync(join(home, `${STORED}.part`), bytes);
}

describe('a download', () => {
  test('comes from HF_ENDPOINT at the pinned revision, with progress, and only once', async () => {
    const hub = await serve(sending(BYTES));
    vi.stubEnv('HF_ENDPOINT', `${hub.url}/`);
    const monitor = watching();
    expect(await pull({}, monitor)).toEqual(BYTES);
    expect(monitor.steps.at(-1)).toEqual({ stage: 'download', done: BYTES.length, total: BYTES.length });
    await pull({});
    expect(hub.requests).toMatchObject([{ url: '/maker/tiny/resolve/abc123/model.bin' }]);
  });

  test('refuses a mirror with a password, and does not print it', async () => {
    const endpoint = (await serve(sending(BYTES))).url.replace('//', '//name:secret@');
    await expect(pull({ endpoint })).rejects.toThrow(/^(?!.*secret).*use HF_TOKEN/);
  });

  test('prefers the mirror of the setting', async () => {
    const [general, chosen] = [await serve(sending(BYTES)), await serve(sending(BYTES))];
    vi.stubEnv('HF_ENDPOINT', general.url);
    await pull({ endpoint: chosen.url });
    expect([general.requests.length, chosen.requests.length]).toEqual([0, 1]);
  });

  test('goes on where a broken connection left it', async () => {
    const hub = await serve((request, response, count) => {
      if (count > 1) return sending(BYTES)(request, response);
      response.writeHead(200, { 'content-length': BYTES.length }).write(BYTES.subarray(0, 30_000));
    });
    const monitor = { ...watching(), report: ({ done }) => done === 30_000 && hub.server.closeAllConnections() };
    expect(await pull({ endpoint: hub.url }, monitor)).toEqual(BYTES);
    expect(hub.requests.map(({ range }) => range)).toEqual([undefined, 'bytes=30000-']);
  });

  test('that is cancelled goes on in the next run', async () => {
    const stalling = await serve((_, response) => response.write(BYTES.subarray(0, 500)));
    const controller = new AbortController();
    const monitor = { signal: controller.signal, report: () => controller.abort(new Error('enough')) };
    await expect(pull({ endpoint: stalling.url }, monitor)).rejects.toThrow('enough');
    const hub = await serve(sending(BYTES));
    expect(await pull({ endpoint: hub.url })).toEqual(BYTES);
    expect(hub.requests).toMatchObject([{ range: 'bytes=500-' }]);
  });

  test.each([
    ['the server ignores ranges', BYTES.subarray(0, 500), (_, response) => response.end(BYTES)],
    ['the part on disk is damaged', Buffer.alloc(500), sending(BYTES)],
  ])('starts again if %s', async (_, part, answer) => {
    leavePart(part);
    expect(await pull({ endpoint: (await serve(answer)).url })).toEqual(BYTES);
  });

  test('that meets a sign-in page keeps its part', async () => {
    leavePart(BYTES.subarray(0, 500));
    const portal = await serve((_, response) => response.end('Sign in'));
    await expect(pull({ endpoint: portal.url })).rejects.toThrow('may need a sign-in');
    expect(readFileSync(join(home, `${STORED}.part`))).toHaveLength(500);
  });

  test('with the wrong hash is discarded', async () => {
    const hub = await serve(sending(Buffer.alloc(BYTES.length)));
    await expect(pull({ endpoint: hub.url })).rejects.toThrow('does not have the expected hash');
    expect(filesIn(home)).toEqual([]);
  });

  test('is tried again after a server error, but not after a refusal', async () => {
    const refusing = await serve((_, response) => response.writeHead(401).end());
    await expect(pull({ endpoint: refusing.url })).rejects.toThrow('answered HTTP 401 for model.bin; check HF_TOKEN');
    expect(refusing.requests).toHaveLength(1);
    const busy = await serve((_, response, count) =>
      count === 1 ? response.writeHead(503).end() : response.end(BYTES),
    );
    expect(await pull({ endpoint: busy.url })).toEqual(BYTES);
  });

  test('sends HF_TOKEN to the hub, and not to where the hub redirects', async () => {
    const storage = await serve(sending(BYTES));
    const hub = await serve((_, response) => response.writeHead(302, { location: storage.url }).end());
    vi.stubEnv('HF_TOKEN', 'test-token');
    await pull({ endpoint: hub.url });
    expect([hub, storage].map(({ requests }) => requests[0].authorization)).toEqual(['Bearer test-token', undefined]);
  });
});

describe('behind a company network', () => {
  test('an unknown authority is refused with advice, until a setting or a variable names it', async () => {
    const { path, tls } = companyCertificate();
    const { url: endpoint } = await serve(sending(BYTES), tls);
    await expect(pull({ endpoint })).rejects.toThrow('NODE_EXTRA_CA_CERTS');
    expect(await pull({ endpoint, certificates: path })).toEqual(BYTES);
    await removeModel(ENTRY, watching());
    vi.stubEnv('NODE_EXTRA_CA_CERTS', path);
    expect(await pull({ endpoint })).toEqual(BYTES);
  });

  test('HTTPS_PROXY gets a tunnel, with its credentials', async () => {
    const { path, tls } = companyCertificate();
    const hub = await serve(sending(BYTES), tls);
    const proxy = await proxyTo(hub);
    vi.stubEnv('HTTPS_PROXY', proxy.url.replace('//', '//name:word@'));
    expect(await pull({ endpoint: hub.url, certificates: path })).toEqual(BYTES);
    expect(proxy.requests).toMatchObject([
      { url: `127.0.0.1:${hub.port}`, 'proxy-authorization': `Basic ${btoa('name:word')}` },
    ]);
  });

  test("the editor's proxy goes before the environment's, and NO_PROXY before both", async () => {
    const hub = await serve(sending(BYTES));
    const [general, chosen] = [await proxyTo(hub), await proxyTo(hub)];
    vi.stubEnv('http_proxy', general.url);
    await pull({ endpoint: hub.url, proxy: chosen.url });
    await removeModel(ENTRY, watching());
    vi.stubEnv('NO_PROXY', '127.0.0.1');
    await pull({ endpoint: hub.url, proxy: chosen.url });
    expect([general, chosen, hub].map(({ requests }) => requests.length)).toEqual([0, 1, 2]);
  });
});

describe('the lock', () => {
  test('makes a second process wait, and use what the first fetched', async () => {
    let finish;
    const hub = await serve((_, response) => (finish = () => response.end(BYTES)));
    const outfile = join(folderWith(), 'pull.js');
    const contents = `import { pullModel } from './server/models/store/store';
      pullModel(${JSON.stringify(ENTRY)}, { endpoint: '${hub.url}' }, { signal: new AbortController().signal, report() {} });`;
    buildSync({ stdin: { contents, resolveDir: ROOT }, bundle: true, platform: 'node', outfile });
    const first = spawn(process.execPath, [outfile]);
    onTestFinished(() => first.kill());
    await once(hub.server, 'request');

    const monitor = watching();
    const second = pull({ endpoint: hub.url }, monitor);
    await vi.waitFor(() => expect(monitor.steps).toContainEqual({ stage: 'lock' }), 10_000);
    finish();
    expect(await second).toEqual(BYTES);
    expect(hub.requests).toHaveLength(1);
  });

  test('of a process that died is taken over', async () => {
    const lock = `${dirname(join(home, STORED))}.lock`;
    mkdirSync(lock, { recursive: true });
    utimesSync(lock, 0, 0);
    expect(await pull({ endpoint: (await serve(sending(BYTES))).url })).toEqual(BYTES);
  });
});

describe('with no download', () => {
  test('offline makes no connection', async () => {
    const hub = await serve(sending(BYTES));
    await expect(pull({ endpoint: hub.url, offline: true })).rejects.toThrow(
      'is not downloaded, and Pagefork is offline',
    );
    expect(hub.requests).toEqual([]);
  });

  test('a copy in the Hugging Face cache is used, and never removed', async () => {
    vi.stubEnv('HF_HOME', folderWith({ 'hub/models--maker--tiny/snapshots/abc123/model.bin': BYTES }));
    expect(await pull({ offline: true })).toEqual(BYTES);
    expect(await removeModel(ENTRY, watching())).toBe(false);
    expect(await pull({ offline: true })).toEqual(BYTES);
  });

  test.each([
    ['cut short', BYTES.subarray(0, -1)],
    ['one bit off', BYTES.map((byte, at) => (at === 500 ? byte ^ 1 : byte))],
  ])('a stored file that is later %s no longer counts, and is fetched again', async (_, damaged) => {
    const endpoint = (await serve(sending(BYTES))).url;
    await pull({ endpoint });
    expect(await findFiles(ENTRY)).toEqual({ [FILE.name]: join(home, STORED) });
    writeFileSync(join(home, STORED), damaged);
    await expect(pull({ offline: true })).rejects.toThrow('is damaged, and Pagefork is offline');
    expect(await pull({ endpoint })).toEqual(BYTES);
  });

  test('a folder copied by hand is checked', async () => {
    const folder = folderWith({ 'model.bin': BYTES });
    expect(await checkFolder(ENTRY, folder)).toEqual({ 'model.bin': join(folder, 'model.bin') });
    await expect(checkFolder(ENTRY, folderWith())).rejects.toThrow('has no model.bin');
    await expect(checkFolder(ENTRY, folderWith({ 'model.bin': 'version https://git-lfs' }))).rejects.toThrow(
      'is damaged',
    );
  });
});
