import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../util/failure';
import { GRANITE } from '../models/store/catalogue';
import { filesInFolder } from '../models/store/checkpointFiles';
import { cardOf } from '../models/store/identify';

/** Returns the name of the model whose files a folder has, and throws if it lacks one. Their hashes are checked when it is loaded. */
export async function modelIn(folder: string): Promise<string> {
  const { name } = cardOf(folder);
  if (name !== GRANITE.name) return filesInFolder(folder).then(() => name);
  const lacking = GRANITE.files.find((file) => !existsSync(join(folder, file.name)));
  if (lacking) throw new Failure('setup', `the model folder ${folder} has no ${lacking.name}`);
  return name;
}
