// The editor replaces the assets, the Markdown, the raw text and the JSON in that order, and anything that the JSON does not vouch for passes
// for the user's. So a change is staged first, and one that a kill or a full disk cuts short is later finished or undone.
import { existsSync } from 'node:fs';
import { copyFile, mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { readWithChecksum, sha256, unlessMissing, writeWithChecksum } from '../util/files';
import { isAssetName, type OutputPaths } from './outputPaths';
import { makeScratchFolder, putInPlace, writeOutput, writeScratch } from './scratch';
import { textChecksum, textFileChecksum } from './textChecksum';

export interface Change {
  assets: readonly { name: string; content: string | Uint8Array }[];
  text: string;
  raw?: string;
  record: string;
}

/** Checksums: the Markdown's before and after the change, and each new asset's by its name. */
interface Plan {
  before?: string;
  after: string;
  assets: Record<string, string>;
  hasRaw?: boolean;
}

const staged = (paths: OutputPaths, name: string): string => join(paths.staged, name);
const backupOf = (paths: OutputPaths, name: string): string => staged(paths, `old-${name}`);
const markdownChecksum = ({ markdown }: OutputPaths): Promise<string | undefined> =>
  unlessMissing(textFileChecksum(markdown));

/**
 * The caller has the turn. `writeText` gets a folder for its temporary file, and may decline: then nothing has changed,
 * and the result is false.
 */
export async function writeStaged(
  paths: OutputPaths,
  change: Change,
  writeText: (scratch: string) => Promise<boolean>,
): Promise<boolean> {
  try {
    const plan = await stage(paths, change);
    if (change.assets.length > 0) await mkdir(paths.assets, { recursive: true });
    for (const name in plan.assets) await putInPlace(paths, staged(paths, name), join(paths.assets, name));
    const isWritten = await writeText(paths.staged);
    await (isWritten ? finish(paths) : undo(paths, plan));
    await discard(paths);
    return isWritten;
  } catch (error) {
    // Otherwise the next writer does.
    await settleStaged(paths).catch(() => {});
    throw error;
  }
}

/** The caller has the turn. Where the Markdown has been edited since, all stays as it is. */
export async function settleStaged(paths: OutputPaths): Promise<void> {
  const bytes = await readWithChecksum(staged(paths, 'plan'));
  // With no record left, the change was complete.
  if (bytes && existsSync(staged(paths, 'record'))) {
    const [plan, now] = [JSON.parse(bytes.toString()) as Plan, await markdownChecksum(paths)];
    // The raw text is replaced after the Markdown, and has no backup.
    const isRawInPlace = plan.hasRaw && !existsSync(staged(paths, 'raw'));
    if (now === plan.before && !isRawInPlace) await undo(paths, plan);
    else if (now === plan.after || isRawInPlace) await finish(paths);
  }
  await discard(paths);
}

async function stage(paths: OutputPaths, { assets, text, raw, record }: Change): Promise<Plan> {
  const plan: Plan = {
    before: await markdownChecksum(paths),
    after: textChecksum(text),
    assets: {},
    hasRaw: raw !== undefined,
  };
  await makeScratchFolder(paths.staged);
  await writeScratch(paths, staged(paths, 'record'), paths.record, record);
  if (raw !== undefined) await writeScratch(paths, staged(paths, 'raw'), paths.raw, raw);
  for (const { name, content } of assets) {
    await unlessMissing(copyFile(join(paths.assets, name), backupOf(paths, name)));
    await writeScratch(paths, staged(paths, name), join(paths.assets, name), content);
    plan.assets[name] = sha256(content);
  }
  await writeWithChecksum(staged(paths, 'plan'), Buffer.from(JSON.stringify(plan)));
  return plan;
}

async function finish(paths: OutputPaths): Promise<void> {
  if (existsSync(staged(paths, 'raw'))) await putInPlace(paths, staged(paths, 'raw'), paths.raw);
  await putInPlace(paths, staged(paths, 'record'), paths.record);
}

async function undo(paths: OutputPaths, { assets }: Plan): Promise<void> {
  for (const name of Object.keys(assets).filter(isAssetName)) {
    const path = join(paths.assets, name);
    const content = await unlessMissing(readFile(path));
    if (!content || sha256(content) !== assets[name]) continue;
    // The backup stays, since an undo may itself be cut short and be done again.
    const old = await unlessMissing(readFile(backupOf(paths, name)));
    await (old ? writeOutput(paths, path, old, paths.staged) : rm(path));
  }
}

async function discard(paths: OutputPaths): Promise<void> {
  // The plan goes first, since without its backups it would undo too much.
  await unlessMissing(rm(staged(paths, 'plan')));
  await rm(paths.staged, { recursive: true, force: true });
}
