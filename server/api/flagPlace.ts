// Where a flag lies on its page, for the preview's marks and for the enlarged pictures.
import { grow, heightOf, holdsCentreOf, intersection, WHOLE_PAGE, widthOf, type PageBox } from '../core/geometry';
import type { Flag, Page, Region } from '../core/page';

/** A picture of a region has this margin, as a share of the page, and its height is at most this share of its width. */
const REGION_CROP = { margin: 0.008, ratio: 0.4 };
/** A picture of a word shows this many of the word's heights beside it, and this many above and below it. */
const WORD_CROP = { beside: 3, around: 0.8 };

/** Returns the box of the flagged word or cell. One that a merge has left outside its region says nothing. */
export function boxOfFlag({ box: around }: Pick<Region, 'box'>, { box, span }: Flag): PageBox | undefined {
  return box && span && holdsCentreOf(around, box) ? box : undefined;
}

/** Returns the part of the page to show for a flag. Of a tall region, that is a band as far down as the span lies in the text. */
export function cropOf(page: Pick<Page, 'width' | 'height'>, region: Region, flag: Flag): PageBox {
  const aspect = page.width / (page.height || 1) || 1;
  const word = boxOfFlag(region, flag);
  if (word) {
    const size = Math.min(heightOf(word), widthOf(word) * aspect * 2);
    return intersection(grow(word, (WORD_CROP.beside * size) / aspect, WORD_CROP.around * size), WHOLE_PAGE);
  }
  const box = intersection(grow(region.box, REGION_CROP.margin), WHOLE_PAGE);
  const height = REGION_CROP.ratio * widthOf(box) * aspect;
  if (!flag.span || heightOf(box) <= height) return box;
  const [left, top, right, bottom] = box;
  const middle = top + (heightOf(box) * flag.span.start) / region.markdown.length;
  const bandTop = Math.min(bottom - height, Math.max(top, middle - height / 2));
  return [left, bandTop, right, bandTop + height];
}
