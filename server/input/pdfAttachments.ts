// Lists and reads the files that are attached to a PDF. Unpatched, pdf.js decodes them all at once and ignores a portfolio's order.
import type { PDFPageProxy } from 'pdfjs-dist';
import { causeOf, Failure } from '../util/failure';
import { annotationsOf } from './pdfAnnotations';
import { compareBy, foldersOf, sortOrderOf, sortValueOf } from './pdfCollection';
import type { ParserHooks, PatchedDocument, PdfDict, PdfParser, PdfStream, XRef } from './pdfjsInternals';

const MAX_MEBIBYTES = 256;
const MAX_NAME_CHARACTERS = 200;
// These could steer a terminal, reverse the text around it, or pass for one of Pagefork's own marks.
const UNSAFE_CHARACTERS = /[\p{Cc}\p{Cs}\p{Bidi_Control}\p{Noncharacter_Code_Point}\s]+/gu;
// The key of a file that lies in a folder starts with that folder's number.
const FOLDER_PREFIX = /^<(\d+)>/;

export interface Attachment {
  /** The name includes the folders that the file lies in. It is untrusted text. */
  name: string;
  /** The file's position in the PDF's name tree. */
  index: number;
}

export interface Attachments {
  /** In a portfolio the files are the document, and the PDF's pages are only a cover. */
  isPortfolio: boolean;
  /** The files are in the order in which a viewer shows them. */
  files: Attachment[];
}

/** A list that is damaged as a whole counts as empty. For a portfolio it throws, since the files are all that it has. */
export function listAttachments(pdf: PatchedDocument): Promise<Attachments> {
  return pdf.getAttachments() as Promise<Attachments>;
}

export async function readAttachment(pdf: PatchedDocument, { index }: Attachment): Promise<Buffer> {
  try {
    const { buffer, byteOffset, byteLength } = (await pdf.getAttachments(index)) as Uint8Array;
    return Buffer.from(buffer, byteOffset, byteLength);
  } catch (error) {
    throw new Failure('input', causeOf(error));
  }
}

/** Makes one short line of an attachment's name. That is only ever shown, and never used as a path. */
export function shownName(name: string): string {
  const characters = [...name.replace(UNSAFE_CHARACTERS, ' ').trim()];
  if (characters.length <= MAX_NAME_CHARACTERS) return characters.join('') || 'unnamed';
  // The middle is cut, because the end says what kind of file it is.
  return [...characters.slice(0, MAX_NAME_CHARACTERS / 2), '…', ...characters.slice(-MAX_NAME_CHARACTERS / 2)].join('');
}

/** Names the files that annotations pin to a page. */
export async function pinnedNames(page: PDFPageProxy): Promise<string[]> {
  const annotations = (await annotationsOf(page)) as { file?: { filename: string } }[];
  return annotations.flatMap(({ file }) => file?.filename ?? []);
}

export function attachmentHooks(parser: PdfParser): Pick<ParserHooks, 'getAttachments'> {
  return {
    getAttachments: (xref, index) => (index === undefined ? listOf(xref, parser) : contentOf(xref, index, parser)),
  };
}

function entriesOf(xref: XRef, { NameTree }: PdfParser): [key: string, spec: unknown][] {
  const names = xref.getCatalogObj().get('Names') as PdfDict | undefined;
  return [...new NameTree(names?.getRaw('EmbeddedFiles'), xref).getAll(true)];
}

function listOf(xref: XRef, parser: PdfParser): Attachments {
  const { FileSpec, MissingDataException, stringToPDFString: decode } = parser;
  const unlessDamaged = <T>(read: () => T): T | undefined => {
    try {
      return read();
    } catch (error) {
      // pdf.js then fetches that range of the file, and asks again.
      if (error instanceof MissingDataException) throw error;
      return undefined;
    }
  };
  const collection = unlessDamaged(() => xref.getCatalogObj().get('Collection')) as PdfDict | undefined;
  const entries = collection ? entriesOf(xref, parser) : (unlessDamaged(() => entriesOf(xref, parser)) ?? []);
  const folders = unlessDamaged(() => foldersOf(collection, decode)) ?? [];
  const order = unlessDamaged(() => sortOrderOf(collection)) ?? [];

  const files = entries.map(([rawKey, reference], index) => {
    const key = unlessDamaged(() => decode(rawKey)) ?? '';
    const spec = unlessDamaged(() => xref.fetchIfRef(reference)) as PdfDict;
    // The stated name may be the whole path on its author's disk.
    const name = unlessDamaged(() => new FileSpec(spec).filename.split('/').at(-1)) || key.replace(FOLDER_PREFIX, '');
    const folder = folders.findIndex(({ id }) => String(id) === FOLDER_PREFIX.exec(key)?.[1]);
    const values = order.map((field) => unlessDamaged(() => sortValueOf(spec, name, field, decode)));
    return { name: (folders[folder]?.path ?? '') + name, index, folder: Math.max(0, folder), values };
  });
  files.sort((a, b) => a.folder - b.folder || compareBy(order, a.values, b.values));
  return { isPortfolio: Boolean(collection), files: files.map(({ name, index }) => ({ name, index })) };
}

function contentOf(xref: XRef, index: number, parser: PdfParser): Uint8Array {
  const spec = xref.fetchIfRef(entriesOf(xref, parser)[index][1]) as Partial<PdfDict> | null;
  const embedded = spec?.get?.('EF') as PdfDict | undefined;
  const stream = (embedded?.get('UF') ?? embedded?.get('F')) as Partial<PdfStream> | undefined;
  if (!stream?.getBytes) throw new Error('the PDF does not hold its content');
  // A few bytes may unpack to gigabytes, so each filter is stopped as it grows.
  for (let filter: unknown = stream; filter instanceof parser.DecodeStream; filter = filter.stream) {
    const grow = filter.ensureBuffer.bind(filter);
    filter.ensureBuffer = (bytes) => {
      limitAttachment(bytes);
      return grow(bytes);
    };
  }
  const content = stream.getBytes();
  limitAttachment(content.length);
  // pdf.js clones the reply, and the clone of a view would copy the whole PDF.
  return content.slice();
}

function limitAttachment(bytes: number): void {
  if (bytes > MAX_MEBIBYTES * 2 ** 20)
    throw new Error(`it has over ${MAX_MEBIBYTES} MiB; save it as a file of its own`);
}
