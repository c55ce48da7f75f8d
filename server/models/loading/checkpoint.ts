// Reads and identifies the files of a checkpoint whose sizes come from its config.
import { realpathSync, statSync } from 'node:fs';
import * as z from 'zod/mini';
import { Failure } from '../../util/failure';
import { sha256 } from '../../util/files';
import type { ModelPaths } from '../store/catalogue';
import { readJsonFile } from '../store/checkpointFiles';
import { MODEL_SOURCES_HASH } from '../store/sourcesHash';

/** A count or a width in a config. */
export const size = z.int().check(z.positive());

/** Reads a JSON file of the checkpoint. The error names the first field that is wrong. */
export function readConfig<T>(paths: ModelPaths, schema: z.core.$ZodType<T>, name = 'config.json'): T {
  if (!(name in paths)) throw new Failure('setup', `the model has no ${name}`);
  const { data, error } = z.safeParse(schema, readJsonFile(paths[name]));
  if (error)
    throw new Failure('setup', `${paths[name]}: ${error.issues[0].path.join('.')} is missing or not supported`);
  return data;
}

/** The key changes with the files and with the code that runs them, so all that is cached from them includes it. */
export function checkpointKey(paths: ModelPaths): string {
  const stamps = Object.values(paths).map((path) => {
    const { size, mtimeMs } = statSync(path);
    return [realpathSync(path), size, mtimeMs].join();
  });
  return sha256(MODEL_SOURCES_HASH, stamps.sort().join('\n')).slice(0, 12);
}
