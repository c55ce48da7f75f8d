// A figure's file is named by its region's id. One that the user keeps through a new edition keeps its file under another id.
import { memoizeWeakly } from '../../util/collections';
import type { Page, Region } from '../../core/page';
import type { SourceMap } from './sourceMap';
import { freeId } from './write';

const FILE = /(?<=\]\(\S*\/)p\d+r\d+(?=\.png\))/;

/** The id that names the file which it links to. */
export function fileOf({ kind, markdown }: Region): string | undefined {
  return kind === 'figure' ? FILE.exec(markdown)?.[0] : undefined;
}

/** The ids that name the file of a figure with another id. */
export const borrowedFiles = memoizeWeakly(
  ({ pages }: SourceMap): ReadonlySet<string> =>
    new Set(
      pages.flatMap(({ regions }) => regions.flatMap((one) => (fileOf(one) === one.id ? [] : (fileOf(one) ?? [])))),
    ),
);

/** An id that none of these versions of a page has, and that names none of the `files`. */
export function freeFigureId(files: ReadonlySet<string>, ...versions: Pick<Page, 'number' | 'regions'>[]): string {
  let id = freeId(...versions);
  while (files.has(id)) id = id.replace(/\d+$/, (number) => String(Number(number) + 1));
  return id;
}

export function withFile<T extends Pick<Region, 'markdown' | 'flags'>>(reading: T, file: string): T {
  const markdown = reading.markdown.replace(FILE, file);
  const move = markdown.length - reading.markdown.length;
  const flags = reading.flags.map(({ span, ...flag }) =>
    span ? { ...flag, span: { ...span, start: span.start + move, end: span.end + move } } : flag,
  );
  return move === 0 ? { ...reading, markdown } : { ...reading, markdown, flags };
}

/** A figure's link follows its id. */
export function withId(region: Region, id: string): Region {
  if (id === region.id || fileOf(region) !== region.id) return { ...region, id };
  return { ...withFile(region, id), id, ...(region.alone && { alone: withFile(region.alone, id) }) };
}
