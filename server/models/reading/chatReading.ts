// What the families share when a server runs their model.
import type { Monitor } from '../../api/progress';
import type { Block } from '../../core/block';
import { sum } from '../../util/collections';
import { stopwatch } from '../../util/stopwatch';
import type { ChatReply, ChatRequest } from '../family';
import type { BoxRequest, Reading } from '../pageModel';

/** A server encodes and prefills with each request, so opening a page costs nothing. */
export const NOT_PREFILLED = { tiles: 0, seconds: { vision: 0, prefill: 0 }, close(): void {} };

/** A server does not tell its passes. Each request counts as a branch. */
export function readingOf(replies: readonly ChatReply[], blocks: Block[], seconds: number): Reading {
  const raw = replies.map(({ text }) => text).join('\n');
  return { blocks, raw, seconds, tokens: countTokens(replies), passes: 0, branches: replies.length, drafters: {} };
}

/** The boxes are read one after another, so that each request finds the page in the server's cache. */
export async function readOneByOne(
  boxes: readonly BoxRequest[],
  { report }: Monitor,
  read: (box: BoxRequest, onText: ChatRequest['onText']) => Promise<{ reply: ChatReply; block: Block }>,
): Promise<Reading> {
  const time = stopwatch();
  const replies: ChatReply[] = [];
  const finished: Block[] = [];
  for (const box of boxes) {
    const { reply, block } = await read(box, (_, done) =>
      report({ stage: 'decode', done: countTokens(replies) + done }),
    );
    replies.push(reply);
    finished.push(block);
    report({ stage: 'decode', done: countTokens(replies), finished });
  }
  return readingOf(replies, finished, time());
}

const countTokens = (replies: readonly ChatReply[]): number => sum(replies, ({ tokens }) => tokens);
