import { basename, join, parse } from 'node:path';
import { readRecord } from './record';

export const RECORD_SUFFIX = '.pagefork.json';
export const ASSETS_SUFFIX = '.assets';

/** The paths of one source's outputs. */
export interface Place {
  markdown: string;
  record: string;
  raw: string;
  assets: string;
}

/** `stem` is a path without its extension. */
export function placeAt(stem: string): Place {
  return { markdown: `${stem}.md`, record: stem + RECORD_SUFFIX, raw: `${stem}.raw.txt`, assets: stem + ASSETS_SUFFIX };
}

/** `a.pdf` goes to `a.md`, or to `a.pdf.md` if another source has that stem: in this job, or from an earlier one. */
export async function choosePlace(source: string, folder: string, stemIsShared = false): Promise<Place> {
  const { name, base } = parse(source);
  const [short, long] = [placeAt(join(folder, name)), placeAt(join(folder, base))];
  if (stemIsShared || (await readRecord(long.record))?.source === base) return long;
  const owner = (await readRecord(short.record))?.source;
  return owner === undefined || owner === base ? short : long;
}

/** Relative to the Markdown, with forward slashes. */
export function figurePath({ assets }: Place, regionId: string): string {
  return `${basename(assets)}/${regionId}.png`;
}

export function isFigureName(name: string): boolean {
  return /^p\d+r\d+\.png$/.test(name);
}
