// Scores the product on generated pages, makes more of what it fails on, adds real pages, trains, and scores again.
// See training/README.md.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { launchChromium } from '../../scripts/chromium';
import { ensurePython } from '../../scripts/python';
import { causeOf } from '../../server/util/failure';
import { writeAtomically } from '../../server/util/files';
import { installedFonts } from '../generator/fonts';
import { KIND_NAMES } from '../generator/kinds';
import type { Corpus } from '../generator/writer';
import { CURVE_SHARES, readJson, WorkFolder, type PageSet, type Round } from './folder';
import { install } from './install';
import { makePages } from './makePages';
import { modelFacts } from './modelFacts';
import { chooseRealPages } from './realPages';
import { reportOf } from './report';
import { weightsFrom, type PageResult } from './weights';

interface Flags {
  folder: string;
  pages: number;
  realPages: number;
  probes: number;
  install?: true;
}

/** Runs a script of training/, unless the file that it writes last is there. */
type Step = (made: string, script: string, ...args: string[]) => Promise<void>;

async function run(program: string, args: readonly string[]): Promise<void> {
  const [status] = (await once(spawn(program, args, { stdio: 'inherit' }), 'exit')) as [number | null];
  if (status !== 0) throw new Error(`${[program, ...args].join(' ')} ended with status ${status}`);
}

/** A process for each core: small passes don't keep several cores busy. */
async function readPages(folder: WorkFolder, stage: Round | 'train' | 'real'): Promise<void> {
  const count = availableParallelism();
  const script = [...process.execArgv, join(__dirname, 'reader.ts'), folder.root, stage];
  await Promise.all(
    Array.from({ length: count }, (_, index) => run(process.execPath, [...script, String(index), String(count)])),
  );
}

async function generate(folder: WorkFolder, set: PageSet, count: number, results?: PageResult[]): Promise<void> {
  const browser = await launchChromium();
  const materials = { browser, corpus: readJson<Corpus>(folder.path('corpus.json')), fonts: installedFonts() };
  await makePages(folder, set, count, materials, results && weightsFrom(results)).finally(() => browser.close());
}

async function train(folder: WorkFolder, step: Step): Promise<void> {
  const trainer = (script: string, out: string, ...args: string[]): Promise<void> =>
    step(join(out, 'run.json'), script, folder.root, out, ...args);
  await trainer('heads/train_forks.py', folder.path('trained', 'forks'));
  await trainer('heads/train_drafter.py', folder.path('trained', 'dflash'));
  for (const share of CURVE_SHARES) await trainer('heads/train_drafter.py', folder.curvePath(share), '--share', share);
  const [plot, runs] = [
    folder.path('acceptance.svg'),
    [...CURVE_SHARES.map((share) => folder.curvePath(share)), folder.path('trained', 'dflash')],
  ];
  await step(plot, 'heads/plot_acceptance.py', plot, ...runs);
}

async function main(flags: Flags): Promise<void> {
  const folder = new WorkFolder(flags.folder);
  mkdirSync(folder.root, { recursive: true });
  const python = ensurePython('training', join(__dirname, '..', 'requirements.txt'));
  const step: Step = async (made, script, ...args) => {
    if (!existsSync(made)) await run(python, [join(__dirname, '..', script), ...args]);
  };
  const corpus = folder.path('corpus.json');
  await step(corpus, 'corpus.py', corpus);
  await writeAtomically(folder.path('model.json'), JSON.stringify(await modelFacts(readJson<Corpus>(corpus))));

  await generate(folder, 'probe', flags.probes * KIND_NAMES.length);
  await readPages(folder, 'before');
  await generate(folder, 'train', flags.pages, folder.results('before'));
  await readPages(folder, 'train');
  if (!existsSync(folder.realPagesPath)) await chooseRealPages(folder, flags.realPages);
  await readPages(folder, 'real');
  await train(folder, step);
  await readPages(folder, 'after');

  await writeAtomically(folder.path('report.md'), reportOf(folder));
  console.log(`The report is ${folder.path('report.md')}`);
  if (flags.install) install(folder);
}

new Command('npm run flywheel --')
  .option('--folder <DIR>', 'where pages, records and results are kept', '.tools/flywheel')
  .option('--pages <N>', 'how many generated pages to train on', Number, 110)
  .option('--real-pages <N>', 'how many real pages to train on', Number, 974)
  .option('--probes <N>', 'how many pages of each kind to score on', Number, 1)
  .option('--install', 'copy the trained files, the report and the hardest pages into the project')
  .action(main)
  .parseAsync()
  .catch((error: unknown) => {
    console.error(`flywheel: ${causeOf(error)}`);
    process.exitCode = 1;
  });
