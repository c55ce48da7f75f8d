// Decides which files make up a checkpoint whose list of files is not pinned.
import { readFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { causeOf, Failure } from '../../util/failure';
import { unlessMissing } from '../../util/files';
import type { ModelPaths } from './catalogue';

const DRAFTER_FOLDER = 'dflash';
const USED = new RegExp(
  `^(${DRAFTER_FOLDER}/)?((preprocessor_|generation_)?config\\.json|tokenizer\\.json|model[\\w.-]*\\.safetensors(\\.index\\.json)?)$`,
);

/** `name` is relative to the checkpoint. A file of code is never used. */
export function isUsedFile(name: string): boolean {
  return USED.test(name);
}

/** Tells whether the file holds weights of the model itself, and not of its drafter. */
export const isShard = (name: string): boolean => /^model.*\.safetensors$/.test(name);

/** Returns the first required file that is not among `names`. */
export function lackOf(names: readonly string[]): string | undefined {
  if (!names.some(isShard)) return 'model.safetensors';
  return ['config.json', 'tokenizer.json'].find((name) => !names.includes(name));
}

export function readJsonFile(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch (error) {
    throw new Failure('setup', `${path} can't be read: ${causeOf(error)}`);
  }
}

export async function filesInFolder(folder: string): Promise<ModelPaths> {
  const drafter = (await unlessMissing(readdir(join(folder, DRAFTER_FOLDER)))) ?? [];
  const names = [...(await readdir(folder)), ...drafter.map((name) => `${DRAFTER_FOLDER}/${name}`)].filter(isUsedFile);
  const lack = lackOf(names);
  if (lack) throw new Failure('setup', `the model folder ${folder} has no ${lack}`);
  return Object.fromEntries(names.map((name) => [name, join(folder, name)]));
}
