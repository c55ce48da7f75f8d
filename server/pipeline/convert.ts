import { existsSync } from 'node:fs';
import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Failure, hasCode } from '../document/failure';
import { writeAtomically } from '../files';
import { refuseEdited } from './outputs/edits';
import { cannotWrite, makeWritable, pruneFigures } from './outputs/folder';
import { figurePath, type Place } from './outputs/place';
import { formatRecord, readRecord } from './outputs/record';
import { Transcript } from './outputs/transcript';
import { inTurn } from './outputs/turn';
import type { Job, Pipeline } from './pipeline';
import type { PageResult } from './stages';

export interface Conversion extends Omit<Job, 'figurePath'> {
  place: Place;
  overwrite: boolean;
  withRaw?: boolean;
}

/**
 * Parses a file into its outputs. Earlier outputs stay as they are until the last page is read.
 * A cancel keeps the finished pages where there is nothing to replace, and throws otherwise.
 */
export async function convert(
  pipeline: Pipeline,
  job: Conversion,
): Promise<{ transcript: Transcript; cancelled: boolean }> {
  const { place, options } = job;
  await checkPlace(job).catch(cannotWrite(place));

  const transcript = new Transcript(job.path);
  const staging = await mkdtemp(join(tmpdir(), 'pagefork-figures-'));
  let cancelled = false;
  try {
    try {
      const pages = pipeline.parse({
        ...job,
        figurePath: options.figures === 'files' ? (id) => figurePath(place, id) : undefined,
      });
      for await (const result of pages) {
        if (result.page.failure && !job.overwrite) await refuseLoss(place, result);
        transcript.add(result);
        for (const { path, png } of result.figures) await writeFile(join(staging, basename(path)), png);
      }
    } catch (error) {
      if (!hasCode(error, 'cancelled') || transcript.pages.length === 0 || existsSync(place.markdown)) throw error;
      cancelled = true;
      transcript.markCancelled();
    }
    if (transcript.failures.length === transcript.pages.length) throw new Failure('input', transcript.failures[0]);
    await inTurn(place, () => commit(job, transcript, staging)).catch(cannotWrite(place));
    return { transcript, cancelled };
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

/** Fails before the work, and not after it. */
async function checkPlace({ path, place, overwrite }: Conversion): Promise<void> {
  await makeWritable(place);
  if (!overwrite) await refuseEdited(place, basename(path));
}

/** A page that fails now must not wipe out an earlier reading of it. */
async function refuseLoss(place: Place, { page }: PageResult): Promise<void> {
  const earlier = (await readRecord(place.record))?.pages.find(({ number }) => number === page.number);
  if (earlier?.regions.some(({ markdown }) => markdown !== '')) {
    throw new Failure('input', `page ${page.number}: ${page.failure}; the earlier result is kept`);
  }
}

async function commit(job: Conversion, transcript: Transcript, staging: string): Promise<void> {
  const { place, withRaw } = job;
  // Again, since someone may have typed during the parse.
  await checkPlace(job);
  const figures = await readdir(staging);
  for (const name of figures) await writeAtomically(join(place.assets, name), await readFile(join(staging, name)));
  await writeAtomically(place.markdown, transcript.markdown);
  await (withRaw ? writeAtomically(place.raw, transcript.raw) : rm(place.raw, { force: true }));
  await writeAtomically(place.record, formatRecord(transcript.record({ withRaw })));

  await pruneFigures(place, (name) => figures.includes(name));
}
