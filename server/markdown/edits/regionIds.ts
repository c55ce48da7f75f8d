// A figure's file is named by its region's id. A figure that the user corrected keeps its file when a merge changes its id.
import type { Page, Region } from '../../core/page';

const FILE_ID = /(?<=\]\(\S*\/)p\d+r\d+(?=\.png\))/;

/** Returns the id that names the file which a figure links to. */
export function fileOf({ kind, markdown }: Region): string | undefined {
  return kind === 'figure' ? FILE_ID.exec(markdown)?.[0] : undefined;
}

/** Returns the number that comes after those in the ids of the page's regions. */
export function freeSerial({ regions }: Page): number {
  return Math.max(0, ...regions.map(({ id }) => Number(/\d+$/.exec(id)?.[0] ?? 0))) + 1;
}

/** Returns an id that comes after those of the page's regions, and that is not among the `reserved`. */
export function freeId(page: Page, reserved: ReadonlySet<string> = new Set()): string {
  const { number } = page;
  let serial = freeSerial(page);
  while (reserved.has(`p${number}r${serial}`)) serial++;
  return `p${number}r${serial}`;
}

/**
 * Renames, in place, each new region whose id or whose figure's file belongs to a kept region. One whose id is taken
 * gets no `retired` region's id. Returns the id of each new region by the id that it was parsed with.
 */
export function renameClashes(
  pages: readonly Page[],
  isNew: (region: Region) => boolean,
  retired: readonly Region[] = [],
): Map<string, string> {
  const kept = pages.flatMap(({ regions }) => regions.filter((region) => !isNew(region)));
  const keptIds = new Set(kept.map(({ id }) => id));
  const keptFiles = new Set(kept.flatMap((region) => fileOf(region) ?? []));
  const reserved = new Set([...keptFiles, ...retired.map(({ id }) => id)]);
  const ids = new Map<string, string>();
  for (const page of pages)
    for (const region of page.regions.filter(isNew)) {
      const parsedId = region.id;
      if (keptIds.has(parsedId)) rename(region, freeId(page, reserved));
      else if (region.kind === 'figure' && keptFiles.has(parsedId)) rename(region, freeId(page, keptFiles));
      ids.set(parsedId, region.id);
    }
  return ids;
}

function rename(region: Region, id: string): void {
  if (fileOf(region) === region.id) Object.assign(region, withFile(region, id));
  region.id = id;
}

/** Links a figure to another file. Its flags lie in the caption after the link, so they move with the link's length. */
export function withFile(figure: Region, file: string): Region {
  const markdown = figure.markdown.replace(FILE_ID, file);
  const shift = markdown.length - figure.markdown.length;
  const flags = figure.flags.map(({ span, ...flag }) =>
    span ? { ...flag, span: { ...span, start: span.start + shift, end: span.end + shift } } : flag,
  );
  const { content } = figure;
  const moved = content?.kind === 'figure' && { ...content, file: content.file?.replace(/p\d+r\d+(?=\.png$)/, file) };
  return { ...figure, markdown, flags, ...(moved && { content: moved }) };
}
