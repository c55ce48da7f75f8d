// Finds a script's data: in the user's folder, among the downloads, in the system's Tesseract, or at its publisher.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Language } from '../../../api/languages';
import type { HubOptions } from '../../../api/options';
import type { Monitor } from '../../../api/progress';
import type { Script } from '../../../core/scripts';
import { Failure, hasCode } from '../../../util/failure';
import { findWhole } from '../../store/store';
import { entryOf, REPOSITORY, SCRIPT_DATA } from './catalogue';

/** Where Debian and Ubuntu, Fedora, Arch and Alpine, Homebrew and MacPorts keep Tesseract's data. */
const UNIX_FOLDERS = [
  '/usr/share/tesseract-ocr/5/tessdata',
  '/usr/share/tesseract-ocr/4.00/tessdata',
  '/usr/share/tesseract/tessdata',
  '/usr/share/tessdata',
  '/usr/local/share/tessdata',
  '/opt/homebrew/share/tessdata',
  '/opt/local/share/tessdata',
];
// Each further language is one more pass over every line.
const MAX_LANGUAGES = 3;

export interface DataRequest {
  /** The user's folder. With one, no other place is tried. */
  folder: string | undefined;
  languages: readonly Language[] | undefined;
  hub: HubOptions;
}

/** Resolves the option with its default, and refuses a wrong folder. */
export function chooseDataFolder(option: string | undefined): string | undefined {
  const folder = option || process.env.PAGEFORK_SCRIPT_DATA || undefined;
  if (folder && !statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new Failure('usage', `the script data "${folder}" is not a folder`);
  return folder;
}

/** Returns the .traineddata files to read a script with. It throws a setup failure that says why there are none. */
export async function obtainData(script: Script, request: DataRequest, monitor: Monitor): Promise<string[]> {
  const found = await findData(script, request);
  if (found.length > 0) return found;
  const { name, languages } = SCRIPT_DATA[script];
  try {
    if (request.folder) throw new Failure('setup', `${request.folder} has no ${name}.traineddata`);
    // This is imported late, so that an ordinary start does not load an HTTP client.
    const { pullData } = await import('./pull');
    return [await pullData(script, request.hub, monitor)];
  } catch (error) {
    // One language's data misreads the letters that only its neighbours have, so it is the last resort.
    const others = filesAmong(languages, request.folder).slice(0, MAX_LANGUAGES);
    if (others.length === 0 || hasCode(error, 'cancelled')) throw error;
    return others;
  }
}

/** Returns the files on this machine that cover the script, or all its languages that the user named. */
export async function findData(script: Script, { folder, languages }: Omit<DataRequest, 'hub'>): Promise<string[]> {
  const downloaded = folder ? undefined : await findWhole(entryOf(script));
  const whole = downloaded ? Object.values(downloaded) : filesAmong([SCRIPT_DATA[script].name], folder);
  if (whole.length > 0) return whole;
  const all = SCRIPT_DATA[script].languages;
  const named = languages?.filter((language) => language.script === script) ?? [];
  const wanted =
    all.length === 1 ? all : named.map(({ code }) => all.find((name) => new Intl.Locale(name).language === code) ?? '');
  const files = filesAmong(wanted, folder);
  return files.length === wanted.length ? files : [];
}

/** Tells the user that a script was not read, why, and what to do. */
export function describeLack(script: Script, cause: string, { folder }: Pick<DataRequest, 'folder'>): string {
  const { name, debian } = SCRIPT_DATA[script];
  const remedy = folder
    ? `Put script/${name}.traineddata from ${REPOSITORY} in that folder.`
    : `Run "pagefork models pull ${script}" online, install Tesseract's data (on Debian, tesseract-ocr-script-${debian}), ` +
      `or name a folder that holds ${name}.traineddata in --script-data or pagefork.scriptData.`;
  return `Text in ${script} was not read: ${cause}. ${remedy}`;
}

/** Returns the file of each name that has one. The publisher keeps whole scripts in a subfolder, and Debian does not. */
function filesAmong(names: readonly string[], folder: string | undefined): string[] {
  const folders = (folder ? [folder] : systemFolders()).flatMap((one) => [one, join(one, 'script')]);
  return names.flatMap((name) => folders.map((one) => join(one, `${name}.traineddata`)).find(existsSync) ?? []);
}

/** As for Tesseract itself, TESSDATA_PREFIX takes the place of the usual folders. Before version 4 it named their parent. */
function systemFolders(): string[] {
  const { TESSDATA_PREFIX, CONDA_PREFIX, ProgramFiles } = process.env;
  if (TESSDATA_PREFIX) return [TESSDATA_PREFIX, join(TESSDATA_PREFIX, 'tessdata')];
  return [
    ...(CONDA_PREFIX ? [join(CONDA_PREFIX, 'share', 'tessdata')] : []),
    ...(ProgramFiles ? [join(ProgramFiles, 'Tesseract-OCR', 'tessdata')] : UNIX_FOLDERS),
  ];
}
