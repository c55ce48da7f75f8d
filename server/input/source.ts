import type { Drawing } from '../core/drawing';
import type { AttachmentFacts, PageFacts } from '../core/facts';
import type { Raster } from '../image/raster';
import type { Size } from './limits';
import type { RunChooser } from './pdfUnpainted';

/** A larger file is never read all at once. */
export const MAX_WHOLE_BYTES = 16 * 2 ** 20;

/** A file's path, or the bytes of one that lay inside another. */
export type FileContent = string | Buffer;

export interface SourceContent {
  content: FileContent;
  bytes: number;
}

export interface RenderedPage extends AttachmentFacts {
  raster: Raster;
  /** Only a PDF has `drawing` and `facts`, and only when its text is asked for. */
  drawing?: Drawing;
  facts?: PageFacts;
  /** The size is as displayed, after rotation: points for a PDF, and pixels for an image. */
  width: number;
  height: number;
  /** The page is too long to be legible whole, so it is drawn larger than was asked, to be read in slices. */
  isLong: boolean;
  /** It is a long page whose type was too small at `longestSide`, so it was drawn at `scanSide`. */
  hasTinyType?: boolean;
  /** Why a picture in a PDF was left out. */
  lostPicture?: string;
}

export interface RenderRequest {
  /** Pages count from 1. */
  page: number;
  /** A PDF is drawn at this size, in pixels. An image keeps its size, unless that is far larger. */
  longestSide: number;
  /** This stands in for `longestSide` on a page with no visible text layer, such as a scan or an image, or with tiny type. */
  scanSide?: number;
  withText: boolean;
  /** With this, a PDF's pixels may lack text that surely shows. Its glyphs are then `unpainted`. */
  chooseUnpainted?: RunChooser;
}

export interface SourceFacts {
  pageCount: number;
  /** This also holds for an encrypted file that opens with no password. Nothing derived from one may be cached on disk. */
  isEncrypted: boolean;
  /** The files of a portfolio that the password did not open. With another password, the pages after them have other numbers. */
  lockedFiles?: string[];
}

/** An open PDF or image. */
export interface Source extends SourceFacts {
  /** Gives the size that `render` would report. */
  sizeOf(page: number): Promise<Size>;
  render(request: RenderRequest): Promise<RenderedPage>;
  close(): Promise<void>;
}
