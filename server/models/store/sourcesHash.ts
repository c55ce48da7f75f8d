import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../util/files';

const KEY_DIGITS = 8;

/** Hashes every file in these folders, which are relative to the project. It only works in a checkout. */
export function hashOfSources(...folders: string[]): string {
  const paths = folders
    .map((folder) => join(__dirname, '../../..', folder))
    .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)))
    .filter((path) => statSync(path).isFile());
  return sha256(...paths.sort().map((path) => readFileSync(path)));
}

/**
 * This hash changes with the code that compiles and runs models, so it is in the key of all that is cached from them.
 * A bundle has no sources, so the build fills it in.
 */
export const MODEL_SOURCES_HASH =
  process.env.PAGEFORK_MODEL_SOURCES_HASH ?? hashOfSources('kernels', 'server/models').slice(0, KEY_DIGITS);
