import { Failure } from '../util/failure';
import { areaOf, intersection, toDisplayedBox, IDENTITY, WHOLE_PAGE } from '../core/geometry';
import type { Page, Region, RegionKind } from '../core/page';
import type { Corrected, Correction } from '../api/view';
import { figureAsset, tableAssets } from '../results/assets';
import { figureLinker } from '../results/outputPaths';
import type { Job, Pipeline } from '../pipeline/pipeline';
import type { BoxChoice } from '../pipeline/readBox';
import { putReading, regionOf } from '../markdown/edits/corrections';
import { fitBox, type Fit } from '../markdown/edits/fitBox';
import { isProse } from '../markdown/edits/repairs/body';
import { asKind } from '../markdown/edits/repairs/setKind';
import { SourceMap } from '../markdown/edits/sourceMap';
import { freeId, freeSerial } from '../markdown/edits/regionIds';
import type { ResultFile, Revision } from '../results/resultFile';
import { changeFor, readingFor, type BoxCorrection } from './repair';

export type PageReader = Pick<Pipeline, 'readBox' | 'printedPage'>;

type OnReading = (choice: BoxChoice, oldId?: string) => void;

/** `old` is the region that is read anew, and `taken` are the others that the new reading replaces. */
interface ReadingPlan extends Fit {
  page: Page;
  kind?: RegionKind;
  level?: number;
  old?: Region;
}

/** `onReading` gets the box that is about to be read. */
export async function correct(
  file: ResultFile,
  pipeline: PageReader,
  job: Job,
  correction: Correction,
  onReading: OnReading,
): Promise<Corrected> {
  if (correction.action === 'undo' || correction.action === 'redo')
    return { changed: await file.step(correction.action, (map) => (job.options.csv ? tableAssets(map) : [])) };
  const start = await file.current();
  if (correction.action === 'read' || correction.action === 'draw')
    return readBox(file, pipeline, job, start, correction, onReading);
  const reading = readingFor(start, correction);
  if (reading) return readBox(file, pipeline, job, start, reading, onReading);
  const { regionId, change } = await changeFor(start, correction, async (page) => ({
    printed: await pipeline.printedPage(job, page),
    isHtml: job.options.tables === 'html',
  }));
  return apply(file, job, regionId, change);
}

async function readBox(
  file: ResultFile,
  pipeline: PageReader,
  job: Job,
  start: SourceMap,
  correction: BoxCorrection,
  onReading: OnReading,
): Promise<Corrected> {
  const plan = planReading(start, correction);
  const { page, box, kind, old, taken } = plan;
  const replaced = old ? [old, ...taken] : taken;
  const edited = replaced.map((region) => start.current(region)).filter(({ reader }) => reader === 'user');
  if (edited.length > 0 && !correction.replacesEdits)
    return { changed: false, editsAtStake: edited.map(({ markdown }) => markdown) };
  // A figure gets a new id, since its file is named by its id, and Undo needs the old file.
  const choice = {
    page: page.number,
    id: old && (kind ?? old.kind) !== 'figure' ? old.id : freeId(page),
    freeSerial: freeSerial(page),
    box,
    kind,
  };
  onReading(choice, old?.id);

  // A region of the PDF's own text would only come out the same, so it is read from its pixels.
  const needsOcr = old?.reader === 'text-layer' && !correction.box && !correction.kind && kind !== 'figure';
  const options = needsOcr ? { ...job.options, ocr: 'always' as const } : job.options;
  const figurePath = figureLinker(file.paths, options);
  const { regions, figures } = await pipeline.readBox({ ...job, options, figurePath }, choice);
  if (regions.every((region) => region.markdown === '' && region.kind !== 'figure'))
    throw new Failure('input', 'nothing could be read in this box');
  const assets = figures.map(figureAsset);
  return apply(file, job, regions[0].id, (map) => ({ ...placeReading(map, start, plan, regions), assets }));
}

async function apply(
  file: ResultFile,
  job: Job,
  regionId: string,
  change: (map: SourceMap) => Revision,
): Promise<Corrected> {
  const revise = (map: SourceMap): Revision & Corrected => {
    const { assets = [], ...snapshot } = change(map);
    const tables = job.options.csv ? tableAssets(new SourceMap(snapshot)) : [];
    return { ...snapshot, assets: [...assets, ...tables], changed: snapshot.text !== map.text };
  };
  return { regionId, changed: (await file.revise(revise, { isCorrection: true })).changed };
}

/** Puts the regions into `map`, which may have changed since the reading was planned on `start`. */
function placeReading(
  map: SourceMap,
  start: SourceMap,
  { page, old, taken, level }: ReadingPlan,
  read: Region[],
): Revision {
  const unchanged = (before: Region): Region => {
    const now = regionOf(map, before.id).region;
    if (map.current(now).markdown !== start.current(before).markdown)
      throw new Failure('input', 'the region was changed while it was being read, and is left as it is');
    return now;
  };
  const oldNow = old && unchanged(old);
  const takenNow = taken.map(unchanged);
  const pageNow = map.pages.find(({ number }) => number === page.number);
  const [first] = read;
  const isIdTaken = read.some(({ id }) => id !== old?.id && map.find(id) !== undefined);
  if (!pageNow || (isIdTaken && (read.length > 1 || first.kind === 'figure')))
    throw new Failure('input', 'the page was changed while the box was being read; try again');
  const one = {
    ...(level && isProse(first.kind) ? asKind(first, pageNow, first.kind, level) : first),
    id: isIdTaken ? freeId(pageNow) : first.id,
  };
  return putReading(map, pageNow, read.with(0, one), oldNow, takenNow);
}

/** A box that is drawn over one region alone reads that region anew. */
function planReading(map: SourceMap, correction: BoxCorrection): ReadingPlan {
  const { page, region: chosen } =
    correction.action === 'read'
      ? regionOf(map, correction.regionId)
      : { page: map.pages.find(({ number }) => number === correction.page), region: undefined };
  if (!page) throw new Failure('usage', 'this page is not parsed yet');
  const drawn = toDisplayedBox(IDENTITY, intersection(correction.box ?? chosen!.box, WHOLE_PAGE));
  if (!(areaOf(drawn) > 0)) throw new Failure('usage', 'the box is not on the page');
  const { box, taken } = fitBox(map, page, drawn, chosen);
  const level = correction.action === 'read' ? correction.level : undefined;
  if (chosen || taken.length !== 1)
    return { page, box, taken, old: chosen, kind: correction.kind ?? chosen?.kind, level };
  // A box that was drawn inside a region gives no reason to take that for another kind of thing.
  const isInside = box.join() === taken[0].box.join();
  return { page, box, taken: [], old: taken[0], kind: correction.kind ?? (isInside ? taken[0].kind : undefined) };
}
