// The raw text has no marks between its pages, so the record counts the lines of each.
import { readFile } from 'node:fs/promises';
import { sum } from '../util/collections';
import { unlessMissing } from '../util/files';
import type { OutputPaths } from './outputPaths';
import type { OutputRecord, RawLines } from './record';
import { textChecksum } from './textChecksum';

export interface RawText {
  /** Each page's text by its number, without its last line end. */
  pages: Map<number, string>;
  /** The lines that open the file, and that the record gives to no page. */
  rest: string[];
  isEdited: boolean;
}

export interface RawFile {
  text: string;
  lines: RawLines;
}

export const NO_RAW_TEXT: RawText = { pages: new Map(), rest: [], isEdited: false };

export function lineCount(text: string): number {
  return text.split('\n').length;
}

export async function readRawText(paths: OutputPaths, record: OutputRecord | undefined): Promise<RawText> {
  const text = await unlessMissing(readFile(paths.raw, 'utf8'));
  if (!text) return NO_RAW_TEXT;
  const rest = text.replace(/^\uFEFF|\r?\n$/g, '').split(/\r?\n/);
  const isEdited = textChecksum(text) !== record?.checksums.raw;
  const counts = isEdited ? [] : Object.entries(record.rawLines ?? {});
  const counted = rest.splice(Math.max(0, rest.length - sum(counts, ([, count]) => count)));
  const pages = new Map(counts.map(([number, count]) => [Number(number), counted.splice(0, count).join('\n')]));
  return { pages, rest, isEdited };
}

export function formatRawText({ pages, rest }: Omit<RawText, 'isEdited'>): RawFile {
  const ordered = [...pages].sort(([a], [b]) => a - b);
  return {
    text: [...rest, ...ordered.map(([, text]) => text)].map((text) => `${text}\n`).join(''),
    lines: Object.fromEntries(ordered.map(([number, text]) => [number, lineCount(text)])),
  };
}
