import { join } from 'node:path';
import { lineOf, PLAIN } from '../../server/core/lines';
import { openSource } from '../../server/input/openSource';
import { layOut } from '../../server/layout/layOut';
import { analysePage } from '../../server/analysis/analysePage';
import { folderWith } from './files';
import { watching } from './watch';

/** Surveys a file's first page with no OCR engine. */
export async function analysisOf(bytes, { withText = true, longestSide = 1400 } = {}) {
  const source = await openSource(join(folderWith({ page: bytes }), 'page'));
  const { raster, drawing } = await source.render({ page: 1, longestSide, withText }).finally(source.close);
  return (
    await analysePage(raster, drawing, {
      readPictures: true,
      loadOcrEngine: async () => undefined,
      monitor: watching(),
    })
  ).analysis;
}

export const SIZE = 20;

/** A line whose letters are each half of SIZE wide. A word may end in `@0.6`, its confidence. Ink has no text. */
export function lineAt(x, y, text, source = 'line-reader') {
  const words = text.split(' ').map((marked) => {
    const [word, confidence = 1] = marked.split('@');
    const box = [x, y, (x += (word.length * SIZE) / 2), y + SIZE];
    x += SIZE / 3;
    const read = source === 'ink' ? { text: '', confidence: 0 } : { text: word, confidence: Number(confidence) };
    return { ...PLAIN, ...read, box, baseline: y + 0.78 * SIZE, size: SIZE, source, weight: 0.1 };
  });
  return lineOf(words);
}

/** The analysis of a page of 1,000 by 1,000 pixels with these lines. */
export function analyseWith(lines, { sort = 'scan', ...rest } = {}) {
  const primitives = {
    width: 1000,
    height: 1000,
    lines,
    rules: { across: [], down: [] },
    fills: [],
    graphics: [],
    pictures: [],
    bars: [],
    ...rest,
  };
  return { primitives, blocks: layOut(primitives), stamps: [], sort, toDisplayed: [0.001, 0, 0, 0.001, 0, 0] };
}
