// Trains the cell network: `npx tsx training/screens/main.ts [SPECIMENS] [STEPS]`. Rows that are drawn already are kept.
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { seeded } from '../../bench/pages/random';
import { FAMILIES, UNSEEN_FAMILIES } from '../../bench/screens/fonts';
import { ensurePython } from '../../scripts/python';
import { ALPHABET } from '../../server/extract/screens/alphabet';
import { BLANK } from '../../server/extract/screens/cells';
import { COLUMNS, loadFont, specimen } from './specimen';
import { Chance, corpusLines } from './text';

const FOLDER = resolve('.tools', 'screens');
// These are drawn more often, since they or their close relatives are the defaults of most editors and terminals.
// prettier-ignore
const COMMON = [
  'DejaVu Sans Mono', 'DejaVu Sans Mono', 'Liberation Mono', 'Liberation Mono', 'JetBrains Mono', 'JetBrains Mono', 'Fira Code',
  'Fira Code', 'cascadia-code', 'cascadia-code', 'Hack', 'inconsolata', 'source-code-pro', 'ubuntu-mono', 'Noto Mono', 'FreeMono',
];
// One specimen is drawn in the unseen fonts for this many in the others.
const UNSEEN_RATIO = 40;
// This label marks a blank cell, which the network is never asked about.
const IGNORED = 255;

/** Each row is written as its cells' pixels, and then their labels. */
async function draw(name: string, families: readonly string[], count: number, seed: number): Promise<string> {
  const [path, partial] = [join(FOLDER, name), join(FOLDER, `${name}.partial`)];
  if (existsSync(path)) return path;
  const [chance, corpus] = [new Chance(seeded(seed)), corpusLines()];
  const fonts = new Map([...new Set(families)].map((family) => [family, loadFont(family)]));
  writeFileSync(partial, '');
  for (let at = 0; at < count; at++) {
    const { patches, labels } = await specimen(fonts.get(families[at % families.length])!, corpus, chance);
    const rows = patches.flatMap((row, y) => [
      ...row.map(({ pixels }) => pixels),
      Uint8Array.from(row, (patch, x) => (patch === BLANK ? IGNORED : ALPHABET.indexOf(labels[y][x]))),
    ]);
    appendFileSync(partial, Buffer.concat(rows));
  }
  renameSync(partial, path);
  return path;
}

async function main([specimens = '6000', steps = '3400']: string[]): Promise<void> {
  mkdirSync(FOLDER, { recursive: true });
  const seen = [...FAMILIES.filter((family) => !UNSEEN_FAMILIES.includes(family)), ...COMMON];
  const rows = await draw(`rows-${specimens}`, seen, Number(specimens), 1);
  const unseen = await draw(`unseen-${specimens}`, UNSEEN_FAMILIES, Number(specimens) / UNSEEN_RATIO, 2);
  if (Number(steps) === 0) return;
  const args = [rows, unseen, 'trained/screens/model.safetensors', ALPHABET.join(''), String(COLUMNS), steps];
  execFileSync(ensurePython('training', 'training/requirements.txt'), ['training/screens/train_cells.py', ...args], {
    stdio: 'inherit',
  });
}

void main(process.argv.slice(2));
