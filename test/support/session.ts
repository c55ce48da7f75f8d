import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { outputPathsAt } from '../../server/results/outputPaths';
import { correct } from '../../server/session/correct';
import { updateResult } from '../../server/session/updateResult';
import { ResultFile } from '../../server/results/resultFile';
import { folderWith } from './files';
import { pageOf } from './pages';

/** `editor.text` is the open file's text, if it is open. */
export function setUp(files, folder = folderWith(files), paths = outputPathsAt(join(folder, 'a'))) {
  const path = join(folder, 'a.pdf');
  const editor = {
    text: undefined,
    read: () => editor.text,
    async write(markdown, before, after) {
      if (editor.text !== before) return false;
      writeFileSync(markdown, (editor.text = after));
      return true;
    },
  };
  const file = new ResultFile(path, paths, editor);
  const job = { path, options: DEFAULT_OPTIONS };
  /** Each step is a page's regions, or something that happens between pages. */
  const parse = (steps, { settingsHash, ...rest } = {}) => {
    const pages = steps.filter(Array.isArray);
    async function* run({ plan, figurePath }) {
      const wanted = plan(
        pages.map((_, at) => at + 1),
        { pageCount: pages.length, hash: 'first', settings: [settingsHash] },
      );
      for (const step of steps) {
        const number = pages.indexOf(step) + 1;
        if (typeof step === 'function') step();
        if (!wanted.includes(number)) continue;
        const page = { ...pageOf(number, step), settingsHash, failure: step[0] === '' ? 'it crashed' : undefined };
        const figures = page.regions
          .filter(({ kind }) => kind === 'figure')
          .map(({ id, png }) => ({ path: figurePath(id), png }));
        yield { page, figures };
      }
    }
    return updateResult(file, { parse: run }, { ...job, ...rest });
  };
  const fix = (correction, pipeline) => correct(file, pipeline, job, correction, () => {});
  const flags = () => JSON.parse(readFileSync(paths.record, 'utf8')).pages[0].regions[0].flags.length;
  return { folder, paths, file, editor, parse, fix, flags, text: () => readFileSync(paths.markdown, 'utf8') };
}
