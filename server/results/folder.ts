// Small operations on the folders of a result.
import { access, constants, lstat, mkdir, readdir, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { causeOf, Failure } from '../util/failure';
import { removeFile, unlessMissing } from '../util/files';
import { isAssetName, type OutputPaths } from './outputPaths';

/** The outputs can't be written, though the source may well be read. */
export class WriteFailure extends Failure {
  constructor(message: string) {
    super('input', message);
  }
}

/** Returns a handler for `catch` that turns an error of the file system into a WriteFailure. */
export function cannotWrite(path: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof Failure ? error : new WriteFailure(`cannot write ${path}: ${causeOf(error)}`);
  };
}

/** Makes the folder of a file and checks that it can be written to, so that a job fails before its work and not after it. */
export async function prepareFolderOf(path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true }).catch(cannotWrite(path));
  await access(dirname(path), constants.W_OK).catch(cannotWrite(path));
}

export async function assetNames({ assets }: OutputPaths): Promise<string[]> {
  return ((await unlessMissing(readdir(assets))) ?? []).filter(isAssetName);
}

export async function removeAssets({ assets }: OutputPaths, names: readonly string[]): Promise<void> {
  for (const name of names.filter(isAssetName)) await removeFile(join(assets, name));
  await removeIfEmpty(assets);
}

export function removeIfEmpty(folder: string): Promise<void> {
  return rmdir(folder).catch(() => {});
}

/** A result's hidden folders may have come from someone else, so a link in the place of one must not be followed. */
export async function removeIfLink(path: string): Promise<void> {
  if ((await unlessMissing(lstat(path)))?.isSymbolicLink()) await removeFile(path);
}
