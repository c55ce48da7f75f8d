// The editor replaces the assets, the Markdown, the raw text and the JSON in that order, and anything that the JSON does not vouch for passes
// for the user's. So a change is staged first, and one that a kill or a full disk cuts short is later finished or undone.
import { existsSync } from 'node:fs';
import { copyFile, mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { readWithChecksum, sha256, unlessMissing, writeWithChecksum } from '../util/files';
import { isAssetName, type Place } from './place';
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

const staged = (place: Place, name: string): string => join(place.staged, name);
const backupOf = (place: Place, name: string): string => staged(place, `old-${name}`);
const markdownChecksum = ({ markdown }: Place): Promise<string | undefined> =>
  unlessMissing(textFileChecksum(markdown));

/**
 * The caller has the turn. `writeText` gets a folder for its temporary file, and may decline: then nothing has changed,
 * and the result is false.
 */
export async function writeStaged(
  place: Place,
  change: Change,
  writeText: (scratch: string) => Promise<boolean>,
): Promise<boolean> {
  try {
    const plan = await stage(place, change);
    if (change.assets.length > 0) await mkdir(place.assets, { recursive: true });
    for (const name in plan.assets) await putInPlace(place, staged(place, name), join(place.assets, name));
    const isWritten = await writeText(place.staged);
    await (isWritten ? finish(place) : undo(place, plan));
    await discard(place);
    return isWritten;
  } catch (error) {
    // Otherwise the next writer does.
    await settleStaged(place).catch(() => {});
    throw error;
  }
}

/** The caller has the turn. Where the Markdown has been edited since, all stays as it is. */
export async function settleStaged(place: Place): Promise<void> {
  const bytes = await readWithChecksum(staged(place, 'plan'));
  // With no record left, the change was complete.
  if (bytes && existsSync(staged(place, 'record'))) {
    const [plan, now] = [JSON.parse(bytes.toString()) as Plan, await markdownChecksum(place)];
    // The raw text is replaced after the Markdown, and has no backup.
    const isRawInPlace = plan.hasRaw && !existsSync(staged(place, 'raw'));
    if (now === plan.before && !isRawInPlace) await undo(place, plan);
    else if (now === plan.after || isRawInPlace) await finish(place);
  }
  await discard(place);
}

async function stage(place: Place, { assets, text, raw, record }: Change): Promise<Plan> {
  const plan: Plan = {
    before: await markdownChecksum(place),
    after: textChecksum(text),
    assets: {},
    hasRaw: raw !== undefined,
  };
  await makeScratchFolder(place.staged);
  await writeScratch(place, staged(place, 'record'), place.record, record);
  if (raw !== undefined) await writeScratch(place, staged(place, 'raw'), place.raw, raw);
  for (const { name, content } of assets) {
    await unlessMissing(copyFile(join(place.assets, name), backupOf(place, name)));
    await writeScratch(place, staged(place, name), join(place.assets, name), content);
    plan.assets[name] = sha256(content);
  }
  await writeWithChecksum(staged(place, 'plan'), Buffer.from(JSON.stringify(plan)));
  return plan;
}

async function finish(place: Place): Promise<void> {
  if (existsSync(staged(place, 'raw'))) await putInPlace(place, staged(place, 'raw'), place.raw);
  await putInPlace(place, staged(place, 'record'), place.record);
}

async function undo(place: Place, { assets }: Plan): Promise<void> {
  for (const name of Object.keys(assets).filter(isAssetName)) {
    const path = join(place.assets, name);
    const content = await unlessMissing(readFile(path));
    if (!content || sha256(content) !== assets[name]) continue;
    // The backup stays, since an undo may itself be cut short and be done again.
    const old = await unlessMissing(readFile(backupOf(place, name)));
    await (old ? writeOutput(place, path, old, place.staged) : rm(path));
  }
}

async function discard(place: Place): Promise<void> {
  // The plan goes first, since without its backups it would undo too much.
  await unlessMissing(rm(staged(place, 'plan')));
  await rm(place.staged, { recursive: true, force: true });
}
