export const SOURCE_EXTENSIONS = ['pdf', 'png', 'jpg', 'jpeg', 'webp', 'tif', 'tiff'];

/** Which files of a folder or a selection are tried. */
export function hasReadableExtension(path: string): boolean {
  return SOURCE_EXTENSIONS.some((extension) => path.toLowerCase().endsWith(`.${extension}`));
}
