// A page that was parsed with wrong kinds, a wrong order and a broken table, with the words that are printed on it.
import { IDENTITY, boxAround } from '../../server/core/geometry';
import { mergePages } from '../../server/markdown/edits/merge';
import { SourceMap } from '../../server/markdown/edits/sourceMap';
import { composeRegions } from '../../server/markdown/page';
import { changeFor } from '../../server/session/repair';
import { written } from '../support/pages';

const LETTER = 0.008;
const LINE = 0.012;

/** A tab goes on to the next of the columns, which are 0.2 apart. */
function wordsAt(top, text) {
  return text.split('\n').flatMap((line, y) =>
    line.split('\t').flatMap((part, column) =>
      Array.from(part.matchAll(/\S+/g), ({ 0: word, index }) => {
        const [left, above] = [0.1 + 0.2 * column + LETTER * index, top + 0.02 * y];
        return { text: word, box: [left, above, left + LETTER * word.length, above + LINE] };
      }),
    ),
  );
}

export const prose = (kind, top, printed, more = {}) => ({
  kind,
  top,
  printed,
  text: printed.replaceAll('\n', ' '),
  ...more,
});

/** `rows` are the cells as they were parsed, with `|` between them. */
export const table = (top, printed, ...rows) => ({
  kind: 'table',
  top,
  printed,
  rows: rows.map((row) => row.split('|').map((text) => ({ text, header: false, rowSpan: 1, columnSpan: 1 }))),
});

export const MUDDLED = [
  prose('header', 0.03, 'Valley notes'),
  prose('text', 0.1, 'Rain in the valley'),
  prose('text', 0.3, 'The second paragraph is here.'),
  prose('text', 0.2, 'Method Each gauge is a funnel.\nIt is read at nine.'),
  prose('text', 0.4, 'Empty the bot-'),
  prose('text', 0.42, 'tle every morning.'),
  table(0.5, 'Site\tMay\tJune\nRidge\t0\t0\nOld Mill\t0\t41', 'Site|May June', 'Ridge Old Mill|0 0 0 41'),
  prose('text', 0.7, 'Printed by the valley office.'),
];

/** Gives the page as the pipeline would, and what a repair can learn of its words. */
export function parsed(parts, number = 1, sourceHash = 'first') {
  const words = parts.map(({ top, printed }) => wordsAt(top, printed));
  const blocks = parts.map((part, at) => ({ flags: [], reader: 'text-layer', ...part, box: boxAround(words[at]) }));
  const regions = composeRegions(blocks, { page: number, tables: 'auto' }, (at) => ({
    size: parts[at].size ?? 12,
    lines: 2,
    room: 9,
  }));
  const page = { number, width: 100, height: 100, sourceHash, features: { size: 12 }, regions };
  return { page, printed: { tokens: words.flat(), toDisplayed: IDENTITY, tableIn: () => [] } };
}

/** A result in memory. Each step goes through JSON, as the record does. */
export function resultOf(...pageParts) {
  const pages = pageParts.map((parts, at) => parsed(parts, at + 1));
  const result = {
    map: new SourceMap(written(pages.map(({ page }) => page))),
    get text() {
      return result.map.text;
    },
    region: (id) => result.map.current(result.map.find(id).region),
    set({ pages, text }) {
      result.map = new SourceMap({ pages: JSON.parse(JSON.stringify(pages)), text });
    },
    type: (from, to) => result.set({ pages: result.map.pages, text: result.text.replace(from, to) }),
    async fix(...repairs) {
      for (const repair of repairs) {
        const { change } = await changeFor(result.map, repair, async (page) => ({
          printed: pages[page - 1].printed,
          isHtml: false,
        }));
        result.set(change(result.map));
      }
      return result.text;
    },
    /** Without new parts, the same source is parsed again. */
    parseAgain(...edition) {
      const [all, hash] = edition.length > 0 ? [edition, JSON.stringify(edition)] : [pageParts, 'first'];
      const fresh = all.map((parts, at) => parsed(parts, at + 1, hash).page);
      result.set(mergePages(result.map, fresh, { pageCount: all.length, unread: [] }));
      return result.text;
    },
  };
  return result;
}
