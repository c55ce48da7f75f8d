// Every part of pdf.js that Pagefork relies on and that its public API does not promise. No other file declares one.
// The build fails if pdfjs.patch does not apply, and test/input/pdfjs.test.ts checks the rest.
import type { Canvas } from '@napi-rs/canvas';
import type { PDFDocumentProxy, RenderTask } from 'pdfjs-dist';
import type { PDFOperatorList } from 'pdfjs-dist/types/src/display/api';
import type { Box, Matrix } from '../core/geometry';
import type { Size } from './limits';

// What pdfjs.patch adds.

export type PatchedRenderTask = RenderTask & { operatorList: PDFOperatorList };
export type PatchedDocument = PDFDocumentProxy & { getAttachments(index?: number): Promise<unknown> };

/** The exports of the patched pdf.mjs. It calls the hook before it sets a font that the file lacks. */
export type PatchedPdfjs = typeof import('pdfjs-dist') & { hooks: { loadSystemFonts(): void } };

/** The functions that the patched parser calls. */
export interface ParserHooks {
  /** Where this throws, pdf.js inflates what it can by itself. The result has a buffer of its own. */
  inflate(bytes: Uint8Array): Uint8Array;
  /** Says how many times the JPEG 2000 decoder should halve a picture. */
  jpxHalvings(size: Size): number;
  /** Stands in for `PDFImage.createMask`. */
  decodeStencil(request: { image: PdfStream }): Promise<Stencil>;
  /** Runs before a picture's samples are decoded. */
  shrinkPicture(picture: PdfImage): Promise<void>;
  /** Hears why a picture could not be decoded, and throws that error again. */
  noteLoss(error: unknown): never;
  /** Answers the document's `getAttachments`. pdf.js calls it again after it has fetched a missing range of the file. */
  getAttachments(xref: XRef, index?: number): unknown;
}

/** The exports of the patched pdf.worker.mjs, which runs on the calling thread. */
export interface PdfParser {
  hooks: ParserHooks;
  /** Puts text that is in the order of drawing into the order of reading. */
  bidi: (text: string) => { str: string };
  DecodeStream: new () => DecodeStream;
  FileSpec: new (root: unknown) => { filename: string };
  JpegStream: new () => PdfStream & { bytes: Uint8Array };
  MissingDataException: new () => Error;
  NameTree: new (root: unknown, xref: XRef) => { getAll(isRaw: true): Map<string, unknown> };
  PDFImage: { createMask(request: { image: PdfStream }): Promise<Stencil> };
  Stream: new (bytes: Uint8Array) => PdfStream;
  stringToPDFString: (bytes: string) => string;
}

// The parser's objects, which the hooks get.

export interface XRef {
  getCatalogObj(): PdfDict;
  fetchIfRef(object: unknown): unknown;
}

export interface PdfDict {
  /** Gives the value of the first key that is present. */
  get(...keys: string[]): unknown;
  getRaw(key: string): unknown;
  getArray(key: string): unknown;
}

export interface PdfName {
  name: string;
}

export interface PdfStream {
  dict: PdfDict;
  /** Such a stream can only decode a whole picture at once. */
  isImageStream?: boolean;
  getBytes(length?: number): Uint8Array;
}

/** A filter, such as Flate. Its buffer holds all that it has decoded, and `pos` is the read position there. */
export interface DecodeStream extends PdfStream {
  /** The filter's input. */
  stream?: PdfStream;
  buffer: Uint8Array;
  bufferLength: number;
  pos: number;
  ensureBuffer(bytes: number): Uint8Array;
}

export interface PdfImage extends Size {
  image: PdfStream;
  numComps: number;
  /** Bits per component. */
  bpc: number;
  colorSpace?: PdfName;
  /** The low ends of the /Decode ranges, in sample values. */
  decodeAddends?: number[];
  smask?: PdfImage;
  /** A stencil, or the ranges of colours that are transparent. */
  mask?: PdfImage | number[];
  getImageBytes(length: number, options: { internal: true }): Promise<Uint8Array>;
}

/** A picture of one bit a pixel, where 0 paints. */
export type Stencil = Size & { data?: Uint8Array };

// What rendering leaves behind. pdfDrawing.ts also relies on the arguments of the operators that it handles.

/** The document's `canvasFactory`. */
export interface CanvasFactory {
  create(width: number, height: number): { canvas: Canvas };
  destroy(holder: { canvas: Canvas }): void;
}

/** The page's `commonObjs` holds a font under its `loadedName`. */
export interface PdfFont {
  loadedName: string;
  name?: string;
  fontMatrix?: Matrix;
  bold?: boolean;
  black?: boolean;
  italic?: boolean;
  vertical?: boolean;
  missingFile?: boolean;
  composite?: boolean;
  isType3Font?: boolean;
  /** A Type 3 font draws each glyph with operators. These are keyed by the glyph's `operatorListId`. */
  charProcOperatorList?: Record<string, PDFOperatorList | undefined>;
}

/** A glyph in the argument of `showText`. All uses of a character code in a font share one object. */
export interface PdfGlyph {
  unicode: string;
  originalCharCode: number;
  /** The glyph's name, where the font's encoding lists it. The patch adds this. */
  name?: string;
  /** The character that pdf.js draws from the font program. */
  fontChar?: string;
  operatorListId?: string;
  /** In the font's glyph space. */
  width: number;
  /** In a vertical font, its first number is the advance. */
  vmetric?: number[];
  isSpace: boolean;
  isInFont?: boolean;
}

/** `commonObjs` holds a glyph's outline as `{ path }` under this id. */
export const outlineId = (font: PdfFont, glyph: PdfGlyph): string => `${font.loadedName}_path_${glyph.fontChar}`;

/** A picture that several pages share is in `commonObjs`, and any other is in the page's `objs`. Both are `{ kind }`. */
export const isSharedPicture = (id: string): boolean => id.startsWith('g_');

/** An entry of `commonObjs`. Only a picture has a `dataLen`, which is its size in bytes. */
export type SharedObject = [id: string, object: { dataLen?: number } | null];

/** The `kind` of a picture that has an alpha channel. */
export const RGBA_KIND = 3;

/** The path in the argument of `constructPath`, in the form of `Outline.path`. The patch keeps it through painting, unless it is empty. */
export type PathSteps = ArrayLike<number>;

/** The argument of `beginGroup`. `bbox` clips the group, after `matrix`. */
export interface PdfGroup {
  matrix?: Matrix | null;
  bbox?: Box | null;
  /** The group is not shown, and makes a soft mask. */
  smask?: object | null;
}
