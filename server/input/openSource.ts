import { open, stat } from 'node:fs/promises';
import { causeOf, Failure } from '../document/failure';
import { HEAD_BYTES, typeOf, type FileType } from './fileType';
import { openImage } from './image';
import { openPdf } from './pdf';
import type { Source } from './source';

export async function openSource(path: string, password?: string): Promise<Source> {
  const { type, bytes } = await read(path).catch((error: unknown) => {
    throw new Failure('input', causeOf(error));
  });
  return type === 'PDF' ? openPdf(bytes, password) : openImage(bytes, type);
}

async function read(path: string): Promise<{ type: FileType; bytes: Buffer }> {
  const stats = await stat(path);
  if (!stats.isFile()) throw new Error('it is not an ordinary file');
  if (stats.size === 0) throw new Error('the file is empty');
  const file = await open(path);
  try {
    const type = typeOf((await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0)).buffer);
    if (!type) throw new Error('it is not a PDF, PNG, JPEG, WebP or TIFF file');
    return { type, bytes: await file.readFile() };
  } finally {
    await file.close();
  }
}
