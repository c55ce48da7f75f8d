import { expect, test } from 'vitest';
import { confirmByOcr } from '../../server/extract/checkboxes/confirm';
import { Ink } from '../../server/extract/ink/ink';
import { CHANNELS, WHITE } from '../../server/image/raster';
import { lineAt } from '../support/analysis';

test.each([
  ['Simple', 'Si ıple', true, 0],
  ['4The', '4r 1e', false, 0],
  ['YesNo', 'Yes No', true, 1],
  ['YesNo', 'Yes No', false, 1],
])(
  'a square in "%s", which reads "%s" without it (whole: %s), gives %i boxes',
  async (text, reread, isWhole, count) => {
    const raster = { width: 300, height: 100, pixels: new Uint8Array(300 * 100 * CHANNELS).fill(WHITE) };
    const engine = { read: async () => [...reread].map((letter) => ({ text: letter, place: 0.5, confidence: 1 })) };
    const [word] = lineAt(20, 40, text).words;
    const box = [40, 42, 56, 58];
    const candidate = { box, square: { box, isWhole }, word: { ...word, confidence: 1 } };
    expect(await confirmByOcr([candidate], async () => ({ engine, raster, ink: new Ink(raster) }))).toHaveLength(count);
  },
);
