// An output is written in a private folder, and then takes the place and the permissions of the one before it.
// One that is new to a result is as open as the rest of that result.
import { mkdir, writeFile } from 'node:fs/promises';
import { replace, writeAtomically } from '../util/files';
import { copyPermissions, draftMode, PRIVATE_MODES } from '../util/permissions';
import type { Place } from './place';

type Content = string | Uint8Array;

const templatesOf = ({ markdown, record }: Place): string[] => [markdown, record];

export async function makeScratchFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: PRIVATE_MODES.folder });
}

/** Writes, at `scratch`, what will replace `output`. */
export async function writeScratch(place: Place, scratch: string, output: string, content: Content): Promise<void> {
  await writeFile(scratch, content, { flush: true, mode: await draftMode([output, ...templatesOf(place)]) });
}

export async function putInPlace(place: Place, scratch: string, output: string): Promise<void> {
  await copyPermissions([output, ...templatesOf(place)], scratch);
  await replace(scratch, output);
}

/** Both steps at once, by way of `folder`. */
export function writeOutput(place: Place, output: string, content: Content, folder?: string): Promise<void> {
  return writeAtomically(output, content, folder, templatesOf(place));
}
