import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { cardNamed, HPD_MODEL, HUNYUAN_MODEL, MINERU_MODEL } from '../../../server/api/modelCards';
import { licenceRefusal } from '../../../server/models/store/admission';
import { DEFAULT_MODEL } from '../../../server/api/options';
import { sha256 } from '../../../server/util/files';
import { cardOf } from '../../../server/models/store/identify';
import { obtainModel } from '../../../server/models/store/store';
import { pagefork } from '../../support/cli';
import { filesIn, folderWith, ROOT, sample } from '../../support/files';
import { sending, serve } from '../../support/loopback';
import { watching } from '../../support/watch';

const COMMIT = 'a'.repeat(40);
const USED = { 'config.json': '{}', 'tokenizer.json': '[]', 'model.safetensors': 'weights', 'dflash/config.json': '1' };
const REPOSITORY = { ...USED, 'modeling.py': 'code', 'v1.0/model.safetensors': 'old', '../config.json': 'outside' };
const NETWORK_VARIABLES = /^(HF_|HUGGINGFACE_|(https?|all|no)_proxy$)/i;

const SIBLINGS = Object.entries(REPOSITORY).map(([rfilename, input]) => ({
  rfilename,
  size: input.length,
  ...(rfilename.endsWith('.safetensors')
    ? { blobId: COMMIT, lfs: { size: input.length, sha256: sha256(input) } }
    : { blobId: execFileSync('git', ['hash-object', '--stdin'], { input, encoding: 'utf8' }).trim() }),
}));

let home, hub, listing, served;
beforeEach(async () => {
  for (const name of Object.keys(process.env)) if (NETWORK_VARIABLES.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv('PAGEFORK_HOME', (home = folderWith()));
  vi.stubEnv('HF_HOME', folderWith());
  served = { ...REPOSITORY };
  listing = (revision) => JSON.stringify({ sha: revision === 'main' ? COMMIT : revision, siblings: SIBLINGS });
  hub = await serve((request, response) => {
    const revision = /^\/api\/models\/.*\/revision\/(\w+)\?blobs=true$/.exec(request.url)?.[1];
    if (revision) return response.end(listing(revision));
    sending(Buffer.from(served[request.url.replace(/.*\/resolve\/\w{40}\//, '')]))(request, response);
  });
  vi.stubEnv('HF_ENDPOINT', hub.url);
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

const obtain = (model, options = {}, precision = 'auto') => obtainModel(model, options, watching(), precision);

describe('a model whose hashes only the hub knows', () => {
  test('is fetched at the listed commit, without its code, and then works offline', async () => {
    const paths = await obtain(HPD_MODEL);
    expect(Object.entries(paths).map(([name, path]) => [name, readFileSync(path, 'utf8')])).toEqual(
      Object.entries(USED),
    );
    expect(hub.requests.slice(1).map(({ url }) => url)).toEqual(
      Object.keys(USED).map((name) => `/${HPD_MODEL}/resolve/${COMMIT}/${name}`),
    );
    expect(await obtain(HPD_MODEL, { offline: true })).toEqual(paths);
    expect(hub.requests).toHaveLength(5);
  });

  test('has a damaged file fetched again, from the same commit', async () => {
    writeFileSync((await obtain(HPD_MODEL))['config.json'], '{]');
    await expect(obtain(HPD_MODEL, { offline: true })).rejects.toThrow('is damaged');
    expect(readFileSync((await obtain(HPD_MODEL))['config.json'], 'utf8')).toBe('{}');
    expect(hub.requests.slice(5)).toMatchObject([{ url: `/${HPD_MODEL}/resolve/${COMMIT}/config.json` }]);
  });

  test.each(['config.json', 'model.safetensors'])('is refused if %s is not as listed', async (name) => {
    served[name] = 'x'.repeat(served[name].length);
    await expect(obtain(HPD_MODEL)).rejects.toThrow(
      `${name} from 127.0.0.1:${hub.port} does not have the expected hash`,
    );
  });

  test.each([
    ['<html>Sign in</html>', 'may need a sign-in'],
    [{ sha: '../elsewhere', siblings: SIBLINGS }, "not in the hub's form"],
    [{ sha: COMMIT, siblings: SIBLINGS.slice(1) }, 'has no config.json'],
    [{ sha: COMMIT, siblings: [{ rfilename: 'config.json' }] }, 'has no size and hash for config.json'],
  ])('is refused on a bad list: %#', async (reply, cause) => {
    listing = () => (typeof reply === 'string' ? reply : JSON.stringify(reply));
    await expect(obtain(HPD_MODEL)).rejects.toThrow(cause);
    expect(filesIn(home)).toEqual([]);
  });

  test('is refused before any request if it will not fit in memory', async () => {
    vi.spyOn(process, 'constrainedMemory').mockReturnValue(cardNamed(HPD_MODEL).memory);
    await expect(obtain(MINERU_MODEL)).rejects.toThrow(/needs [\d.]+ GB of memory, and this machine has/);
    await expect(obtain(HPD_MODEL, {}, 'f32')).rejects.toThrow('of memory at f32');
    expect(hub.requests).toEqual([]);
  });
});

describe("HunyuanOCR's licence", () => {
  const TERRITORY = 'no rights in the European Union, the United Kingdom or South Korea';
  const PULL = ['models', 'pull', HUNYUAN_MODEL];
  const PARSE = ['parse', sample('delivery.png'), '--model', HUNYUAN_MODEL, '--line-reader', 'none'];

  test('stops a parse and a pull that have no terminal', async () => {
    const refusal = expect.stringContaining(licenceRefusal(cardNamed(HUNYUAN_MODEL)));
    expect(await pagefork(PARSE)).toMatchObject({ status: 1, stderr: refusal });
    expect(await pagefork(PULL)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(`${TERRITORY}[^]*--accept-licence`),
    });
    expect(hub.requests).toEqual([]);
  });

  test('is accepted by the flag, for the pinned revision, until the model is removed', async () => {
    expect(await pagefork([...PULL, '--accept-licence'])).toMatchObject({
      status: 0,
      stderr: expect.stringContaining(TERRITORY),
    });
    expect(hub.requests[0].url).toMatch(/revision\/[0-9a-f]{40}\?/);
    const { stdout } = await pagefork(['models', 'list']);
    expect(stdout).toMatch(
      /HunyuanOCR\t0 MB\t.*EU.*\t.*tencent--HunyuanOCR.\w{40}\tLatin.*\t.* megapixels\t.* GB of memory\tparse, spot.*\tnot run on its published weights\n/,
    );
    expect(stdout).toMatch(/HPD-Parsing\tabout \d+ MB\tApache-2.0\tnot downloaded\t/);
    await pagefork(['models', 'remove', HUNYUAN_MODEL]);
    expect(filesIn(join(home, 'models'))).toEqual([]);
  });

  // util-linux's `script` gives the command a terminal.
  test.runIf(process.platform === 'linux').each([
    [PARSE, '', 1, 0],
    [PULL, 'y', 0, 5],
  ])('is asked for in a terminal: %#', async (call, answer, status, requests) => {
    const line = [process.execPath, join(ROOT, 'dist/cli.js'), ...call].map((word) => `'${word}'`).join(' ');
    const child = spawn('script', ['-qec', line, '/dev/null']);
    let shown = '';
    child.stdout.setEncoding('utf8').on('data', (text) => {
      if ((shown += text).endsWith('[y/N] ')) child.stdin.write(`${answer}\n`);
    });
    expect([(await once(child, 'close'))[0], hub.requests.length]).toEqual([status, requests]);
    expect(shown).toContain(TERRITORY);
  });
});

test("a folder's family is told by its config", () => {
  const nameOf = (config) => cardOf(folderWith({ 'config.json': config })).name;
  const configs = ['{"fork_token_id":1}', '{"model_type":"hunyuan_vl"}', '{"model_type":"mineru_diffusion"}'];
  expect(configs.map(nameOf)).toEqual([HPD_MODEL, HUNYUAN_MODEL, MINERU_MODEL]);
  expect(cardOf(folderWith()).name).toBe(DEFAULT_MODEL);
  expect(() => nameOf('{"model_type":"bert"}')).toThrow('has the model_type "bert"');
  expect(() => nameOf('{')).toThrow("config.json can't be read");
});
