import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SURE_OCR } from '../../../server/image/ocr';
import { mergeReadings } from '../../../server/models/ocr/mergeReadings';
import { withSecondReading } from '../../../server/models/ocr/secondReading';

const HEIGHT = 20;
const ADVANCE = 8;
const KNOWN = [...'abcdefghijklmnopqrstuvwxyzTOş0123456789.,日本'];
const textOf = (line) => line.map(({ text }) => text).join('');

/** A recogniser that sees `printed` at a fixed pitch from x = 0. It skips each `_`, and is unsure of each `?`. */
function seeing(printed, asked = []) {
  return async (_, { x, length }) => {
    asked.push(length);
    return [...printed]
      .map((text, at) => ({
        text,
        place: ((at + 0.5) * ADVANCE - x) / length + 0.5,
        confidence: text === '?' ? 0.5 : 0.99,
      }))
      .filter(({ text, place }) => text !== '_' && place > 0 && place < 1);
  };
}

/** `shares` has the share of the line that each second reading took. */
async function readTwice(first, second) {
  const length = second.length * ADVANCE;
  const asked = [];
  const read = withSecondReading({ read: seeing(first), dictionary: KNOWN }, seeing(second, asked));
  const line = await read(undefined, { x: length / 2, y: 0, length, height: HEIGHT, angle: 0 });
  return { line, text: textOf(line), shares: asked.map((part) => part / length) };
}

const around = (word) => `The ferry leaves the north pier ${word} and reaches the island later`;

test('sure words are read once', async () => {
  expect(await readTwice(around('early'), around('other'))).toMatchObject({ text: around('early'), shares: [] });
});

test.each([
  ['an unsure word', 'e?rly', 'early'],
  ['a word that lacks a doubled letter', 'suc_eed', 'succeed'],
  ['a number', '7.35', '7.85'],
  ['a word with a letter beyond Latin-1', 'oraş', 'oraș'],
])('%s is read again, without the rest of its line', async (_, first, second) => {
  const { text, shares } = await readTwice(around(first), around(second));
  expect([text, shares.length, shares[0] < 0.2]).toEqual([around(second), 1, true]);
});

test.each([
  ['has a Han character', around('日本'), around('日の')],
  ['has a stretch with no character', around('____'), around('ひらがな')],
  ['ends in a stretch with no character', 'The ferry leaves ___', 'The ferry leaves のりば'],
  ['gives nothing', '____', 'ひらがな'],
])('the whole line is read again if the first reading %s', async (_, first, second) => {
  expect(await readTwice(first, second)).toMatchObject({ text: second, shares: [1] });
});

test('the whole line is read again if the readings part its words in other places', async () => {
  const { text, shares } = await readTwice(around('number 1234'), around('number-1234'));
  expect([text, shares.at(-1)]).toEqual([around('number-1234'), 1]);
});

test.each([
  ['its comma', 'the north pier, 2006 and', 'the north pier ,2006 and'],
  ['its letter', 'the north pier 2006 and', 'the north pie r2006 and'],
])('a word that is read again does not take from its neighbour %s', async (_, first, second) => {
  const rest = ' reaches the island much later';
  expect((await readTwice(first + rest, second + rest)).text).toBe(first + rest);
});

test('a sure sign stays where the second reading only guesses, and a number does not', async () => {
  expect((await readTwice(around('■'), around('?'))).text).toBe(around('■'));
  expect((await readTwice(around('7'), around('?'))).text).toBe(around('?'));
});

test('no character is lost, doubled or moved, whichever words are read again', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.stringMatching(/^([a-z]{1,9}|\d{1,4})$/), { minLength: 1 }), async (words) => {
      const printed = words.join(' ');
      const { line, text } = await readTwice(printed.replace(/\d/g, '0'), printed);
      expect(text).toBe(printed);
      line.forEach(({ place }, at) => expect(place).toBeCloseTo((at + 0.5) / printed.length));
    }),
  ));

describe('the confidence of a merged reading', () => {
  const lineOf = (text, confidence) => [...text].map((one, at) => ({ text: one, place: at / text.length, confidence }));
  const merged = (first, second) => mergeReadings(first, second, new Set(KNOWN));
  const doubted = (first, second) =>
    textOf(merged(lineOf(first, 0.97), lineOf(second, 0.97)).filter(({ confidence }) => confidence < SURE_OCR));

  test('rises, and never falls, where the two agree', () => {
    expect(merged(lineOf('7', 0.99), lineOf('7', 0.85))[0].confidence).toBeGreaterThan(SURE_OCR);
    expect(merged(lineOf('7', 0.4), lineOf('7', 0.95))[0].confidence).toBe(0.95);
  });

  test('falls where they differ, or beside a character that only the first has', () => {
    expect(doubted('386.95', '336.95')).toHaveLength(1);
    expect(doubted('1,250', '1.250')).toBe('.');
    expect(doubted('1.250', '1250')).toBe('2');
  });

  test('stays for a character that the first does not know, and for another form of the same one', () => {
    expect([doubted('oraş', 'oraș'), doubted('１２', '12'), doubted('“a” b', '"a"b')]).toEqual(['', '', '']);
  });
});
