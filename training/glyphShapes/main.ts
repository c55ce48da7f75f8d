// Learns the typical shapes of letters and digits from fonts. training/README.md names those in use.
// usage: npx tsx training/glyphShapes/main.ts FONT_FILE...
import { writeFileSync } from 'node:fs';
import { packHistogram } from '../../server/extract/textLayer/edgeHistogram';
import { prototypesOf } from './prototypes';
import { specimensOf } from './specimens';

const OUTPUT = 'server/extract/textLayer/glyphShapes.json';

async function main(fontFiles: string[]): Promise<void> {
  if (fontFiles.length === 0) throw new Error('Name the font files to learn from.');
  const prototypes = prototypesOf(await specimensOf(fontFiles));
  const packed = Object.fromEntries([...prototypes].map(([text, own]) => [text, own.map(packHistogram)]));
  writeFileSync(OUTPUT, `${JSON.stringify(packed, undefined, 2)}\n`);
}

void main(process.argv.slice(2));
