import { describe, expect, test } from 'vitest';
import { UNMONITORED } from '../../server/api/progress';
import { NO_DRAWING } from '../../server/core/drawing';
import { lineText, wordsOf } from '../../server/core/lines';
import { Ink } from '../../server/extract/ink/ink';
import { cutAtGutters } from '../../server/extract/ocr/gutters';
import { withOcrLayer } from '../../server/extract/ocr/ocrLayer';
import { withScripts } from '../../server/extract/ocr/raised';
import { lineAt, SIZE } from '../support/analysis';

/** A white page with these boxes in black. */
function pageWith(boxes) {
  const raster = { width: 800, height: 400, pixels: new Uint8Array(800 * 400 * 3).fill(255) };
  for (const [left, top, right, bottom] of boxes)
    for (let y = top; y < bottom; y++) raster.pixels.fill(0, 3 * (800 * y + left), 3 * (800 * y + right));
  return { raster, ink: new Ink(raster, 0) };
}

describe('scripts', () => {
  // The top and the bottom of a level letter, a raised digit, a lowered one and a quote, under the line's top.
  const SHAPES = { l: [2, 16], '^': [-1, 8], _: [11, 20], "'": [1, 6] };

  /** Each word has a mark for each letter of its shape, and `alone` is what OCR reads in a raised part by itself. */
  async function spelt(text, shapes, alone = '') {
    const line = lineAt(100, 100, text);
    const marks = line.words.flatMap(({ box: [left] }, word) =>
      [...shapes.split(' ')[word]].map((shape, at) => {
        const x = Math.round(left) + 10 * at;
        return [x + 1, 100 + SHAPES[shape][0], x + 7, 100 + SHAPES[shape][1]];
      }),
    );
    const engine = { read: async () => [...alone].map((one) => ({ text: one, place: 0.5, confidence: 0.99 })) };
    return lineText((await withScripts([line], { ...pageWith(marks), engine, monitor: UNMONITORED }))[0]);
  }

  test.each([
    ['as many as 3006', 'll llll ll lll^', '', 'as many as 300$^{6}$'],
    ['the H2O in it', 'lll l_l ll ll', '', 'the H$_{2}$O in it'],
    ['was built 1794', 'lll lllll llll^', '5', 'was built 1794$^{5}$'],
    ['was built here*', 'lll lllll llll^', '7', 'was built here$^{7}$'],
    ['was built 1902', 'lll lllll l^ll', '', 'was built 1902'],
    ['he said so”', "ll llll ll'", '99', 'he said so”'],
    ['he said so”', 'll llll ll^', '99', 'he said so”'],
    ['as many as 3006', 'll llll ll llll', '6', 'as many as 3006'],
  ])('%s, printed as %s', async (text, shapes, alone, expected) =>
    expect(await spelt(text, shapes, alone)).toBe(expected),
  );
});

describe('gutters', () => {
  /** The middles of the parts of a line across two columns of `rows` rows. */
  function partsOf(rows, gutter, rules = []) {
    const letters = Array.from({ length: rows }, (_, row) =>
      [100, 300 + gutter].flatMap((left) =>
        Array.from({ length: 20 }, (_, at) => [left + 10 * at, 100 + 20 * row, left + 10 * at + 6, 112 + 20 * row]),
      ),
    ).flat();
    const lineBox = { x: 300 + gutter / 2, y: 106, length: 410 + gutter, height: 20, angle: 0 };
    return cutAtGutters([lineBox], pageWith([...letters, ...rules]).ink).map(({ x }) => Math.round(x / 100));
  }

  test('a line is cut at a gutter or a rule, and not at spaces that happen to line up', () => {
    expect(partsOf(10, 10)).toEqual([2, 4]);
    expect(partsOf(3, 10, [[302, 40, 304, 300]])).toEqual([2, 4]);
    expect(partsOf(3, 10)).toEqual([3]);
  });

  test('a justified line whose spaces are as wide as the gutter is cut where its neighbours are', () => {
    const rows = Array.from({ length: 10 }, (_, row) => 100 + 20 * row);
    // The first row has a letter in every other place, and the fifth ends its paragraph early.
    const isPrinted = (row, at) => (row === 0 ? at % 2 === 1 || at === 0 : row !== 4 || at < 8);
    const letters = rows.flatMap((top, row) =>
      [100, 310].flatMap((left) =>
        Array.from({ length: 20 }, (_, at) => [left + 10 * at, top, left + 10 * at + 6, top + 12]).filter((_, at) =>
          isPrinted(row, at),
        ),
      ),
    );
    const lineBoxes = rows.map((top) => ({ x: 305, y: top + 6, length: 420, height: 20, angle: 0 }));
    const parts = cutAtGutters(lineBoxes, pageWith(letters).ink);
    expect(parts.filter(({ y }) => y === 106).map(({ x }) => Math.round(x / 100))).toEqual([2, 4]);
  });
});

describe("a scan's OCR layer", () => {
  const SURE = 'The ferry leaves the harbour at seven each morning and comes back';

  /** The last word of a line, where the layer has `hidden` for the line. */
  function lastWord(seen, hidden, more = {}) {
    const glyphs = lineAt(100, 100, hidden).words.flatMap(({ text, box, baseline }) =>
      [...text].map((one, at) => ({
        text: one,
        x: box[0] + 10 * at,
        y: baseline,
        advance: 10,
        size: SIZE,
        angle: 0,
        hidden: true,
      })),
    );
    const page = { drawing: { ...NO_DRAWING, glyphs }, ink: { width: 1000, height: 1000 } };
    const line = lineAt(100, 100, seen);
    Object.assign(line.words.at(-1), more);
    return wordsOf(withOcrLayer([line], page)).at(-1);
  }

  test.each([
    ['confirms an unsure word', 'Tonbridge@0.4', 'Tonbridge', { text: 'Tonbridge', confidence: 0.97 }],
    ['mends one that is no word', 'laler,@0.4', 'later', { text: 'later,' }],
    [
      'is only the other reading of a name',
      'Tonbridge@0.4',
      'Tunbridge',
      { text: 'Tonbridge', layerText: 'Tunbridge' },
    ],
    ['casts doubt on a number', '1250@0.95', '1260', { text: '1250', confidence: 0.75, layerText: '1260' }],
    ['does not change a sure word', 'laler', 'later', { text: 'laler', confidence: 1 }],
    ['does not put in what is not printed', 'laler@0.4', 'never', { text: 'laler', confidence: 0.4 }],
    ['adds no word', 'later', 'later unseen', { text: 'later' }],
  ])('%s', (_, seen, hidden, word) => expect(lastWord(`${SURE} ${seen}`, `${SURE} ${hidden}`)).toMatchObject(word));

  test.each([
    [0.6, 'Tunbridge'],
    [0.05, 'Tonbridge'],
  ])("with OCR's own odds of %d for its word, the text is %s", (odds, text) => {
    const rivals = [{ text: 'Tunbridge', odds }];
    expect(lastWord(`${SURE} Tonbridge@0.6`, `${SURE} Tunbridge`, { rivals }).text).toBe(text);
  });

  test.each([SURE, 'So'])('gives no text to unread ink, but a draft, after "%s"', (start) => {
    const unread = { text: '', source: 'ink', confidence: 0 };
    expect(lastWord(`${start} later,`, `${start} later,`, unread)).toMatchObject({ ...unread, layerText: 'later,' });
  });

  test('counts for nothing where it has other words than the page', () => {
    const other = SURE.replace(/[aeo]/g, 'u');
    expect(lastWord(`${SURE} laler@0.4`, `${other} later`)).toMatchObject({ text: 'laler', confidence: 0.4 });
  });
});
