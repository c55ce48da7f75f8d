import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import writeFileAtomic from 'write-file-atomic';
import { errorCode } from './failure';
import { permissionsOf, PRIVATE_MODES, setPermissions } from './permissions';

// On Windows, a virus scanner or a sync client holds a file for a moment after each write, and it can't be renamed or deleted.
const BUSY = { codes: ['EBUSY', 'EPERM', 'EACCES'], waitsMs: [20, 50, 100, 200, 400, 800, 1600] };
// A SHA-256 has this many hexadecimal digits.
const CHECKSUM_DIGITS = 64;
export const SHORT_HASH_DIGITS = 16;
export const TEMPORARY_PREFIX = '.pagefork-';

export function sha256(...parts: (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
}

/** Returns the first digits of the file's SHA-256. */
export async function shortHash(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex').slice(0, SHORT_HASH_DIGITS);
}

/** Returns undefined if the operation fails because its file is missing. Any other error is thrown. */
export async function unlessMissing<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** Returns a text that changes whenever the file does, or undefined if there is no ordinary file. */
export async function fileStamp(path: string): Promise<string | undefined> {
  const stats = await stat(path).catch(() => undefined);
  return stats?.isFile() ? `${stats.mtimeMs} ${stats.ctimeMs} ${stats.size}` : undefined;
}

/** Returns a new hidden name in `folder`. */
export function temporaryPath(folder: string): string {
  return join(folder, `${TEMPORARY_PREFIX}${randomUUID()}`);
}

/** Renames, and waits a few seconds for a program that has the file open. */
export function replace(from: string, to: string): Promise<void> {
  return retryWhileBusy(() => rename(from, to));
}

/** Deletes a file if it is there, and waits as `replace` does. */
export function removeFile(path: string): Promise<void> {
  return retryWhileBusy(() => rm(path, { force: true }));
}

/** Deletes a folder with its content if it is there, and waits as `replace` does. */
export function removeFolder(path: string): Promise<void> {
  // On Windows, a deleted file stays in its folder until the last program closes it.
  return retryWhileBusy(() => rm(path, { recursive: true, force: true }), [...BUSY.codes, 'ENOTEMPTY']);
}

/** Writes a file so that a reader sees the old content or the new, never a part. Without `mode`, it keeps its permissions. */
export async function writeAtomically(path: string, content: string | Uint8Array, mode?: number): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const kept = mode === undefined ? await permissionsOf(path) : undefined;
  // The library takes a short write, as on a disk that fills up, for a whole one. So the content is written in its hook.
  const options = {
    mode: kept ? PRIVATE_MODES.file : mode,
    tmpfileCreated: (file: string) => writeFile(file, content),
  };
  await retryWhileBusy(() => writeFileAtomic(path, '', options));
  await setPermissions(path, kept);
}

/** Writes the bytes after their checksum, in a file that only its owner can read. */
export function writeWithChecksum(path: string, bytes: Uint8Array): Promise<void> {
  return writeAtomically(path, Buffer.concat([Buffer.from(sha256(bytes)), bytes]), PRIVATE_MODES.file);
}

/** Returns undefined if the file is missing or damaged. */
export async function readWithChecksum(path: string): Promise<Buffer | undefined> {
  const content = await unlessMissing(readFile(path));
  if (!content) return undefined;
  const bytes = content.subarray(CHECKSUM_DIGITS);
  return content.toString('latin1', 0, CHECKSUM_DIGITS) === sha256(bytes) ? bytes : undefined;
}

async function retryWhileBusy(operation: () => Promise<void>, codes = BUSY.codes): Promise<void> {
  for (const ms of BUSY.waitsMs) {
    try {
      return await operation();
    } catch (error) {
      // A folder that refuses a new file gives the same codes, and waiting does not help there.
      if (!codes.includes(errorCode(error) ?? '') || (error as NodeJS.ErrnoException).syscall === 'open') throw error;
      await sleep(ms);
    }
  }
  return operation();
}
