import type { Addon } from '../../kernels/native/addon';
import { causeOf, hasCode } from '../util/failure';
import type { OcrEngine } from '../image/ocr';
import type { ParseOptions } from '../api/options';
import type { Monitor } from '../api/progress';
import { nativeKernels, wantedKernels } from '../models/loading/nativeKernels';
import { isOcrModelName, ocrModelInFolder, pullOcrModel } from '../models/ocr/files';
import { scriptReader, type ScriptRequest } from '../models/ocr/scripts/reader';
import { runtimeWith } from './runtime';

/** A failed download is not tried again for this long, so that the hub is not asked for every page. */
const RETRY_MS = 600_000;

export type OcrModelRequest = Pick<ParseOptions, 'lineReader' | 'hub' | 'threads'> &
  ScriptRequest & {
    /** The built script that checks the native module. Tools that run from the sources have none. */
    kernelCheck?: string;
  };

/** An OCR engine, or the reason why there is none. */
type Outcome = { reader: OcrEngine; lack?: undefined } | { reader?: undefined; lack: string };

let last: { key: string; at: number; outcome: Outcome } | undefined;

/** Pages can be read without the OCR engine, so a failed download is no error. A folder that the user chose must load. */
export async function obtainOcrModel(request: OcrModelRequest, monitor: Monitor): Promise<Outcome> {
  const { lineReader, hub, threads } = request;
  const key = JSON.stringify([lineReader, hub, threads]);
  if (last?.key !== key || (last.outcome.lack && Date.now() - last.at > RETRY_MS))
    last = { key, at: Date.now(), outcome: await load(request, monitor) };
  const { outcome } = last;
  if (!outcome.reader) return outcome;
  const { runtime } = await runtimeWith(threads);
  return { reader: { ...outcome.reader, scripts: scriptReader(runtime, request, monitor) } };
}

async function load(
  { lineReader, hub, threads: wanted, kernelCheck }: OcrModelRequest,
  monitor: Monitor,
): Promise<Outcome> {
  if (lineReader === 'none') return { lack: 'it is turned off' };
  let files;
  try {
    files = isOcrModelName(lineReader) ? await pullOcrModel(hub, monitor) : await ocrModelInFolder(lineReader);
  } catch (error) {
    if (hasCode(error, 'cancelled') || !isOcrModelName(lineReader)) throw error;
    return { lack: causeOf(error) };
  }
  const [{ loadPpOcr }, { runtime, threads }] = await Promise.all([import('../models/ocr/ppOcr'), runtimeWith(wanted)]);
  return { reader: await loadPpOcr({ runtime, threads, addon: await checkedAddon(threads, kernelCheck) }, files) };
}

/** Without the native kernels, ONNX Runtime gives the same readings more slowly, and `pagefork doctor` says why. */
async function checkedAddon(threads: number, kernelCheck?: string): Promise<Addon | undefined> {
  const wanted = wantedKernels();
  if (wanted === 'onnx') return undefined;
  return nativeKernels(wanted, threads, kernelCheck).then(
    ({ addon }) => addon,
    () => undefined,
  );
}
