import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { BYTE_ORDER_MARK } from '../markdown/csv';
import { fileStamp, sha256, unlessMissing } from '../util/files';

/** The Markdown files that an editor has open. Their text is newer than the disk's, and has LF line ends. */
export interface OpenFiles {
  read(path: string): string | undefined;
  /** Returns false if the text is no longer `before`. */
  write(path: string, before: string, after: string): Promise<boolean>;
}

export const NO_OPEN_FILES: OpenFiles = { read: () => undefined, write: () => Promise.resolve(false) };

interface SavedText {
  stamp?: string;
  text: string;
  hasCrlf?: boolean;
  hasBom?: boolean;
  isOtherEncoding?: boolean;
}

/** The text of one Markdown file as the user sees it, which is the editor's if that has it open, and otherwise the disk's. */
export class MarkdownFile {
  /** It has LF line ends and no byte order mark. */
  text = '';
  readonly #path: string;
  readonly #openFiles: OpenFiles;
  /** The checksums of texts that were replaced on the disk. An editor that shows one of them has yet to reload the file. */
  readonly #outdated = new Set<string>();
  #saved: SavedText = { text: '' };
  #isInEditor = false;

  constructor(path: string, openFiles: OpenFiles) {
    this.#path = path;
    this.#openFiles = openFiles;
  }

  get hasUnsavedTyping(): boolean {
    return this.text !== this.#saved.text;
  }

  /** The file is not UTF-8, and no editor has decoded it properly. */
  get isUnreadable(): boolean {
    return this.#saved.isOtherEncoding === true && (!this.#isInEditor || this.text.includes('\uFFFD'));
  }

  /** Catches up with the disk and the editor, and returns whether the text has changed. */
  async sync(): Promise<boolean> {
    const stamp = await fileStamp(this.#path);
    if (stamp !== this.#saved.stamp) await this.#load(stamp);
    const open = this.#openFiles.read(this.#path);
    const editorText = open === undefined || this.#isOutdated(open) ? undefined : open;
    this.#isInEditor = editorText !== undefined;
    if (this.#isInEditor) this.#outdated.clear();
    const before = this.text;
    this.text = editorText ?? this.#saved.text;
    return this.text !== before;
  }

  /** Gives a text the byte order mark and the line ends that the file has. */
  encode(text: string): string {
    const { hasBom, hasCrlf } = this.#saved;
    return (hasBom ? BYTE_ORDER_MARK : '') + (hasCrlf ? text.replaceAll('\n', '\r\n') : text);
  }

  /**
   * Changes the text through the editor, or else by calling `replaceOnDisk`. It returns false and changes nothing if the
   * user has changed the file since the last `sync`.
   */
  async write(text: string, replaceOnDisk: () => Promise<void>): Promise<boolean> {
    if (text === this.text && !this.hasUnsavedTyping && this.#saved.stamp) return true;
    if (this.#isInEditor) {
      if (!(await this.#openFiles.write(this.#path, this.text, text))) return false;
    } else {
      if ((await fileStamp(this.#path)) !== this.#saved.stamp) return false;
      await replaceOnDisk();
      this.#outdated.add(sha256(this.text));
    }
    this.text = text;
    return true;
  }

  async #load(stamp: string | undefined): Promise<void> {
    const bytes = (await unlessMissing(readFile(this.#path))) ?? Buffer.alloc(0);
    const text = bytes.toString();
    const wasOpenAndSaved = !this.hasUnsavedTyping && this.#openFiles.read(this.#path) === this.text;
    if (stamp && this.#saved.stamp && wasOpenAndSaved) this.#outdated.add(sha256(this.text));
    this.#saved = {
      stamp,
      text: text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'),
      hasBom: text.startsWith(BYTE_ORDER_MARK),
      hasCrlf: text.includes('\r\n'),
      isOtherEncoding: !isUtf8(bytes),
    };
  }

  #isOutdated(open: string): boolean {
    return this.#outdated.size > 0 && open !== this.#saved.text && this.#outdated.has(sha256(open));
  }
}
