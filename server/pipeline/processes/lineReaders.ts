import { causeOf, hasCode } from '../../document/failure';
import type { LineReader } from '../../document/lineReader';
import type { ParseOptions } from '../../document/options';
import type { Watch } from '../../document/progress';
import { isLineReaderName, lineReaderInFolder, pullLineReader } from '../../models/lineReader/files';
import { runtimeWith } from './runtime';

// A hub that has refused is not asked again for every page.
const RETRY_MS = 600_000;

export type LineReaderRequest = Pick<ParseOptions, 'lineReader' | 'hub' | 'threads'>;

/** A reader, or why there is none. */
type Outcome = { reader: LineReader; lack?: undefined } | { reader?: undefined; lack: string };

let last: { key: string; at: number; outcome: Outcome } | undefined;

/** Pages can be read without the line reader, so a failed download is no error. A folder that the user chose must load. */
export async function obtainLineReader(
  { lineReader, hub, threads }: LineReaderRequest,
  watch: Watch,
): Promise<Outcome> {
  const key = JSON.stringify([lineReader, hub, threads]);
  if (last?.key !== key || (last.outcome.lack && Date.now() - last.at > RETRY_MS))
    last = { key, at: Date.now(), outcome: await load({ lineReader, hub, threads }, watch) };
  return last.outcome;
}

async function load({ lineReader, hub, threads: wanted }: LineReaderRequest, watch: Watch): Promise<Outcome> {
  if (lineReader === 'none') return { lack: 'it is turned off' };
  let files;
  try {
    files = isLineReaderName(lineReader) ? await pullLineReader(hub, watch) : await lineReaderInFolder(lineReader);
  } catch (error) {
    if (hasCode(error, 'cancelled') || !isLineReaderName(lineReader)) throw error;
    return { lack: causeOf(error) };
  }
  const [{ loadPpOcr }, { runtime, threads }] = await Promise.all([
    import('../../models/lineReader/ppOcr'),
    runtimeWith(wanted),
  ]);
  return { reader: await loadPpOcr(runtime, files, threads) };
}
