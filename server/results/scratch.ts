// An output is written in a private folder, and then takes the place and the permissions of the one before it.
// One that is new to a result is as open as the rest of that result.
import { mkdir, writeFile } from 'node:fs/promises';
import { replace, writeAtomically } from '../util/files';
import { copyPermissions, draftMode, PRIVATE_MODES } from '../util/permissions';
import type { OutputPaths } from './outputPaths';

type Content = string | Uint8Array;

const templatesOf = ({ markdown, record }: OutputPaths): string[] => [markdown, record];

export async function makeScratchFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: PRIVATE_MODES.folder });
}

/** Writes, at `scratch`, what will replace `output`. */
export async function writeScratch(
  paths: OutputPaths,
  scratch: string,
  output: string,
  content: Content,
): Promise<void> {
  await writeFile(scratch, content, { flush: true, mode: await draftMode([output, ...templatesOf(paths)]) });
}

export async function putInPlace(paths: OutputPaths, scratch: string, output: string): Promise<void> {
  await copyPermissions([output, ...templatesOf(paths)], scratch);
  await replace(scratch, output);
}

/** Both steps at once, by way of `folder`. */
export function writeOutput(paths: OutputPaths, output: string, content: Content, folder?: string): Promise<void> {
  return writeAtomically(output, content, folder, templatesOf(paths));
}
