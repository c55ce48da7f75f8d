import { basename, join } from 'node:path';
import { sum } from '../document/collections';
import { Failure, hasCode } from '../document/failure';
import type { Page, Region } from '../document/page';
import { editedFigures, refuseEdited } from '../pipeline/outputs/edits';
import { cannotWrite, makeWritable, pruneFigures } from '../pipeline/outputs/folder';
import { figurePath } from '../pipeline/outputs/place';
import { readRecord } from '../pipeline/outputs/record';
import type { Job, Pipeline } from '../pipeline/pipeline';
import type { PageResult } from '../pipeline/stages';
import type { ParseResult } from '../protocol';
import { mergePages } from '../revise/merge';
import type { SourceMap } from '../revise/sourceMap';
import type { ResultFile } from './resultFile';

// A write costs time in step with the whole document, so quick pages are written in groups.
const WRITES = { leastGapMs: 1000, gapOverCost: 10 };
const KEPT_QUOTE = 60;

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
  const earlier = new Map(overwrite ? [] : (await file.current()).pages.map((page) => [page.number, page]));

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
    const lacking = pages.filter((number) => !job.resume || !isRead(earlier.get(number), source.hash));
    for (const number of job.plan?.(lacking, source) ?? lacking) unread.add(number);
    return [...unread];
  };

  async function write(): Promise<void> {
    if (held.length === 0 || !hasSoundPage) return;
    const [results, start] = [held, performance.now()];
    held = [];
    const merged = await file.revise(
      (map) => {
        const merging = { isChosen: options.pages !== undefined, pageCount, unread: [...unread] };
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

  const map = await file.exclusively(async (last) => {
    const used = new Set([...retouched, ...(last.text.match(/p\d+r\d+\.png/g) ?? [])]);
    if (isWritten && last.pages.length > 0) await pruneFigures(place, (name) => used.has(name));
    return last;
  });
  return {
    markdownPath: place.markdown,
    ...countIn(map, asked),
    failures,
    notices: [...notices],
    cancelled,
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
