// The messages between the extension, the language server and the preview. Paths are absolute.
import { ProgressType, RequestType } from 'vscode-languageserver-protocol';
import type { FailureCode } from './document/failure';
import type { ParseOptions } from './document/options';
import type { Page } from './document/page';
import type { Progress } from './document/progress';

/** Parses a file, and writes its outputs beside it. */
export const parseRequest = new RequestType<ParseParams, ParseResult, FailureData>('pagefork/parse');
export const parseProgress = new ProgressType<Progress>();

/** Finds the stored result that belongs to a source, to its Markdown or to its JSON. */
export const resultRequest = new RequestType<{ path: string }, StoredResult | null, FailureData>('pagefork/result');

export const pageImageRequest = new RequestType<PageImageParams, { base64Png: string }, FailureData>(
  'pagefork/pageImage',
);

/** The data of an error response. */
export interface FailureData {
  code?: FailureCode;
}

export interface ParseParams {
  path: string;
  options?: Partial<ParseOptions>;
  /** Replace outputs that were edited by hand. */
  overwrite?: boolean;
  /** `$/progress` carries a Progress under this token. */
  progressToken?: string;
}

export interface ParseResult {
  markdownPath: string;
  pages: number;
  regions: number;
  flags: number;
  /** One line for each page that could not be read. */
  failures: string[];
  /** What the user should know about the set-up, such as that there is no line reader. */
  notices: string[];
  /** The outputs hold only the pages that were finished. */
  cancelled: boolean;
}

export interface StoredResult {
  sourcePath: string;
  markdownPath: string;
  pages: Page[];
}

export interface PageImageParams {
  path: string;
  page: number;
  password?: string;
}

export type ToPreview =
  | { type: 'pages'; pages: Page[] }
  | { type: 'image'; page: number; base64Png: string }
  | { type: 'imageFailed'; page: number; message: string };

export type FromPreview =
  { type: 'ready' } | { type: 'wantImage' | 'dropImage'; page: number } | { type: 'reveal'; regionId: string };
