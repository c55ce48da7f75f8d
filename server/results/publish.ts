import { appendFile, readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { ComposeOptions } from '../api/options';
import { temporaryPath, unlessMissing } from '../util/files';
import type { PageResult } from '../pipeline/stages';
import { inspect, type Earlier } from './edits';
import { isHalfInPlace, replaceOutputs } from './pending';
import type { Place } from './place';
import { makeScratchFolder, writeScratch } from './scratch';
import type { Tally } from './tally';
import { Transcript, type Ending, type Extras, type Pieces } from './transcript';
import { inTurn } from './turn';

export interface Publication extends Extras {
  /** The source's. */
  path: string;
  place: Place;
  options: ComposeOptions;
}

/**
 * Writes the outputs in the work folder, and then renames them into place.
 * `approve` sees what they would replace, at the last moment, and throws to keep it.
 */
export async function publish(
  { path, place, options, withRaw, sourcePath }: Publication,
  results: AsyncIterable<PageResult>,
  approve: (earlier: Earlier) => Promise<void> | void,
  ending: Ending,
): Promise<Tally> {
  const folder = temporaryPath(place.work);
  const texts = withRaw ? (['md', 'raw', 'json'] as const) : (['md', 'json'] as const);
  const outputs = { md: place.markdown, raw: place.raw, json: place.record };
  const changedAssets: string[] = [];

  async function stage(pieces: Pieces, flush: boolean): Promise<void> {
    for (const part of texts) await appendFile(join(folder, part), pieces[part], { flush });
    for (const { name, content } of pieces.assets) {
      if ((await unlessMissing(readFile(join(place.assets, name))))?.equals(Buffer.from(content))) continue;
      await writeScratch(place, join(folder, name), join(place.assets, name), content);
      changedAssets.push(name);
    }
  }

  await makeScratchFolder(folder);
  try {
    for (const part of texts) await writeScratch(place, join(folder, part), outputs[part], '');
    const transcript = new Transcript(path, options, { withRaw, sourcePath });
    for await (const result of results) await stage(transcript.add(result), false);
    const { checksums, ...rest } = transcript.end(ending);
    await stage(rest, true);

    await inTurn(place, async () => {
      await approve(await inspect(place, basename(path)));
      await replaceOutputs(place, folder, changedAssets, checksums);
    });
    if (place.notice) transcript.tally.notices.push(place.notice);
    return transcript.tally;
  } finally {
    // The next writer finishes what a fault has left half in place.
    if (!isHalfInPlace(folder)) await rm(folder, { recursive: true, force: true });
  }
}
