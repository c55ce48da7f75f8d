import { stat } from 'node:fs/promises';
import { causeOf, errorCode, Failure } from '../util/failure';
import { adviceOnType } from '../core/otherDocuments';
import { isUnsupportedType, typeOf, type ImageType } from './fileType';
import { openImage } from './image';
import { limitBytes } from './limits';
import { openPdf } from './pdf';
import { Portfolio } from './portfolio';
import type { Source, SourceContent } from './source';

// Portfolios may be nested this deep. Without a limit, one that holds itself would never end.
const MAX_NESTING = 3;

export async function openSource(path: string, password?: string): Promise<Source> {
  const bytes = await sizeOf(path).catch((error: unknown) => {
    // Node lists a name in another encoding, as from an old archive, with replacement characters, and can't open it.
    const isBadlyEncoded = errorCode(error) === 'ENOENT' && path.includes('\uFFFD');
    throw new Failure('input', isBadlyEncoded ? 'its name is not in UTF-8; rename it' : causeOf(error));
  });
  return openContent({ content: path, bytes }, password, 0);
}

async function sizeOf(path: string): Promise<number> {
  const stats = await stat(path);
  if (!stats.isFile()) throw new Error('it is not an ordinary file');
  return stats.size;
}

/** `depth` is the number of portfolios that the file lies in. */
async function openContent(file: SourceContent, password: string | undefined, depth: number): Promise<Source> {
  const type = await readableType(file).catch((error: unknown) => {
    throw new Failure('input', causeOf(error));
  });
  if (type !== 'PDF') return openImage(file, type);
  const pdf = await openPdf(file, password);
  if (!pdf.attachments.isPortfolio) return pdf;
  if (depth === MAX_NESTING) {
    await pdf.close();
    throw new Failure('input', `it is a portfolio inside ${MAX_NESTING} others; save it as a file of its own`);
  }
  return new Portfolio(pdf, (content) => openContent({ content, bytes: content.length }, password, depth + 1)).open();
}

async function readableType({ content, bytes }: SourceContent): Promise<ImageType | 'PDF'> {
  if (bytes === 0) throw new Error('the file is empty');
  limitBytes(bytes);
  const type = await typeOf(content);
  if (!type)
    throw new Error(
      (typeof content === 'string' && adviceOnType(content)) ||
        'it is not a PDF, PNG, JPEG, WebP, TIFF, GIF, BMP, AVIF or HEIC file',
    );
  if (isUnsupportedType(type)) throw new Error(`${type} images are not read; convert it to JPEG, PNG or PDF`);
  return type;
}
