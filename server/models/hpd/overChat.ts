// Runs HPD-Parsing on a server. The publisher's build of vLLM forks by itself, and splices the children in.
import { Failure } from '../../util/failure';
import type { Monitor } from '../../api/progress';
import type { Block } from '../../core/block';
import type { Raster } from '../../image/raster';
import { stopwatch } from '../../util/stopwatch';
import type { Chat, ChatReply, ChatRequest } from '../family';
import type { BoxRequest, PageModel, Reading } from '../pageModel';
import { NOT_PREFILLED, readingOf, readOneByOne } from '../reading/chatReading';
import { ENDING_FLAGS } from '../reading/flags';
import { INSTRUCTIONS, MAX_TOKENS, SYSTEM, type Instruction } from './prompt';
import { contentBlock, forcedHeader, toBlocks, type WrittenRegion } from './regions';

const BLOCK = '<BLOCK>';
const OTHER_TAGS = /<FORK>|<CHILD>|<\|im_end\|>/g;
const CHILDLESS_FORK = /<FORK>(?!<CHILD>)/;

export function hpdOverChat(chat: Chat): PageModel {
  /** It is `serial` from the first reply that shows that this server does not fork. */
  let instruction: Instruction = 'forked';
  const requestFor = (page: Raster): ChatRequest => ({
    pictures: [page],
    system: SYSTEM,
    prompt: INSTRUCTIONS[instruction],
    maxTokens: MAX_TOKENS,
  });

  async function read(page: Raster, monitor: Monitor): Promise<Reading> {
    const time = stopwatch();
    let shown = 0;
    const onText = (text: string, done: number): void => {
      const ended = Math.max(0, text.lastIndexOf(BLOCK));
      const isNews = ended !== shown && !CHILDLESS_FORK.test(text);
      shown = ended;
      const finished = isNews ? blocksOf({ text: text.slice(0, ended), isTruncated: false }, page) : undefined;
      monitor.report({ stage: 'decode', done, finished });
    };
    const asked = instruction;
    let reply = await chat({ ...requestFor(page), onText }, monitor);
    if (asked === 'forked' && CHILDLESS_FORK.test(reply.text)) {
      instruction = 'serial';
      reply = await chat({ ...requestFor(page), onText }, monitor);
    }
    const blocks = blocksOf(reply, page);
    if (blocks.length > 0 && !reply.text.includes(BLOCK))
      throw new Failure(
        'setup',
        `the server's reply has no ${BLOCK}; does it run another model, or drop special tokens?`,
      );
    return readingOf([reply], blocks, time());
  }

  function readBoxes(page: Raster, boxes: readonly BoxRequest[], monitor: Monitor): Promise<Reading> {
    return readOneByOne(boxes, monitor, async (place, onText) => {
      const opening = forcedHeader(place, page);
      const reply = await chat({ ...requestFor(page), opening, stop: [BLOCK, '<FORK>'], onText }, monitor);
      return { reply, block: contentBlock(regionOf(reply.text.slice(opening.length), reply.isTruncated), place) };
    });
  }

  return {
    open: ({ raster }) =>
      Promise.resolve({
        ...NOT_PREFILLED,
        read: (monitor) => read(raster, monitor),
        readBoxes: (boxes, monitor) => readBoxes(raster, boxes, monitor),
      }),
  };
}

/** Printed text that spells a tag can't be told from the tag. */
function blocksOf({ text, isTruncated }: Omit<ChatReply, 'tokens'>, page: Raster): Block[] {
  const regions = text.split(BLOCK).map((part, at, { length }) => regionOf(part, isTruncated && at === length - 1));
  return toBlocks(regions, page);
}

function regionOf(written: string, isTruncated: boolean): WrittenRegion {
  return { text: written.replace(OTHER_TAGS, ''), flags: isTruncated ? ENDING_FLAGS.truncated : [] };
}
