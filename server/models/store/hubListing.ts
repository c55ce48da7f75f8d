import * as z from 'zod/mini';
import { Failure } from '../../util/failure';
import type { HubOptions } from '../../api/options';
import type { ModelEntry, ModelFile } from './catalogue';
import { isUsedFile, lackOf } from './checkpointFiles';
import { downloadDispatcher, hubEndpoint } from './connection';
import { askHub, describe, Retries, type HubRequest } from './hubRequest';

const GIT_HASH = /^[0-9a-f]{40}$/;
const gitHash = z.string().check(z.regex(GIT_HASH));
const size = z.int().check(z.positive());

const LISTING = z.object({ sha: gitHash, siblings: z.array(z.looseObject({ rfilename: z.string() })) });
const LARGE_FILE = z.object({ lfs: z.object({ size, sha256: z.string().check(z.regex(/^[0-9a-f]{64}$/)) }) });
/** The hub has no SHA-256 of a file that lies in Git itself. */
const SMALL_FILE = z.object({ size, blobId: gitHash });

/** Asks the hub for the commit that the entry's revision names, and for those of its files that Pagefork uses. */
export async function listFiles(
  { name, revision }: ModelEntry,
  hub: HubOptions,
  signal: AbortSignal,
): Promise<Pick<ModelEntry, 'revision' | 'files'>> {
  const url = `${hubEndpoint(hub)}/api/models/${name}/revision/${revision}?blobs=true`;
  const subject = `the list of ${name}'s files`;
  const fail = (fault: string): never => {
    throw new Failure('setup', `${subject} from ${new URL(url).host} ${fault}`);
  };
  const dispatcher = await downloadDispatcher(hub);
  let listing: z.infer<typeof LISTING> | undefined;
  try {
    listing = LISTING.safeParse(await fetchJson({ url, dispatcher, signal }, subject)).data;
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Failure) throw error;
    fail(`could not be fetched: ${describe(error)}`);
  } finally {
    await dispatcher.destroy();
  }
  if (!listing) return fail("is not in the hub's form; the network may need a sign-in");
  if (GIT_HASH.test(revision) && listing.sha !== revision) fail(`is of revision ${listing.sha}, and not ${revision}`);

  const files = listing.siblings
    .filter(({ rfilename }) => isUsedFile(rfilename))
    .map((sibling): ModelFile => {
      const large = LARGE_FILE.safeParse(sibling).data;
      const small = SMALL_FILE.safeParse(sibling).data;
      if (large) return { name: sibling.rfilename, bytes: large.lfs.size, sha256: large.lfs.sha256 };
      if (small) return { name: sibling.rfilename, bytes: small.size, gitBlob: small.blobId };
      return fail(`has no size and hash for ${sibling.rfilename}`);
    });
  const lack = lackOf(files.map((file) => file.name));
  return lack ? fail(`has no ${lack}`) : { revision: listing.sha, files };
}

/** Returns undefined if the reply is not JSON. */
async function fetchJson(request: HubRequest, subject: string): Promise<unknown> {
  const { signal } = request;
  const retries = new Retries();
  for (;;) {
    try {
      const response = await askHub(request, subject);
      return await response.json().catch(() => signal.throwIfAborted());
    } catch (error) {
      if (error instanceof Failure || !(await retries.pauseAfter(error, signal))) throw error;
    }
  }
}
