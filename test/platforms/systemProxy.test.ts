// Each system's tool is replaced by what it prints. Wine's real registry is read in packages.emulated.ts.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { pullModel } from '../../server/models/store/store';
import { systemProxyFor } from '../../server/models/store/systemProxy';
import { sha256 } from '../../server/util/files';
import { folderWith } from '../support/files';
import { proxyTo, sending, serve } from '../support/loopback';
import { watching } from '../support/watch';

const tool = vi.hoisted(() => ({ prints: undefined }));
vi.mock('node:timers/promises', async (original) => ({ ...(await original()), setTimeout: async () => {} }));
vi.mock('node:child_process', async (original) => ({
  ...(await original()),
  execFile: (...args) => args.at(-1)(tool.prints === undefined ? new Error('ENOENT') : null, { stdout: tool.prints }),
}));

const PLATFORM = process.platform;
const runOn = (value) => Object.defineProperty(process, 'platform', { value });
beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$|^HF_TOKEN$/i.test(name)) vi.stubEnv(name, undefined);
  for (const name of ['PAGEFORK_HOME', 'HF_HUB_CACHE']) vi.stubEnv(name, folderWith());
  vi.stubEnv('XDG_CURRENT_DESKTOP', 'ubuntu:GNOME');
});
afterEach(() => {
  runOn(PLATFORM);
  vi.unstubAllEnvs();
});

const windows = (server, exceptions = '', enable = '0x1') =>
  [
    'HKEY_CURRENT_USER\\Software\\Microsoft\\Windows\\CurrentVersion\\Internet Settings',
    `    ProxyEnable    REG_DWORD    ${enable}`,
    `    ProxyServer    REG_SZ    ${server}`,
    `    ProxyOverride    REG_SZ    ${exceptions}`,
    '',
  ].join('\r\n');
const mac = (enable) => `<dictionary> {
  ExceptionsList : <array> {
    0 : *.corp.test
    1 : 10/8
  }
  ExcludeSimpleHostnames : 1
  HTTPEnable : ${enable}
  HTTPPort : 1
  HTTPProxy : plain
  HTTPSEnable : ${enable}
  HTTPSPort : 2
  HTTPSProxy : secure
}
`;
const gnome = (mode) => `org.gnome.system.proxy ignore-hosts ['mirror', '10.0.0.0/8', '.corp.test', '::1']
org.gnome.system.proxy mode '${mode}'
org.gnome.system.proxy.http host 'plain'
org.gnome.system.proxy.http port 1
org.gnome.system.proxy.https host 'secure'
org.gnome.system.proxy.https port 2
`;

function proxiesFor(platform, prints, ...urls) {
  runOn(platform);
  tool.prints = prints;
  return Promise.all(urls.map((url) => systemProxyFor(new URL(url))));
}

test.each([
  ['win32', windows('http=plain:1;https=secure:2;socks=other:3', '*.CORP.test; 10.*;<local>')],
  ['darwin', mac(1)],
  ['linux', gnome('manual')],
])("on %s, each scheme has its proxy, but for the system's exceptions and this machine", async (platform, prints) => {
  const proxied = ['http://hub.test', 'https://hub.test', 'https://corp.test.hub.test', 'https://110.0.0.1'];
  expect(await proxiesFor(platform, prints, ...proxied)).toEqual(['plain:1', 'secure:2', 'secure:2', 'secure:2']);
  const direct = ['a.corp.test', '10.1.2.3', 'mirror', '127.0.0.1:9'].map((host) => `https://${host}`);
  expect(await proxiesFor(platform, prints, ...direct)).toEqual(direct.map(() => undefined));
});

test.each([
  ['win32', windows('all:3'), 'all:3'],
  ['win32', windows('all:3', '', '0x0'), undefined],
  ['win32', windows('socks=other:3'), undefined],
  ['win32', undefined, undefined],
  ['darwin', mac(0), undefined],
  ['linux', gnome('auto'), undefined],
])('settings %# on %s give their proxy, or none', async (platform, prints, proxy) =>
  expect(await proxiesFor(platform, prints, 'https://hub.test')).toEqual([proxy]),
);

test('no exception, however it is spelt, throws', () =>
  fc.assert(
    fc.asyncProperty(fc.string({ unit: fc.constantFrom(...'019./*;([\\a') }), async (exceptions) => {
      const [proxy] = await proxiesFor('win32', windows('all:3', exceptions), 'https://10.0.0.1');
      expect(['all:3', undefined]).toContain(proxy);
    }),
  ));

const BYTES = Buffer.from('weights');
const entry = (name) => ({ name, revision: 'c', files: [{ name: 'd', bytes: BYTES.length, sha256: sha256(BYTES) }] });

/** The hub's name is only ever sent to this proxy. */
function setSystemProxy({ port }) {
  runOn('linux');
  tool.prints = gnome('manual').replace(/'(plain|secure)'\n(.*) \d/g, `'127.0.0.1'\n$2 ${port}`);
}

test("a download goes through the system's proxy, unless the user names another", async () => {
  const hub = await serve(sending(BYTES));
  const [system, named] = [await proxyTo(hub), await proxyTo(hub)];
  setSystemProxy(system);
  const pull = async (name, options) =>
    readFileSync((await pullModel(entry(name), { endpoint: 'http://hub.invalid', ...options }, watching())).d);
  expect(await pull('a/one')).toEqual(BYTES);
  await pull('a/two', { proxy: named.url });
  vi.stubEnv('HTTP_PROXY', named.url);
  await pull('a/three');
  expect([system.requests.length, named.requests.length]).toEqual([1, 2]);
});

test('a proxy that asks for a sign-in is named as such, with the setting', async () => {
  const proxy = await serve(() => {});
  proxy.server.on('connect', (_, client) => client.end('HTTP/1.1 407 Sign in\r\ncontent-length: 0\r\n\r\n'));
  setSystemProxy(proxy);
  await expect(pullModel(entry('a/b'), { endpoint: 'https://hub.invalid' }, watching())).rejects.toThrow(
    /asks for a sign-in.*http\.proxy/,
  );
});
