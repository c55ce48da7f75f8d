// Translations and answers are Markdown from the model. That is parsed and written again, so that it holds no link, picture or HTML.
import { MarkdownJoiner } from '../markdown/markdown';
import { composeRegions } from '../markdown/page';
import { textOf, type PageBlock } from '../core/block';
import { minBy, sum } from '../util/collections';
import { WHOLE_PAGE } from '../core/geometry';
import type { Reply } from '../api/task';
import type { AskResult, Quote, TaskFlag } from '../api/taskResult';
import { flattenScripts, stripMarks, UNSPACED } from '../text/text';
import { parseMarkdown } from '../models/markup/markdown';
import { listed } from './listed';
import { notPrinted, displayedBoxOf, printedOn, toTaskFlag } from './pageText';
import { spell } from './phrase';
import { cutOut, truncationFlags, type RunModel, type NamedPage, type TaskPage } from './taskPage';
import { isNumber, termsOf, type Term } from './terms';

/** All pages of a question are in one prompt, so they are shrunk to this many pixels in all, as many as three pages have. */
const MAX_PIXELS = 9e6;
/** Fewer terms than this may be on a page by chance. A letter of a script without spaces counts as a part of a term. */
const MIN_QUOTE_TERMS = 3;
const UNSPACED_WEIGHT = 0.75;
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
  const { quotes, strange } = findInPrint(texts, question, pages);
  const isBaseless = quotes.length === 0 && strange.length === 0 && markdown !== '';
  const baseless: TaskFlag = { code: 'uncertain', message: 'No part of this answer was found on the pages.' };
  return {
    markdown,
    quotes,
    flags: [...flags, ...strangeNumbers(strange, pages), ...(isBaseless ? [baseless] : [])],
  };
}

/** Finds an answer's passages on the pages, and its numbers that are on none. Terms of the question prove nothing. */
function findInPrint(
  texts: readonly string[],
  question: string,
  pages: readonly NamedPage[],
): { quotes: Quote[]; strange: string[] } {
  const asked = new Set(termsOf(question).map(({ key }) => key));
  const quotes = new Map<string, Quote>();
  const strange: string[] = [];
  for (const text of texts) {
    for (let terms = termsOf(text); terms.length > 0;) {
      const runs = pages.map((page) => ({ page, ...printedOn(page).longest(terms) }));
      const { page, first, count } = minBy(runs, (run) => -run.count)!;
      const run = terms.slice(0, Math.max(1, count));
      terms = terms.slice(run.length);
      if (run.every(({ key }) => asked.has(key))) continue;
      if (count === 0 && isNumber(run[0])) strange.push(text.slice(run[0].start, run[0].end));
      if (count === 0 || !isQuotable(text, run)) continue;
      const letters = printedOn(page).at(first, count);
      const quote = {
        text: spell(letters),
        source: page.source,
        page: page.number,
        box: displayedBoxOf(page, letters),
      };
      quotes.set(JSON.stringify(quote), quote);
    }
  }
  return { quotes: [...quotes.values()], strange };
}

/** A run is worth quoting if it has several words, a number or a name, or if it is the whole text. */
function isQuotable(text: string, run: readonly Term[]): boolean {
  const isName = ({ start }: Term): boolean =>
    /^\p{Lu}/u.test(text.slice(start)) && /[^\s.!?]\s*$/.test(text.slice(0, start));
  const length = sum(run, ({ key }) => (UNSPACED.test(key) ? UNSPACED_WEIGHT : 1));
  return length >= MIN_QUOTE_TERMS || run.some(isNumber) || run.some(isName) || run.length === termsOf(text).length;
}

function strangeNumbers(numbers: readonly string[], pages: readonly TaskPage[]): TaskFlag[] {
  return numbers.length > 0 ? [notPrinted(listed(numbers), pages)] : [];
}

/** `texts` are the reply's paragraphs and cells, as plain text. */
function proseOf(reply: Reply): { markdown: string; texts: string[]; flags: TaskFlag[] } {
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
