import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { sha256, unlessMissing, writeAtomically } from '../../files';
import type { ModelFile } from './catalogue';
import { inHome } from './home';

/** Whether `path` holds exactly `file`. A pass is remembered until the file changes, so that a start does not read it all. */
export async function isIntact(path: string, file: ModelFile): Promise<boolean> {
  const stats = await unlessMissing(stat(path));
  if (!stats?.isFile() || stats.size !== file.bytes) return false;
  const receipt = inHome(
    'checked',
    sha256([await realpath(path), stats.mtimeMs, stats.ctimeMs, file.sha256].join('\n')),
  );
  if (existsSync(receipt)) return true;
  if ((await hashOf(path)) !== file.sha256) return false;
  // Without a receipt, the file is only hashed again.
  await writeAtomically(receipt, '').catch(() => {});
  return true;
}

export async function hashOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk as Buffer);
  return hash.digest('hex');
}
