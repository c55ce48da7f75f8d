import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CATALOGUE } from '../../server/models/store/catalogue';
import { pagefork } from '../support/cli';
import { filesIn, folderWith, sample } from '../support/files';
import { sending, serve } from '../support/loopback';

/** As the real hub does, it redirects each file to a storage host. It has the files whose bytes the tests' OCR folder holds. */
async function hubWithOcrModel() {
  const folder = process.env.PAGEFORK_LINE_READER;
  const contents = filesIn(folder).map((name) => readFileSync(join(folder, name)));
  const byHash = new Map(contents.map((bytes) => [`/${createHash('sha256').update(bytes).digest('hex')}`, bytes]));
  const storage = await serve((request, response) => sending(byHash.get(request.url))(request, response));
  const hashes = new Map(
    CATALOGUE.flatMap(({ name, revision, files }) =>
      files.map((file) => [`/${name}/resolve/${revision}/${file.name}`, `/${file.sha256}`]),
    ),
  );
  return serve(({ url }, response) => {
    if (byHash.has(hashes.get(url))) response.writeHead(302, { location: storage.url + hashes.get(url) }).end();
    else response.writeHead(404).end();
  });
}

test('the first scan downloads the line reader and is read, and the second needs no hub', async () => {
  const hub = await hubWithOcrModel();
  const env = {
    PAGEFORK_LINE_READER: '',
    PAGEFORK_HOME: folderWith(),
    HF_HUB_CACHE: folderWith(),
    HF_ENDPOINT: hub.url,
    HF_HUB_OFFLINE: '',
    HF_TOKEN: '',
    no_proxy: '*',
  };
  const read = () => pagefork(['parse', sample('note.png'), '--effort', 'fast', '--no-cache'], { env });
  const first = await read();
  expect(first).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Harbour Ferry Notice.*Bicycles travel free/s),
  });
  expect(first.stderr).not.toContain('no line reader');
  // Each file was asked for once and passed its hash, so no fallback was needed.
  const stored = filesIn(join(env.PAGEFORK_HOME, 'models')).filter((name) => /\.(onnx|yml)$/.test(name));
  expect(stored).toContainEqual(expect.stringMatching(/rec.*\.onnx$/));
  expect(hub.requests).toHaveLength(stored.length);

  expect(await read()).toEqual({ status: 0, stdout: first.stdout, stderr: '' });
  expect(hub.requests).toHaveLength(stored.length);
});
