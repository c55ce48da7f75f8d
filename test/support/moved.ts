import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, parse, relative, sep } from 'node:path';
import { escapeLink } from '../../server/markdown/escape';
import { sha256 } from '../../server/util/files';
import { findResult } from '../../server/results/findResult';
import { locateResult } from '../../server/results/moved/locateResult';
import { followRenames } from '../../server/results/moved/followRenames';
import { NO_WORKSPACE } from '../../server/results/moved/workspace';
import { formatRecord, makeRecord, readRecord } from '../../server/results/record';
import { SourceMap } from '../../server/markdown/edits/sourceMap';
import { filesIn, folderWith } from './files';
import { doubting, pageOf, textOfPages } from './pages';

/** The files of a source and its result, with a figure that has a flag after its link. The source holds `content`. */
export function parsed(source, content = source, { isEdited = true } = {}) {
  const stem = join(dirname(source), parse(source).name);
  const figure = `![Figure](${escapeLink(basename(stem))}.assets/p1r3.png)\n\nAxis 12`;
  const regions = [
    'The mill pays 200 for the water that it takes from the river.',
    'The gauge on the ridge is read at noon on each day of the year.',
    { kind: 'figure', ...doubting(figure, '12', '17') },
  ];
  const pages = [pageOf(1, regions, sha256(content).slice(0, 16))];
  const text = textOfPages(pages);
  const record = makeRecord({ version: 1, source: basename(source), pages }, text, { 'p1r3.png': sha256('png') });
  return {
    [source]: content,
    [`${stem}.md`]: isEdited ? text.replace('200', '350') : text,
    [`${stem}.pagefork.json`]: formatRecord(record),
    [`${stem}.assets/p1r3.png`]: 'png',
  };
}

export const outputsOf = (stem) => [`${stem}.assets/p1r3.png`, `${stem}.md`, `${stem}.pagefork.json`];

/** A workspace with these files. All names are relative to its folder. */
export function workspaceWith(files) {
  const folder = folderWith(files);
  const at = (name) => join(folder, name);
  const nameOf = (path) => relative(folder, path).replaceAll(sep, '/');
  const workspace = {
    ...NO_WORKSPACE,
    filesEnding: async (suffix) =>
      filesIn(folder)
        .filter((name) => name.endsWith(suffix))
        .map(at),
    holds: async (path) => path.startsWith(folder + sep),
  };
  /** Outside the editor. Each pair is an old and a new name. */
  const move = (...pairs) =>
    pairs.map((pair) => {
      const [from, to] = pair.map(at);
      mkdirSync(dirname(to), { recursive: true });
      renameSync(from, to);
      return { from, to };
    });
  return {
    at,
    workspace,
    move,
    files: () => filesIn(folder),
    read: (name) => readFileSync(at(name), 'utf8'),
    write: (name, content) => writeFileSync(at(name), content),
    rename: (...pairs) => followRenames(move(...pairs), workspace),
    /** Where a parse would write. */
    async find(source, { out = dirname(source), ...search } = { workspace }) {
      const { paths, notice } = await locateResult(at(source), at(out), search);
      return { markdown: nameOf(paths.markdown), notice };
    },
    /** What the editor makes of a source or a Markdown file. */
    async open(name) {
      const result = await findResult(at(name), workspace);
      if (!result) return undefined;
      const { sourcePath, markdownPath } = result;
      const text = readFileSync(markdownPath, 'utf8');
      const map = new SourceMap({
        pages: (await readRecord(markdownPath.replace(/md$/, 'pagefork.json'))).pages,
        text,
      });
      const regions = map.pages[0].regions.map((region) => map.current(region));
      const [{ span }] = regions[2].flags;
      return {
        source: nameOf(sourcePath),
        markdown: nameOf(markdownPath),
        edited: regions.filter(({ reader }) => reader === 'user').map(({ id }) => id),
        flagged: regions[2].markdown.slice(span.start, span.end),
        hasFigure: existsSync(join(dirname(markdownPath), decodeURIComponent(/\]\((.*)\)/.exec(text)[1]))),
      };
    },
  };
}

/** As `open` gives a result that has its one edit, its flag and its figure. */
export const whole = (source, markdown) => ({ source, markdown, edited: ['p1r1'], flagged: '12', hasFigure: true });
