import { mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fetch, type Dispatcher, type Response } from 'undici';
import { causeOf, errorCode, Failure } from '../../util/failure';
import { unlessMissing } from '../../util/files';
import type { ModelFile } from './catalogue';
import { hubHeaders } from './connection';
import { hasHashOf } from './verify';

// A download fails after this many tries in a row that bring no new bytes.
const MAX_STALLS = 3;
const RETRY_MS = 500;
const UNTRUSTED = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/;

export interface Transfer {
  url: string;
  file: ModelFile;
  path: string;
  dispatcher: Dispatcher;
  signal: AbortSignal;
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
    if (await hasHashOf(file, part)) return rename(part, path);
    await rm(part);
  }
  throw new Failure(
    'setup',
    `${file.name} from ${new URL(url).host} does not have the expected hash, and was discarded`,
  );
}

async function complete(transfer: Transfer, part: string): Promise<void> {
  const { file, signal, url } = transfer;
  let have = await sizeOf(part);
  let most = 0;
  let stalls = 0;
  while (have < file.bytes) {
    most = Math.max(most, have);
    let cause = 'the reply was cut short';
    try {
      await append(transfer, part, have);
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof Failure) throw error;
      cause = describe(error);
    }
    have = await sizeOf(part);
    stalls = have > most ? 0 : stalls + 1;
    if (stalls === MAX_STALLS)
      throw new Failure('setup', `could not download ${file.name} from ${new URL(url).host}: ${cause}`);
    await sleep(stalls * RETRY_MS);
  }
}

async function append({ url, file, dispatcher, signal, onBytes }: Transfer, part: string, have: number): Promise<void> {
  const headers = hubHeaders();
  if (have > 0) headers.range = `bytes=${have}-`;
  const response = await fetch(url, { headers, dispatcher, signal });
  if (!response.ok || !response.body) throw refusal(response, url, file.name);
  const length = Number(response.headers.get('content-length') ?? file.bytes);
  // This is checked before the file is opened, since a sign-in page would replace what was fetched so far.
  if (response.status !== 206 && (length !== file.bytes || response.headers.get('content-type')?.includes('html'))) {
    throw new Failure(
      'setup',
      `${new URL(url).host} sent something other than ${file.name}; the network may need a sign-in`,
    );
  }

  // A server that ignores the range sends the whole file.
  let bytes = response.status === 206 ? have : 0;
  const output = await open(part, bytes > 0 ? 'a' : 'w');
  try {
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      await output.writeFile(chunk);
      bytes += chunk.length;
      if (bytes > file.bytes) break;
      onBytes(bytes);
    }
  } finally {
    await output.close();
  }
}

/** Returns the error for an HTTP status. A Failure is final, and any other error is worth another try. */
export function refusal({ status }: Response, url: string, subject: string): Error {
  if (status >= 500 || status === 429 || status === 408) return new Error(`HTTP ${status}`);
  const advice = status === 401 || status === 403 ? '; check HF_TOKEN' : '';
  return new Failure('setup', `${new URL(url).host} answered HTTP ${status} for ${subject}${advice}`);
}

/** Describes the innermost cause of an error, since fetch wraps the real one. */
export function describe(error: unknown): string {
  const { cause } = error as Error;
  if (cause instanceof Error) return describe(cause);
  const advice = UNTRUSTED.test(errorCode(error) ?? '')
    ? "; name your company's certificate file in NODE_EXTRA_CA_CERTS"
    : '';
  return causeOf(error) + advice;
}

async function sizeOf(path: string): Promise<number> {
  return (await unlessMissing(stat(path)))?.size ?? 0;
}
