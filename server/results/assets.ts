// Keeps the files of a result's figures and tables in step with its pages.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../api/failure';
import type { Page, Region } from '../core/page';
import { sha256 } from '../util/files';
import { editedFigures } from './conflicts';
import { assetNames, pruneFigures } from './folder';
import { pageOfAsset } from './outputPaths';
import type { Figure } from '../core/pageResult';
import { fileOf } from '../markdown/edits/figureFiles';
import type { SourceMap } from '../markdown/edits/sourceMap';
import type { ResultFile } from './resultFile';
import { tableFiles } from '../session/tableFiles';

const FIGURE_NAMES = /p\d+r\d+\.png/g;

type PageTest = (page: number) => boolean;

/** Of the file that it links to, and for a region with none, a name that no file has. */
const nameOf = (region: Region): string => `${fileOf(region) ?? ''}.png`;

/** Tells whether the Markdown links to a figure of a page whose file is gone. */
export function lostFigureTest({ paths }: ResultFile, { text }: Pick<SourceMap, 'text'>): (page: Page) => boolean {
  const linked = new Set(text.match(FIGURE_NAMES));
  return ({ regions }) => regions.map(nameOf).some((name) => linked.has(name) && !existsSync(join(paths.assets, name)));
}

/**
 * To change a figure's file is to correct its region, which then keeps that file. Returns the files' names.
 * It looks only at the pages that `keepsEdits`.
 */
export async function keepRetouchedFigures(file: ResultFile, keepsEdits: PageTest): Promise<string[]> {
  const edited = await file.exclusively(() => editedFigures(file.paths, file.record));
  const names = edited.filter((name) => keepsEdits(pageOfAsset(name)));
  if (names.length === 0) return names;
  const mark = (region: Region): Region => (names.includes(nameOf(region)) ? { ...region, corrected: true } : region);
  await file.revise((map) => {
    if (map.pages.length === 0)
      throw new Failure('edited', `${join(file.paths.assets, names[0])} has changes that Pagefork did not write`);
    return { text: map.text, pages: map.pages.map((page) => ({ ...page, regions: page.regions.map(mark) })) };
  });
  return names;
}

export async function hasTableFiles({ paths }: ResultFile): Promise<boolean> {
  return (await assetNames(paths)).some((name) => name.endsWith('.csv'));
}

/** Writes each CSV file that is missing or out of date, or whose page is `overwritten`. */
export async function renewTables(file: ResultFile, overwritten: ReadonlySet<number> | undefined): Promise<void> {
  const isDue = ({ path, png }: Figure): boolean =>
    overwritten?.has(pageOfAsset(path)) ||
    file.record?.checksums.figures[path] !== sha256(png) ||
    !existsSync(join(file.paths.assets, path));
  if (tableFiles(await file.current()).some(isDue))
    await file.revise((map) => ({ pages: map.pages, text: map.text, figures: tableFiles(map).filter(isDue) }), {
      overwritten,
    });
}

/** Deletes the files that no page has any more, but for those that are `kept`. Pages that were not asked for keep all theirs. */
export function pruneAssets(
  file: ResultFile,
  kept: readonly string[],
  wasAsked: PageTest,
  withCsv: boolean,
): Promise<void> {
  return file.exclusively(async (map) => {
    const { pages, text } = map;
    // A logo among the furniture is linked from the JSON alone.
    const linking = pages.flatMap(({ number, regions }) =>
      regions.flatMap(({ leftOut, markdown }) => (leftOut || !wasAsked(number) ? markdown : [])),
    );
    // Another writer may have added pages, with their tables, since this job began.
    const tables = withCsv || !pages.every(({ number }) => wasAsked(number)) ? tableFiles(map) : [];
    const figures = [text, ...linking].join().match(FIGURE_NAMES) ?? [];
    const used = new Set([...kept, ...figures, ...tables.map(({ path }) => path)]);
    if (pages.length > 0) await pruneFigures(file.paths, (name) => used.has(name));
  });
}
