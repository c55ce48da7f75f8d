// Scores a network, with the product's decoder, on the pages that it was not trained on.
import { join } from 'node:path';
import { wordsOf, type Word } from '../../server/core/lines';
import type { RegionWithLines } from '../../server/layout/detector';
import { learnedDetector } from '../../server/layout/regions/detect';
import { loadNetwork } from '../../server/layout/shippedDetector';
import { commonest, groupBy, median, shareOf, sum } from '../../server/util/collections';
import { stopwatch } from '../../server/util/stopwatch';
import type { Example, Genre } from './labels';
import { readExamples } from './pages/exampleFile';
import { truthOf, type Truth } from './tensors/truth';
import { exampleFiles, isHeldOut } from './tensors/write';

/** The upper ends of the ranges of scores in which calibration is reported. */
const BINS = [0.5, 0.7, 0.9, 0.97, 1];
/** Kinds that count as one, since structure/ decides between them with the whole document in view. */
const SAME_KIND: Record<string, string> = {
  title: 'heading',
  header: 'furniture',
  footer: 'furniture',
  lineNumber: 'furniture',
  checkbox: 'text',
};

export interface Scores {
  pages: number;
  /** The share of the detected regions that have exactly the true words and kind. */
  regions: number;
  /** The share of neighbouring regions that are in the true order. */
  order: number;
  byGenre: Partial<Record<Genre, number>>;
  /** On real pages: the share of the furniture's words that are found, and of the other words that are taken for it. */
  furniture: { found: number; mistaken: number };
  calibration: { upTo: number; regions: number; meanScore: number; right: number }[];
  /** The median for a page, from its lines to its regions. */
  milliseconds: number;
}

interface PageResult {
  genre: Genre;
  isReal: boolean;
  regions: { score: number; isRight: boolean }[];
  steps: boolean[];
  words: { isFurniture: boolean; isTaken: boolean }[];
  milliseconds: number;
}

const kindOf = ({ kind }: { kind: string }): string => SAME_KIND[kind] ?? kind;

export function scoreNetwork(weights: string, examples: string): Scores {
  const network = loadNetwork(weights);
  const detector = learnedDetector(() => network);
  const results = exampleFiles(examples)
    .filter(isHeldOut)
    .flatMap((file) =>
      readExamples(join(examples, file)).map((example) => {
        const seconds = stopwatch();
        const regions = detector.detect(example.primitives);
        return { milliseconds: 1000 * seconds(), isReal: !file.startsWith('generated'), ...compare(regions, example) };
      }),
    );
  const rightShare = (pages: readonly PageResult[]): number =>
    shareOf(
      pages.flatMap(({ regions }) => regions),
      ({ isRight }) => isRight,
    );
  const generated = results.filter(({ isReal }) => !isReal);
  const words = groupBy(
    results.flatMap((page) => (page.isReal ? page.words : [])),
    ({ isFurniture }) => isFurniture,
  );
  const [found, mistaken] = [true, false].map((key) => shareOf(words.get(key) ?? [], ({ isTaken }) => isTaken));
  const bins = groupBy(
    results.flatMap(({ regions }) => regions),
    ({ score }) => BINS.find((upTo) => score <= upTo),
  );
  return {
    pages: results.length,
    regions: rightShare(generated),
    order: shareOf(
      generated.flatMap(({ steps }) => steps),
      Boolean,
    ),
    byGenre: Object.fromEntries(
      [...groupBy(generated, ({ genre }) => genre)].map(([genre, own]) => [genre, rightShare(own)]),
    ),
    furniture: { found, mistaken },
    calibration: BINS.map((upTo) => {
      const own = bins.get(upTo) ?? [];
      const meanScore = sum(own, ({ score }) => score) / own.length;
      return { upTo, regions: own.length, meanScore, right: shareOf(own, ({ isRight }) => isRight) };
    }),
    milliseconds: median(results.map(({ milliseconds }) => milliseconds)),
  };
}

function compare(regions: readonly RegionWithLines[], example: Example): Omit<PageResult, 'milliseconds' | 'isReal'> {
  const { words } = truthOf(example);
  const sizes = groupBy(words.values(), ({ piece }) => piece);
  const truthsOf = ({ lines }: RegionWithLines): Truth[] =>
    wordsOf(lines).flatMap((word: Word) => words.get(word) ?? []);
  const judged = regions.flatMap((region) => {
    const truths = truthsOf(region);
    const piece = commonest(truths.map((truth) => truth.piece));
    // The decoder sets a formula's number apart, and cuts a form at its boxes.
    if (!piece || truths[0].kind === 'formula' || region.kind === 'checkbox') return [];
    const isWhole = truths.every((truth) => truth.piece === piece) && truths.length === sizes.get(piece)!.length;
    const cells = new Set(truths.map(({ cell }) => cell));
    const hasCells = !region.rows || region.rows.flat().filter(({ text }) => text !== '').length === cells.size;
    return { score: region.score, isRight: isWhole && hasCells && kindOf(truths[0]) === kindOf(region), piece };
  });
  const ranks = judged.flatMap(({ piece }) => piece.rank ?? []);
  return {
    genre: example.genre,
    regions: judged,
    steps: ranks.slice(1).map((rank, at) => rank >= ranks[at]),
    words: regions.flatMap((region) =>
      truthsOf(region).map((truth) => ({
        isFurniture: kindOf(truth) === 'furniture',
        isTaken: kindOf(region) === 'furniture',
      })),
    ),
  };
}
