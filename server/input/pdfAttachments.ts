// The files that are attached to a PDF. pdf.js would decode them all at once, however large, and knows nothing of a portfolio's order.
import type { PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist';
import { causeOf, Failure } from '../api/failure';
import { foldersOf, sortOrderOf, sortValueOf, type PdfDict, type SortValue } from './pdfCollection';

const MAX_MEBIBYTES = 256;
// The key of a file that lies in a folder starts with that folder's number.
const IN_FOLDER = /^<(\d+)>/;

/** All of its text is untrusted. */
export interface Attachment {
  /** With the folders that it lies in. */
  name: string;
  /** Its place in the PDF's own list. */
  index: number;
}

export interface Attachments {
  /** The files are the document, and the PDF's own pages are only a cover. */
  isPortfolio: boolean;
  /** In the order in which a viewer shows them. */
  files: Attachment[];
}

interface Stream {
  getBytes(): Uint8Array;
  /** The stream that it decodes. */
  stream?: Stream;
  ensureBuffer?: (bytes: number) => Uint8Array;
}

interface Catalog {
  xref: { getCatalogObj(): PdfDict; fetchIfRef(object: unknown): unknown };
}

/** Those of pdf.js's parser that are amended or used here. */
export interface AttachmentClasses {
  Catalog: { prototype: object };
  FileSpec: { new (root: unknown): { filename: string }; prototype: object };
  MissingDataException: new () => Error;
  NameTree: new (root: unknown, xref: Catalog['xref']) => { getAll(isRaw: true): Map<string, unknown> };
  stringToPDFString: (bytes: string) => string;
}

/** The file whose bytes pdf.js's one call for attachments is to give. Without it, the call gives their list. */
let wanted: Attachment | undefined;

/** A list that is damaged as a whole counts as none. That of a portfolio throws, since its files are all that it has. */
export function listAttachments(pdf: PDFDocumentProxy): Promise<Attachments> {
  return pdf.getAttachments() as Promise<Attachments>;
}

export async function readAttachment(pdf: PDFDocumentProxy, file: Attachment): Promise<Buffer> {
  wanted = file;
  try {
    const { buffer, byteOffset, byteLength } = (await pdf.getAttachments()) as Uint8Array;
    return Buffer.from(buffer, byteOffset, byteLength);
  } catch (error) {
    throw new Failure('input', causeOf(error));
  } finally {
    wanted = undefined;
  }
}

/** The names of the files that are pinned to a page. */
export async function pinnedNames(page: PDFPageProxy): Promise<string[]> {
  const annotations = (await page.getAnnotations()) as { file?: { filename: string } }[];
  return annotations.flatMap(({ file }) => file?.filename ?? []);
}

export function boundAttachments(classes: AttachmentClasses): void {
  // A page's annotations would decode the files that are pinned to it.
  Object.defineProperty(classes.FileSpec.prototype, 'content', { value: null });
  Object.defineProperty(classes.Catalog.prototype, 'attachments', {
    get(this: Catalog) {
      return wanted ? contentOf(this, wanted, classes) : listOf(this, classes);
    },
  });
}

function entriesOf({ xref }: Catalog, { NameTree }: AttachmentClasses): [key: string, spec: unknown][] {
  const names = xref.getCatalogObj().get('Names') as PdfDict | undefined;
  return [...new NameTree(names?.getRaw('EmbeddedFiles'), xref).getAll(true)];
}

function listOf(catalog: Catalog, classes: AttachmentClasses): Attachments {
  const { FileSpec, MissingDataException, stringToPDFString: textOf } = classes;
  const unlessDamaged = <T>(read: () => T): T | undefined => {
    try {
      return read();
    } catch (error) {
      // pdf.js then fetches that range of the file, and asks again.
      if (error instanceof MissingDataException) throw error;
      return undefined;
    }
  };
  const collection = unlessDamaged(() => catalog.xref.getCatalogObj().get('Collection')) as PdfDict | undefined;
  const entries = collection ? entriesOf(catalog, classes) : (unlessDamaged(() => entriesOf(catalog, classes)) ?? []);
  const folders = unlessDamaged(() => foldersOf(collection, textOf)) ?? [];
  const order = unlessDamaged(() => sortOrderOf(collection)) ?? [];

  const files = entries.map(([rawKey, reference], index) => {
    const key = unlessDamaged(() => textOf(rawKey)) ?? '';
    const spec = unlessDamaged(() => catalog.xref.fetchIfRef(reference)) as PdfDict;
    // A name may be the whole path on its author's disk.
    const own = unlessDamaged(() => new FileSpec(spec).filename.split('/').at(-1)) || key.replace(IN_FOLDER, '');
    const folder = folders.findIndex(({ id }) => String(id) === IN_FOLDER.exec(key)?.[1]);
    const values = order.map((field) => unlessDamaged(() => sortValueOf(spec, own, field, textOf)));
    return { name: (folders[folder]?.path ?? '') + own, index, folder: Math.max(0, folder), values };
  });
  const byValues = (a: SortValue[], b: SortValue[]): number =>
    order.map(({ ascends }, at) => compare(a[at], b[at], ascends)).find(Boolean) ?? 0;
  files.sort((a, b) => a.folder - b.folder || byValues(a.values, b.values));
  return { isPortfolio: Boolean(collection), files: files.map(({ name, index }) => ({ name, index })) };
}

/** What has no value comes last. */
function compare(a: SortValue, b: SortValue, ascends: boolean): number {
  if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
  const rise =
    typeof a === 'number' && typeof b === 'number'
      ? a - b
      : String(a).localeCompare(String(b), 'en', { numeric: true });
  return ascends ? rise : -rise;
}

function contentOf(catalog: Catalog, { index }: Attachment, classes: AttachmentClasses): Uint8Array {
  const spec = catalog.xref.fetchIfRef(entriesOf(catalog, classes)[index][1]) as Partial<PdfDict> | null;
  const embedded = spec?.get?.('EF') as PdfDict | undefined;
  const stream = (embedded?.get('UF') ?? embedded?.get('F')) as Partial<Stream> | undefined;
  if (!stream?.getBytes) throw new Error('the PDF does not hold its content');
  const refuseOver = (bytes: number): void => {
    if (bytes > MAX_MEBIBYTES * 2 ** 20)
      throw new Error(`it has over ${MAX_MEBIBYTES} MiB; save it as a file of its own`);
  };
  // A few bytes may unpack to gigabytes, so each filter is stopped as it grows.
  for (let filter: Partial<Stream> | undefined = stream; filter?.ensureBuffer; filter = filter.stream) {
    const grow = filter.ensureBuffer.bind(filter);
    filter.ensureBuffer = (bytes) => {
      refuseOver(bytes);
      return grow(bytes);
    };
  }
  const content = stream.getBytes();
  refuseOver(content.length);
  // A view would bring the whole PDF along when it is sent.
  return content.slice();
}
