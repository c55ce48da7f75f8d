import { readBytes } from './readBytes';
import type { Content } from './source';

export type ImageType = 'PNG' | 'JPEG' | 'WebP' | 'TIFF' | 'GIF' | 'BMP' | 'AVIF';
/** Images that are known, so that their owners get advice. */
const UNREAD_TYPES = ['HEIC', 'JPEG 2000', 'JPEG XL'] as const;
export type UnreadType = (typeof UNREAD_TYPES)[number];
export type FileType = ImageType | UnreadType | 'PDF';

/** A PDF's mark may follow this much junk. pdf.js looks no further. */
const HEAD_BYTES = 1024;

// On the bytes as Latin-1. AVIF and HEIC share a container, whose first box lists its brands.
/* eslint-disable no-control-regex */
const MARKS: [FileType, RegExp][] = [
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

export const isUnreadType = (type: FileType): type is UnreadType => UNREAD_TYPES.includes(type as UnreadType);

const headOf = async (content: Content): Promise<string> =>
  (await readBytes(content, 0, HEAD_BYTES)).toString('latin1');
const markOf = (head: string): FileType | undefined => MARKS.find(([, mark]) => mark.test(head))?.[0];

/** By content: the name is often wrong. */
export async function typeOf(content: Content): Promise<FileType | undefined> {
  const head = await headOf(content);
  return markOf(head) ?? (head.includes('%PDF-') ? 'PDF' : undefined);
}

/** Stricter, for a file that nobody named: an archive or a letter may hold a PDF's mark near its start. */
export async function startsAsSource(content: Content): Promise<boolean> {
  return markOf(await headOf(content).catch(() => '')) !== undefined;
}
