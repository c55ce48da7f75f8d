// Cyrillic and Greek share the shapes of many letters with Latin, so that КАССА and KACCA are one picture.
import type { Script } from '../../core/scripts';

/** Each Latin letter, or the micro sign, and the script's letter of its shape. */
const TWINS: Partial<Record<Script, [latin: string, own: string]>> = {
  Cyrillic: ['ABCEHIJKMOPSTXYaceijopsxy', 'АВСЕНІЈКМОРЅТХУасеіјорѕху'],
  Greek: ['ABEHIKMNOPTXYZov\u00B5', 'ΑΒΕΗΙΚΜΝΟΡΤΧΥΖονμ'],
};
/** Only some languages have these, so a word with one is taken to be Latin. */
const RARE_TWINS: Partial<Record<Script, RegExp>> = { Cyrillic: /[IJSijs]/ };

/** Whether the Latin text has letters, and all of them could be the script's. */
export function mayBeOf(text: string, script: Script): boolean {
  const letters = text.match(/\p{L}/gu) ?? [];
  const hasTwin = (letter: string): boolean => TWINS[script]?.[0].includes(letter) === true;
  return letters.length > 0 && letters.every(hasTwin) && !RARE_TWINS[script]?.test(text);
}

/** Spells the letters that have twins in the script. */
export function inScript(text: string, script: Script): string {
  const [latin, own] = TWINS[script] ?? ['', ''];
  return [...text].map((letter) => own[latin.indexOf(letter)] ?? letter).join('');
}
