import { basename } from 'node:path';
import { isInRanges } from '../api/pageRanges';
import type { ParseResult } from '../api/protocol';
import type { Page } from '../core/page';
import { isCurrent, isReadFrom, type Origin, type PageResult } from '../core/pageResult';
import { discardEdits } from '../markdown/edits/discardEdits';
import { mergePages } from '../markdown/edits/merge';
import type { SourceMap } from '../markdown/edits/sourceMap';
import { choiceOf, type AnnotationChoice } from './annotations';
import { keepEditedAssets, lostFigureTest, pruneAssets, renewTables } from './assets';
import { foreignChanges, refuseEdited } from './conflicts';
import { assetNames, prepareFolderOf } from './folder';
import { discardUnusedJournal } from './journal';
import type { OutputPaths } from './outputPaths';
import { unreadPages } from './partial';
import { readRawText } from './rawText';
import type { ResultFile, Revision } from './resultFile';
import { Tally } from './tally';
import type { JobState, Pace, ResultWriter, WriteRequest } from './writer';

// A region that was kept is named to the user by this many of its first characters.
const QUOTE_CHARACTERS = 60;

export interface MergeRequest extends WriteRequest {
  /**
   * Which stored pages are not read again: those that came from the same content, or only those that also have the same
   * settings and all their files. By default, every page is read.
   */
  reuse?: 'sameSource' | 'sameSettings';
}

/** Merges pages into a result, which may be new. The other pages and the user's work stay. It holds the result in memory. */
export class MergingWriter implements ResultWriter {
  readonly pace: Pace = { firstGapMs: 0, leastGapMs: 1000, gapOverCost: 10 };
  readonly paths: OutputPaths;
  /** The hash of the source's content, once the job has begun. */
  sourceHash = '';
  readonly #file: ResultFile;
  readonly #request: MergeRequest;
  /** The stored pages that the job does not ask for. */
  readonly #otherPages: Page[];
  /** The job gives up the whole of the earlier result. */
  readonly #replacesAll: boolean;
  /** The stored pages that the job builds on, by their numbers. */
  readonly #earlier: Map<number, Page>;
  /** The pages whose edits were given up so far, if the job overwrites only a part of the result. */
  readonly #overwritten: Set<number> | undefined;
  /** The ids of the regions that stay as the user made them. */
  readonly #keptIds = new Set<string>();
  #isComplete: (page: Page) => boolean = () => true;
  #withCsv = false;
  #wanted = new Set<number>();
  #pageCount = 0;
  #uncommitted: PageResult[] = [];
  #isWritten = false;

  private constructor(file: ResultFile, request: MergeRequest, stored: SourceMap) {
    this.paths = file.paths;
    this.#file = file;
    this.#request = request;
    this.#otherPages = stored.pages.filter(({ number }) => !this.#isAsked(number));
    this.#replacesAll = request.overwrite === true && this.#otherPages.length === 0;
    this.#earlier = new Map(this.#replacesAll ? [] : stored.pages.map((page) => [page.number, page]));
    this.#overwritten = request.overwrite && !this.#replacesAll ? new Set() : undefined;
  }

  static async open(file: ResultFile, request: MergeRequest): Promise<MergingWriter> {
    await prepareFolderOf(file.paths.markdown);
    const stored = await file.exclusively(async (map) => {
      if (!request.overwrite) await refuseEdited(file.paths, basename(request.path), true);
      return map;
    });
    const writer = new MergingWriter(file, request, stored);
    await writer.#load(stored);
    return writer;
  }

  begin(wanted: number[], source: Origin & { pageCount: number }): number[] {
    this.#wanted = new Set(wanted);
    this.#pageCount = source.pageCount;
    this.sourceHash = source.hash;
    return wanted.filter((number) => !this.#isReusable(this.#earlier.get(number), source));
  }

  protects(number: number): 'skip' | undefined {
    return this.#earlier.get(number)?.regions.some(({ markdown }) => markdown !== '') ? 'skip' : undefined;
  }

  append(result: PageResult): void {
    this.#uncommitted.push(result);
  }

  async commit(state: JobState, pending: number[]): Promise<boolean> {
    // Pages that failed do not start a new result by themselves.
    const hasResult = this.#isWritten || this.#earlier.size > 0;
    const isDue = this.#uncommitted.some(({ page }) => hasResult || !page.failure);
    if (isDue) await this.#write(this.#uncommitted.splice(0), pending);
    if (state === 'running' || state === 'failed') return isDue;

    // The tables are renewed even if no page was read, since a kill may have come between the last page and its tables.
    if (this.#withCsv && (this.#isWritten || state === 'finished')) await renewTables(this.#file, this.#overwritten);
    if (!this.#isWritten) return false;
    await pruneAssets(this.#file, this.#keepsEdits, this.#isAsked, this.#withCsv);
    // This job has done the work of any interrupted run, whose hidden copy of the pages would otherwise stay for ever.
    const coversAllPages = this.#otherPages.length === 0 || this.#earlier.size < this.#pageCount;
    if (state === 'finished' && coversAllPages && !this.#file.record?.partial) await discardUnusedJournal(this.paths);
    return isDue;
  }

  /** Describes the wanted pages as the user has them, and names the regions in which the user's work was kept. */
  report(map: SourceMap): { tally: Tally; kept: ParseResult['kept'] } {
    const tally = new Tally();
    for (const page of map.pages.filter(({ number }) => this.#wanted.has(number)))
      tally.add({ ...page, regions: page.regions.map((region) => map.current(region)) });
    const kept = [...this.#keptIds].flatMap((regionId) => {
      const found = map.find(regionId);
      if (!found) return [];
      const characters = [...map.current(found.region).markdown.replace(/\s+/g, ' ')];
      return { regionId, page: found.page.number, text: characters.slice(0, QUOTE_CHARACTERS).join('') };
    });
    return { tally, kept };
  }

  readonly #isAsked = (page: number): boolean => isInRanges(this.#request.options.pages, page);
  readonly #keepsEdits = (page: number): boolean =>
    !this.#replacesAll && !(this.#request.overwrite && this.#isAsked(page));

  async #load(stored: SourceMap): Promise<void> {
    if (!this.#replacesAll) await keepEditedAssets(this.#file, this.#keepsEdits);
    this.#isComplete = await completenessTest(this.#file, stored, this.#request);
    // The pages that are left alone keep their CSV files, whatever this job's options are.
    const assets = this.#otherPages.length > 0 ? await assetNames(this.paths) : [];
    this.#withCsv = this.#request.options.csv || assets.some((name) => name.endsWith('.csv'));
  }

  #isReusable(page: Page | undefined, source: Origin): boolean {
    const { reuse } = this.#request;
    if (!page || !reuse) return false;
    return reuse === 'sameSource' ? isReadFrom(page, source.hash) : isCurrent(page, source) && this.#isComplete(page);
  }

  async #write(results: readonly PageResult[], pending: number[]): Promise<void> {
    for (const { page } of results) this.#overwritten?.add(page.number);
    const revising = { replacesAll: this.#replacesAll && !this.#isWritten, overwritten: this.#overwritten };
    const { kept } = await this.#file.revise((map) => this.#merge(map, results, pending), revising);
    for (const id of kept) this.#keptIds.add(id);
    this.#isWritten = true;
  }

  #merge(map: SourceMap, results: readonly PageResult[], pending: number[]): Revision & { kept: string[] } {
    const { options, withRaw, sourcePath } = this.#request;
    const pageCount = this.#pageCount;
    const fresh = results.map(({ page }) => page);
    // The pages that are left alone keep their markers, whatever this job's options are.
    const pageMarkers = options.pageMarkers || this.#otherPages.some(({ marker }) => marker);
    const base = this.#overwritten ? discardEdits(map, new Set(fresh.map(({ number }) => number)), pageMarkers) : map;
    const unread = [...new Set([...pending, ...unreadPages(pageCount, [...map.pages, ...fresh])])];
    const isChosen = options.pages !== undefined;
    const merged = mergePages(base, fresh, { isChosen, pageCount, unread, pending, pageMarkers });
    // A figure is named after its region, which the merge may have dropped or given another id.
    const assets = results
      .flatMap(({ figures }) => figures)
      .flatMap(({ path, png }) => {
        const id = merged.ids.get(basename(path, '.png'));
        return id ? { name: `${id}.png`, content: png } : [];
      });
    const raw = withRaw ? new Map(results.map((result) => [result.page.number, result.raw])) : undefined;
    return { ...merged, assets, pageCount, raw, sourcePath, annotate: this.#annotationChoice() };
  }

  /** The pages that are left alone keep their annotations, whatever this job's options are. */
  #annotationChoice(): AnnotationChoice {
    const { flags, frontMatter } = this.#request.options;
    const earlier = choiceOf(this.#otherPages.length > 0 ? this.#file.record?.annotations : undefined);
    return { flags: flags === 'inline' ? flags : earlier.flags, frontMatter: frontMatter || earlier.frontMatter };
  }
}

/** Returns a test of whether a stored page has all that the job would write for it. */
async function completenessTest(
  file: ResultFile,
  map: SourceMap,
  request: WriteRequest,
): Promise<(page: Page) => boolean> {
  const raw = request.withRaw ? await file.exclusively(() => readRawText(file.paths, file.record)) : undefined;
  if (raw?.isEdited && !request.overwrite) throw foreignChanges(file.paths.raw);
  const hasLostFigure = lostFigureTest(file, map);
  // Choosing a page is the way to get it back once all its text is deleted.
  const withText = new Set(map.segments.flatMap(({ region, page }) => (region ? page : [])));
  const isDeleted = ({ number, regions }: Page): boolean =>
    request.options.pages !== undefined && !withText.has(number) && regions.some(({ leftOut }) => !leftOut);
  return (page) => !hasLostFigure(page) && !isDeleted(page) && (raw?.pages.has(page.number) ?? true);
}
