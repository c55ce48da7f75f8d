// OmniDocBench and pdf-parse-bench, whose labels have their own forms.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../server/util/collections';
import { PARTS, percent } from './report';
import { parseFiles, readOutput } from './runCli';
import { tableSimilarity } from './score/dpBench';
import { findFormulas } from './score/formulas';
import { cellText, tabularToHtml } from './score/tabular';
import { textDistance, type OmniPage } from './score/textDistance';

const filesIn = (folder: string): string[] =>
  readdirSync(folder)
    .sort()
    .map((name) => join(folder, name));
const readJson = <T>(path: string): T => JSON.parse(readFileSync(path, 'utf8')) as T;

export async function reportOmniDocBench(folder: string, out: string, options: readonly string[]): Promise<void> {
  const labels = readJson<OmniPage[]>(join(folder, 'regions.json'));
  const paths = filesIn(join(folder, 'images'));
  await parseFiles(paths, out, options);
  const pages = [];
  for (const path of paths) {
    const label = labels.find(({ page_info: info }) => path.endsWith(info.image_path))!;
    const source = label.page_info.page_attribute.data_source;
    pages.push({ source, distance: textDistance(label, (await readOutput(path, out)).markdown) });
    console.log(`${source}  ${pages[pages.length - 1].distance.toFixed(3)}`);
  }
  for (const [part, isIn] of PARTS) {
    const printed = pages.filter(({ source }, index) => isIn(index) && source !== 'note');
    console.log(
      `${part}, ${printed.length} printed pages: text edit distance ${(sum(printed, ({ distance }) => distance) / printed.length).toFixed(3)}`,
    );
  }
}

/** `folder` holds `pdfs/` and `ground_truth/`. */
export async function reportPdfParseBench(folder: string, out: string, options: readonly string[]): Promise<void> {
  const paths = filesIn(join(folder, 'pdfs'));
  await parseFiles(paths, out, options);
  const pages = [];
  for (const path of paths) {
    const { name, markdown } = await readOutput(path, out);
    const blocks = readJson<{ type: string; data: string }[]>(join(folder, 'ground_truth', `${name}.json`));
    const labels = (type: string): string[] => blocks.filter((block) => block.type === type).map(({ data }) => data);
    const tables = (markdown.match(/<table>.*?<\/table>/gs) ?? []).map((table) =>
      table.replace(
        /(<t[dh][^>]*>)(.*?)(?=<\/t[dh]>)/gs,
        (_, tag: string, text: string) => tag + cellText(text.replace(/<\/?su[bp]>|&\w+;/g, '')),
      ),
    );
    pages.push({
      display: findFormulas(labels('display-formula'), markdown),
      inline: findFormulas(labels('inline-formula'), markdown),
      teds: labels('table').map((latex) =>
        Math.max(0, ...tables.map((table) => tableSimilarity(tabularToHtml(latex), table))),
      ),
    });
  }
  for (const [part, isIn] of PARTS) {
    const inPart = pages.filter((_, index) => isIn(index));
    const teds = inPart.flatMap((page) => page.teds);
    if (teds.length > 0)
      console.log(`${part}: ${teds.length} tables, TEDS ${(sum(teds, Number) / teds.length).toFixed(3)}`);
    for (const sort of ['display', 'inline'] as const) {
      const formulas = inPart.flatMap((page) => page[sort]);
      if (formulas.length > 0)
        console.log(
          `${part}: ${sort} formulas ${percent(
            sum(formulas, ({ found }) => Number(found)),
            formulas.length,
          )}`,
        );
    }
  }
}
