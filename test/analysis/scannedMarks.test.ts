import { expect, test } from 'vitest';
import { lineOf, wordsOf } from '../../server/core/lines';
import { markStruckInk } from '../../server/extract/marks/scannedStrikes';
import { orientByText } from '../../server/extract/deskew';
import { render } from '../input/support';
import { analysisOf } from '../support/analysis';
import { line, pdfWith, text } from '../support/typed';

const SENTENCE = text(0, 'Pay a deposit of 200 350 crowns, which is unquestionable.');

/** The marks that the pixels alone give to words that are where the PDF has them. */
async function marksOf(strokes) {
  const { raster, drawing } = await render(pdfWith([SENTENCE, strokes]), { longestSide: 1600 });
  const words = wordsOf((await analysisOf(pdfWith([SENTENCE]), { longestSide: 1600 })).primitives.lines);
  const read = lineOf(words.map((word) => ({ ...word, source: 'line-reader', glyphs: undefined })));
  const marked = wordsOf(markStruckInk([read], orientByText(raster, { ...drawing, glyphs: [] })));
  return marked.flatMap((word) => (word.struck ? `~~${word.text}~~` : word.mayBeStruck ? `${word.text}?` : []));
}

test.each([
  ['through a number', line(0, 17, 20, 3), ['~~200~~']],
  ['through words', line(0, 4, 16, 3), ['~~a~~', '~~deposit~~', '~~of~~']],
  ['through part of a word', line(0, 42, 47, 3), ['unquestionable.?']],
  ['under words', line(0, 4, 16, -1.5), []],
  ['across the page', line(0, -6, 70, 3), []],
])('in a scan, a line %s', async (_, stroke, marks) => expect(await marksOf(`0.7 w ${stroke} S`)).toEqual(marks));

test('where the letters of many words run together, a line through one word is only a doubt', async () => {
  const runTogether = [line(0, 6, 9, 3), line(0, 26, 29, 3), line(0, 45, 48, 3)].join(' ');
  expect(await marksOf(`0.7 w ${runTogether} ${line(0, 17, 20, 3)} S`)).toEqual(['200?']);
  expect(await marksOf(`0.7 w ${runTogether} ${line(0, 17, 24, 3)} S`)).toEqual(['~~200~~', '~~350~~']);
});
