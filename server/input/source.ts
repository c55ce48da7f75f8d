import type { Drawing } from '../document/drawing';
import type { Raster } from '../document/raster';

export interface RenderedPage {
  raster: Raster;
  /** Only for a PDF, and only when its text is asked for. */
  drawing?: Drawing;
  /** As displayed, after rotation: points for a PDF, pixels for an image. */
  width: number;
  height: number;
  /** A picture in a PDF could not be decoded, and was left out. */
  lostPicture: boolean;
}

export interface RenderRequest {
  /** From 1. */
  page: number;
  /** Pixels. A PDF is drawn at this size. An image keeps its own, unless that is far larger. */
  longestSide: number;
  withText: boolean;
}

/** An open PDF or image. */
export interface Source {
  pageCount: number;
  /** As displayed. */
  sizeOf(page: number): Promise<Pick<RenderedPage, 'width' | 'height'>>;
  render(request: RenderRequest): Promise<RenderedPage>;
  close(): Promise<void>;
}
