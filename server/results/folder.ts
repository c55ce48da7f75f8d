import { access, constants, mkdir, readdir, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { causeOf, Failure } from '../api/failure';
import { unlessMissing } from '../util/files';
import { isAssetName, type Place } from './place';

/** The outputs can't be written, though the source may well be read. */
export class WriteFailure extends Failure {
  constructor(message: string) {
    super('input', message);
  }
}

export async function makeWritable({ markdown }: Place): Promise<void> {
  await mkdir(dirname(markdown), { recursive: true });
  await access(dirname(markdown), constants.W_OK);
}

export function cannotWrite({ markdown }: Place): (error: unknown) => never {
  return (error) => {
    throw error instanceof Failure ? error : new WriteFailure(`cannot write ${markdown}: ${causeOf(error)}`);
  };
}

export async function assetNames({ assets }: Place): Promise<string[]> {
  return ((await unlessMissing(readdir(assets))) ?? []).filter(isAssetName);
}

export async function pruneFigures(place: Place, isUsed: (name: string) => boolean): Promise<void> {
  for (const name of await assetNames(place)) if (!isUsed(name)) await rm(join(place.assets, name));
  // This succeeds only on an empty folder.
  await rmdir(place.assets).catch(() => {});
}
