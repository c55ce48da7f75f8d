// Translations and answers are Markdown from the model. That is parsed and written again, so that it holds no link, picture or HTML.
import { uniqBy } from 'es-toolkit';
import { MarkdownJoiner } from '../markdown/markdown';
import { composeRegions } from '../markdown/page';
import { textOf, type PageBlock } from '../core/block';
import { sum } from '../util/collections';
import { WHOLE_PAGE } from '../core/geometry';
import type { Reply } from '../api/task';
import type { AskResult, Quote, TaskFlag } from '../api/taskResult';
import { flattenScripts, stripMarks } from '../text/text';
import { parseMarkdown } from '../models/markup/markdown';
import { listed } from './listed';
import { notPrinted, displayedBoxOf, printedOn, toTaskFlag } from './pageText';
import { spell } from './phrase';
import { findInPrint } from './quotes';
import { cutOut, truncationFlags, type RunModel, type NamedPage, type TaskPage } from './taskPage';
import { isNumber, termsOf } from './terms';

/** All pages of a question are in one prompt, so they are shrunk to this many pixels in all, as many as three pages have. */
const MAX_PIXELS = 9e6;
/** Shorter numbers are not checked, since a translation may write one for a word, such as a month. */
const MIN_DIGITS = 3;

export async function translate(
  page: TaskPage,
  language: string,
  runModel: RunModel,
): Promise<{ markdown: string; flags: TaskFlag[] }> {
  // Where there is no writing, a model makes some up.
  if (page.lines.length === 0) return { markdown: '', flags: [] };
  const { markdown, texts, flags } = proseOf(await runModel({ task: 'translate', language }, [page.raster]));
  const printed = new Set(printedOn(page).terms.map(({ key }) => key));
  const strange = texts.flatMap((text) =>
    termsOf(text)
      .filter((term) => isNumber(term) && term.key.length >= MIN_DIGITS && !printed.has(term.key))
      .map(({ start, end }) => text.slice(start, end)),
  );
  return { markdown, flags: [...flags, ...strangeNumbers(strange, [page])] };
}

export async function answer(
  pages: readonly NamedPage[],
  question: string,
  runModel: RunModel,
): Promise<Pick<AskResult, 'markdown' | 'quotes' | 'flags'>> {
  const scale = Math.min(1, Math.sqrt(MAX_PIXELS / sum(pages, ({ raster }) => raster.width * raster.height)));
  const pictures = pages.map(({ raster }) => cutOut(raster, [0, 0, raster.width, raster.height], scale));
  const { markdown, texts, flags } = proseOf(await runModel({ task: 'ask', question }, pictures));
  const prints = pages.map((page) => ({ page, terms: printedOn(page).terms }));
  const { found, strange } = findInPrint(texts, question, prints);
  const quotes = found.map(({ print: { page }, first, count }): Quote => {
    const letters = printedOn(page).at(first, count);
    return { text: spell(letters), source: page.source, page: page.number, box: displayedBoxOf(page, letters) };
  });
  return {
    markdown,
    quotes: uniqBy(quotes, (quote) => JSON.stringify(quote)),
    flags: [...flags, ...strangeNumbers(strange, pages), ...baselessFlags(markdown, found, strange)],
  };
}

/** An answer with a strange number is flagged for that already. */
export function baselessFlags(markdown: string, found: readonly unknown[], strange: readonly string[]): TaskFlag[] {
  const isBaseless = found.length === 0 && strange.length === 0 && markdown !== '';
  return isBaseless ? [{ code: 'uncertain', message: 'No part of this answer was found on the pages.' }] : [];
}

function strangeNumbers(numbers: readonly string[], pages: readonly TaskPage[]): TaskFlag[] {
  return numbers.length > 0 ? [notPrinted(listed(numbers), pages)] : [];
}

/** `texts` are the reply's paragraphs and cells, as plain text. */
export function proseOf(reply: Reply): { markdown: string; texts: string[]; flags: TaskFlag[] } {
  const blocks = parseMarkdown(reply.text).map(
    // A viewer would run a fence that names Mermaid.
    (parsed): PageBlock => ({
      ...parsed,
      ...(parsed.kind === 'code' && { language: '' }),
      box: WHOLE_PAGE,
      reader: 'model',
    }),
  );
  const joiner = new MarkdownJoiner();
  const markdown = composeRegions(blocks, { page: 1, tables: 'auto' })
    .map((region) => joiner.write(region))
    .join('')
    .trimEnd();
  const texts = blocks.flatMap((block) =>
    block.kind === 'table' ? block.rows.flat().map(({ text }) => text) : textOf(block),
  );
  const silence: TaskFlag[] = markdown === '' ? [{ code: 'omitted', message: 'The model wrote nothing.' }] : [];
  return {
    markdown,
    texts: texts.map((text) => stripMarks(flattenScripts(text))),
    flags: [...blocks.flatMap(({ flags }) => flags.map(toTaskFlag)), ...silence, ...truncationFlags(reply)],
  };
}
