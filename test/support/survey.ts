import { join } from 'node:path';
import { lineOf, PLAIN } from '../../server/document/lines';
import { openSource } from '../../server/input/openSource';
import { layOut } from '../../server/survey/layout/layOut';
import { surveyPage } from '../../server/survey/survey';
import { folderWith } from './files';
import { watching } from './watch';

/** Surveys a file's first page with no line reader. */
export async function surveyOf(bytes, { withText = true, longestSide = 1400 } = {}) {
  const source = await openSource(join(folderWith({ page: bytes }), 'page'));
  const { raster, drawing } = await source.render({ page: 1, longestSide, withText }).finally(source.close);
  return (
    await surveyPage(raster, drawing, { readPictures: true, lineReader: async () => undefined, watch: watching() })
  ).survey;
}

export const SIZE = 20;

/** A line whose letters are each half of SIZE wide. A word may end in `@0.6`, its confidence. Ink has no text. */
export function lineAt(x, y, text, witness = 'line-reader') {
  const words = text.split(' ').map((marked) => {
    const [word, confidence = 1] = marked.split('@');
    const box = [x, y, (x += (word.length * SIZE) / 2), y + SIZE];
    x += SIZE / 3;
    const read = witness === 'ink' ? { text: '', confidence: 0 } : { text: word, confidence: Number(confidence) };
    return { ...PLAIN, ...read, box, baseline: y + 0.78 * SIZE, size: SIZE, witness, weight: 0.1 };
  });
  return lineOf(words);
}

/** The survey of a page of 1,000 by 1,000 pixels with these lines. */
export function surveyWith(lines, { sort = 'scan', ...rest } = {}) {
  const scene = {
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
  return { scene, blocks: layOut(scene), stamps: [], sort, toDisplayed: [0.001, 0, 0, 0.001, 0, 0] };
}
