// Keeps the files of a result's figures and tables in step with its pages.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { difference } from 'es-toolkit';
import type { Page, Region } from '../core/page';
import type { Figure } from '../core/pageResult';
import { CsvTables } from '../markdown/csv';
import { fileOf } from '../markdown/edits/regionIds';
import type { SourceMap } from '../markdown/edits/sourceMap';
import { sha256 } from '../util/files';
import type { Asset } from './commit';
import { editedAssets, foreignChanges } from './conflicts';
import { assetNames, removeAssets } from './folder';
import { isAssetName, pageOfAsset } from './outputPaths';
import type { ResultFile } from './resultFile';

const FIGURE_NAMES = /p\d+r\d+\.png/g;

type PageTest = (page: number) => boolean;

/** Returns the name of the file that the region links to. For a region with no link, it is a name that no file has. */
const figureNameOf = (region: Region): string => `${fileOf(region) ?? ''}.png`;

export function figureAsset({ path, png }: Figure): Asset {
  return { name: basename(path), content: png };
}

/** Returns a CSV file for each table, with the user's edits. */
export function tableAssets(map: SourceMap): Asset[] {
  const tables = new CsvTables();
  const files = map.pages.flatMap(({ number, regions }) =>
    tables.add({ number, regions: regions.map((one) => (one.kind === 'table' ? map.current(one) : one)) }),
  );
  // The record may come from anyone, so its ids must not choose other names.
  return [...files, ...tables.end()].filter(({ name }) => isAssetName(name));
}

/** Returns a test of whether the Markdown links to a figure of a page whose file is gone. */
export function lostFigureTest({ paths }: ResultFile, { text }: SourceMap): (page: Page) => boolean {
  const linked = new Set(text.match(FIGURE_NAMES));
  return ({ regions }) =>
    regions.map(figureNameOf).some((name) => linked.has(name) && !existsSync(join(paths.assets, name)));
}

/**
 * Marks the region of each figure whose file the user has changed as corrected, so that a merge keeps it. It looks only at
 * the pages for which `keepsEdits` holds.
 */
export async function keepEditedAssets(file: ResultFile, keepsEdits: PageTest): Promise<void> {
  const { paths } = file;
  const edited = await file.exclusively(async () =>
    editedAssets(paths, file.record?.checksums, await assetNames(paths)),
  );
  const names = edited.filter((name) => keepsEdits(pageOfAsset(name)));
  if (names.length === 0) return;
  const mark = (region: Region): Region =>
    names.includes(figureNameOf(region)) ? { ...region, corrected: true } : region;
  await file.revise((map) => {
    if (map.pages.length === 0) throw foreignChanges(join(paths.assets, names[0]));
    return { text: map.text, pages: map.pages.map((page) => ({ ...page, regions: page.regions.map(mark) })) };
  });
}

/** Writes each CSV file that is missing or out of date, or whose page is `overwritten`. */
export async function renewTables(file: ResultFile, overwritten: ReadonlySet<number> | undefined): Promise<void> {
  const isDue = ({ name, content }: Asset): boolean =>
    overwritten?.has(pageOfAsset(name)) ||
    file.record?.checksums.figures[name] !== sha256(content) ||
    !existsSync(join(file.paths.assets, name));
  if (!tableAssets(await file.current()).some(isDue)) return;
  await file.revise((map) => ({ pages: map.pages, text: map.text, assets: tableAssets(map).filter(isDue) }), {
    overwritten,
  });
}

/** Deletes the assets that no page uses, except for edited ones of a page that `keepsEdits`. Pages that were not asked for keep all of theirs. */
export function pruneAssets(
  file: ResultFile,
  keepsEdits: PageTest,
  wasAsked: PageTest,
  withCsv: boolean,
): Promise<void> {
  return file.exclusively(async (map) => {
    const { pages, text } = map;
    if (pages.length === 0) return;
    // A logo among the furniture is linked from the JSON alone.
    const linking = pages.flatMap(({ number, regions }) =>
      regions.flatMap(({ leftOut, markdown }) => (leftOut || !wasAsked(number) ? markdown : [])),
    );
    const figures = [text, ...linking].join().match(FIGURE_NAMES) ?? [];
    // Another writer may have added pages, with their tables, since this job began.
    const tables = withCsv || !pages.every(({ number }) => wasAsked(number)) ? tableAssets(map) : [];
    const used = new Set([...figures, ...tables.map(({ name }) => name)]);
    const unused = (await assetNames(file.paths)).filter((name) => !used.has(name));
    const guarded = unused.filter((name) => keepsEdits(pageOfAsset(name)));
    const edited = await editedAssets(file.paths, file.record?.checksums, guarded);
    await removeAssets(file.paths, difference(unused, edited));
  });
}
