import { once } from 'es-toolkit';
import type { OcrEngine } from '../../image/ocr';
import { loadDetector } from './detector';
import type { OcrModelFiles } from './files';
import type { Host } from './networks';
import { loadRecogniser } from './recogniser';
import { withSecondReading } from './secondReading';

/** PP-OCRv6: a detector of lines, a recogniser, and a larger recogniser that is loaded when the first one needs it. */
export async function loadPpOcr(host: Host, files: OcrModelFiles): Promise<OcrEngine> {
  const detect = await loadDetector(host, files.detector);
  const first = await loadRecogniser(host, files.recogniser);
  const { secondRecogniser } = files;
  if (!secondRecogniser) return { detect, read: first.read };
  const loadSecond = once(() => loadRecogniser(host, secondRecogniser));
  return { detect, read: withSecondReading(first, async (...line) => (await loadSecond()).read(...line)) };
}
