import { readFile } from 'node:fs/promises';
import * as z from 'zod/mini';
import { FORMAT_VERSION, type ParsedDocument } from '../../document/page';
import { sha256, unlessMissing } from '../../files';

/** What `NAME.pagefork.json` holds. The checksums tell Pagefork's own output from one that a person has changed. */
export interface OutputRecord extends ParsedDocument {
  checksums: { pages: string; markdown: string; raw?: string; figures: Record<string, string> };
}

// Only what is read back. Loose, so that fields from a later release pass through.
const region = z.looseObject({
  id: z.string(),
  kind: z.string(),
  box: z.tuple([z.number(), z.number(), z.number(), z.number()]),
  markdown: z.string(),
  flags: z.array(z.looseObject({ code: z.string(), message: z.string() })),
});
const schema = z.looseObject({
  version: z.literal(FORMAT_VERSION),
  source: z.string(),
  pages: z.array(
    z.looseObject({ number: z.number(), width: z.number(), height: z.number(), regions: z.array(region) }),
  ),
  checksums: z.looseObject({ pages: z.string(), markdown: z.string(), figures: z.record(z.string(), z.string()) }),
});

/** Undefined where there is no file, or it is not a record. */
export async function readRecord(path: string): Promise<OutputRecord | undefined> {
  const text = await unlessMissing(readFile(path, 'utf8'));
  try {
    const value: unknown = JSON.parse(text?.replace(/^\uFEFF/, '') ?? 'null');
    return schema.safeParse(value).success ? (value as OutputRecord) : undefined;
  } catch {
    return undefined;
  }
}

export function makeRecord(
  document: ParsedDocument,
  markdown: string,
  figures: Record<string, string>,
  raw?: string,
): OutputRecord {
  const checksums = {
    pages: pagesChecksum(document),
    markdown: textChecksum(markdown),
    raw: raw === undefined ? undefined : textChecksum(raw),
    figures,
  };
  return { ...document, checksums };
}

export function formatRecord(record: OutputRecord): string {
  return `${JSON.stringify(record, null, 2)}\n`;
}

export function pagesChecksum({ pages }: ParsedDocument): string {
  return sha256(JSON.stringify(pages));
}

/** Git's change of line endings is not an edit. */
export function textChecksum(text: string): string {
  return sha256(text.replaceAll('\r\n', '\n'));
}
