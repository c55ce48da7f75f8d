import { readFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { gunzipSync, gzipSync } from 'node:zlib';
import { writeAtomically } from '../../../server/util/files';
import type { Example } from '../labels';

export const EXAMPLES_SUFFIX = '.examples';

/** Stores the examples of one document, without their glyphs. An empty list records that it gave none. */
export function writeExamples(path: string, examples: readonly Example[]): Promise<void> {
  const bare = examples.map((example) => {
    const lines = example.primitives.lines.map((line) => ({
      ...line,
      words: line.words.map((word) => ({ ...word, glyphs: undefined })),
    }));
    return { ...example, primitives: { ...example.primitives, lines } };
  });
  return writeAtomically(path, gzipSync(serialize(bare), { level: 1 }));
}

export function readExamples(path: string): Example[] {
  return deserialize(gunzipSync(readFileSync(path))) as Example[];
}
