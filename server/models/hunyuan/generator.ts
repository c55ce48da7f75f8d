// The prompts and the parsers need only this of the model, whether it runs here or on a server.
import type { ReadOptions } from '../../api/options';
import type { Monitor } from '../../api/progress';
import type { Block } from '../../core/block';
import type { DecodeCounts } from '../../core/page';
import type { Ending } from '../../decode/branch';
import type { Raster } from '../../image/raster';
import type { Chat } from '../family';
import type { OpenPage } from '../pageModel';
import { NOT_PREFILLED } from '../reading/chatReading';
import type { ExpectedText } from './drafts';
import { REPETITION_PENALTY } from './prompts';

export interface Question {
  prompt: string;
  maxTokens: number;
  /** Text that the answer is likely to hold. It only changes speed. */
  expected?: readonly ExpectedText[];
  /** A drafter's network guesses too few coordinates to pay for its runs. */
  isMostlyBoxes?: boolean;
  /** Parses the answer so far, now and then, into the blocks that progress shows. */
  blocksOf?: (text: string) => Block[];
}

export interface Answer extends DecodeCounts {
  /** The special tokens are spelt out. */
  text: string;
  ending: Ending;
  unsure?: Block['unsure'];
}

/** Pictures that have been encoded and prefilled. */
export interface PicturePrefix extends Pick<OpenPage, 'tiles' | 'seconds'> {
  /** The monitor's steps count this answer's tokens. */
  ask(question: Question, monitor: Monitor): Promise<Answer>;
  close(): void;
}

export interface AnswerGenerator {
  /** So many prefixes may be open at once for one page. */
  maxPrefixes: number;
  takesDrafts: boolean;
  prefill(pictures: readonly Raster[], options: ReadOptions, monitor: Monitor): Promise<PicturePrefix>;
}

export function chatGenerator(chat: Chat): AnswerGenerator {
  return {
    // The connection has a bound of its own.
    maxPrefixes: Infinity,
    takesDrafts: false,
    prefill: (pictures) =>
      Promise.resolve({
        ...NOT_PREFILLED,
        async ask({ prompt, maxTokens }, monitor) {
          // Even an empty system turn leaves a token in the prompt, which the model expects.
          const request = { pictures, prompt, system: '', maxTokens, repetitionPenalty: REPETITION_PENALTY };
          // Without reports, the watchdog would take a slow stream for a hang.
          const onText = (_: string, done: number): void => monitor.report({ stage: 'decode', done });
          const { text, tokens, isTruncated } = await chat({ ...request, onText }, monitor);
          return { text, ending: isTruncated ? 'truncated' : 'complete', tokens, passes: 0, branches: 1, drafters: {} };
        },
      }),
  };
}
