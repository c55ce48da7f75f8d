// Which files a batch takes.

export interface PlanParams {
  /** Files and folders. */
  paths: string[];
  /** The folder under which the outputs mirror the sources' tree. Without it, they go beside their sources. */
  out?: string;
  /** With these, a folder's search also heeds `.gitignore` files. A path that is named is never excluded. */
  exclusions?: Exclusions[];
}

/** The editor's `files.exclude` for one folder. */
export interface Exclusions {
  /** The folder that the globs start from. */
  root: string;
  /** A glob with `when` counts only where that sibling exists. `$(basename)` in it is the file's name without its extension. */
  globs: Record<string, boolean | { when: string }>;
}

export interface PlannedFile {
  path: string;
  /** Where its outputs go. */
  folder: string;
  /** Another file of the call has the same name but for its extension. */
  stemIsShared: boolean;
  /** Why it can't be tried. */
  problem?: string;
  /** It is no part of the batch: a document of a `type` that is not read, whose `problem` gives advice, or an `excluded` file or folder. */
  skipped?: 'type' | 'excluded';
}
