// Decides which files make up a checkpoint whose list of files is not pinned.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '../../util/failure';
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

/** Returns the first required file that is not among `names`. */
export function lackOf(names: readonly string[]): string | undefined {
  if (!names.some((name) => /^model.*\.safetensors$/.test(name))) return 'model.safetensors';
  return ['config.json', 'tokenizer.json'].find((name) => !names.includes(name));
}

export async function filesInFolder(folder: string): Promise<ModelPaths> {
  const drafter = (await unlessMissing(readdir(join(folder, DRAFTER_FOLDER)))) ?? [];
  const names = [...(await readdir(folder)), ...drafter.map((name) => `${DRAFTER_FOLDER}/${name}`)].filter(isUsedFile);
  const lack = lackOf(names);
  if (lack) throw new Failure('setup', `the model folder ${folder} has no ${lack}`);
  return Object.fromEntries(names.map((name) => [name, join(folder, name)]));
}
