/** The old and the new path of a file or a folder. */
export interface Rename {
  from: string;
  to: string;
}

/** Says whether `path` is `outer`, or lies inside it. */
export function isAtOrIn(path: string, outer: string): boolean {
  return path.startsWith(outer) && /^([/\\]|$)/.test(path.slice(outer.length));
}

/** Gives the new path of a file, after it or a folder around it was renamed. */
export function renamed(path: string, renames: readonly Rename[]): string {
  const rename = renames.find(({ from }) => isAtOrIn(path, from));
  return rename ? rename.to + path.slice(rename.from.length) : path;
}
