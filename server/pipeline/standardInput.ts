import { createWriteStream, rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { causeOf, Failure } from '../util/failure';
import { limitBytes } from '../input/limits';

/** Results name standard input by this. */
export const STANDARD_INPUT_NAME = 'stdin';

/** Copies standard input to a private file, since a PDF is read from its end. The file goes when the process ends. */
export async function spoolStandardInput(signal: AbortSignal): Promise<string> {
  if (process.stdin.isTTY) throw new Failure('usage', '- reads standard input; pipe a PDF or an image into it');
  const folder = await mkdtemp(join(tmpdir(), 'pagefork-input-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  const path = join(folder, STANDARD_INPUT_NAME);
  await pipeline(process.stdin, limited, createWriteStream(path), { signal }).catch((error: unknown) => {
    signal.throwIfAborted();
    throw error instanceof Failure ? error : new Failure('input', `cannot keep standard input: ${causeOf(error)}`);
  });
  return path;
}

async function* limited(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of chunks) {
    limitBytes((bytes += chunk.length), 'standard input');
    yield chunk;
  }
}
