// Learns the typical shapes of letters and digits from the fonts in fonts.ts.
// usage: npm run build && npx tsx training/glyphShapes/main.ts
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packHistogram } from '../../server/extract/textLayer/edgeHistogram';
import { fetchFonts } from './fonts';
import { prototypesOf } from './prototypes';
import { specimensOf } from './specimens';

const OUTPUT = 'server/extract/textLayer/glyphShapes.json';

async function main(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'glyph-shapes-'));
  try {
    const fonts = fetchFonts(folder);
    const prototypes = prototypesOf(await specimensOf(fonts, folder));
    const packed = Object.fromEntries([...prototypes].map(([text, centres]) => [text, centres.map(packHistogram)]));
    writeFileSync(OUTPUT, `${JSON.stringify(packed, undefined, 2)}\n`);
    console.log(`Wrote ${OUTPUT} from ${fonts.length} fonts.`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

void main();
