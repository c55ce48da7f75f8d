import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';

/** The checksum of a text that comes in pieces. Git and editors change line ends and add a byte order mark unasked, so neither counts. */
export class TextChecksum {
  readonly #hash = createHash('sha256');
  #isAtStart = true;
  /** A carriage return whose line feed may open the next piece. */
  #held = '';

  add(piece: string): this {
    const text = this.#held + (this.#isAtStart ? piece.replace(/^\uFEFF/, '') : piece);
    this.#isAtStart &&= piece === '';
    this.#held = text.endsWith('\r') ? '\r' : '';
    this.#hash.update(text.slice(0, text.length - this.#held.length).replaceAll('\r\n', '\n'));
    return this;
  }

  end(): string {
    return this.#hash.update(this.#held).digest('hex');
  }
}

export function textChecksum(text: string): string {
  return new TextChecksum().add(text).end();
}

/** Returns the same checksum for a file of any size. */
export async function textFileChecksum(path: string): Promise<string> {
  const checksum = new TextChecksum();
  for await (const chunk of createReadStream(path, 'utf8')) checksum.add(chunk as string);
  return checksum.end();
}
