// Runs Granite-Docling on a server. It is neither grounded nor drafted there, and its tags come as text.
import { Failure } from '../../util/failure';
import type { Monitor } from '../../api/progress';
import type { Block } from '../../core/block';
import { scaleBox } from '../../core/geometry';
import { median } from '../../util/collections';
import { stopwatch } from '../../util/stopwatch';
import type { Chat, ChatReply } from '../family';
import type { OpenPage, PageInput, PageModel, Reading } from '../pageModel';
import { NOT_PREFILLED, readingOf, readOneByOne } from '../reading/chatReading';
import { ENDING_FLAGS } from '../reading/flags';
import type { TaggedText } from '../reading/vocabulary';
import { CHART, tableOf } from './chart';
import { elementName, ELEMENTS, LISTS, locationsOf, openLocations } from './elements';
import { parseDocTags } from './parseDocTags';
import { PARSE } from './prompt';
import { layOnGrid } from './tiles';
import { blockOfFork } from './toBlocks';

/** With the longest prompt, these limits fit the model's 8,192 positions. */
const MAX_TOKENS = { page: 7000, box: 3000 };
/** A closing tag, with the spaces after it, is no longer than this many characters. */
const LONGEST_TAG = 40;
const NAMES = [...ELEMENTS.keys(), ...LISTS, 'doctag'].join('|');
const TAG = new RegExp(
  `(</?(?:${NAMES})>|<(?:[felux]cel|[cr]hed|nl|group|page_break|\\|end_of_text\\|)>|</?(?:key|value|link)_)`,
);
const END_OF_TEXT = '<|end_of_text|>';
const ENDS_ELEMENT = new RegExp(`</(?:${NAMES})>\\s*$`);

/** Printed text that spells a tag can't be told from the tag. */
export function splitText(text: string): TaggedText[] {
  const parts = ['', ...text.split(TAG)];
  return Array.from({ length: parts.length / 2 }, (_, at) => ({ tag: parts[2 * at], text: parts[2 * at + 1] }));
}

export function graniteOverChat(chat: Chat): PageModel {
  return {
    open: (input) => Promise.resolve(openPage(chat, input)),
    async perform(_, pictures, __, monitor) {
      const { text, isTruncated } = await chat({ ...CHART, pictures, opening: '<chart>', stop: ['</chart>'] }, monitor);
      return { text: tableOf(splitText(text)), isTruncated };
    },
  };
}

function openPage(chat: Chat, { raster, hints }: PageInput): OpenPage {
  // The page is sent on a whole number of tiles, so that the server has no reason to stretch it.
  const { grid, filled } = layOnGrid(raster, median(hints.lines.flat().map(({ size }) => size)));
  const extent = [raster.width / filled[0], raster.height / filled[1]] as const;
  const request = { pictures: [grid], prompt: PARSE };

  function blocksOf({ text, isTruncated }: Pick<ChatReply, 'text' | 'isTruncated'>): Block[] {
    const blocks = parseDocTags(splitText(text)).map((block) => ({ ...block, box: scaleBox(block.box, ...extent) }));
    if (isTruncated) blocks.at(-1)?.flags.push(...ENDING_FLAGS.truncated);
    return blocks;
  }

  async function read(monitor: Monitor): Promise<Reading> {
    const time = stopwatch();
    const onText = (text: string, done: number): void => {
      const isClosed = ENDS_ELEMENT.test(text.slice(-LONGEST_TAG));
      const finished = isClosed ? blocksOf({ text, isTruncated: false }) : undefined;
      monitor.report({ stage: 'decode', done, finished });
    };
    const reply = await chat({ ...request, maxTokens: MAX_TOKENS.page, onText }, monitor);
    // Other models end with this token too.
    const written = reply.text.replaceAll(END_OF_TEXT, '').trim();
    if (!TAG.test(written) && written !== '') {
      const advice = reply.text.includes('<loc_') ? 'start llama-server with --special' : 'does it run another model?';
      throw new Failure('setup', `the server's reply has no DocTags; ${advice}`);
    }
    return readingOf([reply], blocksOf(reply), time());
  }

  return {
    ...NOT_PREFILLED,
    read,
    readBoxes: (boxes, monitor) =>
      readOneByOne(boxes, monitor, async ({ kind, box }, onText) => {
        const name = elementName(kind);
        const opening = `<doctag><${name}>${openLocations(locationsOf(box, extent))}`;
        const stop = [`</${name}>`, '</doctag>'];
        const reply = await chat({ ...request, opening, stop, maxTokens: MAX_TOKENS.box, onText }, monitor);
        return { reply, block: blockOfFork(blocksOf(reply), box) };
      }),
  };
}
