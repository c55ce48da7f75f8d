import { Failure } from '../../util/failure';
import type { ReadOptions } from '../../api/options';
import type { BranchRequest } from '../../decode/branch';
import type { Drafter } from '../../decode/drafter';
import { dflashDrafter } from '../../decode/drafters/dflash';
import { ngramDrafter } from '../../decode/drafters/ngram';
import { textDrafter } from '../../decode/drafters/text';
import type { Prefix } from '../../decode/engine';
import { sum } from '../../util/collections';
import { stopwatch } from '../../util/stopwatch';
import { allowedDrafters, decodeBranches } from '../reading/branches';
import { sliceTokens, unsureOf } from '../reading/unsure';
import { spellOut } from '../reading/vocabulary';
import { fieldFinder } from './drafts';
import type { AnswerGenerator, PicturePrefix, Question } from './generator';
import type { HunyuanNetwork } from './network';
import { REPETITION_PENALTY } from './prompts';
import type { EncodedPicture } from './vision';

const placeholder = (number: number): string => `<｜hy_place▁holder▁no▁${number}｜>`;
const BEGIN = '<｜hy_begin▁of▁sentence｜>';
const END_OF_SYSTEM = placeholder(3);
const END_OF_USER = '<｜hy_User｜>';
const [PICTURE_START, PICTURE_END, PICTURE_ROW] = [100, 101, 102].map(placeholder);
const STOPS = ['<｜hy_Assistant｜>', placeholder(2)];

/** The prefixes that are open together share passes. Each holds a prompt in the cache, so this bounds its memory. */
const MAX_PREFIXES = 6;
const TOKENS_A_REPORT = 32;
/** The drafter must gain a token a run, since with its head it has two fifths of the model's weights, for 16 rows. */
const DFLASH_MIN_GAIN = 1;

export function localGenerator(network: HunyuanNetwork): AnswerGenerator {
  return {
    maxPrefixes: MAX_PREFIXES,
    takesDrafts: true,
    async prefill(pictures, options, monitor) {
      const visionTime = stopwatch();
      const encoded: EncodedPicture[] = [];
      for (const picture of pictures) {
        const onStep = (share: number): void => {
          monitor.signal.throwIfAborted();
          monitor.report({ stage: 'vision', done: encoded.length + share, total: pictures.length });
        };
        encoded.push(await network.encodePicture(picture, options.cache, onStep));
        if (sum(encoded, ({ rows }) => rows.length) >= network.target.maxPositions)
          throw new Failure('input', `the model has no room for ${encoded.length} pictures of this size`);
      }
      const vision = visionTime();
      const prefillTime = stopwatch();
      const { rows, axes } = promptOf(network, encoded);
      monitor.report({ stage: 'prefill' });
      const prefix = await network.engine.prefill(rows, monitor.signal, { axes });
      return {
        tiles: encoded.filter(({ isEncoded }) => isEncoded).length,
        seconds: { vision, prefill: prefillTime() },
        ask: askerOn(network, prefix, options),
        close: () => prefix.close(),
      };
    },
  };
}

/**
 * Builds the prompt up to the instruction. A picture's column, row and number do not count on from the text before it.
 */
export function promptOf(
  { vocabulary, target }: HunyuanNetwork,
  pictures: readonly EncodedPicture[],
): { rows: Float32Array[]; axes: (number[] | undefined)[] } {
  const rowOf = (tag: string): Float32Array => target.embed(vocabulary.tag(tag));
  const rows = [BEGIN, END_OF_SYSTEM].map(rowOf);
  const axes: number[][] = [];
  pictures.forEach(({ rows: features, lineLength }, number) => {
    rows.push(rowOf(PICTURE_START), features[0]);
    features.slice(1, -1).forEach((row, at) => {
      axes[rows.length] = [rows.length, at % lineLength, Math.floor(at / lineLength), number];
      rows.push(row);
    });
    rows.push(features[features.length - 1], rowOf(PICTURE_END));
  });
  return { rows, axes };
}

export function openingOf({ vocabulary }: HunyuanNetwork, prompt: string): number[] {
  return [...vocabulary.encode(prompt), vocabulary.tag(END_OF_USER)];
}

function askerOn(network: HunyuanNetwork, prefix: Prefix, options: ReadOptions): PicturePrefix['ask'] {
  const { vocabulary } = network;
  const tokensOf = (tags: string[]): number[] => tags.map((tag) => vocabulary.tag(tag));
  const stops = tokensOf(STOPS);
  const prompt = tokensOf([BEGIN, END_OF_SYSTEM, PICTURE_START, PICTURE_ROW, PICTURE_END]);
  return async (question, monitor) => {
    const opening = openingOf(network, question.prompt);
    const request: BranchRequest = {
      opening,
      maxTokens: opening.length + question.maxTokens,
      stop: (tokens) => (stops.includes(tokens[tokens.length - 1]) ? { ending: 'complete', drop: 1 } : undefined),
      penalty: { factor: REPETITION_PENALTY, prompt },
      tolerance: options.tolerance,
      drafters: draftersFor(network, question, opening.length, options),
    };
    const { written, ...counts } = await decodeBranches(prefix, [request], monitor, {
      milestones: ([{ tokens }]) => Math.floor((tokens.length - opening.length) / TOKENS_A_REPORT),
      blocksOf: ([{ tokens }]) => question.blocksOf?.(spellOut(vocabulary, tokens.slice(opening.length))),
    });
    const answer = sliceTokens(written[0], opening.length);
    const text = spellOut(vocabulary, answer.tokens);
    return {
      ...counts,
      text,
      ending: written[0].ending,
      unsure: unsureOf(vocabulary, answer),
      tokens: answer.tokens.length,
    };
  };
}

function draftersFor(
  { vocabulary, dflash: drafter }: HunyuanNetwork,
  { expected, isMostlyBoxes }: Question,
  openingLength: number,
  options: ReadOptions,
): Drafter[] {
  const text = expected && textDrafter(fieldFinder(vocabulary, expected, openingLength), vocabulary.encode);
  const dflash = drafter && !isMostlyBoxes ? { ...dflashDrafter(drafter), minGain: DFLASH_MIN_GAIN } : undefined;
  return allowedDrafters([text, ngramDrafter, dflash], options);
}
