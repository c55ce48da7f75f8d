// Checks a chat model's answer against the parsed pages, and finds where they print its words.
import { escapeRegExp, uniqBy } from 'es-toolkit';
import type { Reply } from '../../api/task';
import type { AskResult, Quote, TaskFlag } from '../../api/taskResult';
import { textOf } from '../../core/block';
import { displayedBox } from '../../core/frame';
import { boxAround, type PageBox } from '../../core/geometry';
import type { Page, Region } from '../../core/page';
import { inRows, uprightBoxOf } from '../../markdown/edits/repairs/findGrid';
import { matchPrinted, tokensIn, tokensInside, type PrintedPage } from '../../markdown/edits/repairs/tokens';
import { flattenScripts, stripMarks } from '../../text/text';
import { listed } from '../listed';
import { invented, toTaskFlag } from '../pageText';
import { baselessFlags, proseOf } from '../prose';
import { findInPrint } from '../quotes';
import { termsOf } from '../terms';

/** Finding a quotation's words takes a new analysis of its page. After this many pages, its region's box serves. */
const MAX_ANALYSED_PAGES = 8;

export interface ParsedFile {
  name: string;
  pages: Page[];
  printedPage(number: number): Promise<PrintedPage>;
}

export async function checkAnswer(
  reply: Reply,
  question: string,
  files: readonly ParsedFile[],
): Promise<Pick<AskResult, 'markdown' | 'quotes' | 'flags'>> {
  const prints = files.flatMap((file) =>
    file.pages.flatMap((page) =>
      page.regions.map((region) => {
        const text = region.content ? textOf(region.content) : '';
        return { file, page, region, text, terms: termsOf(text) };
      }),
    ),
  );
  const { markdown, texts, flags } = proseOf(reply);
  // The model is told the files' names, which may have numbers in them.
  const names = new RegExp(files.map(({ name }) => escapeRegExp(name)).join('|'), 'g');
  const { found, strange } = findInPrint(
    texts.map((text) => text.replace(names, ' ')),
    question,
    prints,
  );

  const analysed = new Map<Page, PrintedPage>();
  const quotes: Quote[] = [];
  const doubts: TaskFlag[] = [];
  for (const { print, first, count } of found) {
    const { file, page, region, text, terms } = print;
    const [start, end] = [terms[first].start, terms[first + count - 1].end];
    if (!analysed.has(page) && analysed.size < MAX_ANALYSED_PAGES)
      analysed.set(page, await file.printedPage(page.number));
    const box = placeOf(region, text, [start, end], analysed.get(page));
    quotes.push({
      text: stripMarks(flattenScripts(text.slice(start, end))),
      source: file.name,
      page: page.number,
      box,
    });
    const touching = region.flags.filter(({ contentSpan: [from, to] = [start, end] }) => from < end && to > start);
    doubts.push(...touching.map(toTaskFlag));
  }
  return {
    markdown,
    quotes: uniqBy(quotes, (quote) => JSON.stringify(quote)),
    flags: [
      ...flags,
      ...(strange.length > 0 ? [invented(listed(strange))] : []),
      ...baselessFlags(markdown, found, strange),
      ...uniqBy(doubts, ({ message }) => message),
    ],
  };
}

/** Gives the box of a span of the region's text. */
function placeOf(region: Region, text: string, [from, to]: [number, number], page?: PrintedPage): PageBox {
  if (!page || region.kind === 'formula') return region.box;
  const inside = tokensInside(page.tokens, uprightBoxOf(region, page));
  const printed = region.kind === 'table' ? inRows(inside) : inside;
  const tokens = tokensIn(text);
  const words = matchPrinted(tokens, printed).flatMap((match, at) =>
    match !== undefined && tokens[at].start < to && tokens[at].end > from ? printed[match] : [],
  );
  return words.length > 0 ? displayedBox(page, boxAround(words)) : region.box;
}
