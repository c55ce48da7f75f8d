// Loads the patched pdf.js that the build writes to dist/pdfjs. The `imports` of package.json lead there.
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { inflateSync } from 'node:zlib';
import { requireCached } from '../util/codeCache';
import { nativeFailure } from '../util/nativeFailure';
import { attachmentHooks } from './pdfAttachments';
import type { ParserHooks, PatchedPdfjs, PdfParser } from './pdfjsInternals';
import { pictureHooks } from './pdfPictures';
import { deferSystemFonts } from './systemFonts';

export interface PdfLibrary {
  pdfjs: typeof import('pdfjs-dist');
  parser: PdfParser;
  /** The folder that holds pdf.js's fonts, character maps and decoders. */
  assets: string;
}

let loading: Promise<PdfLibrary> | undefined;

export function loadPdfLibrary(): Promise<PdfLibrary> {
  return (loading ??= Promise.resolve()
    .then(load)
    .catch((error: unknown) => {
      throw nativeFailure('The PDF renderer', error);
    }));
}

function load(): PdfLibrary {
  const pathOf = (name: string): string => createRequire(__filename).resolve(`#pdfjs/${name}`);
  const natives = Object.getOwnPropertyDescriptors(Array.prototype);
  const loadSystemFonts = deferSystemFonts();
  const pdfjs = requireCached(pathOf('pdf.js')) as PatchedPdfjs;
  pdfjs.hooks.loadSystemFonts = loadSystemFonts;
  // The parser registers itself with pdf.js as it loads.
  const parser = requireCached(pathOf('pdf.worker.js')) as PdfParser;
  // On Node.js 20, pdf.js's polyfills replace `push` for a fault with frozen arrays, which slows the whole process.
  Object.defineProperty(Array.prototype, 'push', natives.push);
  const inflate = (bytes: Uint8Array): Uint8Array => new Uint8Array(inflateSync(bytes));
  Object.assign(parser.hooks, { inflate, ...pictureHooks(parser), ...attachmentHooks(parser) } satisfies ParserHooks);
  return { pdfjs, parser, assets: dirname(pathOf('pdf.js')) };
}
