import type { Block } from '../../core/block';
import { sum } from '../../util/collections';
import type { Monitor } from '../../api/progress';
import { stopwatch } from '../../util/stopwatch';
import type { ChatReply, ChatRequest } from '../family';
import type { BoxRequest, Reading } from '../pageModel';

/** A server does not tell its passes. Each request counts as a branch. */
export function readingOf(replies: readonly ChatReply[], blocks: Block[], seconds: number): Reading {
  const [raw, tokens] = [replies.map(({ text }) => text).join('\n'), sum(replies, (reply) => reply.tokens)];
  return { blocks, raw, seconds, tokens, passes: 0, branches: replies.length, drafters: {} };
}

/** One after another, so that each finds the page in the server's cache. */
export async function readInTurn(
  boxes: readonly BoxRequest[],
  monitor: Monitor,
  read: (box: BoxRequest, onText: ChatRequest['onText']) => Promise<{ reply: ChatReply; block: Block }>,
): Promise<Reading> {
  const time = stopwatch();
  const [replies, finished]: [ChatReply[], Block[]] = [[], []];
  const written = (): number => sum(replies, ({ tokens }) => tokens);
  for (const box of boxes) {
    const { reply, block } = await read(box, (_, own) => monitor.report({ stage: 'decode', done: written() + own }));
    replies.push(reply);
    finished.push(block);
    monitor.report({ stage: 'decode', done: written(), finished });
  }
  return readingOf(replies, finished, time());
}
