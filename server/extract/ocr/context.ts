import type { Monitor } from '../../api/progress';
import type { OcrEngine } from '../../image/ocr';
import type { Raster } from '../../image/raster';
import type { Ink } from '../ink/ink';

/** The OCR engine, and the page that it reads. */
export interface OcrContext {
  engine: OcrEngine;
  raster: Raster;
  ink: Ink;
  monitor: Monitor;
}
