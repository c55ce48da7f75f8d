// Turns each file of examples into a file of tensors.
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { range } from 'es-toolkit';
import { safetensorsHeader } from '../../../bench/writeSafetensors';
import { sha256, writeAtomically } from '../../../server/util/files';
import { Dice } from '../../generator/dice';
import { EXAMPLES_SUFFIX, readExamples } from '../pages/exampleFile';
import { tensorsOf } from './targets';

// One document in this many is never trained on.
const HELD_OUT_EVERY = 12;
// A page with more words is a map or a data dump, which would take a batch to itself.
const MAX_WORDS = 3000;
// Each page is augmented in this many ways.
const VARIANTS = 2;

const numberOf = (text: string): number => parseInt(sha256(text).slice(0, 7), 16);

/** `file` is one of `exampleFiles`. */
export const isHeldOut = (file: string): boolean => numberOf(basename(file)) % HELD_OUT_EVERY === 0;

/** The paths under `folder`, each as its source's folder and its name. */
export function exampleFiles(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith(EXAMPLES_SUFFIX))
    .sort();
}

export async function writeTensors(examples: string, tensors: string): Promise<void> {
  for (const variant of range(VARIANTS)) await writeVariant(examples, tensors, variant);
}

async function writeVariant(examples: string, tensors: string, variant: number): Promise<void> {
  for (const file of exampleFiles(examples)) {
    const path = join(tensors, dirname(file), `${basename(file, EXAMPLES_SUFFIX)}.${variant}.safetensors`);
    if (existsSync(path)) continue;
    const dice = new Dice(numberOf(file + variant));
    const pages = readExamples(join(examples, file)).filter(
      ({ labels }) => labels.some(Boolean) && labels.length < MAX_WORDS,
    );
    const parts = pages.flatMap((page, at) =>
      Object.entries({ ...tensorsOf(page, dice), held_out: Int8Array.of(Number(isHeldOut(file))) }).map(
        ([name, data]) => ({
          name: `${at}.${name}`,
          shape: [data.length],
          dtype: `I${8 * data.BYTES_PER_ELEMENT}`,
          bytes: data.byteLength,
          data: new Uint8Array(data.buffer),
        }),
      ),
    );
    mkdirSync(dirname(path), { recursive: true });
    await writeAtomically(path, Buffer.concat([safetensorsHeader(parts), ...parts.map(({ data }) => data)]));
  }
}
