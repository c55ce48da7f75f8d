// A decoding whose tokens are fixed beforehand, so that every device runs the same passes and only their logits differ.
import type { Decoder } from '../../kernels/pass';
import type { BranchRequest } from '../../server/decode/branch';
import type { Drafter } from '../../server/decode/drafter';
import { Engine } from '../../server/decode/engine';
import type { Target } from '../../server/decode/kvCache';
import { shareOf, sum } from '../../server/util/collections';

/** Prompts are short, so that one wrong slot or position moves the logits. Two pages share the passes. */
const PROMPT_ROWS = [9, 14];
const TOKENS = { parent: 31, child: 10, betweenForks: 6 };
/** These leave enough rejected rows for the GPU's cache to be compacted. */
const DRAFTS = { rightDepth: 2, wrong: 10 };
/** The script keeps to tokens that every vocabulary has. */
const TOKEN_RANGE = 97;
/** A row is all but free, so that the scheduler takes the drafts. */
const ROW_COST = 0.001;

/** The likeliest token of one row, and its logit. */
export interface Choice {
  token: number;
  logit: number;
}

const following = (token: number, steps = 1): number =>
  steps === 0 ? token : following((token * 31 + 7) % TOKEN_RANGE, steps - 1);

const DRAFTER: Drafter = {
  name: 'script',
  proposeAll: (anchors) =>
    Promise.resolve(
      anchors.map(({ token }) => [
        { category: 'right', tokens: Array.from({ length: DRAFTS.rightDepth }, (_, at) => following(token, at + 1)) },
        ...Array.from({ length: DRAFTS.wrong }, (_, at) => ({
          category: `wrong ${at}`,
          tokens: [(following(token) + at + 1) % TOKEN_RANGE],
        })),
      ]),
    ),
};

function branchOf(first: number, maxTokens: number): BranchRequest {
  return {
    opening: [first],
    maxTokens,
    drafters: [DRAFTER],
    stop: () => undefined,
    steer: (tokens) => following(tokens[tokens.length - 1]),
  };
}

/** Runs forks and draft trees, and gives the choice of each row that had logits, rejected drafts included. */
export async function scriptedChoices(target: Target): Promise<Choice[]> {
  const choices: Choice[] = [];
  const { decoder } = target;
  const recording: Decoder = {
    kvBlockSlots: decoder.kvBlockSlots,
    moveSlot: (from, to) => decoder.moveSlot(from, to),
    hiddenStates: (slot) => decoder.hiddenStates(slot),
    async run(rows) {
      const logits = await decoder.run(rows);
      choices.push(...logits.map((row) => ({ token: row.best, logit: row.of(row.best) })));
      return logits;
    },
  };
  const engine = new Engine({ ...target, decoder: recording }, ROW_COST);
  const continuation: BranchRequest['continuation'] = ({ length }) =>
    length % TOKENS.betweenForks === 0
      ? { forced: [], child: branchOf(length, TOKENS.child), inherits: length % (2 * TOKENS.betweenForks) === 0 }
      : undefined;
  const prefixes = await Promise.all(
    PROMPT_ROWS.map((length) => engine.prefill(Array.from({ length }, (_, at) => target.embed(following(length, at))))),
  );
  await Promise.all(
    prefixes.map((prefix, page) =>
      prefix.decode([{ ...branchOf(page, TOKENS.parent), isAdapted: true, continuation }]),
    ),
  );
  for (const prefix of prefixes) prefix.close();
  return choices;
}

/** The mean and the largest error of the top logit, and the share of rows with the same top token. */
export function compareChoices(
  choices: readonly Choice[],
  reference: readonly Choice[],
): { meanError: number; maxError: number; sameToken: number } {
  if (choices.length !== reference.length) throw new Error('the two devices did not run the same rows');
  const errors = choices.map(({ logit }, row) => Math.abs(logit - reference[row].logit));
  return {
    meanError: sum(errors, (error) => error) / errors.length,
    maxError: Math.max(...errors),
    sameToken: shareOf([...choices.keys()], (row) => choices[row].token === reference[row].token),
  };
}
