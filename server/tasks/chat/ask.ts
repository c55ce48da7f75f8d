// Answers a question from parsed text of any length, with a chat model.
import type { Reply } from '../../api/task';
import { cutToFit, estimateTokens, packed } from '../../text/tokenBudget';
import { sum } from '../../util/collections';
import { Failure } from '../../util/failure';
import { termsOf } from '../terms';
import type { Speaker } from './speaker';

/** A reply may have this share of the context, up to so many tokens. */
const ANSWER = { share: 1 / 4, most: 2048 };
/** Notes are several times shorter than what they are on, so that notes on notes soon fit. */
const NOTES = { share: 1 / 5, most: 512 };
/** A passage has at most this share of a prompt, and this many tokens. */
const PASSAGE = { share: 1 / 4, most: 400 };
/** The instructions take this many tokens. */
const PROMPT_TOKENS = 70;
/** The text needs at least this many tokens beside the question. */
const MIN_TEXT_TOKENS = 64;
/** The blank line before a passage takes this many tokens. */
const GAP_TOKENS = 2;
const NOTHING = /^\W*none\W*$/i;
const TABLE_HEAD = /^\|.*\|\n\|[-| ]+\|\n/;

export interface NamedText {
  /** It is left out where there is only one file. */
  name?: string;
  markdown: string;
}

const tokensOf = (passage: string): number => estimateTokens(passage) + GAP_TOKENS;
const shareOf = ({ share, most }: typeof ANSWER, tokens: number): number => Math.floor(Math.min(most, share * tokens));

/**
 * Text that does not fit the context is read part by part, so that none is passed over. The answer then comes from the
 * model's notes on the parts, and from the passages that share the rarest words with the question.
 */
export async function answerFrom(texts: readonly NamedText[], question: string, speaker: Speaker): Promise<Reply> {
  const maxTokens = shareOf(ANSWER, speaker.context);
  const budget = speaker.context - maxTokens - PROMPT_TOKENS - estimateTokens(question);
  if (budget < MIN_TEXT_TOKENS) throw new Failure('usage', "the question is too long for the chat model's context");
  async function say(passages: readonly string[], instruction: string, limit: number): Promise<Reply> {
    const prompt = `<document>\n${passages.join('\n\n')}\n</document>\n\n${instruction}\n\nQuestion: ${question}`;
    const reply = await speaker.say(prompt, limit);
    // A small model copies the tags too.
    return { ...reply, text: reply.text.replace(/<\/?document>/g, '').trim() };
  }
  const answer = (passages: readonly string[]): Promise<Reply> =>
    say(
      passages,
      "Answer from the document alone, in the question's language. Quote its words and numbers.",
      maxTokens,
    );

  const whole = texts.map(({ name, markdown }) => named(name, markdown.trim()));
  if (sum(whole, tokensOf) <= budget) return answer(whole);

  const passages = texts.flatMap((text) => passagesOf(text, shareOf(PASSAGE, budget)));
  const limit = shareOf(NOTES, budget);
  const instruction =
    'This is a part of a document. Copy out briefly what helps to answer the question. If nothing does, reply NONE.';
  let notes = passages;
  let isCut = false;
  while (sum(notes, tokensOf) > budget / 2) {
    const parts = packed(notes, budget, tokensOf);
    notes = [];
    // Each part fills the context, which a server may share among its requests.
    for (const part of parts) {
      const { text, isTruncated } = await say(part, instruction, limit);
      if (text === '' || NOTHING.test(text)) continue;
      const [kept, ...lost] = cutToFit(text, limit);
      notes.push(kept);
      isCut ||= isTruncated || lost.length > 0;
    }
  }
  const reply = await answer([...notes, ...nearest(passages, question, budget - sum(notes, tokensOf))]);
  // An answer from notes that were cut short may lack something too.
  return { ...reply, isTruncated: reply.isTruncated || isCut };
}

function named(name: string | undefined, text: string): string {
  return name === undefined ? text : `From the file ${name}:\n${text}`;
}

/** Each part of a long table gets its header, and each passage its file's name. */
function passagesOf({ name, markdown }: NamedText, budget: number): string[] {
  const blocks = markdown
    .trim()
    .split(/\n{2,}/)
    .flatMap((block) => {
      const [found = ''] = TABLE_HEAD.exec(block) ?? [];
      const head = estimateTokens(found) < budget / 2 ? found : '';
      return cutToFit(block.slice(head.length), budget - estimateTokens(head)).map((rows) => (head + rows).trim());
    });
  return packed(blocks, budget, tokensOf).map((run) => named(name, run.join('\n\n')));
}

/** Gives, in their order, the passages of `budget` tokens in all that share the rarest terms with the question. */
function nearest(passages: readonly string[], question: string, budget: number): string[] {
  const keysOf = (text: string): Set<string> => new Set(termsOf(text).map(({ key }) => key));
  const keys = passages.map(keysOf);
  const rarities = [...keysOf(question)].map((key) => ({
    key,
    rarity: Math.log(passages.length / Math.max(1, keys.filter((own) => own.has(key)).length)),
  }));
  const scores = keys.map((own) => sum(rarities, ({ key, rarity }) => (own.has(key) ? rarity : 0)));
  const ranked = [...passages.keys()].sort((a, b) => scores[b] - scores[a]);
  const [best] = packed(ranked, budget, (at) => tokensOf(passages[at]));
  return best.sort((a, b) => a - b).map((at) => passages[at]);
}
