// Measures how often OCR is wrong about a word, by its class and its confidence, on generated pages that are damaged.
// usage: npx tsx training/flags/main.ts CORPUS.json FOLDER PAGES
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import sharp from 'sharp';
import { percent } from '../../bench/report';
import { wordsIn } from '../../bench/score/flags';
import { launchChromium } from '../../scripts/chromium';
import { analysePage } from '../../server/analysis/analysePage';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { UNMONITORED } from '../../server/api/progress';
import { textOf } from '../../server/core/block';
import { classOf, isDoubtful } from '../../server/core/doubtfulWords';
import { isFromOcr, wordsOf, type Word } from '../../server/core/lines';
import { groupBy } from '../../server/util/collections';
import { obtainOcrModel } from '../../server/workers/ocrEngines';
import { damaged } from '../generator/damage';
import { Dice } from '../generator/dice';
import { installedFonts } from '../generator/fonts';
import { generatePage, type Materials } from '../generator/generate';
import type { Kind } from '../generator/kinds';
import type { Corpus } from '../generator/writer';

const FIRST_SEED = 9_000_000;
const KINDS: Kind[] = ['report', 'tables', 'references', 'columns', 'lists'];
// Pixels for each of the page's CSS pixels, before the damage shrinks it further. OCR makes almost no errors on larger pages.
const SCALE = { least: 0.95, most: 1.5 };
const BOUNDS = [0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1.01];

type JudgedWord = Word & { isWrong: boolean };

async function judgedWords(index: number, materials: Materials): Promise<JudgedWord[]> {
  const dice = new Dice(FIRST_SEED + index);
  const { image, labels } = await generatePage(KINDS[index % KINDS.length], FIRST_SEED + index, materials);
  const width = Math.round(((await sharp(image).metadata()).width / 2) * dice.between(SCALE.least, SCALE.most));
  const small = await sharp(image).resize(width).png({ compressionLevel: 0 }).toBuffer();
  const picture = await damaged(small, dice.chance(0.7) ? 'scan' : 'photo', dice);
  const { data, info } = await sharp(picture).raw().toBuffer({ resolveWithObject: true });
  const lineReader = process.env.PAGEFORK_LINE_READER ?? DEFAULT_OPTIONS.lineReader;
  const { reader } = await obtainOcrModel({ ...DEFAULT_OPTIONS, lineReader, threads: 1 }, UNMONITORED);
  const options = { readPictures: true, loadOcrEngine: () => Promise.resolve(reader), monitor: UNMONITORED };
  const { analysis } = await analysePage({ width: info.width, height: info.height, pixels: data }, undefined, options);

  // The labels have neither the lettering of figures nor the places where lines break words. Spaces do not count.
  const printed = labels.map((label) => wordsIn(textOf(label)));
  const [known, running] = [new Set(printed.flat()), printed.flat().join('')];
  const isPrinted = (part: string): boolean => known.has(part) || (part.length > 5 && running.includes(part));
  const blocks = analysis.blocks.filter(({ kind }) => kind !== 'figure' && kind !== 'formula');
  return wordsOf(blocks.flatMap(({ lines }) => lines))
    .filter((word, at, all) => isFromOcr(word) && !word.text.endsWith('-') && !all[at - 1]?.text.endsWith('-'))
    .filter(({ text }) => wordsIn(text).length > 0 && !/^\(?\w{1,2}[.)]$/.test(text))
    .map((word) => ({ ...word, isWrong: !wordsIn(word.text).every(isPrinted) }));
}

function report(words: readonly JudgedWord[]): void {
  const wrongOf = (some: readonly JudgedWord[]): string =>
    percent(some.filter(({ isWrong }) => isWrong).length, some.length);
  for (const [name, same] of groupBy(words, classOf))
    for (const [at, most] of BOUNDS.slice(1).entries()) {
      const inside = same.filter(({ confidence }) => confidence >= BOUNDS[at] && confidence < most);
      console.log(`${name}, from ${BOUNDS[at]}: wrong ${wrongOf(inside)}`);
    }
  const wrong = words.filter(({ isWrong }) => isWrong);
  console.log(`All: wrong ${wrongOf(words)}. In doubt: wrong ${wrongOf(words.filter(isDoubtful))}.`);
  console.log(`Of the wrong words, in doubt: ${percent(wrong.filter(isDoubtful).length, wrong.length)}`);
}

async function main([corpusPath, folder, count]: string[]): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const corpus = JSON.parse(readFileSync(corpusPath, 'utf8')) as Corpus;
  const materials = { browser: await launchChromium(), corpus, fonts: installedFonts() };
  const pathOf = (index: number): string => join(folder, `${index}.json`);
  const indices = range(Number(count));
  for (const index of indices.filter((one) => !existsSync(pathOf(one))))
    writeFileSync(pathOf(index), JSON.stringify(await judgedWords(index, materials)));
  await materials.browser.close();
  report(indices.flatMap((index) => JSON.parse(readFileSync(pathOf(index), 'utf8')) as JudgedWord[]));
}

void main(process.argv.slice(2));
