import type { PageViewport } from 'pdfjs-dist';
import type { TextItem, TextMarkedContent } from 'pdfjs-dist/types/src/display/api';
import { onOneLine, union, type Box } from '../document/geometry';
import type { TextRun } from '../document/pageImage';

// In font sizes.
const ASCENT = 0.8;
const DESCENT = 0.2;
const WORD_GAP = 0.15;
const CELL_GAP = 0.8;

/** Joins pdf.js's fragments of text into runs, in the file's order. */
export function textRuns(items: readonly (TextItem | TextMarkedContent)[], viewport: PageViewport): TextRun[] {
  const runs: TextRun[] = [];
  for (const item of items) {
    if (!('str' in item) || item.str.trim() === '') continue;
    const box = boxOf(item, viewport);
    const last = runs.at(-1);
    const gap = last ? ((box[0] - last.box[2]) * viewport.width) / ((box[3] - box[1]) * viewport.height) : Infinity;
    if (last && Math.abs(gap) < CELL_GAP && onOneLine(last.box, box)) {
      last.text += (gap > WORD_GAP ? ' ' : '') + item.str;
      last.box = union([last.box, box]);
    } else {
      runs.push({ text: item.str, box });
    }
  }
  return runs.map(({ text, box }) => ({ text: text.replace(/\s+/g, ' ').trim(), box }));
}

function boxOf(item: TextItem, viewport: PageViewport): Box {
  // In PDF space: (a, b) runs along the baseline from (x, y), and (c, d) points up by one font size.
  const [a, b, c, d, x, y] = item.transform as number[];
  const length = item.width / (Math.hypot(a, b) || 1);
  const corners = [0, length].flatMap((along) =>
    [-DESCENT, ASCENT].map((up): Box => {
      const [left, top] = viewport.convertToViewportPoint(x + a * along + c * up, y + b * along + d * up) as number[];
      return [left / viewport.width, top / viewport.height, left / viewport.width, top / viewport.height];
    }),
  );
  return union(corners);
}
