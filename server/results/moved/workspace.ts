import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { replace } from '../../util/files';
import { NO_OPEN_FILES, type OpenFiles } from '../markdownFile';

/** What an editor adds when results are looked for and moved: more folders to look in, and its open files. */
export interface Workspace extends OpenFiles {
  /** Lists the files in all its folders whose names end so. */
  filesEnding(suffix: string): Promise<string[]>;
  /** Whether the path lies in one of its folders. */
  holds(path: string): Promise<boolean>;
  /** Renames a Markdown file, with its tabs and its unsaved typing. */
  rename(from: string, to: string): Promise<void>;
}

export const NO_WORKSPACE: Workspace = {
  ...NO_OPEN_FILES,
  filesEnding: () => Promise.resolve([]),
  holds: () => Promise.resolve(false),
  rename: replace,
};

/** Lists the paths in a folder, or none if that can't be read. */
export async function pathsIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(() => [])).sort().map((name) => join(folder, name));
}
