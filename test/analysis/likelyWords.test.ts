import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { lineText, wordsOf } from '../../server/core/lines';
import { Ink } from '../../server/extract/ink/ink';
import { withLikelyWords } from '../../server/extract/ocr/likelyWords';
import { withLostSpaces } from '../../server/extract/ocr/lostSpaces';
import { rivalsOf } from '../../server/extract/ocr/rivals';
import { lineAt } from '../support/analysis';

describe('an unsure word', () => {
  const ENGLISH = 'The ferry leaves Tonbridge harbour at seven each morning';
  const GERMAN = 'Die Fähre verlässt jeden Morgen pünktlich unseren kleinen Hafen';

  /** The word stands at the start of a line under `above`. */
  function spelt(word, rival, odds, above = ENGLISH) {
    const line = lineAt(100, 125, `${word}@0.6`);
    line.words[0].rivals = [{ text: rival, odds }];
    return wordsOf(withLikelyWords([lineAt(100, 100, above), line])).at(-1).text;
  }

  test.each([
    ['vill,', 'will', 'will,'],
    ['Tonbrldge', 'Tonbridge', 'Tonbridge'],
    ['servánts', 'servants', 'servants'],
    ['l899', '1899', '1899'],
  ])('%s becomes the known word that OCR nearly read', (word, rival, text) =>
    expect(spelt(word, rival, 0.4)).toBe(text),
  );

  test.each([
    ['a word of the dictionary', 'form', 'farm', 0.9],
    ['a typo that OCR did not waver over', 'seperate', 'separate', 0.01],
    ['a name that is near a rare word', 'Demorest', 'Demurest', 0.5],
    ['a code', 'O157', '0157', 0.1],
    ['an acronym', 'IDM', 'ID', 0.9],
    ['a pronunciation', '/tenent/', 'tenant', 0.9],
    ['a number', '1250', '1260', 0.9],
    ['the start of a broken word', 'combi-', 'comb', 0.9],
    ['the end of a broken word', 'tion', 'lion', 0.9, `${ENGLISH} sta-`],
    ['an accented word in another language', 'drücken', 'drucken', 0.9, `${GERMAN} drucken`],
    ['a word in another language', 'vill', 'will', 0.9, GERMAN],
  ])('stays if it is %s', (_, word, rival, odds, above) => expect(spelt(word, rival, odds, above)).toBe(word));

  test.each([
    [0.93, { text: 'Greene', confidence: 0.93 }],
    [0.85, { text: 'Green', confidence: 0.45 }],
  ])('a name at %d stays, or is left in doubt', (confidence, expected) => {
    const line = lineAt(100, 125, `Greene@${confidence}`);
    line.words[0].rivals = [{ text: 'Green', odds: 0.07 }];
    expect(withLikelyWords([lineAt(100, 100, ENGLISH), line])[1].words[0]).toMatchObject(expected);
  });

  test('has rivals that differ from it and from each other, likeliest first', () => {
    const letter = fc.constantFrom('a', 'b', 'c');
    const rival = fc.record({
      text: fc.constantFrom('a', 'b', '', 'ab', 'a '),
      odds: fc.double({ min: 0, max: 1, noNaN: true }),
    });
    fc.assert(
      fc.property(fc.array(fc.record({ text: letter, rivals: fc.array(rival, { maxLength: 3 }) })), (word) => {
        const rivals = rivalsOf(word);
        const texts = [word.map(({ text }) => text).join(''), ...rivals.map(({ text }) => text)];
        expect(new Set(texts).size).toBe(texts.length);
        expect(texts.join('')).not.toContain(' ');
        expect(rivals).toEqual(rivals.toSorted((a, b) => b.odds - a.odds));
      }),
    );
  });
});

describe('a lost space', () => {
  /** OCR reads `printed` without the space at each `_`, and nearly reads one after the character at `wavers`. */
  function spaced(printed, wavers) {
    const raster = { width: 400, height: 100, pixels: new Uint8Array(400 * 100 * 3).fill(255) };
    const read = [...printed].flatMap((text, at) => {
      const x = 50 + 10 * at;
      if (text === '_') return [];
      for (let y = 44; y < 56 && text !== ' '; y++) raster.pixels.fill(0, 3 * (400 * y + x + 1), 3 * (400 * y + x + 9));
      return {
        text,
        place: (x + 5) / 400,
        confidence: 1,
        rivals: at === wavers ? [{ text: `${text} `, odds: 0.2 }] : [],
      };
    });
    const lineBox = { x: 200, y: 50, length: 400, height: 20, angle: 0 };
    return withLostSpaces(read, lineBox, new Ink(raster, 0))
      .map(({ text }) => text)
      .join('');
  }

  test.each([
    ['is put back between two words', 'we tell_you so', undefined, 'we tell you so'],
    ['is put back where OCR wavered', 'see CHAPTER_2 now', 10, 'see CHAPTER 2 now'],
    ['needs a gap in the ink', 'we tellyou so', 6, 'we tellyou so'],
    ['needs more than a gap', 'see XQ_ZT now', undefined, 'see XQZT now'],
    ['never parts a number', 'pay 11_12 now', 5, 'pay 1112 now'],
  ])('%s', (_, printed, wavers, text) => expect(spaced(printed, wavers)).toBe(text));
});

describe('a thin space beside punctuation', () => {
  /** A middle dot stands for a thin space. */
  function closed(text) {
    const line = lineAt(100, 100, text.replaceAll('·', ' '));
    const gaps = text.match(/[ ·]/g);
    line.words.forEach((word, at) => void (gaps[at] === '·' && (word.box = word.box.with(2, word.box[2] + 4))));
    return lineText(withLikelyWords([line])[0]);
  }

  test('is closed in English', () =>
    expect(closed('They asked about their harbour·: “·Which ferry leaves first·?')).toBe(
      'They asked about their harbour: “Which ferry leaves first?',
    ));

  test.each([
    ['French', 'Nous avons demandé·: quel bateau partira demain matin·?'],
    ['a ratio', 'They mixed their paint with water about 1·: 2 each morning'],
    ['prose about code', 'Always write the ? operator before each value that could fail'],
  ])('stays in %s', (_, text) => expect(closed(text)).toBe(text.replaceAll('·', ' ')));
});
