import type { Drawing } from '../core/drawing';
import type { AttachmentFacts, PageFacts } from '../core/facts';
import type { Raster } from '../image/raster';

/** A larger file is never read all at once. */
export const MAX_WHOLE_BYTES = 16 * 2 ** 20;

/** A file's path, or the bytes of one that lay inside another. */
export type Content = string | Buffer;

export interface SourceContent {
  content: Content;
  bytes: number;
}

export interface RenderedPage extends AttachmentFacts {
  raster: Raster;
  /** Only for a PDF, and only when its text is asked for. */
  drawing?: Drawing;
  /** The same. */
  facts?: PageFacts;
  /** As displayed, after rotation: points for a PDF, pixels for an image. */
  width: number;
  height: number;
  /** It is too long to be legible whole, and is drawn larger than was asked, to be read in strips. */
  isLong: boolean;
  /** Why a picture in a PDF was left out. */
  lostPicture?: string;
}

export interface RenderRequest {
  /** From 1. */
  page: number;
  /** Pixels. A PDF is drawn at this size. An image keeps its own, unless that is far larger. */
  longestSide: number;
  withText: boolean;
}

export interface SourceFacts {
  pageCount: number;
  /** Also where it opens with no password. Nothing that is derived from such a file may be kept in a cache. */
  isEncrypted: boolean;
  /** The files of a portfolio that the password did not open. With another, the pages after them have other numbers. */
  lockedFiles?: string[];
}

/** An open PDF or image. */
export interface Source extends SourceFacts {
  /** As displayed. */
  sizeOf(page: number): Promise<Pick<RenderedPage, 'width' | 'height'>>;
  render(request: RenderRequest): Promise<RenderedPage>;
  close(): Promise<void>;
}
