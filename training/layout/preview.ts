// Draws labelled pages, for whoever writes a template or a source of labels.
// usage: preview.ts MODULE TEMPLATE[,TEMPLATE…]|all [SEED], or preview.ts FILE.examples…
import { readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { chunk } from 'es-toolkit';
import { shareOf } from '../../server/util/collections';
import { stopwatch } from '../../server/util/stopwatch';
import { Dice } from '../generator/dice';
import type { Corpus } from '../generator/writer';
import type { Example } from './labels';
import { contactSheet } from './pages/contactSheet';
import { EXAMPLES_SUFFIX, readExamples } from './pages/exampleFile';
import { examplesOf } from './pages/typesetExamples';
import type { Typesetter } from './typeset/labelCodes';

const PAGES_A_SHEET = 6;

async function typeset(module: string, names: string, seed = '1'): Promise<Example[]> {
  const { typesetter } = (await import(resolve(module))) as { typesetter: Typesetter };
  const corpus = JSON.parse(readFileSync('.tools/layout/corpus.json', 'utf8')) as Corpus;
  const chosen = typesetter.templates.filter(({ name }) => names === 'all' || names.split(',').includes(name));
  const all: Example[] = [];
  for (const [at, template] of chosen.entries()) {
    const seconds = stopwatch();
    const document = await template.typeset(
      new Dice(Number(seed) + at),
      corpus,
      chosen.length === 1 ? PAGES_A_SHEET : 1,
    );
    const spent = seconds();
    const examples = await examplesOf(template, document);
    const unlabelled = shareOf(
      examples.flatMap(({ labels }) => labels),
      (label) => !label,
    );
    writeFileSync(join(tmpdir(), `preview-${template.name}.pdf`), document.pdf);
    console.log(
      `${template.name}: ${examples.length} pages, ${spent.toFixed(2)} s, ${unlabelled.toFixed(2)} unlabelled`,
    );
    all.push(...examples);
  }
  await typesetter.close();
  return all;
}

async function main([first, ...rest]: string[]): Promise<void> {
  const examples = first.endsWith(EXAMPLES_SUFFIX)
    ? [first, ...rest].flatMap(readExamples)
    : await typeset(first, rest[0], rest[1]);
  for (const [at, pages] of chunk(examples, PAGES_A_SHEET).entries()) {
    const path = join(tmpdir(), `preview-${basename(dirname(first))}-${at}.png`);
    writeFileSync(path, contactSheet(pages));
    console.log(path);
  }
}

void main(process.argv.slice(2));
