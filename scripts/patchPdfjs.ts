// Writes the patched copy of pdf.js that all of Pagefork loads: the bundles, the packages, and the sources under test.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch, parsePatch } from 'diff';
import { transformSync, type TransformOptions } from 'esbuild';

const PATCH = join(__dirname, '../server/input/pdfjs.patch');
/** pdf.js reads these at run time. Each folder holds its own licences. */
const ASSETS = ['cmaps', 'iccs', 'standard_fonts', 'wasm', 'LICENSE'];
/** Only a CommonJS file can be run from cached bytecode. */
const AS_COMMON_JS: TransformOptions = {
  format: 'cjs',
  supported: { 'dynamic-import': false },
  banner: `'use strict'; const ownUrl = require('node:url').pathToFileURL(__filename).href;`,
  define: { 'import.meta.url': 'ownUrl' },
};

/** `from` is the folder of pdfjs-dist, which is only read. It throws unless every hunk matches exactly. */
export function writePatchedPdfjs(from: string, to: string): void {
  mkdirSync(to, { recursive: true });
  for (const patch of parsePatch(readFileSync(PATCH, 'utf8'))) {
    const name = patch.oldFileName!;
    const original = readFileSync(join(from, 'legacy/build', name), 'utf8');
    const patched = applyPatch(original, patch);
    if (patched === false) {
      const misfits = patch.hunks.filter((hunk) => applyPatch(original, { ...patch, hunks: [hunk] }) === false);
      const lines = misfits.map(({ oldStart }) => oldStart).join(', ');
      throw new Error(`pdfjs.patch does not apply to this version of ${name}; port its hunks for lines ${lines}`);
    }
    writeFileSync(join(to, name.replace('.mjs', '.js')), transformSync(patched, AS_COMMON_JS).code);
  }
  for (const asset of ASSETS) cpSync(join(from, asset), join(to, asset), { recursive: true });
}
