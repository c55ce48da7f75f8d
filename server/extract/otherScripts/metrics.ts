// Estimates a font's size and baseline from the ink of a word, in any script that Tesseract reads.
import { heightOf, type Box } from '../../core/geometry';

/** In font sizes: how far a pattern's characters reach in most fonts. The first that a word has counts. Accents are decomposed. */
type Reaches = [RegExp, number][];

const RISES: Reaches = [
  [
    /[\u0E31\u0E34-\u0E37][\u0E48-\u0E4C]|[\u0E48-\u0E4B]\u0E33|\p{Lu}[\u0300-\u0311]|[\u0302\u0306][\u0300-\u0309]/u,
    0.94,
  ],
  [/[\u0945-\u094C]|\u0901|\u0902|\u093F|\u0940|[ईऐओऔ]|\u0930\u094D|ا[\u0653-\u0654]/u, 0.9],
  [/[\u0E33-\u0E37]|\u0E31|[\u0E47-\u0E4D]|[\p{sc=Hangul}โใไל]/u, 0.81],
  [/[\u0300-\u0311]|[\p{Lu}\p{N}bdfhiklt()бфіђћβδζθλξปฝฟ!?%/]|[اكکگلطظ]/u, 0.72],
  [/[\p{sc=Devanagari}\p{sc=Hebrew}]/u, 0.62],
  [/[^]/u, 0.53],
];
const DEPTHS: Reaches = [
  [/[\u0941-\u0943]|[\u0E38-\u0E39]|[ญฐฎฏ]|[يجحخعغمىرزوب]/u, 0.25],
  [/\u0323|[gjpqy()[\]руфјβγζημξρφχψς]|[ךןףץק]|[نسشصضقل]/u, 0.21],
  [/[,;QдцщДЦЩ\p{sc=Hangul}]/u, 0.11],
  [/[^]/u, 0],
];

export function metricsOf(text: string, inked: Box): { size: number; baseline: number } {
  const parts = text.normalize('NFD');
  const [rise, depth] = [RISES, DEPTHS].map((reaches) => reaches.find(([pattern]) => pattern.test(parts))![1]);
  const size = heightOf(inked) / (rise + depth);
  return { size, baseline: inked[3] - depth * size };
}
