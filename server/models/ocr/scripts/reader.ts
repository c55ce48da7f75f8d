// Puts the classifier, the data and Tesseract together. Each is loaded when a line first needs it.
import { uniq } from 'es-toolkit';
import type { Runtime } from '../../../../kernels/onnx/runtime';
import { parseLanguages } from '../../../api/languages';
import type { ParseOptions } from '../../../api/options';
import type { Monitor } from '../../../api/progress';
import type { Script } from '../../../core/scripts';
import type { OpenScript, ScriptReader, ScriptRecogniser } from '../../../image/ocr';
import { causeOf, Failure, hasCode } from '../../../util/failure';
import { fileStamp } from '../../../util/files';
import { loadClassifier } from './classifier';
import { chooseDataFolder, describeLack, findData, obtainData, type DataRequest } from './data';

/** A failed download is not tried again for this long, so that the publisher is not asked for every page. */
const RETRY_MS = 600_000;

export type ScriptRequest = Pick<ParseOptions, 'hub'> & Partial<Pick<ParseOptions, 'language' | 'scriptData'>>;

let classifier: ReturnType<typeof loadClassifier> | undefined;
/** By their files. */
const recognisers = new Map<string, Promise<ScriptRecogniser>>();
/** By script and request. `paths` are the files that served in place of a download that failed. */
const tries = new Map<string, { at: number; paths: Promise<string[]> }>();

export function scriptReader(
  runtime: Runtime,
  { language = '', scriptData, hub }: ScriptRequest,
  monitor: Monitor,
): ScriptReader {
  const request = { folder: chooseDataFolder(scriptData), languages: parseLanguages(language), hub };
  // A page asks for a script once for each of its lines.
  const opened = new Map<Script, Promise<OpenScript>>();
  return {
    chosen: request.languages && uniq(request.languages.flatMap(({ script }) => script ?? [])),
    classify: async (...line) => (await (classifier ??= loadClassifier(runtime)))(...line),
    open(script) {
      if (!opened.has(script)) opened.set(script, open(script, request, monitor));
      return opened.get(script)!;
    },
  };
}

async function open(script: Script, request: DataRequest, monitor: Monitor): Promise<OpenScript> {
  try {
    const paths = await pathsFor(script, request, monitor);
    // A file that failed to load is tried again once it has changed.
    const key = JSON.stringify([paths, await Promise.all(paths.map(fileStamp))]);
    if (!recognisers.has(key)) recognisers.set(key, load(paths));
    return { read: await recognisers.get(key)! };
  } catch (error) {
    if (hasCode(error, 'cancelled')) throw error;
    return { lack: describeLack(script, causeOf(error), request) };
  }
}

/** Data that has come since a failed download is taken at once. */
async function pathsFor(script: Script, request: DataRequest, monitor: Monitor): Promise<string[]> {
  const found = await findData(script, request);
  if (found.length > 0) return found;
  const key = JSON.stringify([script, request]);
  const last = tries.get(key);
  if (last && !request.folder && Date.now() - last.at < RETRY_MS) return last.paths;
  const paths = obtainData(script, request, monitor);
  tries.set(key, { at: Date.now(), paths });
  return paths.catch((error: unknown) => {
    if (hasCode(error, 'cancelled')) tries.delete(key);
    throw error;
  });
}

async function load(paths: readonly string[]): Promise<ScriptRecogniser> {
  const [{ openTesseract }, { recogniserOf }] = await Promise.all([import('./tesseract'), import('./recogniser')]);
  return openTesseract(paths).then(recogniserOf, (error: unknown) => {
    throw new Failure('setup', `${paths.join(', ')} could not be loaded (${causeOf(error)})`);
  });
}
