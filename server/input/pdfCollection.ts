// Reads the order of a portfolio's files from its collection dictionary (PDF specification, 12.3.5).
import type { PdfDict, PdfName } from './pdfjsInternals';

/** Decodes a text string of the PDF. */
type DecodeString = (bytes: string) => string;

type SortValue = string | number | undefined;

interface SortField {
  key: string;
  /** The schema's subtype says where the value is stored. */
  subtype?: string;
  ascends: boolean;
}

// This also ends a tree that leads back into itself.
const MAX_FOLDERS = 1000;

/** Each folder comes before those inside it. A path ends in a slash, and the root's path is empty. */
export function foldersOf(collection: PdfDict | undefined, decode: DecodeString): { id: unknown; path: string }[] {
  const folders: { id: unknown; path: string }[] = [];
  const visit = (first: unknown, parentPath: string | undefined): void => {
    let folder = first as PdfDict | undefined;
    for (; folder && folders.length < MAX_FOLDERS; folder = folder.get('Next') as PdfDict | undefined) {
      const path = parentPath === undefined ? '' : `${parentPath}${decode(folder.get('Name') as string)}/`;
      folders.push({ id: folder.get('ID'), path });
      visit(folder.get('Child'), path);
    }
  };
  visit(collection?.get('Folders'), undefined);
  return folders;
}

export function sortOrderOf(collection: PdfDict | undefined): SortField[] {
  const sort = collection?.get('Sort') as PdfDict | undefined;
  const schema = collection?.get('Schema') as PdfDict | undefined;
  const directions = [sort?.getArray('A')].flat();
  return ([sort?.getArray('S') ?? []].flat() as PdfName[]).map(({ name: key }, at) => ({
    key,
    subtype: ((schema?.get(key) as PdfDict | undefined)?.get('Subtype') as PdfName | undefined)?.name,
    ascends: directions[at] !== false,
  }));
}

export function sortValueOf(spec: PdfDict, name: string, field: SortField, decode: DecodeString): SortValue {
  if (field.subtype === 'F') return name;
  const stored = storedValue(spec, field);
  // A value that is shown with a prefix is a dictionary.
  const value = typeof stored === 'object' ? (stored as PdfDict | null)?.get('D') : stored;
  if (typeof value === 'string') return decode(value);
  return typeof value === 'number' ? value : undefined;
}

function storedValue(spec: PdfDict, { key, subtype }: SortField): unknown {
  const streamDict = (): PdfDict => ((spec.get('EF') as PdfDict).get('F') as { dict: PdfDict }).dict;
  if (subtype === 'Desc') return spec.get('Desc');
  if (subtype === 'CompressedSize') return streamDict().get('Length');
  if (subtype === 'Size' || subtype === 'ModDate' || subtype === 'CreationDate')
    return (streamDict().get('Params') as PdfDict | undefined)?.get(subtype);
  return (spec.get('CI') as PdfDict | undefined)?.get(key);
}

/** Compares two files by their values. The first field decides, and each later one breaks ties. */
export function compareBy(order: readonly SortField[], a: SortValue[], b: SortValue[]): number {
  return order.map(({ ascends }, at) => compare(a[at], b[at], ascends)).find(Boolean) ?? 0;
}

/** A missing value comes last in either direction. */
function compare(a: SortValue, b: SortValue, ascends: boolean): number {
  if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
  const difference =
    typeof a === 'number' && typeof b === 'number'
      ? a - b
      : String(a).localeCompare(String(b), 'en', { numeric: true });
  return ascends ? difference : -difference;
}
