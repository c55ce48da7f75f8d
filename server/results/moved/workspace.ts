import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { replace } from '../../util/files';

/** The Markdown files that an editor has open. Their text is newer than the disk's. It has LF line ends. */
interface Texts {
  read(path: string): string | undefined;
  /** False if the text is no longer `before`. */
  write(path: string, before: string, after: string): Promise<boolean>;
}

/** What an editor adds when results are looked for and moved: more folders to look in, and its open files. */
export interface Workspace extends Texts {
  /** The files in all its folders whose names end so. */
  filesEnding(suffix: string): Promise<string[]>;
  holds(path: string): Promise<boolean>;
  /** Renames a Markdown file, with its tabs and its unsaved typing. */
  rename(from: string, to: string): Promise<void>;
}

export const NO_WORKSPACE: Workspace = {
  read: () => undefined,
  write: () => Promise.resolve(false),
  filesEnding: () => Promise.resolve([]),
  holds: () => Promise.resolve(false),
  rename: replace,
};

/** The paths in one folder. One that can't be listed has none. */
export async function pathsIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(() => [])).sort().map((name) => join(folder, name));
}
