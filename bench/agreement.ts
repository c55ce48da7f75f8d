// Whether one page reads the same in each form that it is given in.
import { join, parse } from 'node:path';
import { outputPathsAt } from '../server/results/outputPaths';
import { readRecord } from '../server/results/record';
import { parseFiles } from './runCli';
import { editDistance } from './score/editDistance';

const MOST = 0.02;

interface Form {
  name: string;
  markdown: string;
}

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

/** Every page of every file is the same page. Their Markdown is compared as it stands, with its markup. */
export async function reportAgreement(
  paths: readonly string[],
  out: string,
  options: readonly string[],
): Promise<void> {
  if (new Set(paths.map((path) => parse(path).name)).size < paths.length)
    throw new Error('the files need names that differ before their extensions');
  await parseFiles(paths, out, options);
  const forms = (await Promise.all(paths.map((path) => formsIn(path, out)))).flat();
  const furthest = forms.map((form) => Math.max(...forms.map((other) => distance(form, other))));
  for (const [at, form] of forms.entries())
    console.log(`${form.name}: ${percent(distance(form, forms[0]))} from the first, ${percent(furthest[at])} at most`);
  console.log(`The furthest two of ${forms.length}: ${percent(Math.max(...furthest))} (at most ${percent(MOST)})`);
}

async function formsIn(path: string, out: string): Promise<Form[]> {
  const { name, base } = parse(path);
  const record = await readRecord(outputPathsAt(join(out, name)).record);
  if (!record) throw new Error(`${base} was not read`);
  return record.pages.map(({ number, regions }) => ({
    name: `${base}, page ${number}`,
    markdown: regions.flatMap(({ markdown }) => markdown || []).join('\n\n'),
  }));
}

/** The edit distance is divided by the longer text's length. A page with no text agrees with none. */
function distance({ markdown: first }: Form, { markdown: second }: Form): number {
  return first && second ? editDistance(first, second, 1) / Math.max(first.length, second.length) : 1;
}
