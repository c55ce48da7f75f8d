import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sum } from '../document/collections';
import { Failure, hasCode } from '../document/failure';
import type { Page, Region } from '../document/page';
import { isCurrent } from '../pipeline/origin';
import { editedFigures, refuseEdited } from '../pipeline/outputs/edits';
import { cannotWrite, makeWritable, pruneFigures } from '../pipeline/outputs/folder';
import { figurePath } from '../pipeline/outputs/place';
import { readRecord } from '../pipeline/outputs/record';
import type { Job, Pipeline } from '../pipeline/pipeline';
import type { PageResult } from '../pipeline/stages';
import type { ParseResult } from '../protocol';
import { mergePages } from '../revise/merge';
import type { SourceMap } from '../revise/sourceMap';
import type { ResultFile, Revision } from './resultFile';
import { tableFiles } from './tableFiles';

// A write costs time in step with the whole document, so quick pages are written in groups.
const WRITES = { leastGapMs: 1000, gapOverCost: 10 };
const KEPT_QUOTE = 60;
const FIGURE_NAMES = /p\d+r\d+\.png/g;

export interface Update extends Omit<Job, 'figurePath'> {
  overwrite?: boolean;
  resume?: boolean;
  /** A page is finished, and will be written soon. */
  onPage?: (page: Page) => void;
  onWritten?: () => void;
}

export function isRead(page: Page | undefined, sourceHash: string): boolean {
  return page?.sourceHash === sourceHash && !page.failure;
}

/** Parses pages into a result, which may be new. What is finished is kept, whatever ends the job. */
export async function parseInto(
  file: ResultFile,
  pipeline: Pick<Pipeline, 'parse'>,
  job: Update,
): Promise<ParseResult> {
  const { place } = file;
  const { path, options, overwrite = false } = job;
  await makeWritable(place).catch(cannotWrite(place));
  if (!overwrite) await file.exclusively(() => refuseEdited(place, basename(path), true));
  const retouched = overwrite ? [] : await keepRetouchedFigures(file);
  const current = overwrite ? undefined : await file.current();
  const earlier = new Map(current?.pages.map((page) => [page.number, page]));
  const linked = new Set(current?.text.match(FIGURE_NAMES));
  const lacksFigure = ({ regions }: Page): boolean =>
    regions.some(({ id }) => linked.has(`${id}.png`) && !existsSync(join(place.assets, `${id}.png`)));

  const [failures, notices, kept, asked, unread] = [
    [] as string[],
    new Set<string>(),
    new Set<string>(),
    new Set<number>(),
    new Set<number>(),
  ];
  let held: PageResult[] = [];
  let [pageCount, isWritten, hasSoundPage, nextWrite] = [0, false, earlier.size > 0, 0];

  const plan: Job['plan'] = (pages, source) => {
    pageCount = source.pageCount;
    for (const number of pages) asked.add(number);
    // A batch, like the command line, reads again what was read with other settings, or has lost a figure.
    const isThere = (page: Page | undefined): boolean =>
      job.rank === 'batch' && page?.settingsHash
        ? isCurrent(page, source) && !lacksFigure(page)
        : isRead(page, source.hash);
    const lacking = pages.filter((number) => !job.resume || !isThere(earlier.get(number)));
    for (const number of job.plan?.(lacking, source) ?? lacking) unread.add(number);
    return [...unread];
  };

  async function write(): Promise<void> {
    if (held.length === 0 || !hasSoundPage) return;
    const [results, start] = [held, performance.now()];
    held = [];
    const merged = await file.revise(
      (map) => {
        const merging = {
          isChosen: options.pages !== undefined,
          pageCount,
          unread: [...unread],
          pageMarkers: options.pageMarkers,
        };
        const pages = mergePages(
          map,
          results.map(({ page }) => page),
          merging,
        );
        const figures = results
          .flatMap(({ figures }) => figures)
          .flatMap(({ path, png }) => {
            const id = pages.ids.get(basename(path, '.png'));
            return id ? { path: figurePath(place, id), png } : [];
          });
        return { ...pages, figures };
      },
      { afresh: overwrite && !isWritten },
    );
    isWritten = true;
    for (const id of merged.kept) kept.add(id);
    nextWrite = performance.now() + Math.max(WRITES.leastGapMs, WRITES.gapOverCost * (performance.now() - start));
    job.onWritten?.();
  }

  let cancelled = false;
  try {
    const withFigures = options.figures === 'files' ? (id: string): string => figurePath(place, id) : undefined;
    for await (const result of pipeline.parse({ ...job, plan, figurePath: withFigures })) {
      const { page, notice } = result;
      unread.delete(page.number);
      if (notice) notices.add(notice);
      const wouldLose = page.failure && earlier.get(page.number)?.regions.some(({ markdown }) => markdown !== '');
      if (page.failure)
        failures.push(`page ${page.number}: ${page.failure}${wouldLose ? '; the earlier result is kept' : ''}`);
      if (wouldLose) continue;
      hasSoundPage ||= !page.failure;
      held.push(result);
      job.onPage?.(page);
      if (performance.now() >= nextWrite) await write();
    }
  } catch (error) {
    await write();
    if (!hasCode(error, 'cancelled') || !isWritten) throw error;
    cancelled = true;
  }
  await write();
  if (!isWritten && failures.length > 0) throw new Failure('input', failures[0]);

  const withTables = (map: SourceMap): Revision => ({ pages: map.pages, text: map.text, figures: tableFiles(map) });
  const { figures: tables = [] } = options.csv && isWritten ? await file.revise(withTables) : {};

  const map = await file.exclusively(async (last) => {
    // A logo among the furniture is linked from the JSON alone.
    const leftOut = last.pages.flatMap(({ regions }) =>
      regions.flatMap(({ leftOut, markdown }) => (leftOut ? markdown : [])),
    );
    const used = new Set([
      ...retouched,
      ...tables.map(({ path }) => path),
      ...([last.text, ...leftOut].join().match(FIGURE_NAMES) ?? []),
    ]);
    if (isWritten && last.pages.length > 0) await pruneFigures(place, (name) => used.has(name));
    return last;
  });
  return {
    markdownPath: place.markdown,
    ...countIn(map, asked),
    failures,
    notices: [...notices, ...(isWritten && place.notice ? [place.notice] : [])],
    cancelled,
    unchanged: !isWritten,
    kept: describeKept(map, kept),
  };
}

/** To change a figure's file is to correct its region, which then keeps its id and so its file. Returns the files' names. */
async function keepRetouchedFigures(file: ResultFile): Promise<string[]> {
  const names = await file.exclusively(async () => editedFigures(file.place, await readRecord(file.place.record)));
  if (names.length === 0) return names;
  const mark = (region: Region): Region =>
    names.includes(`${region.id}.png`) ? { ...region, corrected: true } : region;
  await file.revise((map) => {
    if (map.pages.length === 0)
      throw new Failure('edited', `${join(file.place.assets, names[0])} has changes that Pagefork did not write`);
    return { text: map.text, pages: map.pages.map((page) => ({ ...page, regions: page.regions.map(mark) })) };
  });
  return names;
}

function countIn(map: SourceMap, numbers: ReadonlySet<number>): Pick<ParseResult, 'pages' | 'regions' | 'flags'> {
  const pages = map.pages.filter(({ number }) => numbers.has(number));
  const sound = pages.filter(({ failure }) => !failure).flatMap(({ regions }) => regions);
  return {
    pages: pages.length,
    regions: sum(pages, ({ regions }) => regions.length),
    flags: sum(sound, (region) => map.current(region).flags.length),
  };
}

function describeKept(map: SourceMap, ids: ReadonlySet<string>): ParseResult['kept'] {
  return [...ids].flatMap((regionId) => {
    const found = map.find(regionId);
    if (!found) return [];
    const text = [...map.current(found.region).markdown.replace(/\s+/g, ' ')].slice(0, KEPT_QUOTE).join('');
    return { regionId, page: found.page.number, text };
  });
}
