import { basename } from 'node:path';
import { sum } from '../util/collections';
import { Failure, hasCode } from '../api/failure';
import type { Page } from '../core/page';
import { isInRanges } from '../api/pageRanges';
import { ModelLack } from '../pipeline/modelLack';
import { isCurrent } from '../core/pageResult';
import { refuseEdited } from '../results/conflicts';
import { cannotWrite, makeWritable } from '../results/folder';
import { unreadPages } from '../results/partial';
import { figurePath } from '../results/outputPaths';
import { readRawText } from '../results/rawText';
import type { Job, Pipeline } from '../pipeline/pipeline';
import type { PageResult } from '../core/pageResult';
import type { ParseResult } from '../api/protocol';
import { discardEdits } from '../markdown/edits/discardEdits';
import { mergePages } from '../markdown/edits/merge';
import type { SourceMap } from '../markdown/edits/sourceMap';
import { hasTableFiles, keepRetouchedFigures, lostFigureTest, pruneAssets, renewTables } from '../results/assets';
import type { ResultFile } from '../results/resultFile';

// A write costs time in step with the whole document, so quick pages are written in groups.
const WRITES = { leastGapMs: 1000, gapOverCost: 10 };
const KEPT_QUOTE = 60;

export interface Update extends Omit<Job, 'figurePath'> {
  /** Gives up the user's edits. With chosen pages, only theirs. */
  overwrite?: boolean;
  withRaw?: boolean;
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
  const { paths } = file;
  const { path, options, overwrite = false } = job;
  await makeWritable(paths).catch(cannotWrite(paths));
  const stored = await file.exclusively(async (map) => {
    if (!overwrite) await refuseEdited(paths, basename(path), true);
    return map;
  });
  const isAsked = (page: number): boolean => isInRanges(options.pages, page);
  const isChosen = options.pages !== undefined;
  const others = stored.pages.filter(({ number }) => !isAsked(number));
  const afresh = overwrite && others.length === 0;
  const retouched = afresh ? [] : await keepRetouchedFigures(file, (page) => !(overwrite && isAsked(page)));
  const earlier = new Map(afresh ? [] : stored.pages.map((page) => [page.number, page]));
  const isComplete = await completenessTest(file, stored, job);
  // The pages that are left alone keep their markers and their CSV files, whatever this job's options are.
  const pageMarkers = options.pageMarkers || others.some(({ marker }) => marker);
  const withCsv = options.csv || (others.length > 0 && (await hasTableFiles(file)));
  const overwritten = overwrite && !afresh ? new Set<number>() : undefined;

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
    // A batch, like the command line, reads again what was read with other settings, or has lost a part.
    const isThere = (page: Page | undefined): boolean =>
      job.rank === 'batch' && page?.settingsHash
        ? isCurrent(page, source) && isComplete(page)
        : isRead(page, source.hash);
    const lacking = pages.filter((number) => !job.resume || !isThere(earlier.get(number)));
    for (const number of job.plan?.(lacking, source) ?? lacking) unread.add(number);
    return [...unread];
  };

  async function write(): Promise<void> {
    if (held.length === 0 || !hasSoundPage) return;
    const [results, start] = [held, performance.now()];
    held = [];
    const fresh = results.map(({ page }) => page);
    const numbers = fresh.map(({ number }) => number);
    for (const number of numbers) overwritten?.add(number);
    const raw = job.withRaw ? new Map(results.map(({ page, raw }) => [page.number, raw])) : undefined;
    const merged = await file.revise(
      (map) => {
        const lacking = new Set([...unread, ...unreadPages(pageCount, [...map.pages, ...fresh])]);
        const merging = { isChosen, pageCount, unread: [...lacking], pending: [...unread], pageMarkers };
        const pages = mergePages(overwritten ? discardEdits(map, new Set(numbers), pageMarkers) : map, fresh, merging);
        const figures = results
          .flatMap(({ figures }) => figures)
          .flatMap(({ path, png }) => {
            const id = pages.ids.get(basename(path, '.png'));
            return id ? { path: figurePath(paths, id), png } : [];
          });
        return { ...pages, figures, pageCount, raw };
      },
      { afresh: afresh && !isWritten, overwritten },
    );
    isWritten = true;
    for (const id of merged.kept) kept.add(id);
    nextWrite = performance.now() + Math.max(WRITES.leastGapMs, WRITES.gapOverCost * (performance.now() - start));
    job.onWritten?.();
  }

  let ending: Failure | undefined;
  try {
    const withFigures = options.figures === 'files' ? (id: string): string => figurePath(paths, id) : undefined;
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
    if (!(hasCode(error, 'cancelled') || error instanceof ModelLack) || !isWritten) throw error;
    ending = error;
  }
  await write();
  if (!isWritten && failures.length > 0) throw new Failure('input', failures[0]);

  // Also where no page was read, since a kill may have come between the last page and its tables.
  if (withCsv) await renewTables(file, overwritten);
  if (isWritten) await pruneAssets(file, retouched, isAsked, withCsv);
  if (ending instanceof ModelLack) throw ending;

  const map = await file.current();
  return {
    markdownPath: paths.markdown,
    ...countIn(map, asked),
    failures,
    notices: [...notices, ...(isWritten && paths.notice ? [paths.notice] : [])],
    cancelled: ending !== undefined,
    unchanged: !isWritten,
    kept: describeKept(map, kept),
  };
}

/** Tells whether a stored page has all that the job would write for it. */
async function completenessTest(file: ResultFile, map: SourceMap, job: Update): Promise<(page: Page) => boolean> {
  const raw = job.withRaw ? await file.exclusively(() => readRawText(file.paths, file.record)) : undefined;
  if (raw?.isEdited && !job.overwrite)
    throw new Failure('edited', `${file.paths.raw} has changes that Pagefork did not write`);
  const hasLostFigure = lostFigureTest(file, map);
  // To choose a page is the way to get it back once all its text is deleted.
  const withText = new Set(map.pieces.flatMap(({ region, page }) => (region ? page : [])));
  const isDeleted = ({ number, regions }: Page): boolean =>
    job.options.pages !== undefined && !withText.has(number) && regions.some(({ leftOut }) => !leftOut);
  return (page) => !hasLostFigure(page) && !isDeleted(page) && (raw?.pages.has(page.number) ?? true);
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
