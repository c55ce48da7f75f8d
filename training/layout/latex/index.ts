// Typesets papers, books and slides with pdfLaTeX.
import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Genre } from '../labels';
import type { Template, Typesetter } from '../typeset/labelCodes';
import { BEAMER_THEMES, CLASSES } from './classes';
import { paper, slides } from './documents';
import { paintMarkers } from './markers';
import { Source } from './source';

const TIME_LIMIT_MS = 60_000;
const FLAGS = ['-no-shell-escape', '-interaction=batchmode', '-halt-on-error', '-no-mktex=tfm', '-no-mktex=pk'];

async function pdflatex(source: string): Promise<Buffer> {
  const folder = await mkdtemp(join(tmpdir(), 'pagefork-latex-'));
  try {
    await writeFile(join(folder, 'main.tex'), source);
    await promisify(execFile)('pdflatex', [...FLAGS, 'main.tex'], { cwd: folder, timeout: TIME_LIMIT_MS });
    return await readFile(join(folder, 'main.pdf'));
  } catch (cause) {
    const log = await readFile(join(folder, 'main.log'), 'latin1').catch(() => '');
    throw new Error(`pdflatex failed: ${/^!.*(\n.*){0,9}/m.exec(log)?.[0] ?? String(cause)}`, { cause });
  } finally {
    await rm(folder, { recursive: true });
  }
}

function template(name: string, genre: Genre, write: (source: Source, pages: number) => string): Template {
  return {
    name: `latex-${name}`.replace(/\W+/g, '-').replace(/-$/, ''),
    genre,
    async typeset(dice, corpus, pages) {
      const source = new Source(dice, corpus);
      return { pdf: paintMarkers(await pdflatex(write(source, pages))), labels: source.book.labels, order: 'file' };
    },
  };
}

export const typesetter: Typesetter = {
  templates: [
    ...CLASSES.map((chosen) =>
      template(`${chosen.name}-${chosen.options}`, chosen.genre, (source, pages) => paper(source, chosen, pages)),
    ),
    ...BEAMER_THEMES.map((theme) =>
      template(`beamer-${theme}`, 'slides', (source, pages) => slides(source, theme, pages)),
    ),
  ],
  close: () => Promise.resolve(),
};
