export const DRAFTER_NAMES = ['grammar', 'text', 'ngram', 'dflash', 'mtp'] as const;

export type DrafterName = (typeof DRAFTER_NAMES)[number];

export type Effort = 'fast' | 'balanced' | 'thorough';

export type ExportFormat = 'markdown' | 'latex' | 'csv';

/** How to reach the hub. What is left out comes from the environment. */
export interface HubOptions {
  offline?: boolean;
  endpoint?: string;
  proxy?: string;
  proxyAuthorization?: string;
  noProxy?: string;
  /** A PEM file of more certificate authorities to trust. */
  certificates?: string;
}

/** A change of any of these options needs a new model process. */
export interface ModelOptions {
  /** A hub name, or a folder. */
  model: string;
  device: 'auto' | 'cpu' | 'gpu';
  precision: 'auto' | 'f32';
  /** 0 means one thread for each core. */
  threads: number;
  /** The address of an OpenAI-compatible server that runs the model. Empty means this machine. */
  server: string;
  /** Absent means PAGEFORK_SERVER_KEY. */
  serverKey?: string;
  /** The number of requests that the server gets at once. */
  serverConcurrency: number;
  hub: HubOptions;
}

export interface ReadOptions {
  decode: 'auto' | 'serial' | 'speculative' | 'forked' | 'hierarchical';
  /** A drafted token is taken if its probability is at least this share of the best token's. 1 is exact. */
  tolerance: number;
  /** Block diffusion fills, in one pass, every position whose token has a higher probability than this. At 1 it fills one. */
  diffusionThreshold: number;
  drafters: readonly DrafterName[];
  /** Whether tiles that were encoded before may be reused. */
  cache: boolean;
}

export interface ComposeOptions {
  keepFurniture: boolean;
  /** Whether a comment in the Markdown marks where each page starts. */
  pageMarkers: boolean;
  /** Whether each table is also saved as a CSV file. */
  csv: boolean;
  tables: 'auto' | 'html';
  figures: 'files' | 'none';
  /** Whether the lettering inside a figure is written, as a quotation under it. */
  figureText: 'quote' | 'none';
  /** With `inline`, each flag is also a comment in the Markdown. */
  flags: 'separate' | 'inline';
  /** Whether the Markdown starts with a YAML block that gives the title, the source and the pages read. */
  frontMatter: boolean;
}

export interface ParseOptions extends ModelOptions, ReadOptions, ComposeOptions {
  /** Inclusive ranges, counted from 1. Absent means every page. */
  pages?: readonly (readonly [first: number, last: number])[];
  password?: string;
  ocr: 'auto' | 'always';
  effort: Effort;
  /** The OCR model: a hub name, a folder, or `none`. Empty means PAGEFORK_LINE_READER, or else the default. */
  lineReader: string;
  /** The languages of text in pixels, as `parseLanguages` takes them. `auto` detects each line's script. */
  language: string;
  /** A folder of Tesseract's data. Empty means PAGEFORK_SCRIPT_DATA, or else the system's data or a download. */
  scriptData: string;
}

export const DEFAULT_MODEL = 'ibm-granite/granite-docling-258M';
export const DEFAULT_LINE_READER = 'PaddlePaddle/PP-OCRv6_small';

export const DEFAULT_OPTIONS: ParseOptions = {
  model: DEFAULT_MODEL,
  device: 'auto',
  precision: 'auto',
  threads: 0,
  server: '',
  serverConcurrency: 4,
  hub: {},
  decode: 'auto',
  tolerance: 1,
  diffusionThreshold: 0.95,
  drafters: DRAFTER_NAMES,
  cache: true,
  keepFurniture: false,
  pageMarkers: false,
  csv: false,
  tables: 'auto',
  figures: 'files',
  figureText: 'quote',
  flags: 'separate',
  frontMatter: false,
  ocr: 'auto',
  effort: 'balanced',
  lineReader: '',
  language: 'auto',
  scriptData: '',
};
