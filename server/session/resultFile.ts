import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { BYTE_ORDER_MARK } from '../compose/csv';
import { Failure } from '../document/failure';
import { FORMAT_VERSION } from '../document/page';
import type { ViewSummary } from '../document/view';
import { fileStamp, sha256, unlessMissing } from '../files';
import { oneAtATime } from '../oneAtATime';
import { editedFigures } from '../pipeline/outputs/edits';
import { cannotWrite } from '../pipeline/outputs/folder';
import type { Place } from '../pipeline/outputs/place';
import { formatRecord, makeRecord, readRecord, type OutputRecord } from '../pipeline/outputs/record';
import { writeOutput } from '../pipeline/outputs/scratch';
import { writeStaged } from '../pipeline/outputs/staged';
import { textChecksum } from '../pipeline/outputs/textChecksum';
import { inTurn } from '../pipeline/outputs/turn';
import type { Figure } from '../pipeline/stages';
import { isAdded, SourceMap, type Edition } from '../revise/sourceMap';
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

export type Revision = Edition & { figures?: readonly Figure[] };

const NOTHING: Edition = { pages: [], text: '' };

/** One source's Markdown and JSON, kept in step with each other, with the disk and with the editor. */
export class ResultFile {
  readonly place: Place;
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
  readonly #alone = oneAtATime(<T>(work: () => Promise<T>): Promise<T> => this.#sync().then(work));

  constructor(sourcePath: string, place: Place, open: OpenFiles) {
    this.place = place;
    this.#source = basename(sourcePath);
    this.#open = open;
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
    return this.#alone(() => inTurn(this.place, synced)).catch(cannotWrite(this.place));
  }

  /** `change` is called again if the user types meanwhile. With `afresh`, it starts from nothing, and what is there is replaced. */
  revise<T extends Revision>(change: (map: SourceMap) => T, { isCorrection = false, afresh = false } = {}): Promise<T> {
    return this.exclusively(async () => {
      for (let tries = 0; tries < MAX_TRIES; tries++, await this.#sync()) {
        const [before, text] = [this.#record, this.#text];
        if (!afresh) this.#refuseLoss();
        const map = afresh ? new SourceMap(NOTHING) : this.#currentMap();
        const revision = change(map);
        // A figure may have been retouched since the job began.
        const retouched =
          afresh || !revision.figures?.length
            ? []
            : await editedFigures(
                this.place,
                before,
                revision.figures.map(({ path }) => basename(path)),
              );
        const figures = (revision.figures ?? []).filter(({ path }) => !retouched.includes(basename(path)));
        const record = this.#recordOf({ ...revision, figures }, map);
        const assets = figures.map(({ path, png }) => ({ name: basename(path), content: png }));
        const files = { assets, text: revision.text, record: formatRecord(record) };
        if (!(await writeStaged(this.place, files, (scratch) => this.#writeText(revision.text, scratch)))) continue;
        await this.#noteRecord(record);
        if (before)
          this.#history.add({ before: { record: before, text }, after: { record, text: revision.text }, isCorrection });
        return revision;
      }
      throw new Failure('input', `the editor did not take the change to ${this.place.markdown}`);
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

  #refuseLoss(): void {
    const { markdown } = this.place;
    if (!this.#record && this.#text.trim() !== '')
      throw new Failure('edited', `${markdown} has changes that Pagefork did not write`);
    if (this.#disk.isOtherEncoding && (!this.#isInEditor || this.#text.includes('\uFFFD')))
      throw new Failure('edited', `${markdown} is not saved as UTF-8, and would be damaged`);
    if (this.#hasConflict)
      throw new Failure('input', 'another program has written to this result; save or revert the Markdown first');
  }

  async #sync(): Promise<void> {
    const { record, markdown } = this.place;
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

  /** The checksum vouches for the Markdown only if it holds nothing of the user's that the JSON does not show. */
  #recordOf({ pages, text, figures = [] }: Revision, from: SourceMap): OutputRecord {
    const sums = Object.fromEntries(figures.map(({ path, png }) => [basename(path), sha256(png)]));
    const document = { ...this.#record, version: FORMAT_VERSION, source: this.#source, pages } as const;
    const record = makeRecord(document, text, { ...this.#record?.checksums.figures, ...sums });
    const isPristine =
      from.pages.length === 0 ||
      (!from.pieces.some(isAdded) && textChecksum(from.text) === this.#record?.checksums.markdown);
    const { raw, markdown = '' } = this.#record?.checksums ?? {};
    return {
      ...record,
      checksums: { ...record.checksums, raw, markdown: isPristine ? record.checksums.markdown : markdown },
    };
  }

  async #writeText(text: string, scratch?: string): Promise<boolean> {
    const { markdown } = this.place;
    if (text === this.#text && text === this.#disk.text && this.#disk.stamp) return true;
    if (this.#isInEditor) {
      if (!(await this.#open.write(markdown, this.#text, text))) return false;
    } else {
      if ((await fileStamp(markdown)) !== this.#disk.stamp) return false;
      const { hasBom, hasCrlf } = this.#disk;
      const content = (hasBom ? BYTE_ORDER_MARK : '') + (hasCrlf ? text.replaceAll('\n', '\r\n') : text);
      await writeOutput(this.place, markdown, content, scratch);
      this.#outdated.add(sha256(this.#text));
    }
    this.#text = text;
    return true;
  }

  /** Figures of the other version are still on the disk, and still Pagefork's own. */
  async #restore(earlier: OutputRecord): Promise<void> {
    const record = { ...earlier, checksums: { ...earlier.checksums, figures: this.#record?.checksums.figures ?? {} } };
    await writeOutput(this.place, this.place.record, formatRecord(record));
    await this.#noteRecord(record);
  }

  async #noteRecord(record: OutputRecord): Promise<void> {
    [this.#record, this.#recordStamp] = [record, await fileStamp(this.place.record)];
  }
}

/** A Markdown file that is older than its JSON has not had its later pages deleted. */
function mapOf({ pages, text }: Edition): SourceMap {
  const map = new SourceMap({ pages, text });
  const unread = new Set(map.notedAsUnread(pages.at(-1)?.number ?? 0));
  const held = pages.filter(({ number }) => !unread.has(number));
  return held.length === pages.length ? map : new SourceMap({ pages: held, text });
}
