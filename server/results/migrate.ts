// Release 0.1.0 stored no typed content. It called the features `cues`, and kept in `alone` the Markdown that a region had
// before the document was assembled. The content is read back from that Markdown, and no documented field is changed.
import { unescape } from 'node:querystring';
import type { Cell, Content } from '../core/block';
import type { PageFeatures, RegionFeatures } from '../core/features';
import { isTouched, type Flag, type Page, type Region } from '../core/page';
import { MERGE_MESSAGES } from '../markdown/edits/editions/leftovers';
import { FIGURE_LINK } from '../markdown/figures';
import { codeIn, styledRowsIn, styledTextIn } from '../markdown/readBack';
import { pageNodeOf } from '../markdown/regions';
import { writeNode } from '../markdown/writeNode';

type Reading = Pick<Region, 'kind' | 'markdown' | 'flags'>;
type StoredRegion = Region & { cues?: RegionFeatures; alone?: Reading };
type StoredPage = Omit<Page, 'regions'> & { cues?: PageFeatures; regions: StoredRegion[] };

/** These are the kinds that release 0.1.0 stored as plain text, so a new kind does not belong here. */
const TEXT_KINDS = ['title', 'text', 'caption', 'footnote', 'header', 'footer'] as const;

/** Gives a page that needs no migration back as it is. */
export function migratePage(page: StoredPage): Page {
  if (!page.cues && !page.regions.some(({ cues, alone }) => cues ?? alone)) return page;
  const { cues, ...rest } = page;
  return { ...rest, regions: page.regions.map(withMergeReasons).map(migrateRegion), ...(cues && { features: cues }) };
}

/** Release 0.1.0 marked a conflict with a changed source by its message alone. */
function withMergeReasons(region: StoredRegion): StoredRegion {
  const withReason = (flag: Flag): Flag =>
    flag.message === MERGE_MESSAGES.conflict ? { ...flag, mergeReason: 'conflict' } : flag;
  return { ...region, flags: region.flags.map(withReason) };
}

/** A region without `cues` was no part of its page's layout. It gets no content, and so its Markdown is kept as it is. */
function migrateRegion({ cues, alone, ...region }: StoredRegion): Region {
  if (!cues) return region;
  // A region that was read again has kept the `alone` of its first reading.
  const reading = isTouched(region) ? { ...region, markdown: region.original ?? region.markdown } : (alone ?? region);
  const content = contentIn(reading.markdown, alone?.kind ?? region.kind, isTouched(region) && !!region.continues);
  const typed = { ...region, content, features: cues };
  if (region.reader === 'user') return typed;
  const flags = region.flags.map((flag, at) => ({ ...flag, ...contentSpanOf(reading.flags.at(at), reading, typed) }));
  return { ...typed, flags };
}

/** `mayBeJoined` says that a table's empty header is one that a join gave it. */
function contentIn(markdown: string, kind: Region['kind'], mayBeJoined: boolean): Content {
  switch (kind) {
    case 'table': {
      const table = tableIn(markdown);
      const hasAddedHeader = mayBeJoined && !table.isHtml && table.rows.at(0)?.every(({ text }) => text === '');
      return { kind, ...table, rows: table.rows.slice(hasAddedHeader ? 1 : 0) };
    }
    case 'figure':
      return figureIn(markdown);
    case 'formula':
      return { kind, text: markdown.replace(/^\$\$|\$\$$/g, '') };
    case 'code': {
      const text = codeIn(markdown);
      const language = /^`+(.*)/.exec(markdown)?.[1] ?? '';
      return { kind, language, ...(text === undefined ? styledTextIn(markdown) : { text }) };
    }
    case 'checkbox':
      return { kind, checked: /^ *- \[x\]/.test(markdown), ...styledTextIn(markdown.replace(/^ *- \[[ x]\] ?/, '')) };
    case 'list':
      // A bullet keeps the writer from taking the start of the text for a printed one.
      return { kind, depth: markdown.search(/\S|$/), ...styledTextIn(markdown.trimStart().replace(/^- /, '• ')) };
    case 'heading':
      return { kind, level: Math.max(1, markdown.search(/[^#]|$/) - 1), ...lineIn(markdown) };
    default:
      return { kind: TEXT_KINDS.find((known) => known === kind) ?? 'text', ...lineIn(markdown) };
  }
}

/** A paragraph's own `#` is escaped, so only a heading's marks are dropped. */
function lineIn(markdown: string): Pick<Cell, 'text' | 'styles'> {
  return styledTextIn(markdown.replace(/^#+ | <!-- -->$/g, ''));
}

/** Pipes make a header of any first row, so they don't tell whether the page had one. */
function tableIn(markdown: string): { rows: Cell[][]; isHtml?: true } {
  const rows = styledRowsIn(markdown);
  if (markdown.startsWith('<table')) return { rows, isHtml: true };
  return { rows: rows.map((cells) => cells.map((cell) => ({ ...cell, header: false }))) };
}

function figureIn(markdown: string): Content {
  const link = FIGURE_LINK.exec(markdown)?.[0] ?? '';
  const parts = markdown.slice(link.length).split('\n\n');
  const [table = '', text = ''] = [true, false].map((isTable) =>
    parts.find((part) => part !== '' && part.includes('\n') === isTable),
  );
  const [, alt, target] = /^!\[(.*)\]\((\S*)\)$/.exec(link) ?? [];
  const picture = link !== '' && { file: unescape(target ?? ''), alt: alt?.replace(/\\(.)/g, '$1') };
  const bare = text.replace(/^> /, '');
  return {
    kind: 'figure',
    ...styledTextIn(bare),
    ...(bare === text && { isUnquoted: true }),
    ...tableIn(table),
    ...picture,
  };
}

/** Finds where a flag's span came from, by writing the content. A list item's marker may differ, so the ends are aligned. */
function contentSpanOf(flag: Flag | undefined, { markdown }: Reading, region: Region): Pick<Flag, 'contentSpan'> {
  if (!flag?.span) return {};
  const { text, start, end } = flag.span;
  const written = writeNode(pageNodeOf({ number: 1, regions: [{ ...region, kind: region.content!.kind }] }).nodes[0]);
  const found = [written.text.length - markdown.length, 0]
    .map((shift) => written.slice(start + shift, end + shift))
    .find((candidate) => candidate.text === text);
  return found ? { contentSpan: found.sourceSpan() } : {};
}
