// Draws strips of many scripts, and trains the script classifier on them. usage: main.ts [WORK FOLDER]
import { execFileSync } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensurePython } from '../../scripts/python';
import { LOOKS, SCRIPTS, type Look } from '../../server/core/scripts';
import { STRIP_HEIGHT } from '../../server/models/ocr/scripts/classifier';
import { Dice } from '../generator/dice';
import { loadFonts } from './fonts';
import { STRIP_WIDTH, stripDrawer } from './strips';
import { loadTexts } from './texts';

const STRIPS = 24_000;
/** Training makes the inverted strips, by turning others. */
const WEIGHTS: Partial<Record<Exclude<Look, 'inverted'>, number>> = {
  ...Object.fromEntries(SCRIPTS.map((script) => [script, 1])),
  Cyrillic: 2,
  Greek: 1.5,
  Vietnamese: 1.3,
  Latin: 4.5,
  Han: 1.3,
  other: 1.5,
  noise: 1,
};

function drawStrips(folder: string): void {
  const dice = new Dice(1);
  const draw = stripDrawer(loadFonts(join(folder, 'fonts')), loadTexts(folder), dice);
  const looks = dice.several(STRIPS, STRIPS, () => dice.weighted(WEIGHTS));
  const file = openSync(join(folder, 'strips.bin'), 'w');
  for (const look of looks) writeFileSync(file, draw(look));
  closeSync(file);
  const labels = looks.map((look) => LOOKS.indexOf(look));
  writeFileSync(
    join(folder, 'strips.json'),
    JSON.stringify({ looks: LOOKS, size: [STRIP_HEIGHT, STRIP_WIDTH], labels }),
  );
}

const [folder = '.tools/scripts'] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });
if (!existsSync(join(folder, 'strips.json'))) drawStrips(folder);
const python = ensurePython('scripts/python', 'training/requirements.txt');
execFileSync(python, ['training/scripts/train_classifier.py', folder, 'trained/scripts/model.safetensors'], {
  stdio: 'inherit',
});
