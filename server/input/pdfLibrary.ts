import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';
import { nativeFailure } from '../util/nativeFailure';
import { boundAttachments, type AttachmentClasses } from './pdfAttachments';
import { boundPictures, type PictureClasses } from './pdfPictures';

// Far deeper than any book's. pdf.js's messages overflow the stack on some thousand levels, which ends the process.
const MAX_OUTLINE_DEPTH = 32;

export interface PdfLibrary {
  pdfjs: typeof import('pdfjs-dist');
  /** The package's folder. */
  assets: string;
}

type Outline = { items: Outline }[];

interface ParserClasses extends PictureClasses, AttachmentClasses {
  Catalog: { prototype: { documentOutline: Outline | null } };
  PDFDocument: { prototype: { documentInfo: object; catalog: { needsRendering: boolean } } };
}

let loading: Promise<PdfLibrary> | undefined;

export function loadPdfLibrary(): Promise<PdfLibrary> {
  return (loading ??= load().catch((error: unknown) => {
    throw nativeFailure('The PDF renderer', error);
  }));
}

async function load(): Promise<PdfLibrary> {
  const pdfjs = await import('pdfjs-dist/legacy/build/pdf.mjs');
  const assets = dirname(createRequire(__filename).resolve('pdfjs-dist/package.json'));
  const classes = await loadParser(join(assets, 'legacy/build/pdf.worker.mjs'));
  boundPictures(classes);
  boundOutline(classes);
  boundAttachments(classes);
  tellOfXfa(classes);
  return { pdfjs, assets };
}

/**
 * pdf.js has no hook before it decodes a picture, and its one limit drops pictures in silence. So its parser is run as a function
 * that returns the classes to amend. It registers itself with pdf.js as it runs. This ties the code to the pinned version.
 */
async function loadParser(path: string): Promise<ParserClasses> {
  const body = (await readFile(path, 'utf8')).replaceAll('import.meta.url', 'moduleUrl').replace(
    /^export \{.*$/m,
    `return { Catalog, DecodeStream, FileSpec, ImageResizer, JpegStream, MissingDataException, NameTree, PDFDocument, PDFImage,
        Stream, stringToPDFString };`,
  );
  const run = compileFunction(`'use strict';${body}`, ['moduleUrl'], { filename: path });
  return (run as (moduleUrl: string) => ParserClasses)(pathToFileURL(path).href);
}

function boundOutline({ Catalog }: ParserClasses): void {
  const prune = (outline: Outline, depth: number): Outline =>
    depth > MAX_OUTLINE_DEPTH ? [] : outline.map((item) => ({ ...item, items: prune(item.items, depth + 1) }));
  amend(Catalog.prototype, 'documentOutline', (outline) => outline && prune(outline, 1));
}

/** Adds the mark of a dynamic XFA form to the metadata. */
function tellOfXfa({ PDFDocument }: ParserClasses): void {
  amend(PDFDocument.prototype, 'documentInfo', (info, { catalog }) => ({
    ...info,
    NeedsRendering: catalog.needsRendering,
  }));
}

/** Changes what a getter gives. pdf.js's getters leave their value on the object, and so does this. */
function amend<T, K extends keyof T>(prototype: T, key: K, change: (value: T[K], owner: T) => T[K]): void {
  const original = Object.getOwnPropertyDescriptor(prototype, key)!;
  Object.defineProperty(prototype, key, {
    get(this: T) {
      return Object.defineProperty(this, key, { value: change(original.get!.call(this) as T[K], this) })[key];
    },
  });
}
