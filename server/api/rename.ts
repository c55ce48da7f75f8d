/** Of a file or a folder. */
export interface Rename {
  from: string;
  to: string;
}

/** Whether a path is that of a file or a folder, or lies in that folder. */
export function isAtOrIn(path: string, outer: string): boolean {
  return path.startsWith(outer) && /^([/\\]|$)/.test(path.slice(outer.length));
}

/** Where a path is after the renames, of itself or of a folder around it. */
export function renamed(path: string, renames: readonly Rename[]): string {
  const rename = renames.find(({ from }) => isAtOrIn(path, from));
  return rename ? rename.to + path.slice(rename.from.length) : path;
}
