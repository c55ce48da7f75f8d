import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { readMetadata } from '../../../kernels/onnx/schema';
import { pagefork } from '../../support/cli';
import { folderWith, sample } from '../../support/files';
import { serve } from '../../support/loopback';

const part = (name) => readFileSync(join(process.env.PAGEFORK_LINE_READER, `PP-OCRv6_${name}_small.onnx`));
const readWith = (...options) => pagefork(['parse', sample('note.png'), '--effort', 'fast', ...options]);

function hubLayout(change = (dictionary) => dictionary) {
  const dictionary = readMetadata(part('rec')).get('character').replace(/\n$/, '').split('\n');
  const settings = stringify({ PostProcess: { name: 'CTCLabelDecode', character_dict: change(dictionary) } });
  return folderWith({
    'det/inference.onnx': part('det'),
    'rec/inference.onnx': part('rec'),
    'rec/inference.yml': settings,
  });
}

test('both layouts of a folder read the same text', async () => {
  const flat = await readWith();
  expect(flat).toEqual({
    status: 0,
    stdout: expect.stringMatching(/Harbour Ferry Notice.*Bicycles travel free/s),
    stderr: '',
  });
  expect(await readWith('--line-reader', hubLayout())).toEqual(flat);
});

test('a folder that does not load is named, with the cause', async () => {
  for (const [folder, cause] of [
    [hubLayout((dictionary) => dictionary.slice(1)), 'the dictionary does not belong'],
    [folderWith({ 'det.onnx': 'junk', 'rec.onnx': part('rec') }), 'det.onnx could not be loaded'],
    [folderWith({ 'det.onnx': part('det') }), 'one *rec*.onnx'],
  ])
    expect(await readWith('--line-reader', folder)).toEqual({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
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
