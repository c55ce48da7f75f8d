import { Failure } from '../util/failure';
import { areaOf, intersection, toDisplayedBox, IDENTITY, WHOLE_PAGE } from '../core/geometry';
import type { Page, Region, RegionKind } from '../core/page';
import type { Corrected, Correction } from '../api/view';
import { figureAsset, tableAssets } from '../results/assets';
import { figureLinker } from '../results/outputPaths';
import type { Job, Pipeline } from '../pipeline/pipeline';
import type { BoxChoice } from '../pipeline/stages';
import { markChecked, putReading, regionOf, takeOther } from '../markdown/edits/corrections';
import { fitBox, type Fit } from '../markdown/edits/fitBox';
import { SourceMap } from '../markdown/edits/sourceMap';
import { freeId } from '../markdown/edits/regionIds';
import type { ResultFile, Revision } from '../results/resultFile';

type BoxCorrection = Extract<Correction, { action: 'read' | 'draw' }>;

/** `old` is the region that is read anew, and `taken` are the others that the new reading replaces. */
interface ReadingPlan extends Fit {
  page: Page;
  kind?: RegionKind;
  old?: Region;
}

/** `onReading` gets the box that is about to be read. */
export async function correct(
  file: ResultFile,
  pipeline: Pick<Pipeline, 'readBox'>,
  job: Job,
  correction: Correction,
  onReading: (choice: BoxChoice, oldId?: string) => void,
): Promise<Corrected> {
  if (correction.action === 'undo') return { changed: await file.undoCorrection() };
  if (correction.action === 'check')
    return apply(file, job, correction.regionId, (map) => markChecked(map, correction.regionId, correction.flag));
  if (correction.action === 'takeOther')
    return apply(file, job, correction.regionId, (map) => takeOther(map, correction.regionId, correction.flag));

  const start = await file.current();
  const plan = planReading(start, correction);
  const { page, box, kind, old, taken } = plan;
  const replaced = old ? [old, ...taken] : taken;
  const edited = replaced.map((region) => start.current(region)).filter(({ reader }) => reader === 'user');
  if (edited.length > 0 && !correction.replacesEdits)
    return { changed: false, editsAtStake: edited.map(({ markdown }) => markdown) };
  // A figure gets a new id, since its file is named by its id, and Undo needs the old file.
  const choice = { page: page.number, id: old && (kind ?? old.kind) !== 'figure' ? old.id : freeId(page), box, kind };
  onReading(choice, old?.id);

  // A region of the PDF's own text would only come out the same, so it is read from its pixels.
  const needsOcr = old?.reader === 'text-layer' && !correction.box && !correction.kind && kind !== 'figure';
  const options = needsOcr ? { ...job.options, ocr: 'always' as const } : job.options;
  const figurePath = figureLinker(file.paths, options);
  const { region, figures } = await pipeline.readBox({ ...job, options, figurePath }, choice);
  if (region.markdown === '' && region.kind !== 'figure')
    throw new Failure('input', 'nothing could be read in this box');
  const assets = figures.map(figureAsset);
  return apply(file, job, region.id, (map) => ({ ...placeReading(map, start, plan, region), assets }));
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

/** Puts the region into `map`, which may have changed since the reading was planned on `start`. */
function placeReading(map: SourceMap, start: SourceMap, { page, old, taken }: ReadingPlan, region: Region): Revision {
  const unchanged = (before: Region): Region => {
    const now = regionOf(map, before.id).region;
    if (map.current(now).markdown !== start.current(before).markdown)
      throw new Failure('input', 'the region was changed while it was being read, and is left as it is');
    return now;
  };
  const oldNow = old && unchanged(old);
  const takenNow = taken.map(unchanged);
  const pageNow = map.pages.find(({ number }) => number === page.number);
  const isIdTaken = region.id !== old?.id && map.find(region.id) !== undefined;
  if (!pageNow || (isIdTaken && region.kind === 'figure'))
    throw new Failure('input', 'the page was changed while the box was being read; try again');
  return putReading(map, pageNow, { ...region, id: isIdTaken ? freeId(pageNow) : region.id }, oldNow, takenNow);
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
  if (chosen || taken.length !== 1) return { page, box, taken, old: chosen, kind: correction.kind ?? chosen?.kind };
  // A box that was drawn inside a region gives no reason to take that for another kind of thing.
  const isInside = box.join() === taken[0].box.join();
  return { page, box, taken: [], old: taken[0], kind: correction.kind ?? (isInside ? taken[0].kind : undefined) };
}
