import { extname } from 'node:path';

export type FileType = 'PDF' | 'PNG' | 'JPEG' | 'WebP' | 'TIFF';

const EXTENSIONS = new Set(['.pdf', '.png', '.jpg', '.jpeg', '.webp', '.tif', '.tiff']);
/** A PDF's mark may follow this much junk. */
export const HEAD_BYTES = 1024;

const MARKS: [FileType, RegExp][] = [
  ['PNG', /^89504e470d0a1a0a/],
  ['JPEG', /^ffd8ff/],
  ['WebP', /^52494646.{8}57454250/],
  ['TIFF', /^(49492[ab]00|4d4d002[ab])/],
];

/** By content: the name is often wrong. */
export function typeOf(head: Buffer): FileType | undefined {
  const hex = head.toString('hex', 0, 12);
  return MARKS.find(([, mark]) => mark.test(hex))?.[0] ?? (head.includes('%PDF-') ? 'PDF' : undefined);
}

/** Which files of a folder are tried. */
export function hasReadableExtension(path: string): boolean {
  return EXTENSIONS.has(extname(path).toLowerCase());
}
