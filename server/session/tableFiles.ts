import { CsvTables } from '../markdown/csv';
import { isAssetName } from '../results/outputPaths';
import type { Figure } from '../core/pageResult';
import type { SourceMap } from '../markdown/edits/sourceMap';

/** Each table as the user has it, as CSV. The files are kept and replaced as figures are. */
export function tableFiles(map: SourceMap): Figure[] {
  const tables = new CsvTables();
  const files = map.pages.flatMap(({ number, regions }) =>
    tables.add({ number, regions: regions.filter(({ kind }) => kind === 'table').map((table) => map.current(table)) }),
  );
  // The record may come from anyone, so its ids can't choose other names.
  return [...files, ...tables.end()]
    .filter(({ name }) => isAssetName(name))
    .map(({ name, content }) => ({ path: name, png: Buffer.from(content) }));
}
