// Copies a finished round into the project.
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TRAINED } from '../../bench/inProcess';
import { cardOf, type Part, type Run } from './card';
import { readJson, truthOf, type WorkFolder } from './folder';
import { errorOf } from './weights';

const ROOT = join(__dirname, '..', '..');
const HARD_PAGES = join(ROOT, 'test', 'fixtures', 'hardPages');
// Each hard page costs the tests a run of the vision encoder, and a long one also costs minutes of decoding.
const HARD_PAGE_COUNT = 2;
const MAX_TOKENS = 1000;
const PNG_START = 0x89;

export function install(folder: WorkFolder): void {
  for (const part of ['forks', 'dflash'] satisfies Part[]) {
    const [from, to] = [folder.path('trained', part), join(TRAINED, part)];
    mkdirSync(to, { recursive: true });
    for (const name of ['model.safetensors', 'config.json', 'run.json'])
      if (existsSync(join(from, name))) copyFileSync(join(from, name), join(to, name));
    writeFileSync(join(to, 'README.md'), cardOf(part, readJson<Run>(join(from, 'run.json'))));
  }
  copyFileSync(folder.path('report.md'), join(ROOT, 'training', 'report.md'));
  copyFileSync(folder.path('acceptance.svg'), join(ROOT, 'docs', 'acceptance.svg'));
  installHardPages(folder);
}

/** The pages that the product reads worst become tests, each with its label and the score that it has now. */
function installHardPages(folder: WorkFolder): void {
  rmSync(HARD_PAGES, { recursive: true, force: true });
  mkdirSync(HARD_PAGES, { recursive: true });
  const worst = folder
    .results('after')
    .filter(({ tokens }) => tokens <= MAX_TOKENS)
    .sort((a, b) => errorOf(b) - errorOf(a));
  for (const { id, scores } of worst.slice(0, HARD_PAGE_COUNT)) {
    const image = readFileSync(folder.imagePath('probe', id));
    const name = `${id}.${image[0] === PNG_START ? 'png' : 'jpg'}`;
    const truth = truthOf(readJson(folder.entryPath('probe', id)));
    writeFileSync(join(HARD_PAGES, name), image);
    writeFileSync(join(HARD_PAGES, `${id}.json`), `${JSON.stringify({ image: name, scores, truth }, undefined, 2)}\n`);
  }
}
