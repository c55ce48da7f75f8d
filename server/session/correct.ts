import { Failure } from '../api/failure';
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

/** `onReading` gets the box that is about to be read. */
export async function correct(
  file: ResultFile,
  pipeline: Pick<Pipeline, 'readBox'>,
  job: Job,
  correction: Correction,
  onReading: (choice: BoxChoice, oldId?: string) => void,
): Promise<Corrected> {
  const withTables = (revision: Revision): Revision =>
    job.options.csv
      ? { ...revision, assets: [...(revision.assets ?? []), ...tableAssets(new SourceMap(revision))] }
      : revision;

  async function apply(regionId: string, change: (map: SourceMap) => Revision): Promise<Corrected> {
    const { text, before } = await file.revise((map) => ({ ...withTables(change(map)), before: map.text }), {
      isCorrection: true,
    });
    return { regionId, changed: text !== before };
  }

  if (correction.action === 'undo') return { changed: await file.undoCorrection() };
  if (correction.action === 'check')
    return apply(correction.regionId, (map) => markChecked(map, correction.regionId, correction.flag));
  if (correction.action === 'takeOther')
    return apply(correction.regionId, (map) => takeOther(map, correction.regionId, correction.flag));

  const start = await file.current();
  const { page, box, kind, old, taken } = planReading(start, correction);
  const replaced = old ? [old, ...taken] : taken;
  const edited = replaced.map((region) => start.current(region)).filter(({ reader }) => reader === 'user');
  if (edited.length > 0 && !correction.replacesEdits)
    return { changed: false, editsAtStake: edited.map(({ markdown }) => markdown) };
  // A figure's file is named by its id, and Undo needs the old one.
  const isFigure = kind === 'figure' || (!kind && old?.kind === 'figure');
  const choice = { page: page.number, id: old && !isFigure ? old.id : freeId(page), box, kind };
  onReading(choice, old?.id);

  // The PDF's own text would only come out the same.
  const isAgain = old?.reader === 'text-layer' && !correction.box && !correction.kind && kind !== 'figure';
  const { region, figures } = await pipeline.readBox(
    {
      ...job,
      options: isAgain ? { ...job.options, ocr: 'always' } : job.options,
      figurePath: figureLinker(file.paths, job.options),
    },
    choice,
  );
  if (region.markdown === '' && region.kind !== 'figure')
    throw new Failure('input', 'nothing could be read in this box');

  return apply(region.id, (map) => {
    const asNow = (before: Region): Region => {
      const now = regionOf(map, before.id).region;
      if (map.current(now).markdown !== start.current(before).markdown)
        throw new Failure('input', 'the region was changed while it was being read, and is left as it is');
      return now;
    };
    const [now, takenNow] = [old && asNow(old), taken.map(asNow)];
    const samePage = map.pages.find(({ number }) => number === page.number);
    if (!samePage || (region.id !== old?.id && region.kind === 'figure' && map.find(region.id)))
      throw new Failure('input', 'the page was changed while the box was being read; try again');
    const id = region.id !== old?.id && map.find(region.id) ? freeId(samePage) : region.id;
    return { ...putReading(map, samePage, { ...region, id }, now, takenNow), assets: figures.map(figureAsset) };
  });
}

/** `old` is the region that is read anew, and `taken` are the others that go. A box over one region alone reads that one anew. */
function planReading(
  map: SourceMap,
  correction: Extract<Correction, { action: 'read' | 'draw' }>,
): Fit & { page: Page; kind?: RegionKind; old?: Region } {
  const { page, region: own } =
    correction.action === 'read'
      ? regionOf(map, correction.regionId)
      : { page: map.pages.find(({ number }) => number === correction.page), region: undefined };
  if (!page) throw new Failure('usage', 'this page is not parsed yet');
  const drawn = toDisplayedBox(IDENTITY, intersection(correction.box ?? own!.box, WHOLE_PAGE));
  if (!(areaOf(drawn) > 0)) throw new Failure('usage', 'the box is not on the page');
  const { box, taken } = fitBox(map, page, drawn, own);
  if (own || taken.length !== 1) return { page, box, taken, old: own, kind: correction.kind ?? own?.kind };
  // A box that was drawn inside a region gives no reason to take that for another kind of thing.
  const isInside = box.join() === taken[0].box.join();
  return { page, box, taken: [], old: taken[0], kind: correction.kind ?? (isInside ? taken[0].kind : undefined) };
}
