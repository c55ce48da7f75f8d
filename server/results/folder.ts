import { access, constants, mkdir, readdir, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { causeOf, Failure } from '../api/failure';
import { unlessMissing } from '../util/files';
import { isAssetName, type OutputPaths } from './outputPaths';

/** The outputs can't be written, though the source may well be read. */
export class WriteFailure extends Failure {
  constructor(message: string) {
    super('input', message);
  }
}

export async function makeWritable({ markdown }: OutputPaths): Promise<void> {
  await mkdir(dirname(markdown), { recursive: true });
  await access(dirname(markdown), constants.W_OK);
}

export function cannotWrite({ markdown }: OutputPaths): (error: unknown) => never {
  return (error) => {
    throw error instanceof Failure ? error : new WriteFailure(`cannot write ${markdown}: ${causeOf(error)}`);
  };
}

export async function assetNames({ assets }: OutputPaths): Promise<string[]> {
  return ((await unlessMissing(readdir(assets))) ?? []).filter(isAssetName);
}

export async function pruneFigures(paths: OutputPaths, isUsed: (name: string) => boolean): Promise<void> {
  for (const name of await assetNames(paths)) if (!isUsed(name)) await rm(join(paths.assets, name));
  // This succeeds only on an empty folder.
  await rmdir(paths.assets).catch(() => {});
}
