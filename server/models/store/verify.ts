import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { realpath, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { sha256, unlessMissing } from '../../util/files';
import { byLastUse } from './caches';
import type { ModelFile } from './catalogue';
import { inHome } from './home';
import { writePrivately } from './privacy';

// A receipt records that a file passed its hash. It expires, since a failing disk changes a file and not its times.
const RECEIPT_MS = 24 * 60 * 60 * 1000;

/** Tells whether `path` holds exactly `file`. A fresh receipt for the unchanged file saves hashing it at every start. */
export async function isIntact(path: string, file: ModelFile): Promise<boolean> {
  const stats = await unlessMissing(stat(path));
  if (!stats?.isFile() || stats.size !== file.bytes) return false;
  const receipt = inHome(
    'checked',
    'files',
    sha256([await realpath(path), stats.mtimeMs, stats.ctimeMs, expectedHash(file)].join('\n')),
  );
  // Users may share the downloads, and another user's receipts can't be read, so any error means that there is none.
  const passed = await stat(receipt).catch(() => undefined);
  if (passed && Date.now() - passed.mtimeMs < RECEIPT_MS) return true;
  if (!(await hasHashOf(file, path))) return false;
  // Without a receipt, the file is only hashed again.
  await keep(receipt).catch(() => {});
  return true;
}

async function keep(receipt: string): Promise<void> {
  await writePrivately(receipt, '');
  for (const { path, idleMs } of await byLastUse(dirname(receipt))) if (idleMs > RECEIPT_MS) await rm(path);
}

export async function hasHashOf(file: ModelFile, path: string): Promise<boolean> {
  const hash = 'sha256' in file ? undefined : createHash('sha1').update(`blob ${file.bytes}\0`);
  return (await hashOf(path, hash)) === expectedHash(file);
}

export async function hashOf(path: string, hash = createHash('sha256')): Promise<string> {
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

function expectedHash(file: ModelFile): string {
  return 'sha256' in file ? file.sha256 : file.gitBlob;
}
