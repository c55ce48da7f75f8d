/** The editor's menus in package.json list the same extensions. */
export const SOURCE_EXTENSIONS = 'pdf png jpg jpeg jfif webp tif tiff gif bmp avif heic heif'.split(' ');

// These files may start with the same bytes as a source: cameras' raw files, drawings, backups and unfinished downloads.
const LOOKALIKE = /(\.(dng|cr2|nef|arw|pef|ai|bak|part|crdownload|download)|~)$/i;

/** Such a file is left out when its folder is parsed, whatever is in it. */
export const isLookalike = (path: string): boolean => LOOKALIKE.test(path);

/** In a folder or a selection, such a file is always tried. Its content decides how it is read. */
export function hasReadableExtension(path: string): boolean {
  return SOURCE_EXTENSIONS.some((extension) => path.toLowerCase().endsWith(`.${extension}`));
}
