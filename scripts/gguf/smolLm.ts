// A small chat model for the tests, as a GGUF file.
import { readFileSync } from 'node:fs';
import { Safetensors } from '../../kernels/safetensors';
import type { ModelEntry, ModelPaths } from '../../server/models/store/catalogue';
import { writeLlama } from './llama';

export const SMOL_LM: ModelEntry = {
  name: 'HuggingFaceTB/SmolLM2-135M-Instruct',
  revision: '77663ec67627ba28c6aff765817cb5530629a65d',
  licence: 'Apache-2.0',
  files: [
    {
      name: 'tokenizer_config.json',
      bytes: 3764,
      sha256: '4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df',
    },
    {
      name: 'tokenizer.json',
      bytes: 2_104_556,
      sha256: '9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c',
    },
    {
      name: 'model.safetensors',
      bytes: 269_060_552,
      sha256: '5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c',
    },
  ],
};

const DECODER = {
  prefix: 'model',
  head: 'model.embed_tokens',
  layers: 30,
  width: 576,
  heads: 9,
  kvHeads: 3,
  headWidth: 64,
  maxPositions: 8192,
  ropeTheta: 100_000,
  epsilon: 1e-5,
};
const END_TOKEN = 2;

export function convertSmolLm(paths: ModelPaths, file: string): void {
  const weights = new Safetensors(paths['model.safetensors']);
  const config = JSON.parse(readFileSync(paths['tokenizer_config.json'], 'utf8')) as { chat_template: string };
  writeLlama(file, weights, DECODER, {
    path: paths['tokenizer.json'],
    splitter: 'smollm',
    endToken: END_TOKEN,
    chatTemplate: config.chat_template,
  });
  weights.close();
}
