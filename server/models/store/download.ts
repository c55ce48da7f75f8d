import { mkdir, open, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Failure } from '../../util/failure';
import { removeFile, replace, unlessMissing } from '../../util/files';
import type { ModelFile } from './catalogue';
import { askHub, describe, Retries, type HubRequest } from './hubRequest';
import { hasHashOf } from './verify';

export interface Transfer extends HubRequest {
  file: ModelFile;
  path: string;
  /** Receives the number of this file's bytes that are on disk. */
  onBytes: (bytes: number) => void;
}

/** Resumes from `path.part` if that exists. Nothing appears at `path` until its hash is right. */
export async function download(transfer: Transfer): Promise<void> {
  const { file, path, url } = transfer;
  const part = `${path}.part`;
  await mkdir(dirname(path), { recursive: true });
  // The part that an earlier run left may be damaged, so a resumed download gets one more try from the start.
  for (let tries = (await sizeOf(part)) > 0 ? 2 : 1; tries > 0; tries--) {
    await complete(transfer, part);
    if (await hasHashOf(file, part)) return replace(part, path);
    await removeFile(part);
  }
  throw new Failure(
    'setup',
    `${file.name} from ${new URL(url).host} does not have the expected hash, and was discarded`,
  );
}

async function complete(transfer: Transfer, part: string): Promise<void> {
  const { file, signal, url, onBytes } = transfer;
  const retries = new Retries();
  let have = await sizeOf(part);
  let most = 0;
  while (have < file.bytes) {
    most = Math.max(most, have);
    let fault: unknown = new Error('the reply was cut short');
    try {
      await append(transfer, part, have);
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof Failure) throw error;
      fault = error;
    }
    have = await sizeOf(part);
    if (have > most) retries.reset();
    else if (!(await retries.pauseAfter(fault, signal, () => onBytes(have))))
      throw new Failure('setup', `could not download ${file.name} from ${new URL(url).host}: ${describe(fault)}`);
  }
}

async function append(transfer: Transfer, part: string, have: number): Promise<void> {
  const { file, onBytes } = transfer;
  const response = await askHub(transfer, file.name, have > 0 ? { range: `bytes=${have}-` } : {});
  const length = Number(response.headers.get('content-length') ?? file.bytes);
  // This is checked before the file is opened, since a sign-in page would replace what was fetched so far.
  if (response.status !== 206 && (length !== file.bytes || response.headers.get('content-type')?.includes('html'))) {
    throw new Failure(
      'setup',
      `${new URL(response.url).host} sent something other than ${file.name}; the network may need a sign-in`,
    );
  }

  // A server that ignores the range sends the whole file.
  let bytes = response.status === 206 ? have : 0;
  const output = await open(part, bytes > 0 ? 'a' : 'w');
  try {
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      await output.writeFile(chunk);
      bytes += chunk.length;
      if (bytes > file.bytes) break;
      onBytes(bytes);
    }
  } finally {
    await output.close();
  }
}

async function sizeOf(path: string): Promise<number> {
  return (await unlessMissing(stat(path)))?.size ?? 0;
}
