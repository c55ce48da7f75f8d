// Keeps a result's corrections on disk, so that Undo outlasts the server. Each version is stored as its difference from its neighbour.
import { mkdir, readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { chunk } from 'es-toolkit';
import type { Page } from '../core/page';
import { removeFile, sha256, SHORT_HASH_DIGITS, unlessMissing, writeAtomically } from '../util/files';
import { PRIVATE_MODES } from '../util/permissions';
import type { Change, Steps, Version } from './history';
import type { OutputRecord } from './record';

/** A history holds text of its document, so it does not stay for long after its last use. */
const KEPT_MS = 30 * 24 * 3600 * 1000;

interface Delta {
  record: Omit<OutputRecord, 'pages'>;
  pageCount: number;
  /** The pages that differ, by their indices. */
  pages: Record<number, Page | undefined>;
  text: [keptAtStart: number, middle: string, keptAtEnd: number];
}

/** Both chains lead away from the present version, whose record is the result's own. */
interface Stored {
  pagesChecksum: string;
  text: string;
  back: Delta[];
  forward: Delta[];
}

export class HistoryFile {
  readonly #folder: string;
  readonly #path: string;

  constructor(folder: string, markdownPath: string) {
    this.#folder = folder;
    this.#path = join(folder, `${sha256(markdownPath).slice(0, SHORT_HASH_DIGITS)}.json`);
  }

  /** It gives nothing if the record has changed since the steps were saved, or if the file is damaged. */
  async load(record: OutputRecord): Promise<Steps | undefined> {
    try {
      const { pagesChecksum, text, back, forward } = JSON.parse(await readFile(this.#path, 'utf8')) as Stored;
      if (pagesChecksum !== record.checksums.pages) return undefined;
      const pairsOf = (deltas: Delta[]): Version[][] => {
        let version = { record, text };
        return chunk(
          deltas.map((delta) => (version = applied(version, delta))),
          2,
        ).reverse();
      };
      return {
        done: pairsOf(back).map(([after, before]): Change => ({ before, after, isCorrection: true })),
        undone: pairsOf(forward).map(([before, after]): Change => ({ before, after, isCorrection: true })),
      };
    } catch {
      return undefined;
    }
  }

  /** The steps must all be corrections. */
  async save(present: Version, { done, undone }: Steps): Promise<void> {
    if (done.length + undone.length === 0) return removeFile(this.#path);
    const chainOf = (versions: Version[]): Delta[] =>
      versions.map((to, at) => deltaOf(versions[at - 1] ?? present, to));
    const stored: Stored = {
      pagesChecksum: present.record.checksums.pages,
      text: present.text,
      back: chainOf(done.flatMap(({ before, after }) => [before, after]).reverse()),
      forward: chainOf(undone.flatMap(({ before, after }) => [after, before]).reverse()),
    };
    await mkdir(this.#folder, { recursive: true, mode: PRIVATE_MODES.folder });
    await writeAtomically(this.#path, JSON.stringify(stored), PRIVATE_MODES.file);
  }
}

export async function pruneHistories(folder: string): Promise<void> {
  const names = (await unlessMissing(readdir(folder))) ?? [];
  for (const name of names.filter(
    (one) => /^[\da-f]+\.json$/.test(one) && one.length === SHORT_HASH_DIGITS + '.json'.length,
  ))
    if ((await stat(join(folder, name))).mtimeMs < Date.now() - KEPT_MS) await removeFile(join(folder, name));
}

/** Each save would otherwise compare all pages of all versions again. */
const knownDeltas = new WeakMap<Version, { from: Version; delta: Delta }>();

function deltaOf(from: Version, to: Version): Delta {
  const known = knownDeltas.get(to);
  if (known?.from === from) return known.delta;
  const { pages, ...record } = to.record;
  const changed = [...pages.entries()].filter(([at, page]) => !isDeepStrictEqual(page, from.record.pages[at]));
  const shorter = Math.min(from.text.length, to.text.length);
  let [head, tail] = [0, 0];
  while (head < shorter && from.text[head] === to.text[head]) head++;
  while (head + tail < shorter && from.text.at(-1 - tail) === to.text.at(-1 - tail)) tail++;
  const text: Delta['text'] = [head, to.text.slice(head, to.text.length - tail), tail];
  const delta = { record, pageCount: pages.length, pages: Object.fromEntries(changed), text };
  knownDeltas.set(to, { from, delta });
  return delta;
}

function applied({ record: old, text }: Version, delta: Delta): Version {
  const [head, middle, tail] = delta.text;
  const pages = Array.from({ length: delta.pageCount }, (_, at) => delta.pages[at] ?? old.pages[at]);
  return { record: { ...delta.record, pages }, text: text.slice(0, head) + middle + text.slice(text.length - tail) };
}
