import { open } from 'node:fs/promises';
import type { FileContent } from './source';

/** Gives fewer than `length` bytes where the file ends first. */
export async function readBytes(content: FileContent, start: number, length: number): Promise<Buffer> {
  if (typeof content !== 'string') return Buffer.from(content.subarray(start, start + length));
  const file = await open(content);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, start).finally(() => file.close());
  return buffer.subarray(0, bytesRead);
}
