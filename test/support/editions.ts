// Documents that flow over pages, so that a change in one place moves all the text after it.
import { mergePages } from '../../server/markdown/edits/merge';
import { SourceMap } from '../../server/markdown/edits/sourceMap';
import { laidOutPage, set, tables, written } from './pages';

const WORDS_PER_LINE = 6;
const HEADER = 'Site | Rain';

/** A block is a paragraph's or a heading's Markdown, or the list of a table's rows. */
export const markdownOf = (block) => (Array.isArray(block) ? tables.pipes(HEADER, ...block) : block);
export const textOf = (blocks) => blocks.map((block) => `${markdownOf(block)}\n`).join('\n');

/** The lines that a page may end after. A paragraph is not cut where a sentence ends, since no reader could join that. */
function linesOf(block) {
  if (Array.isArray(block)) return [...block];
  const lines = [[]];
  for (const word of block.split(' ')) {
    const line = lines.at(-1);
    if (line.length >= WORDS_PER_LINE && /^[a-z]/.test(word) && !line.at(-1).endsWith('.')) lines.push([word]);
    else line.push(word);
  }
  return lines.map((words) => words.join(' '));
}

/** As the pipeline gives them. The block `null` starts a new page. */
export function paged(blocks, linesPerPage, sourceHash) {
  const pages = [[]];
  let used = 0;
  for (const block of blocks) {
    if (block === null) used = linesPerPage;
    for (let lines = block === null ? [] : linesOf(block); lines.length > 0;) {
      if (used === linesPerPage) pages.push([]);
      used %= linesPerPage;
      const own = lines.splice(0, linesPerPage - used);
      const [top, bottom] = [used, (used += own.length)].map((line) => 0.1 + (0.75 * line) / linesPerPage);
      pages.at(-1).push(set(Array.isArray(block) ? markdownOf(own) : own.join(' '), top, bottom - 0.01));
    }
  }
  return pages.map((regions, at) => ({ ...laidOutPage(at + 1, regions), sourceHash }));
}

/** The result of a first parse, with the Markdown as `edit` leaves it. */
export function editedResult(pages, edit, options) {
  const result = written(structuredClone(pages), options);
  return { pages: result.pages, text: edit(result.text) };
}

/** Merges each group of page numbers in turn, through the JSON, as one job does. `kept` has the Markdown of what it names. */
export function mergeInGroups(start, pages, groups = [pages.map(({ number }) => number)], options = {}) {
  const [unread, kept] = [new Set(groups.flat()), new Set()];
  let map = new SourceMap(start);
  for (const group of groups) {
    for (const number of group) unread.delete(number);
    const fresh = group.map((number) => pages[number - 1]);
    const merged = mergePages(map, fresh, { pageCount: pages.length, unread: [...unread], ...options });
    for (const id of merged.kept) kept.add(id);
    map = new SourceMap({ pages: JSON.parse(JSON.stringify(merged.pages)), text: merged.text });
  }
  const regions = map.pages.flatMap((page) => page.regions).map((region) => map.current(region));
  return {
    pages: map.pages,
    text: map.text,
    kept: regions.filter(({ id }) => kept.has(id)).map(({ markdown }) => markdown),
    flagged: regions.filter(({ flags }) => flags.length > 0).map(({ markdown }) => markdown),
  };
}
