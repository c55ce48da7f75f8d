// This is the publisher's chat template. The prefix ends with the picture, so one prefill serves both instructions.
import { splitRows } from '../../../kernels/linear';
import type { Target } from '../../decode/kvCache';
import { templateTokens, type Vocabulary } from '../reading/vocabulary';

export const SYSTEM =
  '你是书生·万象，英文名是InternVL，是由上海人工智能实验室、清华大学及多家合作单位联合开发的多模态大语言模型。';

/** The same weights write one sequence, or a layout that forks. */
export const INSTRUCTIONS = { serial: 'document parsing.', forked: 'document parsing with fork.' };
export type Instruction = keyof typeof INSTRUCTIONS;

/** This limit is for each branch, as in the publisher's settings. */
export const MAX_TOKENS = 8000;

/** `features` holds each tile's rows. */
export function prefixRows(vocabulary: Vocabulary, features: readonly Float32Array[], target: Target): Float32Array[] {
  const rowsOf = (text: string): Float32Array[] => templateTokens(vocabulary, text).map((token) => target.embed(token));
  return [
    ...rowsOf(`<|im_start|>system\n${SYSTEM}<|im_end|>\n<|im_start|>user\n<img>`),
    ...features.flatMap((tile) => splitRows(tile, target.width)),
    ...rowsOf('</img>'),
  ];
}

/** Gives the rest of the prompt, which follows the picture. */
export function instructionTokens(vocabulary: Vocabulary, instruction: Instruction): number[] {
  return templateTokens(vocabulary, `\n${INSTRUCTIONS[instruction]}<|im_end|>\n<|im_start|>assistant\n`);
}
