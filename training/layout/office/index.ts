// Typesets text documents and slides with LibreOffice. A file has about 30 pages, whatever is asked for.
import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import type { Genre } from '../labels';
import type { Template, Typesetter } from '../typeset/labelCodes';
import { Odf } from './odf';
import { DECK_SORTS, deckFile } from './slides';
import { TEXT_SORTS, textFile } from './texts';

const TIME_LIMIT_MS = 120_000;

/** It also holds LibreOffice's profile, which is slow to create. */
let workFolder: Promise<string> | undefined;

async function convert(extension: string, xml: string): Promise<Uint8Array> {
  const folder = await (workFolder ??= mkdtemp(join(tmpdir(), 'pagefork-office-')));
  const [source, pdf] = [join(folder, `main.${extension}`), join(folder, 'main.pdf')];
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, 'profile')).href}`;
  await writeFile(source, xml);
  // LibreOffice exits with success when it cannot read a file, so the last result must not be left there.
  await rm(pdf, { force: true });
  await promisify(execFile)('soffice', [profile, '--headless', '--convert-to', 'pdf', '--outdir', folder, source], {
    timeout: TIME_LIMIT_MS,
  });
  return new Uint8Array(await readFile(pdf));
}

function template(name: string, genre: Genre, extension: string, write: (odf: Odf) => string): Template {
  return {
    name: `office-${name}`,
    genre,
    async typeset(dice, corpus) {
      const odf = new Odf(dice, corpus);
      return { pdf: await convert(extension, write(odf)), labels: odf.book.labels, order: 'regions' };
    },
  };
}

export const typesetter: Typesetter = {
  templates: [
    ...Object.entries(TEXT_SORTS).map(([name, sort]) =>
      template(name, sort.genre, 'fodt', (odf) => textFile(odf, sort)),
    ),
    ...Object.entries(DECK_SORTS).map(([name, sort]) => template(name, 'slides', 'fodp', (odf) => deckFile(odf, sort))),
  ],
  async close() {
    if (workFolder) await rm(await workFolder, { recursive: true });
    workFolder = undefined;
  },
};
