import { basename } from 'node:path';
import pLimit from 'p-limit';
import { Failure } from '../util/failure';
import type { ViewSummary } from '../api/view';
import { FORMAT_VERSION } from '../core/page';
import { asWritten, withoutClosingNote } from '../markdown/edits/asWritten';
import { isAdded, SourceMap, type Snapshot } from '../markdown/edits/sourceMap';
import { fileStamp, sha256, writeAtomically } from '../util/files';
import { reviseAnnotated, type Annotated } from './annotations';
import { commit, withResultLock, type Asset, type Chunk } from './commit';
import { editedAssets, foreignChanges } from './conflicts';
import { cannotWrite, WriteFailure } from './folder';
import { History, type Direction } from './history';
import { HistoryFile } from './historyFile';
import { MarkdownFile, type OpenFiles } from './markdownFile';
import { pageOfAsset, type OutputPaths } from './outputPaths';
import { partialMark } from './partial';
import { formatRawText, NO_RAW_TEXT, readRawText, type RawFile } from './rawText';
import { formatRecord, makeRecord, readRecord, type OutputRecord } from './record';
import { textChecksum } from './textChecksum';

// A try at a change fails only if a key is pressed in the moment that it takes.
const MAX_TRIES = 20;
const EMPTY: Snapshot = { pages: [], text: '' };

/** A new state of a result. */
export interface Revision extends Annotated, Pick<OutputRecord, 'annotations' | 'sourcePath'> {
  /** The assets that are new or have changed. */
  assets?: readonly Asset[];
  /** New raw text for some pages, by their numbers. */
  raw?: ReadonlyMap<number, string>;
}

interface ReviseOptions {
  isCorrection?: boolean;
  /** The change starts from an empty result, and replaces all that is there. */
  replacesAll?: boolean;
  /** The pages whose edits the user has given up, including the edits of their assets. */
  overwritten?: ReadonlySet<number>;
}

/** One result in memory. It keeps the Markdown and the record in step with each other, with the disk and with the editor. */
export class ResultFile {
  readonly paths: OutputPaths;
  readonly #source: string;
  readonly #markdown: MarkdownFile;
  readonly #history = new History();
  readonly #historyFile: HistoryFile | undefined;
  readonly #queue = pLimit(1);
  #record: OutputRecord | undefined;
  #recordStamp: string | undefined;
  /** The editor has unsaved typing, and lacks what another process has put in the record since. */
  #hasDiverged = false;
  #cached: { record?: OutputRecord; text: string; map: SourceMap } | undefined;

  /** Without `historyFolder`, corrections can be undone only for as long as this object lives. */
  constructor(sourcePath: string, paths: OutputPaths, openFiles: OpenFiles, historyFolder?: string) {
    this.#historyFile = historyFolder === undefined ? undefined : new HistoryFile(historyFolder, paths.markdown);
    this.paths = paths;
    this.#source = basename(sourcePath);
    this.#markdown = new MarkdownFile(paths.markdown, openFiles);
  }

  /** The record as of the last call that caught up with the disk. */
  get record(): OutputRecord | undefined {
    return this.#record;
  }

  get undo(): ViewSummary['undo'] {
    const change = this.#history.next('undo');
    const isSilent = [change?.before.text, change?.after.text].every((text) => text === this.#markdown.text);
    return change && (isSilent ? 'silent' : 'edit');
  }

  get canRedo(): boolean {
    return this.#history.next('redo') !== undefined;
  }

  /** Catches up with the disk and the editor. It is cheap enough for each key press. */
  sync(): Promise<void> {
    return this.#queue(() => this.#sync());
  }

  /** Returns the same object for as long as nothing changes. */
  current(): Promise<SourceMap> {
    return this.#queue(() => this.#sync().then(() => this.#currentMap()));
  }

  /** Runs `work` while nobody else, in this process or another, changes the outputs. */
  exclusively<T>(work: (map: SourceMap) => Promise<T>): Promise<T> {
    const synced = (): Promise<T> => this.#sync().then(() => work(this.#currentMap()));
    return this.#queue(() => withResultLock(this.paths, synced)).catch(cannotWrite(this.paths.markdown));
  }

  /** Commits the revision that `change` makes of the current result. `change` is called again if the user types meanwhile. */
  revise<T extends Revision>(change: (map: SourceMap) => T, options: ReviseOptions = {}): Promise<T> {
    return this.exclusively(async () => {
      for (let tries = 0; tries < MAX_TRIES; tries++) {
        const base = this.#baseOf(options);
        const revision = reviseAnnotated(base, change, this.#source, options.replacesAll ? undefined : this.#record);
        if (await this.#tryRevision(revision, base, options)) return revision;
        await this.#sync();
      }
      throw new WriteFailure(`the editor did not take the change to ${this.paths.markdown}`);
    });
  }

  /** Undoes or redoes a correction, and returns whether the text changed. `assetsOf` gives the files that go with a version. */
  step(direction: Direction, assetsOf: (map: SourceMap) => Asset[]): Promise<boolean> {
    return this.exclusively(async () => {
      const { text } = this.#baseOf({});
      if (!this.#history.next(direction))
        throw new Failure(
          'usage',
          direction === 'undo' ? 'there is no correction to undo' : 'there is no correction to redo',
        );
      const target = this.#history.target(direction, text);
      const map = target && new SourceMap({ pages: target.record.pages, text: target.text });
      const assets = map ? await this.#withoutEditedAssets(assetsOf(map), {}) : [];
      if (!target || !(await this.#commit(this.#withCurrentAssets(target.record, assets), target.text, { assets })))
        throw new Failure('usage', 'you have typed in that place since; undo the typing in the Markdown first');
      this.#history.step(direction, text, target);
      await this.#saveHistory();
      return target.text !== text;
    });
  }

  async #sync(): Promise<void> {
    const stamp = await fileStamp(this.paths.record);
    let isOtherRecord = false;
    if (stamp !== this.#recordStamp) {
      this.#hasDiverged ||= this.#record !== undefined;
      const found = await readRecord(this.paths.record);
      isOtherRecord = found?.checksums.pages !== this.#record?.checksums.pages;
      if (isOtherRecord) this.#history.reset(found && (await this.#historyFile?.load(found)));
      this.#record = found && basename(found.source) === this.#source ? found : undefined;
      this.#recordStamp = stamp;
    }
    const hasChanged = await this.#markdown.sync();
    this.#hasDiverged &&= this.#markdown.hasUnsavedTyping;
    // The editor's Undo and Redo change only the text, so the record that belongs to that text is brought back.
    const earlier = hasChanged && !isOtherRecord && this.#history.follow(this.#markdown.text);
    if (!earlier) return;
    const record = this.#withCurrentAssets(earlier);
    await writeAtomically(this.paths.record, formatRecord(record));
    await this.#noteRecord(record);
    await this.#saveHistory();
  }

  /** The change itself is safe by now, so a failure costs only the Undo after a reload. */
  async #saveHistory(): Promise<void> {
    const present = { record: this.#record!, text: this.#markdown.text };
    await this.#historyFile?.save(present, this.#history.corrections).catch(() => {});
  }

  #currentMap(): SourceMap {
    const record = this.#record;
    const { text } = this.#markdown;
    if (!this.#cached || this.#cached.record !== record || this.#cached.text !== text) {
      // Whoever deletes or empties the Markdown wants to start again, but blank pages give an empty one too.
      const isCleared = text.trim() === '' && record?.checksums.markdown !== textChecksum(text);
      this.#cached = { record, text, map: mapOf(record && !isCleared ? { pages: record.pages, text } : EMPTY) };
    }
    return this.#cached.map;
  }

  /** Returns the state that a change starts from, and throws if a change would lose something. */
  #baseOf({ replacesAll, overwritten }: ReviseOptions): SourceMap {
    if (replacesAll) return new SourceMap(EMPTY);
    const { text, isUnreadable } = this.#markdown;
    // Markdown that can't be read is given up whole, but the record still has the other pages.
    if (overwritten && this.#record && isUnreadable) return new SourceMap(asWritten(this.#record.pages));
    if (!this.#record && text.trim() !== '') throw foreignChanges(this.paths.markdown);
    if (isUnreadable) throw new Failure('edited', `${this.paths.markdown} is not saved as UTF-8, and would be damaged`);
    if (this.#hasDiverged)
      throw new WriteFailure('another program has written to this result; save or revert the Markdown first');
    return this.#currentMap();
  }

  async #tryRevision(revision: Revision, base: SourceMap, options: ReviseOptions): Promise<boolean> {
    const before = this.#record && { record: this.#record, text: this.#markdown.text };
    const assets = await this.#withoutEditedAssets(revision.assets ?? [], options);
    const raw = await this.#rawTextOf(revision, base);
    const record = this.#recordOf({ ...revision, assets }, raw, this.#isPristine(revision, base, options));
    if (!(await this.#commit(record, revision.text, { assets, raw: raw?.text }))) return false;
    const { isCorrection = false } = options;
    if (before) this.#history.add({ before, after: { record, text: revision.text }, isCorrection });
    await this.#saveHistory();
    return true;
  }

  /** Returns false if the user has changed the Markdown meanwhile. */
  async #commit(record: OutputRecord, text: string, others?: Pick<Chunk, 'assets' | 'raw'>): Promise<boolean> {
    const files = { markdown: this.#markdown.encode(text), record: formatRecord(record), assets: [], ...others };
    const isCommitted = await commit(this.paths, [files], {
      putMarkdown: (rename) => this.#markdown.write(text, rename),
    });
    if (isCommitted) await this.#noteRecord(record);
    return isCommitted;
  }

  /** The user may have changed a figure's file since the job began. */
  async #withoutEditedAssets(assets: readonly Asset[], { replacesAll, overwritten }: ReviseOptions): Promise<Asset[]> {
    const guarded = assets
      .map(({ name }) => name)
      .filter((name) => !replacesAll && !overwritten?.has(pageOfAsset(name)));
    const edited = await editedAssets(this.paths, this.#record?.checksums, guarded);
    return assets.filter(({ name }) => !edited.includes(name));
  }

  async #rawTextOf({ raw, pages }: Revision, base: SourceMap): Promise<RawFile | undefined> {
    if (!raw) return undefined;
    const earlier = base.pages.length > 0 ? await readRawText(this.paths, this.#record) : NO_RAW_TEXT;
    const numbers = new Set(pages.map(({ number }) => number));
    const texts = [...earlier.pages, ...raw].filter(([number]) => numbers.has(number));
    return formatRawText({ rest: earlier.rest, pages: new Map(texts) });
  }

  /** Whether the new Markdown holds nothing of the user's that the JSON does not show. */
  #isPristine({ pages, text }: Snapshot, base: SourceMap, { overwritten }: ReviseOptions): boolean {
    if (base.pages.length === 0) return true;
    if (!base.segments.some(isAdded) && textChecksum(base.text) === this.#record?.checksums.markdown) return true;
    // The edits that were given up may have been the only ones.
    return overwritten !== undefined && withoutClosingNote(text) === asWritten(pages).text;
  }

  /** The record's checksum vouches for the Markdown only if that `isPristine`. */
  #recordOf(revision: Revision, raw: RawFile | undefined, isPristine: boolean): OutputRecord {
    const { checksums: old, partial, rawLines, ...others }: Partial<OutputRecord> = this.#record ?? {};
    const { pages, text, assets = [], pageCount = partial?.pageCount ?? 0 } = revision;
    const { sourcePath = others.sourcePath } = revision;
    const document = { ...others, version: FORMAT_VERSION, source: this.#source, sourcePath, pages } as const;
    const { checksums } = makeRecord(document, text, { ...old?.figures, ...checksumsOf(assets) });
    return {
      ...document,
      partial: partialMark(pageCount, pages),
      rawLines: raw?.lines ?? rawLines,
      annotations: revision.annotations,
      checksums: {
        ...checksums,
        markdown: isPristine ? checksums.markdown : (old?.markdown ?? ''),
        raw: raw ? textChecksum(raw.text) : old?.raw,
      },
    };
  }

  /** An undo leaves the assets of the later version on the disk, and they are still Pagefork's own. */
  #withCurrentAssets(earlier: OutputRecord, written: readonly Asset[] = []): OutputRecord {
    const figures = { ...this.#record?.checksums.figures, ...checksumsOf(written) };
    return { ...earlier, checksums: { ...earlier.checksums, figures } };
  }

  async #noteRecord(record: OutputRecord): Promise<void> {
    this.#recordStamp = await fileStamp(this.paths.record);
    this.#record = record;
  }
}

function checksumsOf(assets: readonly Asset[]): Record<string, string> {
  return Object.fromEntries(assets.map(({ name, content }) => [name, sha256(content)]));
}

/** A Markdown file that is older than its record names its later pages as unread. They were not deleted by the user. */
function mapOf({ pages, text }: Snapshot): SourceMap {
  const map = new SourceMap({ pages, text });
  const unread = new Set(map.notedAsUnread(pages.at(-1)?.number ?? 0));
  const held = pages.filter(({ number }) => !unread.has(number));
  return held.length === pages.length ? map : new SourceMap({ pages: held, text });
}
