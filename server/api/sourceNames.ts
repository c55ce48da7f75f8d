/** The editor's menus in package.json list the same. HEIC is here so that it gets its advice, and is not passed over. */
export const SOURCE_EXTENSIONS = 'pdf png jpg jpeg jfif webp tif tiff gif bmp avif heic heif'.split(' ');

// These may start as a source does: cameras' raw files, drawings, backups and unfinished downloads.
const LOOKALIKE = /(\.(dng|cr2|nef|arw|pef|ai|bak|part|crdownload|download)|~)$/i;

/** Whether a file that a folder holds under this name is left out, whatever is in it. */
export const isLookalike = (path: string): boolean => LOOKALIKE.test(path);

/** Such files of a folder or a selection are always tried. What they hold decides how they are read. */
export function hasReadableExtension(path: string): boolean {
  return SOURCE_EXTENSIONS.some((extension) => path.toLowerCase().endsWith(`.${extension}`));
}
