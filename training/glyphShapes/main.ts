// Learns the typical shapes of letters, digits and signs from the fonts in fonts.ts.
// usage: npm run build && npx tsx training/glyphShapes/main.ts
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { edgeHistogram, packHistogram } from '../../server/extract/textLayer/edgeHistogram';
import { shapeOf } from '../../server/extract/textLayer/signShapes';
import { fetchFonts } from './fonts';
import { prototypesOf } from './prototypes';
import { specimensOf } from './specimens';

const OUTPUT_FOLDER = 'server/extract/textLayer';

function write(name: string, prototypes: Map<string, Float32Array[]>): void {
  const packed = Object.fromEntries([...prototypes].map(([text, centres]) => [text, centres.map(packHistogram)]));
  writeFileSync(join(OUTPUT_FOLDER, name), `${JSON.stringify(packed, undefined, 2)}\n`);
}

async function main(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'glyph-shapes-'));
  try {
    const fonts = fetchFonts(folder);
    const specimens = await specimensOf(fonts, folder);
    const latin = specimens.filter(({ text }) => /^[\dA-Za-z]$/.test(text));
    write('glyphShapes.json', prototypesOf(latin, edgeHistogram));
    write('signShapes.json', prototypesOf(specimens, shapeOf));
    console.log(`Wrote the shapes of ${fonts.length} fonts to ${OUTPUT_FOLDER}.`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

void main();
