import { expect, test } from 'vitest';
import { joinLines } from '../../server/text/lineBreaks';
import { vocabularyIn } from '../../server/text/vocabulary';

const joined = (text, breaksWords) =>
  text.split('\n').reduce((before, after) => joinLines(before, after, vocabularyIn(text), breaksWords));

test.each([
  ['a well-\nknown exam-\nple', 'a well-known example'],
  ['a mixed-\nmode VM, in-\ndeed', 'a mixed-mode VM, indeed'],
  ['the day-to-\nday state-of-\nthe-art', 'the day-to-day state-of-the-art'],
  ['a type-special-\nized e-\nmail', 'a type-specialized e-mail'],
  ['a zorbu-\nlated gear', 'a zorbulated gear'],
  ['PageFork is Page-\nFork in Rhine-\nMain', 'PageFork is PageFork in Rhine-Main'],
  ['we re-cover the chair, and re-\ncover it', 'we re-cover the chair, and re-cover it'],
  ['pre-\nand post-war', 'pre- and post-war'],
  ['INTRO-\nDUCTION to DNA-\nbased IEEE-\n754', 'INTRODUCTION to DNA-based IEEE-754'],
  ['a well\u00AD\nknown one', 'a wellknown one'],
  ['at https://a.org/exam-\nple and www.rain.\norg/a.\nThen', 'at https://a.org/exam-ple and www.rain.org/a. Then'],
  ['雨量为\n12毫米，\n“大雨”\n𠮷', '雨量为12毫米，“大雨”𠮷'],
  ['使用 Python 和\nRust', '使用 Python 和 Rust'],
  ['a dash -\nand more', 'a dash - and more'],
  ['a no-\nwash follow-\nup, an on-\nsite add-\non', 'a no-wash follow-up, an on-site add-on'],
  ['a non-\nidempotent, eco-\nfriendly ramp', 'a non-idempotent, eco-friendly ramp'],
  ['an mRNA-\nencoded and zorbium-\nbased gel of G-\nCSF', 'an mRNA-encoded and zorbium-based gel of G-CSF'],
  ['of-\nten we can-\nnot', 'often we cannot'],
  ['the environ\u2011\nment of a no\u2011\nwash kit', 'the environment of a no\u2011wash kit'],
  ['the environ\u2010\nment of IEEE\u2011\n754', 'the environment of IEEE\u2011754'],
  ['we re\u2011cover it, and re-\ncover it', 'we re\u2011cover it, and re-cover it'],
  ['the short-\nto medium-term pho-\nto in the how-\nto guide', 'the short- to medium-term photo in the how-to guide'],
  ['write to ann@mail-\nbox.example or see fire-\nwall.org', 'write to ann@mail-box.example or see fire-wall.org'],
  ['it is in /opt/zor-\nbul with crypto-\nmd5 and --xy-\nzzy', 'it is in /opt/zor-bul with crypto-md5 and --xy-zzy'],
  ['um guarda-\n-chuva', 'um guarda-chuva'],
  [
    'mais que voulez-\nvous donc faire avec cette informa-\ntion chez lui',
    'mais que voulez-vous donc faire avec cette information chez lui',
  ],
])('%j', (text, expected) => expect([joined(text, true), joined(text, false)]).toEqual([expected, expected]));

test('in another language, a hyphen with no evidence goes only where words are being broken', () => {
  const text = 'Wir haben heute wieder einmal nichts gefunden außer einem Bei-\nspiel';
  expect([joined(text, true), joined(text, false)].map((one) => one.split(' ').at(-1))).toEqual([
    'Beispiel',
    'Bei-spiel',
  ]);
});

test('"re-sign" keeps its hyphen where many lines show that no word is ever broken', () => {
  const text = `${'the parties have read all of this and\n'.repeat(14)}they will re-\nsign it`;
  expect(joined(text, true)).toContain('they will re-sign it');
  expect(joined(`${text} in the even-\ning of the sec-\nond day`, true)).toContain('they will resign it');
});
