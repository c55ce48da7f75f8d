export type FileType = 'PDF' | 'PNG' | 'JPEG' | 'WebP' | 'TIFF';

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
