import { readBytes } from './readBytes';
import type { FileContent } from './source';

export type ImageType = 'PNG' | 'JPEG' | 'WebP' | 'TIFF' | 'GIF' | 'BMP' | 'AVIF' | 'HEIC';
/** These are recognised only so that the user gets advice. */
const UNSUPPORTED_TYPES = ['JPEG 2000', 'JPEG XL'] as const;
export type UnsupportedType = (typeof UNSUPPORTED_TYPES)[number];
export type FileType = ImageType | UnsupportedType | 'PDF';

/** A PDF's signature may follow this much junk. pdf.js looks no further. */
const HEAD_BYTES = 1024;

// These match the first bytes, read as Latin-1. AVIF and HEIC share a container, whose first box lists its brands.
/* eslint-disable no-control-regex */
const SIGNATURES: [FileType, RegExp][] = [
  ['PNG', /^\x89PNG\r\n\x1a\n/],
  ['JPEG', /^\xff\xd8\xff/],
  ['WebP', /^RIFF.{4}WEBP/s],
  ['TIFF', /^(II[*+]\0|MM\0[*+])/],
  ['GIF', /^GIF8[79]a/],
  ['BMP', /^BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0{3}/s],
  ['AVIF', /^.{4}ftyp(.{4}){0,8}avi[fs]/s],
  ['HEIC', /^.{4}ftyp(.{4}){0,8}he[iv][cxms]/s],
  ['JPEG 2000', /^(\0{3}\x0cjP {2}|\xff\x4f\xff\x51)/],
  ['JPEG XL', /^\0{3}\x0cJXL /],
  ['PDF', /^%PDF-/],
];
/* eslint-enable no-control-regex */

export const isUnsupportedType = (type: FileType): type is UnsupportedType =>
  UNSUPPORTED_TYPES.includes(type as UnsupportedType);

const headOf = async (content: FileContent): Promise<string> =>
  (await readBytes(content, 0, HEAD_BYTES)).toString('latin1');
const typeBySignature = (head: string): FileType | undefined =>
  SIGNATURES.find(([, signature]) => signature.test(head))?.[0];

/** The content decides, since the name is often wrong. */
export async function typeOf(content: FileContent): Promise<FileType | undefined> {
  const head = await headOf(content);
  return typeBySignature(head) ?? (head.includes('%PDF-') ? 'PDF' : undefined);
}

/** This is stricter, for a file that the user did not name: an archive or an email may hold a PDF's signature near its start. */
export async function startsAsSource(content: FileContent): Promise<boolean> {
  return typeBySignature(await headOf(content).catch(() => '')) !== undefined;
}
