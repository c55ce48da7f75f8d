// How a page's scripts are decided, and how two readers' words become one line. The readers are scripted here.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UNMONITORED } from '../../server/api/progress';
import { lineOf, lineText } from '../../server/core/lines';
import { BASE_PROFILE } from '../../server/core/modelProfile';
import { LOOKS } from '../../server/core/scripts';
import { Ink } from '../../server/extract/ink/ink';
import { withOtherScripts } from '../../server/extract/otherScripts/readScripts';
import { joinLines } from '../../server/text/lineBreaks';
import { adjudicate } from '../../server/verify/adjudicate';
import { boxToRead } from '../../server/verify/check';
import { analyseWith, lineAt, SIZE } from '../support/analysis';

const RASTER = { width: 600, height: 400, pixels: new Uint8Array(600 * 400 * 3).fill(255) };
const ROW = 30;
const looksOf = (look) => Object.fromEntries(LOOKS.map((one) => [one, Number(one === look)]));

/** A row has the engine's reading, the look of each of its pieces, and Tesseract's reading, whose words are as long. */
async function read(rows, { chosen, lack } = {}) {
  const calls = { classified: 0, opened: new Set() };
  const rowAt = ({ y }) => rows[Math.floor(y / ROW)];
  const readings = rows.map(([seen], at) => {
    const line = lineAt(0, ROW * at, seen);
    const lineBox = { x: line.box[2] / 2, y: ROW * at + SIZE / 2, length: line.box[2], height: SIZE, angle: 0 };
    return { lineBox, isLevel: true, words: line.words, shareRead: 1, line };
  });
  const recognise = (_, lineBox) =>
    lineAt(0, 0, rowAt(lineBox)[2]).words.map(({ text, box, confidence }) => {
      return { text, from: box[0] / lineBox.length, to: box[2] / lineBox.length, confidence, isInDictionary: true };
    });
  const scripts = {
    chosen,
    classify: async (_, lineBox) => (calls.classified++, rowAt(lineBox)[1].split(' ').map(looksOf)),
    open: async (script) => (calls.opened.add(script), lack ? { lack } : { read: recognise }),
  };
  const engine = { scripts, read: async () => [] };
  const lines = await withOtherScripts(readings, {
    engine,
    raster: RASTER,
    ink: new Ink(RASTER),
    monitor: UNMONITORED,
  });
  return {
    lines,
    texts: lines.map((line) => line && lineText(line)),
    classified: calls.classified,
    opened: [...calls.opened],
  };
}

const ENGLISH = ['The desk closes at five', 'Latin Latin', 'Тһе@0.2 девк@0.2 сіовев@0.1 аг@0.3 пуе@0.1'];
const RUSSIAN = ['3an@0.6 3akpbIT@0.5 cerodH@0.4', 'Cyrillic Cyrillic', 'Зал закрыта сегодня'];
const TILL = ['KACCA', 'Latin', 'КАССА'];

test('lines that are plainly read are not even classified', async () => {
  expect(await read([ENGLISH, ['今日は天気が良い', 'Han'], ['1,250.00', 'Latin']])).toMatchObject({
    classified: 0,
    opened: [],
  });
});

test('a line of look-alikes goes with the lines around it', async () => {
  const { texts } = await read([TILL, RUSSIAN, RUSSIAN, ENGLISH, ENGLISH, ENGLISH, TILL]);
  expect([texts[0], texts[1], texts[3], texts[6]]).toEqual(['КАССА', RUSSIAN[2], ENGLISH[0], 'KACCA']);
  expect((await read([TILL])).texts).toEqual(['KACCA']);
});

test('the languages that the user names take the place of detection', async () => {
  expect((await read([TILL], { chosen: ['Cyrillic'] })).texts).toEqual(['КАССА']);
  expect(await read([RUSSIAN], { chosen: [] })).toMatchObject({ classified: 0, opened: [] });
});

test("the engine's Latin words and numbers stay in a line of another script", async () => {
  const row = ['Ha@0.95 Linux y4e@0.4 12% cetei@0.5', 'Cyrillic Cyrillic', 'На Ііпих@0.3 уже 129 сетей'];
  expect((await read([row])).texts).toEqual(['На Linux уже 12% сетей']);
});

test('a script that most of a page looks like is read, though no stretch of a line is surely in it', async () => {
  const row = ['3an@0.6 3akpbIT@0.5 cerodH@0.4', 'Cyrillic other Cyrillic other Cyrillic', RUSSIAN[2]];
  expect((await read([row, row, row, row, row])).opened).toEqual(['Cyrillic']);
  expect((await read([row])).opened).toEqual([]);
});

test('stray pieces of scripts in handwriting fetch nothing', async () => {
  const stray = fc.constantFrom('Arabic', 'Greek', 'Cyrillic', 'Thai');
  const row = stray.map((look) => ['scrawl@0.4 scrawl@0.5 scrawl@0.3 scrawl@0.4', `noise ${look} Latin noise`]);
  await fc.assert(
    fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 12 }), async (rows) => {
      expect((await read(rows)).opened).toEqual([]);
    }),
    { numRuns: 10 },
  );
});

/** The region of these lines, once the page model has given `text` for it. */
function checked(lines, text) {
  const { primitives, blocks } = analyseWith(lines);
  const candidate = {
    draft: blocks[0],
    readings: [{ kind: 'text', text, box: blocks[0].box, reader: 'model', flags: [] }],
  };
  expect(boxToRead({ ...candidate, readings: [] }, primitives, BASE_PROFILE)).toBeUndefined();
  return adjudicate(candidate, primitives, BASE_PROFILE);
}

test('without its data a line has a flag and no text, whatever the engine and the page model make of it', async () => {
  const { lines } = await read([RUSSIAN], { lack: 'Text in Cyrillic was not read.' });
  expect(checked(lines, '3an 3akpbIT cerodH')).toMatchObject({
    text: '',
    flags: [{ code: 'unsupported-script', message: 'Text in Cyrillic was not read.' }],
  });
});

test("the page model does not overrule Tesseract's accents", () => {
  const words = lineAt(0, 0, 'Cư dân phải@0.85 báo ngay').words.map((word) => ({ ...word, script: 'Vietnamese' }));
  const { text, flags } = checked([lineOf(words)], 'Cư dân phái báo ngay');
  expect([text, flags.filter(({ code }) => code !== 'structure')]).toEqual(['Cư dân phải báo ngay', []]);
});

test('Thai lines are joined without a space', () => {
  expect(joinLines('เยี่ยมชมป้อมปราการ', 'เก่าและวาดภาพ', new Map())).toBe('เยี่ยมชมป้อมปราการเก่าและวาดภาพ');
});
