// What page analysis does differently for a screenshot.
import type { PageAnalysis, PagePrimitives } from '../core/analysis';
import type { Drawing } from '../core/drawing';
import { isMostlyListings } from '../core/gridWords';
import { readListings, type Listings } from '../extract/screens/listings';
import type { OcrEngine } from '../image/ocr';
import type { Raster } from '../image/raster';
import { shippedCellNetwork } from '../layout/screens/cellNetwork';
import { isChat } from '../layout/screens/chats';

/** Only a page that is nothing but pixels is searched. A picture that a PDF places is nearly always a scan. */
export async function listingsIn(
  raster: Raster,
  { glyphs, pictures }: Drawing,
  loadOcrEngine: () => Promise<OcrEngine | undefined>,
): Promise<Listings | undefined> {
  return glyphs.length + pictures.length === 0 ? readListings(raster, shippedCellNetwork, loadOcrEngine) : undefined;
}

export function withListings(page: PagePrimitives, listings: Listings | undefined): PagePrimitives {
  return listings ? { ...page, lines: [...page.lines, ...listings.lines] } : page;
}

/** The sort of a page that is known only from pixels. */
export function sortOfPixels(page: PagePrimitives): PageAnalysis['sort'] {
  return isMostlyListings(page.lines) || isChat(page) ? 'screen' : 'scan';
}
