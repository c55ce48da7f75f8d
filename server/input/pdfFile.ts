import { open, type FileHandle } from 'node:fs/promises';
import type { PDFDocumentLoadingTask, PDFDocumentProxy } from 'pdfjs-dist';
import { causeOf, Failure } from '../api/failure';
import type { PdfLibrary } from './pdfLibrary';
import { MAX_WHOLE_BYTES, type SourceContent } from './source';

// Small, since pdf.js may look at every page's dictionary on opening, and reads this much for each.
const RANGE_BYTES = 8192;
// A whole file says within this much of its end where its objects are listed.
const TAIL_BYTES = 2 ** 20;
// To repair a file, pdf.js asks for all of it at once, and holds it three times over.
const MAX_RANGE_MEBIBYTES = 512;
// pdf.js never lets go of the ranges and the objects that it has read. So after this much, the file is opened anew.
const RENEW_AFTER = { bytes: 32 * 2 ** 20, uses: 400 };

interface Opened {
  task: PDFDocumentLoadingTask;
  /** Only for a PDF on disk. */
  file?: FileHandle;
  /** Since it was opened. */
  spent: { bytes: number; uses: number };
}

/** A PDF. Of one on disk, only a bounded part is in memory. */
export class PdfFile {
  readonly #library: PdfLibrary;
  readonly #source: SourceContent;
  readonly #password: string | undefined;
  #opened: Opened | undefined;
  /** Fails the work in hand when a range can't be read, for which pdf.js would wait for ever. */
  #fail: (error: Failure) => void = () => {};

  constructor(library: PdfLibrary, source: SourceContent, password: string | undefined) {
    [this.#library, this.#source, this.#password] = [library, source, password];
  }

  /** One at a time. The document is only good until `work` ends. */
  async use<T>(work: (pdf: PDFDocumentProxy) => Promise<T>): Promise<T> {
    const { task, spent } = this.#opened ?? (await this.#open());
    try {
      return await this.#unlessBroken(task.promise.then(work));
    } finally {
      if (++spent.uses > RENEW_AFTER.uses || spent.bytes > RENEW_AFTER.bytes) await this.close();
    }
  }

  async close(): Promise<void> {
    const opened = this.#opened;
    this.#opened = undefined;
    await opened?.task.destroy();
    await opened?.file?.close();
  }

  #unlessBroken<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#fail = reject;
      work.then(resolve, reject);
    });
  }

  async #open(): Promise<Opened> {
    const { pdfjs, assets } = this.#library;
    const { bytes } = this.#source;
    const { file, data } = await load(this.#source);
    const spent = { bytes: 0, uses: 0 };
    const range = new pdfjs.PDFDataRangeTransport(bytes, null);
    range.requestDataRange = (begin, end) => {
      spent.bytes += end - begin;
      readRange(file!, begin, end)
        .then((chunk) => range.onDataRange(begin, chunk))
        .catch((error: unknown) => {
          spent.bytes = Infinity;
          if (this.#opened?.file === file) this.#fail(new Failure('input', causeOf(error)));
        });
    };
    const task = pdfjs.getDocument({
      ...(data ? { data } : { range }),
      rangeChunkSize: RANGE_BYTES,
      disableAutoFetch: true,
      disableStream: true,
      password: this.#password,
      standardFontDataUrl: `${assets}/standard_fonts/`,
      cMapUrl: `${assets}/cmaps/`,
      wasmUrl: `${assets}/wasm/`,
      iccUrl: `${assets}/iccs/`,
      isEvalSupported: false,
      verbosity: pdfjs.VerbosityLevel.ERRORS,
    });
    this.#opened = { task, file, spent };
    await this.#unlessBroken(task.promise).catch(async (error: unknown) => {
      await this.close();
      throw error;
    });
    spent.bytes = 0;
    return this.#opened;
  }
}

/** It gives all the `data`, or a `file` to read ranges from, or both. */
async function load({ content, bytes }: SourceContent): Promise<{ file?: FileHandle; data?: Uint8Array }> {
  // pdf.js takes the bytes away, and the file may be opened anew.
  if (typeof content !== 'string') return { data: new Uint8Array(content) };
  const file = await open(content);
  const data = await wholeIfNeeded(file, bytes).catch(async (error: unknown) => {
    await file.close();
    throw new Failure('input', causeOf(error));
  });
  return { file, data };
}

/** By range, pdf.js would take hours to find that a file is cut short. */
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
