// Labels pages, trains the layout network, scores it by genre, makes more of what it fails on, and trains again.
// Each step skips what is there, so a run resumes where it stopped. See training/README.md.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { ensurePython } from '../../scripts/python';
import { causeOf } from '../../server/util/failure';
import { writeAtomically } from '../../server/util/files';
import { readJson } from '../flywheel/folder';
import type { Corpus } from '../generator/writer';
import { cardOf, type Round } from './card';
import { generate, TYPESETTERS, weightsFrom } from './generate';
import { labelModelledPages } from './real/modelled';
import { labelRepeatedPages } from './real/repeated';
import { labelTaggedPages } from './real/tagged';
import { labelScannedPages } from './scans/scanned';
import { scoreNetwork } from './score';
import { writeTensors } from './tensors/write';

const SHIPPED = 'trained/layout';

interface Flags {
  folder: string;
  rounds: number;
  pages: number;
  epochs: number;
  repeated: number;
  scans: number;
  modelled: number;
  install?: true;
}

async function labelRealPages({ folder, repeated, scans, modelled }: Flags, corpus: Corpus): Promise<void> {
  await labelTaggedPages(folder);
  await labelRepeatedPages(folder, repeated);
  await labelModelledPages(folder, modelled);
  const templates = TYPESETTERS.flatMap((one) => one.templates);
  await labelScannedPages(folder, scans, templates, corpus).finally(() =>
    Promise.all(TYPESETTERS.map((one) => one.close())),
  );
}

async function main(flags: Flags): Promise<void> {
  const path = (...parts: string[]): string => join(flags.folder, ...parts);
  mkdirSync(flags.folder, { recursive: true });
  const python = ensurePython('training', 'training/requirements.txt');
  const make = (made: string, script: string, ...args: string[]): void => {
    if (!existsSync(made)) execFileSync(python, [join('training', script), ...args], { stdio: 'inherit' });
  };
  make(path('corpus.json'), 'corpus.py', path('corpus.json'));
  const corpus = readJson<Corpus>(path('corpus.json'));
  await labelRealPages(flags, corpus);

  const rounds: Round[] = [];
  const weightsPath = (round: number): string => path(`round-${round}.safetensors`);
  for (let round = 1; round <= flags.rounds; round++) {
    const scoresPath = path(`round-${round}.scores.json`);
    if (!existsSync(scoresPath)) {
      const weights = weightsFrom(rounds.at(-1)?.scores.byGenre ?? {});
      await generate(path('examples', `generated-${round}`), { round, pages: flags.pages, weights }, corpus);
      await writeTensors(path('examples'), path('tensors'));
      const options = ['--epochs', String(flags.epochs), ...(round > 1 ? ['--start', weightsPath(round - 1)] : [])];
      make(weightsPath(round), 'layout/model/train.py', path('tensors'), weightsPath(round), ...options);
      await writeAtomically(scoresPath, JSON.stringify(scoreNetwork(weightsPath(round), path('examples'))));
    }
    rounds.push({ training: readJson(path(`round-${round}.json`)), scores: readJson(scoresPath) });
  }
  writeFileSync(path('README.md'), cardOf(rounds));
  console.log(`The card is ${path('README.md')}`);
  if (!flags.install) return;
  copyFileSync(weightsPath(flags.rounds), join(SHIPPED, 'model.safetensors'));
  copyFileSync(path('README.md'), join(SHIPPED, 'README.md'));
}

new Command('npm run train:layout --')
  .option('--folder <DIR>', 'where pages, tensors and weights are kept', '.tools/layout')
  .option('--rounds <N>', 'how many times to generate, train and score', Number, 4)
  .option('--pages <N>', 'how many pages to generate in each round', Number, 5000)
  .option('--epochs <N>', 'how many times each round goes through all the tensors so far', Number, 3)
  .option('--repeated <N>', 'how many real pages are labelled by repetition', Number, 2100)
  .option('--scans <N>', 'how many damaged pages OCR reads', Number, 70)
  .option('--modelled <N>', 'how many real pages the page model labels', Number, 15)
  .option('--install', 'copy the weights and their card into trained/layout')
  .action(main)
  .parseAsync()
  .catch((error: unknown) => {
    console.error(`train:layout: ${causeOf(error)}`);
    process.exitCode = 1;
  });
