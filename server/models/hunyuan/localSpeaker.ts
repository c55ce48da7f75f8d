import type { Drafter } from '../../decode/drafter';
import { dflashDrafter } from '../../decode/drafters/dflash';
import { ngramDrafter } from '../../decode/drafters/ngram';
import { textDrafter } from '../../decode/drafters/text';
import type { Prefix } from '../../decode/engine';
import { sum } from '../../util/collections';
import { Failure } from '../../api/failure';
import type { ReadOptions } from '../../api/options';
import { stopwatch } from '../../util/stopwatch';
import { unsureOf } from '../reading/unsure';
import { spellOut } from '../reading/vocabulary';
import { fieldFinder } from './drafts';
import type { Network } from './network';
import { REPETITION_PENALTY } from './prompts';
import type { Question, Speaker, View } from './speaker';
import type { SeenPicture } from './vision';

const placeholder = (number: number): string => `<｜hy_place▁holder▁no▁${number}｜>`;
const [BEGIN, END_OF_SYSTEM, END_OF_USER] = ['<｜hy_begin▁of▁sentence｜>', placeholder(3), '<｜hy_User｜>'];
const [PICTURE_START, PICTURE_END, PICTURE_ROW] = [100, 101, 102].map(placeholder);
const STOPS = ['<｜hy_Assistant｜>', placeholder(2)];

/** Their answers share passes. Each holds a prompt in the cache, so this bounds its memory. */
const MAX_VIEWS = 6;
const TOKENS_A_REPORT = 32;
/** With its head, the drafter has two fifths of the model's weights, and 16 rows go through them. */
const DFLASH_MIN_GAIN = 1;

export function localSpeaker(network: Network): Speaker {
  return {
    maxViews: MAX_VIEWS,
    takesDrafts: true,
    async look(pictures, options, monitor) {
      const visionTime = stopwatch();
      const seen: SeenPicture[] = [];
      for (const picture of pictures) {
        const onStep = (share: number): void => {
          monitor.signal.throwIfAborted();
          monitor.report({ stage: 'vision', done: seen.length + share, total: pictures.length });
        };
        seen.push(await network.see(picture, options.cache, onStep));
        if (sum(seen, ({ rows }) => rows.length) >= network.target.maxPositions)
          throw new Failure('input', `the model has no room for ${seen.length} pictures of this size`);
      }
      const [vision, prefillTime] = [visionTime(), stopwatch()];
      const { rows, axes } = promptOf(network, seen);
      monitor.report({ stage: 'prefill' });
      const prefix = await network.engine.prefill(rows, monitor.signal, { axes });
      return {
        tiles: seen.filter(({ isEncoded }) => isEncoded).length,
        seconds: { vision, prefill: prefillTime() },
        ask: askerOn(network, prefix, options),
        close: () => prefix.close(),
      };
    },
  };
}

/** All that comes before the instruction. A grid's column, row and number are not counted on from the text before it. */
export function promptOf(
  { vocabulary, target }: Network,
  pictures: readonly SeenPicture[],
): { rows: Float32Array[]; axes: (number[] | undefined)[] } {
  const rowOf = (tag: string): Float32Array => target.embed(vocabulary.tag(tag));
  const [rows, axes] = [[BEGIN, END_OF_SYSTEM].map(rowOf), [] as number[][]];
  pictures.forEach(({ rows: own, lineLength }, number) => {
    rows.push(rowOf(PICTURE_START), own[0]);
    own.slice(1, -1).forEach((row, at) => {
      axes[rows.length] = [rows.length, at % lineLength, Math.floor(at / lineLength), number];
      rows.push(row);
    });
    rows.push(own[own.length - 1], rowOf(PICTURE_END));
  });
  return { rows, axes };
}

export function openingOf({ vocabulary }: Network, prompt: string): number[] {
  return [...vocabulary.encode(prompt), vocabulary.tag(END_OF_USER)];
}

function askerOn(network: Network, prefix: Prefix, options: ReadOptions): View['ask'] {
  const { vocabulary } = network;
  const tokensOf = (tags: string[]): number[] => tags.map((tag) => vocabulary.tag(tag));
  const stops = tokensOf(STOPS);
  const prompt = tokensOf([BEGIN, END_OF_SYSTEM, PICTURE_START, PICTURE_ROW, PICTURE_END]);
  return async (question, monitor, onText) => {
    const opening = openingOf(network, question.prompt);
    let reported = 0;
    const { branches, confidences, ...counts } = await prefix.decode(
      [
        {
          opening,
          maxTokens: opening.length + question.maxTokens,
          stop: (tokens) => (stops.includes(tokens[tokens.length - 1]) ? { ending: 'complete', drop: 1 } : undefined),
          penalty: { factor: REPETITION_PENALTY, prompt },
          tolerance: options.tolerance,
          drafters: draftersFor(network, question, opening.length, options),
        },
      ],
      monitor.signal,
      ([{ tokens }]) => {
        const done = tokens.length - opening.length;
        monitor.report({ stage: 'decode', done });
        if (done < reported + TOKENS_A_REPORT) return;
        onText?.(spellOut(vocabulary, tokens.slice(opening.length)), done);
        reported = done;
      },
    );
    const tokens = branches[0].tokens.slice(opening.length);
    return {
      ...counts,
      text: spellOut(vocabulary, tokens),
      ending: branches[0].ending,
      unsure: unsureOf(vocabulary, { tokens, confidences: confidences[0].slice(opening.length) }),
      tokens: tokens.length,
      branches: 1,
    };
  };
}

function draftersFor(
  { vocabulary, drafter }: Network,
  { expected, isMostlyBoxes }: Question,
  openingLength: number,
  { decode, drafters }: ReadOptions,
): Drafter[] {
  const all = [
    ...(expected ? [textDrafter(fieldFinder(vocabulary, expected, openingLength), vocabulary.encode)] : []),
    ngramDrafter,
    ...(drafter && !isMostlyBoxes ? [{ ...dflashDrafter(drafter), minGain: DFLASH_MIN_GAIN }] : []),
  ];
  return decode === 'serial' ? [] : all.filter(({ name }) => drafters.some((wanted) => wanted === name));
}
