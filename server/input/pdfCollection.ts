// What a portfolio's collection dictionary says about the order of its files (PDF specification, 12.3.5).

/** A dictionary of pdf.js's parser. */
export interface PdfDict {
  get(key: string): unknown;
  getRaw(key: string): unknown;
  getArray(key: string): unknown;
}

interface PdfName {
  name: string;
}

/** Decodes a string of the PDF. */
type TextOf = (bytes: string) => string;

export type SortValue = string | number | undefined;

interface SortField {
  key: string;
  /** The schema's, which says whether the value is the file's own or one that the collection gives it. */
  subtype?: string;
  ascends: boolean;
}

// Also ends a tree that leads back into itself.
const MAX_FOLDERS = 1000;

/** Each before those inside it. A path ends in a slash, and the root's is empty. */
export function foldersOf(collection: PdfDict | undefined, textOf: TextOf): { id: unknown; path: string }[] {
  const folders: { id: unknown; path: string }[] = [];
  const visit = (first: unknown, above: string | undefined): void => {
    let folder = first as PdfDict | undefined;
    for (; folder && folders.length < MAX_FOLDERS; folder = folder.get('Next') as PdfDict | undefined) {
      const path = above === undefined ? '' : `${above}${textOf(folder.get('Name') as string)}/`;
      folders.push({ id: folder.get('ID'), path });
      visit(folder.get('Child'), path);
    }
  };
  visit(collection?.get('Folders'), undefined);
  return folders;
}

/** The first field decides, and each later one settles ties. */
export function sortOrderOf(collection: PdfDict | undefined): SortField[] {
  const [sort, schema] = ['Sort', 'Schema'].map((key) => collection?.get(key) as PdfDict | undefined);
  const directions = [sort?.getArray('A')].flat();
  return ([sort?.getArray('S') ?? []].flat() as PdfName[]).map(({ name: key }, at) => ({
    key,
    subtype: ((schema?.get(key) as PdfDict | undefined)?.get('Subtype') as PdfName | undefined)?.name,
    ascends: directions[at] !== false,
  }));
}

export function sortValueOf(spec: PdfDict, name: string, { key, subtype }: SortField, textOf: TextOf): SortValue {
  if (subtype === 'F') return name;
  const streamDict = (): PdfDict => ((spec.get('EF') as PdfDict).get('F') as { dict: PdfDict }).dict;
  let value: unknown;
  if (subtype === 'Desc') value = spec.get('Desc');
  else if (subtype === 'CompressedSize') value = streamDict().get('Length');
  else if (subtype === 'Size' || subtype === 'ModDate' || subtype === 'CreationDate')
    value = (streamDict().get('Params') as PdfDict | undefined)?.get(subtype);
  else value = (spec.get('CI') as PdfDict | undefined)?.get(key);
  // A value that is shown with a prefix is a dictionary.
  if (typeof value === 'object') value = (value as PdfDict | null)?.get('D');
  return typeof value === 'string' ? textOf(value) : typeof value === 'number' ? value : undefined;
}
