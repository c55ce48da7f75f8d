// Loads the patched pdf.js that the build writes to dist/pdfjs. The `imports` of package.json lead there.
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { nativeFailure } from '../util/nativeFailure';
import { attachmentHooks } from './pdfAttachments';
import type { ParserHooks, PdfParser } from './pdfjsInternals';
import { pictureHooks } from './pdfPictures';

export interface PdfLibrary {
  pdfjs: typeof import('pdfjs-dist');
  /** The folder that holds pdf.js's fonts, character maps and decoders. */
  assets: string;
}

let loading: Promise<PdfLibrary> | undefined;

export function loadPdfLibrary(): Promise<PdfLibrary> {
  return (loading ??= load().catch((error: unknown) => {
    throw nativeFailure('The PDF renderer', error);
  }));
}

async function load(): Promise<PdfLibrary> {
  const pathOf = (name: string): string => createRequire(__filename).resolve(`#pdfjs/${name}`);
  const natives = Object.getOwnPropertyDescriptors(Array.prototype);
  const pdfjs = (await import(pathToFileURL(pathOf('pdf.mjs')).href)) as PdfLibrary['pdfjs'];
  // The parser registers itself with pdf.js as it loads.
  const parser = (await import(pathToFileURL(pathOf('pdf.worker.mjs')).href)) as PdfParser;
  // On Node.js 20, pdf.js's polyfills replace `push` for a fault with frozen arrays, which slows the whole process.
  Object.defineProperty(Array.prototype, 'push', natives.push);
  Object.assign(parser.hooks, { ...pictureHooks(parser), ...attachmentHooks(parser) } satisfies ParserHooks);
  return { pdfjs, assets: dirname(pathOf('pdf.mjs')) };
}
