import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import protobuf from 'protobufjs';
import { expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { loadRuntime } from '../../../kernels/onnx/runtime';
import { DEFAULT_LINE_READER } from '../../../server/api/options';
import { openSource } from '../../../server/input/openSource';
import { dictionaryIn } from '../../../server/models/ocr/dictionary';
import { needsDownload, ocrModelInFolder, pullOcrModel } from '../../../server/models/ocr/files';
import { nativeKernels } from '../../../server/models/loading/nativeKernels';
import { loadPpOcr } from '../../../server/models/ocr/ppOcr';
import { pagefork } from '../../support/cli';
import { folderWith, sample } from '../../support/files';
import { serve } from '../../support/loopback';
import { watching } from '../../support/watch';

const file = (path) => readFileSync(join(process.env.PAGEFORK_LINE_READER, path));
const part = (name) => file(`${name}/inference.onnx`);
const hubLayout = (under = '') =>
  Object.fromEntries(
    ['det/inference.onnx', 'rec/inference.onnx', 'rec/inference.yml'].map((path) => [under + path, file(under + path)]),
  );
const readWith = (...options) => pagefork(['parse', sample('note.png'), '--effort', 'fast', ...options]);

/** The recogniser with its dictionary in `metadata_props`. Protobuf merges messages that follow one another. */
function withOwnDictionary() {
  const schema = 'message Model { repeated Entry entries = 14; } message Entry { string key = 1; string value = 2; }';
  const entries = [{ key: 'character', value: dictionaryIn(file('rec/inference.yml').toString()).join('\n') }];
  const type = protobuf.parse(`syntax = "proto3"; ${schema}`).root.lookupType('Model');
  return Buffer.concat([part('rec'), type.encode({ entries }).finish()]);
}

test('both layouts of a folder read the same text, with tiny or without', async () => {
  const both = await readWith();
  expect(both).toEqual({
    status: 0,
    stdout: expect.stringMatching(/Harbour Ferry Notice.*Bicycles travel free/s),
    stderr: '',
  });
  const flat = { 'PP-OCRv6_det_small.onnx': part('det'), 'PP-OCRv6_rec_small.onnx': withOwnDictionary() };
  for (const files of [flat, hubLayout()]) expect(await readWith('--line-reader', folderWith(files))).toEqual(both);
});

test('the dictionary is what a YAML parser reads, with either line end', () => {
  const settings = file('tiny/rec/inference.yml').toString();
  const dictionary = parse(settings, { schema: 'failsafe' }).PostProcess.character_dict;
  expect([settings, settings.replaceAll('\n', '\r\n')].map(dictionaryIn)).toEqual([dictionary, dictionary]);
});

test('a folder that does not load is named, with the cause', async () => {
  for (const [files, cause] of [
    [{ ...hubLayout(), 'rec/inference.yml': file('tiny/rec/inference.yml') }, 'the dictionary does not belong'],
    [{ 'det.onnx': 'junk', 'rec.onnx': part('rec') }, 'det.onnx could not be loaded'],
    [{ 'det.onnx': part('det') }, 'one *rec*.onnx'],
  ])
    expect(await readWith('--line-reader', folderWith(files))).toEqual({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
});

test('small is loaded only once a line needs it', async () => {
  const folder = folderWith({ 'det.onnx': 'junk', 'rec.onnx': 'junk', ...hubLayout('tiny/') });
  const engine = await loadPpOcr({ runtime: await loadRuntime(), threads: 1 }, await ocrModelInFolder(folder));
  const source = await openSource(sample('note.png'));
  const { raster } = await source.render({ page: 1, longestSide: 1600, withText: false }).finally(source.close);
  const [heading] = await engine.detect(raster, [0, 0, raster.width, raster.height], 0.6);
  expect((await engine.read(raster, heading)).map(({ text }) => text).join('')).toBe('Harbour Ferry Notice');
  await expect(engine.read(raster, { ...heading, y: 0, height: 10 })).rejects.toThrow('rec.onnx could not be loaded');
});

test('tiny reads on the native kernels alone what it does on ONNX Runtime, and small reads the same with both', async () => {
  const source = await openSource(sample('note.png'));
  const { raster } = await source.render({ page: 1, longestSide: 1600, withText: false }).finally(source.close);
  const files = await ocrModelInFolder(folderWith(hubLayout('tiny/')) + '/tiny');
  const readOn = async (host, parts = files) => {
    const engine = await loadPpOcr({ ...host, threads: 1 }, parts);
    const found = await engine.detect(raster, [0, 0, raster.width, raster.height], 0.6);
    return (await Promise.all(found.map((lineBox) => engine.read(raster, lineBox)))).flat();
  };
  const [runtime, { addon }] = [await loadRuntime(), await nativeKernels(undefined, 1)];
  const withSmall = { ...files, recogniser: (await ocrModelInFolder(folderWith(hubLayout()))).recogniser };
  for (const [host, parts] of [
    [{ addon }, files],
    [{ addon, runtime }, withSmall],
  ]) {
    const exact = await readOn({ runtime }, parts);
    expect(exact.length).toBeGreaterThan(100);
    expect(await readOn(host, parts)).toMatchObject(
      exact.map(({ text, confidence }) => ({ text, confidence: expect.closeTo(confidence, 1) })),
    );
  }
});

test.each([
  ['both sizes gives tiny, and the recogniser of small', /./, ['tiny_det', 'tiny_rec', 'small_rec']],
  ['only small gives that, also offline afterwards', /small/, ['small_det', 'small_rec', undefined]],
])('a hub that has %s', async (_, served, parts) => {
  const hub = await serve(({ url }, response) => {
    const [, size, name, fileName] = /PP-OCRv6_(\w+)_(\w+)_onnx\/.*\/(.+)/.exec(url);
    if (served.test(size)) response.end(file(join(size === 'tiny' ? size : '', name, fileName)));
    else response.writeHead(404).end();
  });
  vi.stubEnv('HF_ENDPOINT', hub.url);
  for (const name of ['PAGEFORK_HOME', 'HF_HUB_CACHE']) vi.stubEnv(name, folderWith());
  const files = await pullOcrModel({}, watching());
  const paths = [files.detector, files.recogniser.network, files.secondRecogniser?.network];
  expect(paths.map((path) => path && /PP-OCRv6_(\w+)_onnx/.exec(path)[1])).toEqual(parts);
  expect(await pullOcrModel({ offline: true }, watching())).toEqual(files);
  expect(await needsDownload(DEFAULT_LINE_READER)).toBe(false);
});

test('where the hub refuses it, the work goes on, and that is asked and said once', async () => {
  let requests = 0;
  const hub = await serve((_, response) => (requests++, response.writeHead(403).end()));
  const env = {
    PAGEFORK_LINE_READER: '',
    HF_ENDPOINT: hub.url,
    PAGEFORK_HOME: folderWith(),
    HF_HUB_CACHE: folderWith(),
  };
  const { status, stderr } = await pagefork(
    ['parse', sample('note.png'), sample('report.png'), '--effort', 'fast', '--out', folderWith()],
    { env },
  );
  expect([status, requests, stderr.match(/no line reader/g).length]).toEqual([0, 1, 1]);
  expect(stderr).toContain('omitted');
});
