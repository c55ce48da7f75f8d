// The schema of a stored page. A result may come from anyone, so this checks every field that the code relies on.
// The objects are loose, so that the fields of a later release pass through.
import * as z from 'zod/mini';
import { TEXT_ONLY_KINDS } from '../core/block';
import { MAX_CELL_SPAN } from '../markdown/readBack';

/** Lists of all the pages up to the last are made, so a page's number is bounded. */
const MAX_PAGE_NUMBER = 100_000;

export const pageNumber = z.int().check(z.positive(), z.lte(MAX_PAGE_NUMBER));
const text = z.optional(z.string());
const level = z.optional(z.int().check(z.positive()));
const offset = z.int().check(z.nonnegative());
const offsets = z.optional(z.tuple([z.number(), z.number()]));
const box = z.tuple([z.number(), z.number(), z.number(), z.number()]);

const look = z.optional(z.enum(['bold', 'italic', 'boldItalic', 'code']));
const styledText = {
  text: z.string(),
  styles: z.optional(z.array(z.looseObject({ start: offset, end: offset, look, link: text }))),
};
const cellSpan = z.int().check(z.positive(), z.lte(MAX_CELL_SPAN));
const rows = z.array(z.array(z.looseObject({ ...styledText, rowSpan: cellSpan, columnSpan: cellSpan })));
// This needs every kind of `Content`, since a record that holds any other kind is not read.
const content = z.discriminatedUnion('kind', [
  z.looseObject({ kind: z.enum([...TEXT_ONLY_KINDS, 'checkbox']), ...styledText }),
  z.looseObject({ kind: z.literal('heading'), ...styledText, level: z.optional(offset) }),
  z.looseObject({ kind: z.literal('list'), ...styledText, depth: z.number(), number: z.optional(z.number()) }),
  z.looseObject({ kind: z.literal('code'), ...styledText, language: z.string() }),
  z.looseObject({ kind: z.literal('table'), rows }),
  z.looseObject({ kind: z.literal('figure'), ...styledText, rows, file: text, alt: text }),
]);

const regionFeatures = z.optional(
  z.looseObject({ size: z.number(), lines: z.number(), box: z.optional(box), bookmark: level, tag: level }),
);
const pageFeatures = z.optional(z.looseObject({ size: z.number(), label: text }));

const flag = z.looseObject({
  code: z.string(),
  message: z.string(),
  span: z.optional(z.looseObject({ text: z.string(), start: z.number(), end: z.number() })),
  contentSpan: offsets,
  box: z.optional(box),
  rivals: z.optional(z.array(z.string())),
  other: z.optional(z.looseObject({ text: z.string(), reader: z.string() })),
});
const lines = z.array(z.number());
const written = { kind: z.string(), markdown: z.string(), flags: z.array(flag) };
const region = z.looseObject({
  ...written,
  id: z.string(),
  box,
  original: text,
  parsed: text,
  formerId: text,
  continues: text,
  joint: text,
  trim: offsets,
  content: z.optional(content),
  features: regionFeatures,
  grid: z.optional(z.looseObject({ columns: lines, rows: lines, headerRows: offset, spans: z.array(box) })),
  // Only migrate.ts reads these two, and the page's `cues`.
  cues: regionFeatures,
  alone: z.optional(z.looseObject(written)),
});
const formerRegion = z.looseObject({
  id: z.string(),
  kind: z.string(),
  page: z.number(),
  text: z.string(),
  joint: text,
});

export const pageSchema = z.looseObject({
  number: pageNumber,
  width: z.number(),
  height: z.number(),
  label: text,
  marker: text,
  failure: text,
  features: pageFeatures,
  cues: pageFeatures,
  regions: z.array(region),
  former: z.optional(z.looseObject({ replacedBy: z.string(), regions: z.array(formerRegion) })),
});
