import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { folderName } from './home';

/** Lists the folder of every revision of a model in the standard Hugging Face cache. Pagefork only reads there. */
export async function hubSnapshots(model: string): Promise<string[]> {
  const { HF_HUB_CACHE, HUGGINGFACE_HUB_CACHE, HF_HOME, XDG_CACHE_HOME } = process.env;
  const hubHome = HF_HOME || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'huggingface');
  const snapshots = join(
    HF_HUB_CACHE || HUGGINGFACE_HUB_CACHE || join(hubHome, 'hub'),
    `models--${folderName(model)}`,
    'snapshots',
  );
  const revisions = await readdir(snapshots).catch(() => []);
  return revisions.map((revision) => join(snapshots, revision));
}
