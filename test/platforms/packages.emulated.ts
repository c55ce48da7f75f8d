// `npm run test:platforms` runs this file. Its tests that are named "short" need no model, and .ci/run runs those for Windows.
import { cpSync, readdirSync, readFileSync, renameSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import { memoize } from 'es-toolkit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ARM_CPUS } from '../../scripts/platforms/qemu';
import { outputOf } from '../../scripts/platforms/system';
import { ensureOcrModel } from '../../scripts/testOcrModel';
import { sha256 } from '../../server/util/files';
import { filesIn, makePdf, pageSaying, sample } from '../support/files';
import { serve } from '../support/loopback';
import { install } from './installation';

const WITHOUT_MODELS = ['--effort', 'fast', '--line-reader', 'none'];
const HEADING = 'Harbour Ferry Notice';
const FORMULA_STRIP = makePdf([{ content: 'BT /F 14 Tf 40 45 Td (y = 3x + 47) Tj ET' }]);

/** Ends its own process when a journal first makes room for a second page. */
const KILLER = String.raw`
  const fs = require('node:fs/promises');
  const { rm } = fs;
  fs.rm = (path, options) => (/[\\/]2$/.test(path) ? process.kill(process.pid, 'SIGKILL') : rm(path, options));`;
/** Wine 8 fails a connection that asks for keep-alive probes. */
const NO_KEEP_ALIVE = `require('node:net').Socket.prototype.setKeepAlive = function () { return this; };`;

/** The heading of the sample note. */
async function strip() {
  const canvas = createCanvas(448, 64);
  canvas.getContext('2d').drawImage(await loadImage(sample('note.png')), -96, -32);
  return canvas.toBuffer('image/png');
}

let linux;
beforeAll(async () => {
  linux = await install('linux-x64');
  return linux.remove;
});

const INPUTS = { 'strip.png': strip };
async function markdownOn(system, name, options) {
  const folder = system.folderWith({ [`来信 ${name}`]: await (INPUTS[name]?.() ?? readFileSync(sample(name))) });
  const [source, out] = [`来信 ${name}`, '结果 1'].map((part) => join(folder, part));
  await outputOf(system.pagefork(['parse', system.pathOf(source), '--out', system.pathOf(out), ...options]));
  const read = (ending) =>
    readFileSync(
      join(
        out,
        filesIn(out).find((file) => file.endsWith(ending)),
      ),
      'utf8',
    );
  return { files: filesIn(out), markdown: read('.md'), record: JSON.parse(read('.pagefork.json')) };
}
const markdownOnLinux = memoize((key) => markdownOn(linux, ...JSON.parse(key)));
const pullModel = memoize(() =>
  outputOf(linux.pagefork(['models', 'pull'], { env: { HF_HUB_OFFLINE: process.env.HF_HUB_OFFLINE } })),
);
const formulaOn = (system, env) =>
  system.client('formula', [join(system.folderWith({ '公式 1.pdf': FORMULA_STRIP }), '公式 1.pdf')], env);
/** The tower's cached outputs, as names and hashes. The first is the tile in which the formula starts. */
function tilesOn({ home }) {
  const path = (name) => join(home, 'tiles', name);
  return filesIn(path(''))
    .sort((a, b) => statSync(path(a)).mtimeMs - statSync(path(b)).mtimeMs)
    .map((name) => [name, sha256(readFileSync(path(name)))]);
}
const formulaOnLinux = memoize(async () => {
  await pullModel();
  return { expected: await formulaOn(linux), tiles: tilesOn(linux) };
});

/**
 * A tile takes minutes under qemu, and so do packing the weights and timing the passes. So qemu gets those from Linux x64,
 * with the tiles `lent`, and encodes only the first itself. NEON's dot product reads x64's layout.
 */
function lendCaches(system, lent) {
  for (const [name] of lent) cpSync(join(linux.home, 'tiles', name), join(system.home, 'tiles', name));
  const graphs = join(system.home, 'graphs');
  cpSync(join(linux.home, 'graphs'), graphs, { recursive: true });
  const costs = filesIn(graphs).find((name) => name.includes('/costs-'));
  renameSync(join(graphs, costs), join(graphs, costs.replace(/int8-.*(?=-\d+\.json$)/, 'int8-NEON-dot-product')));
}

const kernelsOn = async (system, args = [], env = {}) =>
  JSON.parse(await outputOf(system.node([system.script('kernelCheck.js'), ...args], { env })));

describe.each(['win32-x64', 'linux-arm64'])('%s', (target) => {
  const isWindows = target === 'win32-x64';
  let system;
  beforeAll(async () => void (system = await install(target)));
  afterAll(() => system?.remove());

  async function expectAsOnLinux(name, options) {
    const { files, markdown } = await markdownOnLinux(JSON.stringify([name, options]));
    const own = await markdownOn(system, name, options);
    expect(markdown).toMatch(/\w+ \w+ \w+/);
    expect([own.files, own.markdown]).toEqual([files, markdown]);
    return own;
  }

  test("short: the package holds its own platform's native code, and no other", () => {
    const native = filesIn(system.extension).filter((name) => /\.(node|dll|dylib|so[.\d]*)$/.test(name));
    expect(native).toContain(`dist/prebuilt/${target}.node`);
    expect(native.filter((name) => !name.replaceAll('/', '-').includes(target) || /DirectML/.test(name))).toEqual([]);
  });

  test('short: a digital PDF gives the Markdown of Linux x64', async () =>
    void (await expectAsOnLinux('note.pdf', WITHOUT_MODELS)));

  // The check gives a level only within its tolerance of the ONNX graphs, and the digest is of all the outputs' bits.
  async function expectSoundKernels(level, args, env) {
    const { digest } = await kernelsOn(linux);
    expect(await kernelsOn(system, args, env)).toEqual({ level, digest, errors: expect.any(Object) });
  }

  test('short: the native kernels agree with their oracle, and with Linux x64 to the bit', () =>
    expectSoundKernels(isWindows ? expect.any(String) : 'i8mm'));

  test('so do the kernels for the oldest CPUs', () =>
    isWindows
      ? expectSoundKernels('avx2', ['avx2'])
      : expectSoundKernels('dotprod', [], { QEMU_CPU: ARM_CPUS.dotprod }));

  test.runIf(!isWindows)('a CPU without the dot product gets a reason, and no crash', async () =>
    expect(await kernelsOn(system, [], { QEMU_CPU: ARM_CPUS.plain })).toEqual({
      fault: expect.stringContaining('CPU'),
    }),
  );

  test('the sample report gives the Markdown of Linux x64', async () =>
    void (await expectAsOnLinux('report.pdf', WITHOUT_MODELS)));

  // Under qemu, OCR would take many minutes for a whole page.
  test.each(isWindows ? ['note.png', 'report.png', 'delivery.png'] : ['strip.png'])(
    'the scan %s gives the Markdown of Linux x64',
    async (name) => {
      await ensureOcrModel();
      await expectAsOnLinux(name, ['--effort', 'fast']);
    },
  );

  test('a batch that is killed resumes, and ends as on Linux x64', async () => {
    const sheets = (...names) => makePdf(names.map((name) => pageSaying(`Sheet ${name} is read.`)));
    const sources = {
      '输入 1/1 甲.pdf': sheets('one'),
      '输入 1/深 处/乙.pdf': sheets('two', 'three'),
      'killer.js': KILLER,
    };
    const [cwd, unbroken] = [system.folderWith(sources), linux.folderWith(sources)];
    const call = ['parse', '输入 1', '--out', '输出 1', ...WITHOUT_MODELS];
    const outputsIn = (folder) =>
      filesIn(join(folder, '输出 1')).map((name) => [
        name,
        name.endsWith('.md') && readFileSync(join(folder, '输出 1', name), 'utf8'),
      ]);
    await outputOf(linux.pagefork(call, { cwd: unbroken }));

    const killed = await system.node(['--require', './killer.js', system.script('cli.js'), ...call], { cwd });
    expect(killed.status, killed.stderr).not.toBe(0);
    // The next run would otherwise wait ten seconds for a lock to go stale.
    for (const name of readdirSync(cwd, { recursive: true }))
      if (name.endsWith('.lock')) utimesSync(join(cwd, name), 0, 0);
    expect(await system.pagefork(call, { cwd })).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/Skipped .*甲[^]*resumed after 1 page/),
    });
    expect(outputsIn(cwd)).toEqual(outputsIn(unbroken));
  });

  const notice = () => system.folderWith({ '通知 1.pdf': makePdf([pageSaying('Tickets are sold at the kiosk.')]) });

  test('the language server parses a file, finds its result and draws its page', async () => {
    const folder = notice();
    const [source, markdownPath] = ['通知 1.pdf', '通知 1.md'].map((name) => join(folder, name));
    expect(await system.client('languageServer', [source])).toMatchObject({
      markdownPath: system.pathOf(markdownPath),
      sourcePath: system.pathOf(source),
      markdown: 'Tickets are sold at the kiosk.\n',
      jpeg: 'ffd8',
      region: { regionId: 'p1r1' },
      files: ['通知 1.md', '通知 1.pagefork.json', '通知 1.pdf'],
    });
  });

  test('the MCP command that the editor copies parses a file', async () => {
    const folder = notice();
    const { outputPath, markdown } = await system.client('mcp', [join(folder, '通知 1.pdf'), join(folder, '存储 1')]);
    // Wine gives a real path's drive in lower case.
    expect(outputPath.toLowerCase()).toBe(system.pathOf(join(folder, '通知 1.md')).toLowerCase());
    expect(markdown).toContain('Tickets are sold at the kiosk.');
  });

  test.runIf(isWindows)("a download goes through the registry's proxy", async () => {
    const proxy = await serve((_, response) => response.writeHead(404).end());
    const key = String.raw`HKCU\Software\Microsoft\Windows\CurrentVersion\Internet Settings`;
    const set = (name, type, value) =>
      outputOf(system.program('reg', 'add', key, '/f', '/v', name, '/t', type, '/d', value));
    await set('ProxyServer', 'REG_SZ', `127.0.0.1:${proxy.port}`);
    await set('ProxyEnable', 'REG_DWORD', '1');
    const unset = Object.keys(process.env).filter((name) => /_proxy$|^HF_/i.test(name));
    const cwd = system.folderWith({ 'wine.js': NO_KEEP_ALIVE });
    const empty = system.pathOf(cwd);
    const env = {
      ...Object.fromEntries(unset.map((name) => [name, undefined])),
      ...{ HF_HUB_OFFLINE: '', HF_ENDPOINT: 'http://hub.invalid', PAGEFORK_HOME: empty, HF_HOME: empty },
      NODE_OPTIONS: '--require ./wine.js',
    };
    const { stderr } = await system
      .pagefork(['models', 'pull'], { cwd, env })
      .finally(() => set('ProxyEnable', 'REG_DWORD', '0'));
    expect(stderr).toContain('hub.invalid answered HTTP 404');
    expect(proxy.requests[0].url).toMatch(/^http:\/\/hub\.invalid\/.*\/resolve\//);
  });

  // Without such a verdict, the model would have run on the ONNX graphs.
  function expectNativeKernels() {
    const devices = join(system.home, 'devices');
    const verdict = filesIn(devices).find((name) => name.startsWith('kernels-'));
    expect(JSON.parse(readFileSync(join(devices, verdict), 'utf8'))).toHaveProperty('level');
  }

  test('the page model reads a strip with a formula as on Linux x64, to the bit', async () => {
    const { expected, tiles } = await formulaOnLinux();
    expect(tiles).not.toHaveLength(0);
    expect(expected).toMatchObject({ markdown: expect.stringMatching(/\$\$.*3 ?x.*4 ?7/), reader: 'model' });
    if (!isWindows) lendCaches(system, tiles.slice(1));
    expect(await formulaOn(system, { QEMU_CPU: ARM_CPUS.dotprod })).toEqual(expected);
    expectNativeKernels();
    expect(new Map(tilesOn(system))).toEqual(new Map(tiles));
  });

  test.runIf(isWindows)('the page model reads a strip of text as on Linux x64', async () => {
    await pullModel();
    const { markdown, record } = await expectAsOnLinux('strip.png', ['--effort', 'thorough', '--line-reader', 'none']);
    expect([markdown, record.pages[0].regions[0].reader]).toEqual([expect.stringContaining(HEADING), 'model']);
    expectNativeKernels();
  });
});
