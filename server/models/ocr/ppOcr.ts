import { once } from 'es-toolkit';
import type { Runtime } from '../../../kernels/onnx/runtime';
import type { OcrEngine } from '../../image/ocr';
import { loadDetector } from './detector';
import type { OcrModelFiles } from './files';
import { loadRecogniser } from './recogniser';
import { withSecondReading } from './secondReading';

/** PP-OCRv6: a detector of lines, a recogniser, and a larger recogniser that is loaded when the first one needs it. */
export async function loadPpOcr(runtime: Runtime, files: OcrModelFiles, threads: number): Promise<OcrEngine> {
  const host = { runtime, threads };
  const detect = await loadDetector(host, files.detector);
  const first = await loadRecogniser(host, files.recogniser);
  const { secondRecogniser } = files;
  if (!secondRecogniser) return { detect, read: first.read };
  const loadSecond = once(() => loadRecogniser(host, secondRecogniser));
  return { detect, read: withSecondReading(first, async (...line) => (await loadSecond()).read(...line)) };
}
