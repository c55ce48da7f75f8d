// Typesets and labels a round's pages. Each document is a file, so a run resumes at the first that is missing.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { clamp } from 'es-toolkit';
import { sum } from '../../server/util/collections';
import { causeOf } from '../../server/util/failure';
import { Dice } from '../generator/dice';
import type { Corpus } from '../generator/writer';
import { typesetter as grids } from './html/grids';
import { typesetter as prose } from './html/prose';
import type { Genre } from './labels';
import { typesetter as latex } from './latex';
import { typesetter as office } from './office';
import { EXAMPLES_SUFFIX, readExamples, writeExamples } from './pages/exampleFile';
import { examplesOf } from './pages/typesetExamples';

/** Each typesetter, with its share of the documents. */
export const TYPESETTERS = [
  { ...prose, share: 0.4 },
  { ...grids, share: 0.36 },
  { ...latex, share: 0.19 },
  // Its documents are three times as long.
  { ...office, share: 0.05 },
];
const PAGES_A_DOCUMENT = 10;
// No genre gets more than this many times its usual share of a round.
const MAX_WEIGHT = 2;
// A run stops after this many failures in a row, since a program is then missing.
const MAX_FAILURES = 20;
// The seeds of two rounds lie this far apart.
const SEEDS_A_ROUND = 1e6;

export type GenreWeights = Partial<Record<Genre, number>>;

export async function generate(
  folder: string,
  { round, pages, weights }: { round: number; pages: number; weights: GenreWeights },
  corpus: Corpus,
): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const templates = TYPESETTERS.flatMap((one) =>
    one.templates.map((template) => ({
      template,
      weight: (one.share / one.templates.length) * (weights[template.genre] ?? 1),
    })),
  );
  const shares = Object.fromEntries(templates.map(({ weight }, at) => [at, weight]));
  try {
    for (let index = 0, made = 0, failures = 0; made < pages; index++) {
      const path = join(folder, `${index}${EXAMPLES_SUFFIX}`);
      if (!existsSync(path)) {
        const dice = new Dice(round * SEEDS_A_ROUND + index);
        const { template } = templates[Number(dice.weighted(shares))];
        const examples = await template
          .typeset(dice, corpus, PAGES_A_DOCUMENT)
          .then((document) => examplesOf(template, document))
          .catch((error: unknown) => {
            if (++failures === MAX_FAILURES) throw error;
            console.warn(`${template.name} gave no pages: ${causeOf(error)}`);
            return [];
          });
        if (examples.length > 0) failures = 0;
        await writeExamples(path, examples);
        console.log(`${template.name}: ${made + examples.length} of ${pages} pages`);
      }
      made += readExamples(path).length;
    }
  } finally {
    for (const typesetter of TYPESETTERS) await typesetter.close();
  }
}

/** A genre gets pages in proportion to the square root of its errors, so that the others are not forgotten. */
export function weightsFrom(byGenre: GenreWeights): GenreWeights {
  const errors = Object.entries(byGenre).map(([genre, right]) => [genre, Math.sqrt(1 - right)] as const);
  const mean = sum(errors, ([, error]) => error) / errors.length;
  return Object.fromEntries(errors.map(([genre, error]) => [genre, clamp(error / mean, 1 / MAX_WEIGHT, MAX_WEIGHT)]));
}
