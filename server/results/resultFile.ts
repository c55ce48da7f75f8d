import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import pLimit from 'p-limit';
import { BYTE_ORDER_MARK } from '../markdown/csv';
import { Failure } from '../api/failure';
import { FORMAT_VERSION } from '../core/page';
import type { ViewSummary } from '../api/view';
import { fileStamp, sha256, unlessMissing } from '../util/files';
import { editedFigures } from './conflicts';
import { cannotWrite, WriteFailure } from './folder';
import { partialMark } from './partial';
import { pageOfAsset, type OutputPaths } from './outputPaths';
import { formatRawText, NO_RAW_TEXT, readRawText, type RawFile } from './rawText';
import { formatRecord, makeRecord, readRecord, type OutputRecord } from './record';
import { writeOutput } from './scratch';
import { writeStaged } from './staged';
import { textChecksum } from './textChecksum';
import { inTurn } from './turn';
import type { Figure } from '../core/pageResult';
import { asWritten, withoutClosingNote } from '../markdown/edits/asWritten';
import { isAdded, SourceMap, type Edition } from '../markdown/edits/sourceMap';
import { History } from './history';

// Each try fails only if a key is pressed in the moment that it takes.
const MAX_TRIES = 20;

/** The Markdown files that an editor has open. Their text is newer than the disk's. It has LF line ends. */
export interface OpenFiles {
  read(path: string): string | undefined;
  /** False if the text is no longer `before`. */
  write(path: string, before: string, after: string): Promise<boolean>;
}

export const NO_OPEN_FILES: OpenFiles = { read: () => undefined, write: () => Promise.resolve(false) };

export interface Revision extends Edition {
  figures?: readonly Figure[];
  /** The source's, where it has just been opened. */
  pageCount?: number;
  /** New raw text for some pages, by their numbers. */
  raw?: ReadonlyMap<number, string>;
}

interface Revising {
  isCorrection?: boolean;
  /** The change starts from nothing, and all that is there is replaced. */
  afresh?: boolean;
  /** The pages whose edits the user has given up, also those of their figures and tables. */
  overwritten?: ReadonlySet<number>;
}

const NOTHING: Edition = { pages: [], text: '' };

/** One source's Markdown and JSON, kept in step with each other, with the disk and with the editor. */
export class ResultFile {
  readonly paths: OutputPaths;
  readonly #source: string;
  readonly #open: OpenFiles;
  readonly #history = new History();
  /** Checksums of texts that were replaced on the disk. An editor that has one has yet to reload it. */
  readonly #outdated = new Set<string>();
  #record: OutputRecord | undefined;
  #recordStamp: string | undefined;
  #disk: { stamp?: string; text: string; hasCrlf?: boolean; hasBom?: boolean; isOtherEncoding?: boolean } = {
    text: '',
  };
  #text = '';
  #isInEditor = false;
  /** The editor has unsaved typing, and lacks what another process has put in the record since. */
  #hasConflict = false;
  #map: { record?: OutputRecord; text: string; map: SourceMap } | undefined;
  readonly #limit = pLimit(1);
  readonly #alone = <T>(work: () => Promise<T>): Promise<T> => this.#limit(() => this.#sync().then(work));

  constructor(sourcePath: string, paths: OutputPaths, open: OpenFiles) {
    this.paths = paths;
    this.#source = basename(sourcePath);
    this.#open = open;
  }

  /** As of the last call that caught up with the disk. */
  get record(): OutputRecord | undefined {
    return this.#record;
  }

  get undo(): ViewSummary['undo'] {
    const change = this.#history.undoable(this.#text);
    return change && (change.before.text === change.after.text ? 'silent' : 'edit');
  }

  /** Catches up with the disk and the editor. It is cheap enough for each key press. */
  sync(): Promise<void> {
    return this.#alone(() => Promise.resolve());
  }

  /** The same object for as long as nothing changes. */
  current(): Promise<SourceMap> {
    return this.#alone(() => Promise.resolve(this.#currentMap()));
  }

  /** Runs `work` while nobody else, in this process or another, changes the outputs. */
  exclusively<T>(work: (map: SourceMap) => Promise<T>): Promise<T> {
    const synced = (): Promise<T> => this.#sync().then(() => work(this.#currentMap()));
    return this.#alone(() => inTurn(this.paths, synced)).catch(cannotWrite(this.paths));
  }

  /** `change` is called again if the user types meanwhile. */
  revise<T extends Revision>(change: (map: SourceMap) => T, revising: Revising = {}): Promise<T> {
    const { isCorrection = false } = revising;
    return this.exclusively(async () => {
      for (let tries = 0; tries < MAX_TRIES; tries++, await this.#sync()) {
        const [before, text] = [this.#record, this.#text];
        const map = this.#startOf(revising);
        const revision = change(map);
        const figures = await this.#unlessRetouched(revision.figures ?? [], revising);
        const raw = await this.#rawTextOf(revision, map);
        const record = this.#recordOf({ ...revision, figures }, raw, this.#isPristine(revision, map, revising));
        const assets = figures.map(({ path, png }) => ({ name: basename(path), content: png }));
        const files = { assets, text: revision.text, raw: raw?.text, record: formatRecord(record) };
        if (!(await writeStaged(this.paths, files, (scratch) => this.#writeText(revision.text, scratch)))) continue;
        await this.#noteRecord(record);
        if (before)
          this.#history.add({ before: { record: before, text }, after: { record, text: revision.text }, isCorrection });
        return revision;
      }
      throw new WriteFailure(`the editor did not take the change to ${this.paths.markdown}`);
    });
  }

  /** Returns whether the text changed. */
  undoCorrection(): Promise<boolean> {
    return this.exclusively(async () => {
      const change = this.#history.undoable(this.#text);
      if (!change || !(await this.#writeText(change.before.text)))
        throw new Failure('usage', 'there is no correction to undo; after typing, use Undo in the Markdown');
      this.#history.undoLast();
      await this.#restore(change.before.record);
      return change.before.text !== change.after.text;
    });
  }

  #startOf({ afresh, overwritten }: Revising): SourceMap {
    if (afresh) return new SourceMap(NOTHING);
    // Markdown that can't be read is given up whole, but the record still has the other pages.
    if (overwritten && this.#record && this.#isUnreadable()) return new SourceMap(asWritten(this.#record.pages));
    this.#refuseLoss();
    return this.#currentMap();
  }

  /** A figure may have been retouched since the job began. */
  async #unlessRetouched(figures: readonly Figure[], { afresh, overwritten }: Revising): Promise<Figure[]> {
    const guarded = figures
      .map(({ path }) => basename(path))
      .filter((name) => !afresh && !overwritten?.has(pageOfAsset(name)));
    const retouched = guarded.length > 0 ? await editedFigures(this.paths, this.#record, guarded) : [];
    return figures.filter(({ path }) => !retouched.includes(basename(path)));
  }

  async #rawTextOf({ raw, pages }: Revision, from: SourceMap): Promise<RawFile | undefined> {
    if (!raw) return undefined;
    const earlier = from.pages.length > 0 ? await readRawText(this.paths, this.#record) : NO_RAW_TEXT;
    const numbers = new Set(pages.map(({ number }) => number));
    const texts = [...earlier.pages, ...raw].filter(([number]) => numbers.has(number));
    return formatRawText({ rest: earlier.rest, pages: new Map(texts) });
  }

  #isUnreadable(): boolean {
    return this.#disk.isOtherEncoding === true && (!this.#isInEditor || this.#text.includes('\uFFFD'));
  }

  #refuseLoss(): void {
    const { markdown } = this.paths;
    if (!this.#record && this.#text.trim() !== '')
      throw new Failure('edited', `${markdown} has changes that Pagefork did not write`);
    if (this.#isUnreadable()) throw new Failure('edited', `${markdown} is not saved as UTF-8, and would be damaged`);
    if (this.#hasConflict)
      throw new WriteFailure('another program has written to this result; save or revert the Markdown first');
  }

  async #sync(): Promise<void> {
    const { record, markdown } = this.paths;
    const [recordStamp, stamp] = await Promise.all([fileStamp(record), fileStamp(markdown)]);
    if (recordStamp !== this.#recordStamp) {
      this.#hasConflict ||= this.#record !== undefined;
      const found = await readRecord(record);
      if (found?.checksums.pages !== this.#record?.checksums.pages) this.#history.clear();
      [this.#record, this.#recordStamp] = [
        found && basename(found.source) === this.#source ? found : undefined,
        recordStamp,
      ];
    }
    if (stamp !== this.#disk.stamp) {
      const bytes = (await unlessMissing(readFile(markdown))) ?? Buffer.alloc(0);
      const text = bytes.toString();
      const isOpenAndSaved = this.#text === this.#disk.text && this.#open.read(markdown) === this.#text;
      if (stamp && this.#disk.stamp && isOpenAndSaved) this.#outdated.add(sha256(this.#text));
      this.#disk = {
        stamp,
        text: text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'),
        hasBom: text.startsWith(BYTE_ORDER_MARK),
        hasCrlf: text.includes('\r\n'),
        isOtherEncoding: !isUtf8(bytes),
      };
    }
    const open = this.#open.read(markdown);
    this.#isInEditor =
      open !== undefined && !(this.#outdated.size > 0 && open !== this.#disk.text && this.#outdated.has(sha256(open)));
    if (this.#isInEditor) this.#outdated.clear();
    const text = this.#isInEditor ? open! : this.#disk.text;
    this.#hasConflict &&= text !== this.#disk.text;
    if (text === this.#text) return;
    this.#text = text;
    const earlier = this.#history.follow(text);
    if (earlier) await this.#restore(earlier);
  }

  #currentMap(): SourceMap {
    const [record, text] = [this.#record, this.#text];
    if (!this.#map || this.#map.record !== record || this.#map.text !== text) {
      // Whoever deletes or empties the Markdown wants to start again. Blank pages give an empty one too.
      const isCleared = text.trim() === '' && record?.checksums.markdown !== textChecksum(text);
      this.#map = {
        record,
        text,
        map: mapOf(record && !isCleared ? { pages: record.pages, text } : NOTHING),
      };
    }
    return this.#map.map;
  }

  /** Whether the new Markdown holds nothing of the user's that the JSON does not show. */
  #isPristine({ pages, text }: Edition, from: SourceMap, { overwritten }: Revising): boolean {
    if (from.pages.length === 0) return true;
    if (!from.pieces.some(isAdded) && textChecksum(from.text) === this.#record?.checksums.markdown) return true;
    // The edits that were given up may have been the only ones.
    return overwritten !== undefined && withoutClosingNote(text) === asWritten(pages).text;
  }

  /** Its checksum vouches for the Markdown only if that `isPristine`. */
  #recordOf(revision: Revision, raw: RawFile | undefined, isPristine: boolean): OutputRecord {
    const { checksums: old, partial, rawLines, ...others }: Partial<OutputRecord> = this.#record ?? {};
    const { pages, text, figures = [], pageCount = partial?.pageCount ?? 0 } = revision;
    const sums = Object.fromEntries(figures.map(({ path, png }) => [basename(path), sha256(png)]));
    const document = { ...others, version: FORMAT_VERSION, source: this.#source, pages } as const;
    const { checksums } = makeRecord(document, text, { ...old?.figures, ...sums });
    return {
      ...document,
      partial: partialMark(pageCount, pages),
      rawLines: raw?.lines ?? rawLines,
      checksums: {
        ...checksums,
        markdown: isPristine ? checksums.markdown : (old?.markdown ?? ''),
        raw: raw ? textChecksum(raw.text) : old?.raw,
      },
    };
  }

  async #writeText(text: string, scratch?: string): Promise<boolean> {
    const { markdown } = this.paths;
    if (text === this.#text && text === this.#disk.text && this.#disk.stamp) return true;
    if (this.#isInEditor) {
      if (!(await this.#open.write(markdown, this.#text, text))) return false;
    } else {
      if ((await fileStamp(markdown)) !== this.#disk.stamp) return false;
      const { hasBom, hasCrlf } = this.#disk;
      const content = (hasBom ? BYTE_ORDER_MARK : '') + (hasCrlf ? text.replaceAll('\n', '\r\n') : text);
      await writeOutput(this.paths, markdown, content, scratch);
      this.#outdated.add(sha256(this.#text));
    }
    this.#text = text;
    return true;
  }

  /** Figures of the other version are still on the disk, and still Pagefork's own. */
  async #restore(earlier: OutputRecord): Promise<void> {
    const record = { ...earlier, checksums: { ...earlier.checksums, figures: this.#record?.checksums.figures ?? {} } };
    await writeOutput(this.paths, this.paths.record, formatRecord(record));
    await this.#noteRecord(record);
  }

  async #noteRecord(record: OutputRecord): Promise<void> {
    [this.#record, this.#recordStamp] = [record, await fileStamp(this.paths.record)];
  }
}

/** A Markdown file that is older than its JSON has not had its later pages deleted. */
function mapOf({ pages, text }: Edition): SourceMap {
  const map = new SourceMap({ pages, text });
  const unread = new Set(map.notedAsUnread(pages.at(-1)?.number ?? 0));
  const held = pages.filter(({ number }) => !unread.has(number));
  return held.length === pages.length ? map : new SourceMap({ pages: held, text });
}
