// Reads a box that the user drew, or the box of a region that is read again.
import { analysisOfBox } from '../analysis/drawnBox';
import type { Block } from '../core/block';
import { displayedBox } from '../core/frame';
import type { PageBox } from '../core/geometry';
import type { Region, RegionKind } from '../core/page';
import type { Figure } from '../core/pageResult';
import { composePage, composeRegions } from '../markdown/page';
import { Failure } from '../util/failure';
import { adjudicate } from '../verify/adjudicate';
import { boxCandidate } from '../verify/candidates';
import type { AnalysedPage } from '../workers/inputProcess';
import { withFlagBoxes } from './flagBoxes';
import { readCandidate, readPage, type ModelOnPage } from './readPage';
import { composing, cutFigures, studyBox, type Attempt, type PageJob } from './stages';

/** Without `kind`, the box is laid out, and may give several regions. */
export interface BoxChoice {
  page: number;
  /** The id of the region, if the box gives only one. */
  id: string;
  /** The ids of several regions count on from this number. */
  freeSerial: number;
  box: PageBox;
  kind?: RegionKind;
}

export interface BoxReading {
  regions: Region[];
  figures: Figure[];
}

export async function parseBox(job: PageJob, choice: BoxChoice, attempt: Attempt): Promise<BoxReading> {
  const { page, box, kind } = choice;
  const regions = await studyBox(job, page, box, attempt, async (analysed, model) => {
    const several = kind ? undefined : await readLaidOut(job, choice, analysed, model);
    return withFlagBoxes(several ?? [await readAsOne(job, choice, analysed, model)], [analysed]);
  });
  return { regions, figures: await cutFigures(job, page, regions, attempt) };
}

async function readAsOne(
  { options, figurePath }: PageJob,
  { page, id, box, kind }: BoxChoice,
  { analysis, isOverlong }: AnalysedPage,
  model: ModelOnPage,
): Promise<Region> {
  const candidate = boxCandidate(analysis, box, kind);
  if (!candidate) throw new Failure('input', 'there is nothing in this box');
  // A region may run the length of a long page, where the model would not see its letters.
  const block: Block = isOverlong
    ? adjudicate(candidate, analysis.primitives, model.profile)
    : await readCandidate(candidate, analysis.primitives, model);
  const [read] = composeRegions([{ ...block, box }], {
    ...composing(options, page),
    figurePath: figurePath && (() => figurePath(id)),
  });
  return { ...read, id };
}

/** It gives nothing where the box holds a single region. */
async function readLaidOut(
  { options, figurePath }: PageJob,
  { page, box, freeSerial }: BoxChoice,
  { analysis: whole, isOverlong }: AnalysedPage,
  model: ModelOnPage,
): Promise<Region[] | undefined> {
  const analysis = analysisOfBox(whole, box);
  if (analysis.blocks.length <= 1) return undefined;
  const read = await readPage(analysis, isOverlong || options.effort === 'fast' ? 'fast' : 'balanced', model);
  const blocks = read.blocks.map((block) => ({ ...block, box: displayedBox(analysis, block.box) }));
  const renumbered = (id: string): string => id.replace(/\d+$/, (serial) => String(freeSerial + Number(serial) - 1));
  const { regions } = composePage(
    [{ blocks, analysis }],
    {},
    {
      ...composing(options, page),
      figurePath: figurePath && ((id) => figurePath(renumbered(id))),
    },
  );
  // A box is no document, so a heading in it is neither its title nor one that heads nothing.
  return regions.map((region) => ({ ...region, id: renumbered(region.id), kind: region.content!.kind }));
}
