import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '../api/failure';
import { copyPermissions, draftMode, PRIVATE_MODES } from './permissions';

// On Windows, a virus scanner or a sync client holds a file for a moment after each write.
const LOCKED = { codes: ['EBUSY', 'EPERM', 'EACCES'], waitsMs: [20, 50, 100, 200, 400, 800, 1600] };
const SEAL_LENGTH = 64;

export function sha256(...parts: (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
}

/** Undefined where the file is missing. Any other error stands. */
export async function unlessMissing<T>(reading: Promise<T>): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** Changes when the file does. Undefined where there is no ordinary file. */
export async function fileStamp(path: string): Promise<string | undefined> {
  const stats = await stat(path).catch(() => undefined);
  return stats?.isFile() ? `${stats.mtimeMs} ${stats.ctimeMs} ${stats.size}` : undefined;
}

/** The first 16 digits of the file's SHA-256. */
export async function shortHash(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex').slice(0, 16);
}

export const TEMPORARY_PREFIX = '.pagefork-';

/** A new name in `folder`, for something that is renamed into place once it is whole. */
export function temporaryPath(folder: string): string {
  return join(folder, `${TEMPORARY_PREFIX}${randomUUID()}`);
}

/** Renames, and waits a few seconds for a program that has the file open. */
export async function replace(from: string, to: string): Promise<void> {
  for (const ms of LOCKED.waitsMs) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!LOCKED.codes.includes(errorCode(error) ?? '')) throw error;
      await sleep(ms);
    }
  }
  return rename(from, to);
}

/**
 * A reader sees the old content or the new, never a part. `scratch` is a folder on the same disk.
 * The file keeps its permissions, and a new one gets those of the first of `templates` that exists.
 */
export async function writeAtomically(
  path: string,
  content: string | Uint8Array,
  scratch = dirname(path),
  templates: readonly string[] = [],
): Promise<void> {
  await replaceWith(path, scratch, async (temporary) => {
    await writeFile(temporary, content, { flush: true, mode: await draftMode([path, ...templates]) });
    await copyPermissions([path, ...templates], temporary);
  });
}

/** Writes the bytes after their own hash, for their owner alone. */
export function writeWithChecksum(path: string, bytes: Uint8Array): Promise<void> {
  const sealed = Buffer.concat([Buffer.from(sha256(bytes)), bytes]);
  return replaceWith(path, dirname(path), (temporary) =>
    writeFile(temporary, sealed, { flush: true, mode: PRIVATE_MODES.file }),
  );
}

async function replaceWith(path: string, scratch: string, write: (temporary: string) => Promise<void>): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const temporary = temporaryPath(scratch);
  try {
    await write(temporary);
    await replace(temporary, path);
  } finally {
    await rm(temporary, { force: true });
  }
}

/** Undefined where the file is missing or damaged. */
export async function readWithChecksum(path: string): Promise<Buffer | undefined> {
  const sealed = await unlessMissing(readFile(path));
  const bytes = sealed?.subarray(SEAL_LENGTH);
  return bytes && sealed!.toString('latin1', 0, SEAL_LENGTH) === sha256(bytes) ? bytes : undefined;
}
