// Counts the faults of structure that a user would not be told of. It scores results that are already written.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { holdsCentreOf } from '../server/core/geometry';
import { isFurniture, type Page } from '../server/core/page';
import { isProblem } from '../server/core/severity';
import { outputPathsAt } from '../server/results/outputPaths';
import { readRecord } from '../server/results/record';
import { sum } from '../server/util/collections';
import { filesOf } from './documents';
import { PARTS, percent } from './report';
import { readOutput } from './runCli';
import { labelOf, wordsIn, type LabelledElement } from './score/flags';
import { recallByTable } from './score/icdar';

// A table is wrong if the output has less than this share of the relations between its cells.
const RIGHT_TABLE = 0.9;

const isFlagged = ({ regions }: Page): boolean =>
  regions.some((region) => region.flags.some((flag) => isProblem(flag, region)));

/** `folder` is laid out as icdar2013. Files with no result in `out` are not counted. */
export async function reportUnflaggedTables(folder: string, out: string): Promise<void> {
  for (const [part, isIn] of PARTS) {
    const pages: Page[] = [];
    const tables: { isWrong: boolean; isFlagged: boolean }[] = [];
    for (const { name, path } of filesOf(folder).filter(({ index }) => isIn(index))) {
      const record = await readRecord(outputPathsAt(join(out, name)).record);
      if (!record) continue;
      pages.push(...record.pages);
      const label = readFileSync(join(folder, 'labels', `${name}.xml`), 'utf8');
      for (const { pages: own, recall } of recallByTable(label, (await readOutput(path, out)).markdown)) {
        const holders = record.pages.filter(({ number }) => own.includes(number));
        tables.push({ isWrong: recall < RIGHT_TABLE, isFlagged: holders.some(isFlagged) });
      }
    }
    if (pages.length === 0) continue;
    const wrong = tables.filter(({ isWrong }) => isWrong);
    const silent = wrong.filter((table) => !table.isFlagged);
    console.log(
      `${part}: of ${tables.length} tables, ${wrong.length} are wrong, ${silent.length} on a page with no flag. ` +
        `Of ${pages.length} pages, ${percent(pages.filter(isFlagged).length, pages.length)} have a flag.`,
    );
  }
}

/** `folder` is laid out as dp-bench. Files with no result in `out` are not counted. */
export async function reportLostToFurniture(folder: string, out: string): Promise<void> {
  type Labels = Record<string, { elements: (LabelledElement & { category: string })[] }>;
  const labels = JSON.parse(readFileSync(join(folder, 'regions.json'), 'utf8')) as Labels;
  for (const [part, isIn] of PARTS) {
    let [words, lost] = [0, 0];
    for (const { path } of filesOf(folder).filter(({ index }) => isIn(index))) {
      const { regions } = await readOutput(path, out);
      if (regions.length === 0) continue;
      const body = labels[basename(path)].elements.filter(({ category }) => !/Header|Footer/.test(category));
      const { elements } = labelOf('', body);
      const taken = regions.filter(
        (one) => isFurniture(one) && elements.some(({ box }) => holdsCentreOf(box, one.box)),
      );
      words += sum(elements, ({ text }) => wordsIn(text).length);
      lost += sum(taken, ({ markdown }) => wordsIn(markdown).length);
    }
    if (words > 0) console.log(`${part}: of ${words} body words, ${lost} are taken for furniture.`);
  }
}
