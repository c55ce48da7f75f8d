// The tasks whose answer is a model's own Markdown. It is read, and written anew, so that it holds no link, picture or HTML.
import { MarkdownJoiner } from '../markdown/markdown';
import { composeRegions } from '../markdown/page';
import { textOf, type Block } from '../core/block';
import { minBy, sum } from '../util/collections';
import { WHOLE_PAGE } from '../core/geometry';
import type { Reply } from '../api/task';
import type { AskResult, Quote, TaskFlag } from '../api/taskResult';
import { flattenScripts, stripMarks, UNSPACED } from '../text/text';
import { parseMarkdown } from '../models/markup/markdown';
import { listed } from './listed';
import { notPrinted, placeOf, printedOn, toTaskFlag } from './pageText';
import { spell } from './phrase';
import { cutOut, endingFlags, type Perform, type Sheet } from './sheet';
import { isNumber, termsOf, type Term } from './terms';

// All the pages of a question are in one prompt. They are shrunk to this many pixels, which three pages have.
const MAX_PIXELS = 9e6;
// Terms. Fewer words may be on a page by chance.
const MIN_QUOTE = 3;
// A translation may write a small number for a word, as for a month.
const MIN_DIGITS = 3;

export async function translate(
  sheet: Sheet,
  language: string,
  perform: Perform,
): Promise<{ markdown: string; flags: TaskFlag[] }> {
  // Where there is no writing, a model makes some up.
  if (sheet.lines.length === 0) return { markdown: '', flags: [] };
  const { markdown, texts, flags } = proseOf(await perform({ task: 'translate', language }, [sheet.raster]));
  const printed = new Set(printedOn(sheet).terms.map(({ key }) => key));
  const strange = texts.flatMap((text) =>
    termsOf(text)
      .filter((term) => isNumber(term) && term.key.length >= MIN_DIGITS && !printed.has(term.key))
      .map(({ start, end }) => text.slice(start, end)),
  );
  return { markdown, flags: [...flags, ...strangeNumbers(strange, [sheet])] };
}

export async function answer(
  sheets: readonly (Sheet & { source: string })[],
  question: string,
  perform: Perform,
): Promise<Pick<AskResult, 'markdown' | 'quotes' | 'flags'>> {
  const scale = Math.min(1, Math.sqrt(MAX_PIXELS / sum(sheets, ({ raster }) => raster.width * raster.height)));
  const pictures = sheets.map(({ raster }) => cutOut(raster, [0, 0, raster.width, raster.height], scale));
  const { markdown, texts, flags } = proseOf(await perform({ task: 'ask', question }, pictures));
  const asked = new Set(termsOf(question).map(({ key }) => key));
  const quotes = new Map<string, Quote>();
  const strange: string[] = [];
  for (const text of texts) {
    for (let terms = termsOf(text); terms.length > 0;) {
      const runs = sheets.map((sheet) => ({ sheet, ...printedOn(sheet).longest(terms) }));
      const { sheet, first, count } = minBy(runs, (run) => -run.count)!;
      const run = terms.slice(0, Math.max(1, count));
      const isNews = run.some(({ key }) => !asked.has(key));
      if (count > 0 && isNews && isTelling(text, run)) {
        const letters = printedOn(sheet).at(first, count);
        const quote = { text: spell(letters), source: sheet.source, page: sheet.number, box: placeOf(sheet, letters) };
        quotes.set(JSON.stringify(quote), quote);
      } else if (count === 0 && isNews && isNumber(run[0])) strange.push(text.slice(run[0].start, run[0].end));
      terms = terms.slice(run.length);
    }
  }
  const isBaseless = quotes.size === 0 && strange.length === 0 && markdown !== '';
  const baseless: TaskFlag = { code: 'uncertain', message: 'No part of this answer was found on the pages.' };
  return {
    markdown,
    quotes: [...quotes.values()],
    flags: [...flags, ...strangeNumbers(strange, sheets), ...(isBaseless ? [baseless] : [])],
  };
}

/** Several words, a number, a name, or all that there is. */
function isTelling(text: string, run: readonly Term[]): boolean {
  const isName = ({ start }: Term): boolean =>
    /^\p{Lu}/u.test(text.slice(start)) && /[^\s.!?]\s*$/.test(text.slice(0, start));
  const length = sum(run, ({ key }) => (UNSPACED.test(key) ? 0.75 : 1));
  return length >= MIN_QUOTE || run.some(isNumber) || run.some(isName) || run.length === termsOf(text).length;
}

function strangeNumbers(numbers: readonly string[], sheets: readonly Sheet[]): TaskFlag[] {
  return numbers.length > 0 ? [notPrinted(listed(numbers), sheets)] : [];
}

/** `texts` are its paragraphs and cells, as plain text. */
function proseOf(reply: Reply): { markdown: string; texts: string[]; flags: TaskFlag[] } {
  const blocks = parseMarkdown(reply.text).map(
    // A viewer would run a fence that names Mermaid.
    (parsed): Block => ({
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
    flags: [...blocks.flatMap(({ flags }) => flags.map(toTaskFlag)), ...silence, ...endingFlags(reply)],
  };
}
