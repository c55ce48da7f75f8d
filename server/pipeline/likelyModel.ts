import type { ParseOptions } from '../api/options';
import { hasReadableExtension } from '../api/sourceNames';

/**
 * Whether a file will almost surely need the page model, so that it is worth loading before the first page is analysed.
 * At `balanced`, most pages need it only if their text is in pixels and there is no OCR engine.
 */
export function isModelLikely(path: string, { effort, ocr, lineReader }: ParseOptions): boolean {
  const isPixels = ocr === 'always' || (hasReadableExtension(path) && !/\.pdf$/i.test(path));
  return effort === 'thorough' || (effort === 'balanced' && lineReader === 'none' && isPixels);
}
