import { appendFile, readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { ComposeOptions } from '../api/options';
import { temporaryPath, unlessMissing } from '../util/files';
import type { PageResult } from '../core/pageResult';
import { inspect, type Inspection } from './conflicts';
import { isHalfInPlace, replaceOutputs } from './pending';
import type { OutputPaths } from './outputPaths';
import { makeScratchFolder, writeScratch } from './scratch';
import type { Tally } from './tally';
import { Transcript, type Ending, type Extras, type Pieces } from './serializer';
import { inTurn } from './turn';

export interface Publication extends Extras {
  /** The source's. */
  path: string;
  paths: OutputPaths;
  options: ComposeOptions;
}

/**
 * Writes the outputs in the work folder, and then renames them into place.
 * `approve` sees what they would replace, at the last moment, and throws to keep it.
 */
export async function publish(
  { path, paths, options, withRaw, sourcePath }: Publication,
  results: AsyncIterable<PageResult>,
  approve: (earlier: Inspection) => Promise<void> | void,
  ending: Ending,
): Promise<Tally> {
  const folder = temporaryPath(paths.work);
  const texts = withRaw ? (['md', 'raw', 'json'] as const) : (['md', 'json'] as const);
  const outputs = { md: paths.markdown, raw: paths.raw, json: paths.record };
  const changedAssets: string[] = [];

  async function stage(pieces: Pieces, flush: boolean): Promise<void> {
    for (const part of texts) await appendFile(join(folder, part), pieces[part], { flush });
    for (const { name, content } of pieces.assets) {
      if ((await unlessMissing(readFile(join(paths.assets, name))))?.equals(Buffer.from(content))) continue;
      await writeScratch(paths, join(folder, name), join(paths.assets, name), content);
      changedAssets.push(name);
    }
  }

  await makeScratchFolder(folder);
  try {
    for (const part of texts) await writeScratch(paths, join(folder, part), outputs[part], '');
    const transcript = new Transcript(path, options, { withRaw, sourcePath });
    for await (const result of results) await stage(transcript.add(result), false);
    const { checksums, ...rest } = transcript.end(ending);
    await stage(rest, true);

    await inTurn(paths, async () => {
      await approve(await inspect(paths, basename(path)));
      await replaceOutputs(paths, folder, changedAssets, checksums);
    });
    if (paths.notice) transcript.tally.notices.push(paths.notice);
    return transcript.tally;
  } finally {
    // The next writer finishes what a fault has left half in place.
    if (!isHalfInPlace(folder)) await rm(folder, { recursive: true, force: true });
  }
}
