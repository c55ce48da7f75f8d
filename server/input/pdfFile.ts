import { open, type FileHandle } from 'node:fs/promises';
import type { PDFDocumentLoadingTask, PDFDocumentProxy } from 'pdfjs-dist';
import { causeOf, Failure } from '../util/failure';
import type { PdfLibrary } from './pdfLibrary';
import { MAX_WHOLE_BYTES, type SourceContent } from './source';

// Ranges are small, since pdf.js may look at every page's dictionary on opening, and reads this much for each.
const RANGE_BYTES = 8192;
// An undamaged file has its `startxref` within this many bytes of its end.
const TAIL_BYTES = 2 ** 20;
// To repair a file, pdf.js asks for all of it at once, and holds it three times over.
const MAX_RANGE_MEBIBYTES = 512;
// pdf.js never frees the ranges and the objects that it has read, so the file is opened again after this much use.
const REOPEN_AFTER = { bytes: 32 * 2 ** 20, uses: 400 };

interface OpenDocument {
  task: PDFDocumentLoadingTask;
  /** These count from when the document was opened. */
  spent: { bytes: number; uses: number };
}

/**
 * Keeps a PDF open in pdf.js, with only a bounded part of a large file in memory. The file itself is closed between uses,
 * since Windows lets no one replace an open file or rename its folder.
 */
export class PdfFile {
  #opened: OpenDocument | undefined;
  #file: Promise<FileHandle> | undefined;
  #isInUse = false;
  /** Fails the work in hand when a range can't be read, for which pdf.js would wait for ever. */
  #fail: (error: Failure) => void = () => {};

  constructor(
    private readonly library: PdfLibrary,
    private readonly source: SourceContent,
    private readonly password: string | undefined,
  ) {}

  /** Calls must not overlap, and `work` must not keep the document after it ends. */
  async use<T>(work: (pdf: PDFDocumentProxy) => Promise<T>): Promise<T> {
    this.#isInUse = true;
    try {
      const { task } = this.#opened ?? (await this.#open());
      return await this.#unlessBroken(task.promise.then(work));
    } finally {
      this.#isInUse = false;
      await this.#closeFile();
      const spent = this.#opened?.spent;
      if (spent && (++spent.uses > REOPEN_AFTER.uses || spent.bytes > REOPEN_AFTER.bytes)) await this.close();
    }
  }

  async close(): Promise<void> {
    const opened = this.#opened;
    this.#opened = undefined;
    await opened?.task.destroy();
  }

  /** Only a PDF on disk is read in this way. */
  #read<T>(read: (file: FileHandle) => Promise<T>): Promise<T> {
    const reading = (this.#file ??= open(this.source.content)).then(read);
    // pdf.js may still ask for a range after the work has ended. A handle finishes its reads before it closes.
    if (!this.#isInUse) void this.#closeFile();
    return reading;
  }

  async #closeFile(): Promise<void> {
    const file = this.#file;
    this.#file = undefined;
    // If it did not open, the read that needed it has the error.
    await file?.then((handle) => handle.close()).catch(() => {});
  }

  /** Returns all the data, or undefined if it is to be read in ranges. */
  async #load(): Promise<Uint8Array | undefined> {
    const { content, bytes } = this.source;
    // pdf.js detaches the buffer that it gets, and the file may be opened again, so it gets a copy.
    if (typeof content !== 'string') return new Uint8Array(content);
    return this.#read((file) => wholeIfNeeded(file, bytes)).catch((error: unknown) => {
      throw new Failure('input', causeOf(error));
    });
  }

  #unlessBroken<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#fail = reject;
      work.then(resolve, reject);
    });
  }

  async #open(): Promise<OpenDocument> {
    const { pdfjs, assets } = this.library;
    const { bytes } = this.source;
    const data = await this.#load();
    const spent = { bytes: 0, uses: 0 };
    const range = new pdfjs.PDFDataRangeTransport(bytes, null);
    range.requestDataRange = (begin, end) => {
      spent.bytes += end - begin;
      this.#read((file) => readRange(file, begin, end))
        .then((chunk) => range.onDataRange(begin, chunk))
        .catch((error: unknown) => {
          spent.bytes = Infinity;
          if (this.#opened?.spent === spent) this.#fail(new Failure('input', causeOf(error)));
        });
    };
    const task = pdfjs.getDocument({
      ...(data ? { data } : { range }),
      rangeChunkSize: RANGE_BYTES,
      disableAutoFetch: true,
      disableStream: true,
      password: this.password,
      standardFontDataUrl: `${assets}/standard_fonts/`,
      cMapUrl: `${assets}/cmaps/`,
      wasmUrl: `${assets}/wasm/`,
      iccUrl: `${assets}/iccs/`,
      isEvalSupported: false,
      verbosity: pdfjs.VerbosityLevel.ERRORS,
    });
    this.#opened = { task, spent };
    await this.#unlessBroken(task.promise).catch(async (error: unknown) => {
      await this.close();
      throw error;
    });
    spent.bytes = 0;
    return this.#opened;
  }
}

/** Reads a small file whole, and also a truncated one, which pdf.js would take hours to repair range by range. */
async function wholeIfNeeded(file: FileHandle, bytes: number): Promise<Uint8Array | undefined> {
  const isRanged =
    bytes > MAX_WHOLE_BYTES && Buffer.from(await readRange(file, bytes - TAIL_BYTES, bytes)).includes('startxref');
  return isRanged ? undefined : readRange(file, 0, bytes);
}

async function readRange(file: FileHandle, begin: number, end: number): Promise<Uint8Array> {
  if (end - begin > MAX_RANGE_MEBIBYTES * 2 ** 20)
    throw new Error(
      `the PDF is damaged and too large to repair, or one part of it has over ${MAX_RANGE_MEBIBYTES} MiB`,
    );
  const { buffer, bytesRead } = await file.read(new Uint8Array(end - begin), 0, end - begin, begin);
  if (bytesRead < buffer.length) throw new Error('the file changed while it was read');
  return buffer;
}
