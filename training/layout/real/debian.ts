// The real documents: PDFs from Debian's documentation packages. documents.tsv lists them.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sha256 } from '../../../server/util/files';
import type { Genre } from '../labels';

const TEX_LIVE = 'Free under the Debian Free Software Guidelines; each document has the licence of its TeX package';

/** The packages of Debian 12, each with the licence that its copyright file gives. */
export const LICENCES = {
  'auto-multiple-choice-doc-pdf': 'GPL-2.0-or-later',
  'coco-doc': 'GPL-2.0-or-later',
  context: 'GPL',
  'erlang-doc': 'Apache-2.0',
  'fonts-sil-ezra': 'OFL-1.1',
  'gutenprint-doc': 'GPL-2.0-or-later; the manual itself says GFDL-1.2-or-later',
  'python-reportlab-doc': 'BSD-3-Clause',
  'r-doc-pdf': 'GPL-2.0-or-later',
  simh: 'X11',
  'texlive-fonts-extra-doc': TEX_LIVE,
  'texlive-lang-chinese': TEX_LIVE,
  'texlive-latex-extra-doc': TEX_LIVE,
  'texlive-publishers-doc': TEX_LIVE,
  'ubuntu-packaging-guide-pdf': 'CC-BY-SA-3.0',
};

export interface RealDocument {
  /** Unique, and usable as a file name. */
  name: string;
  /** Documents of one family are likely to share a design. */
  family: string;
  debianPackage: string;
  /** Its path in the package, without any `.gz`. */
  path: string;
  genre: Genre;
  isTagged: boolean;
}

const HASH_DIGITS = 6;

// It runs in an empty folder, with the package's name as its argument.
const UNPACK = `apt-get -qq download "$0" && mkdir files &&
  dpkg-deb --fsys-tarfile ./*.deb | tar -x -C files --wildcards '*.pdf*' '*/copyright' &&
  find files -name '*.pdf.gz' -type f -exec gunzip -f {} +`;

/** They come in the order of their hashes, so that a run that is cut short still has a fair sample. */
export function realDocuments(): RealDocument[] {
  const rows = readFileSync(join(__dirname, 'documents.tsv'), 'utf8').trim().split('\n');
  return rows
    .map((row): RealDocument => {
      const [debianPackage, path, genre, tags] = row.split('\t');
      const name = `${sha256(path).slice(0, HASH_DIGITS)}-${basename(path, '.pdf').replace(/\W+/g, '-')}`;
      const family = `real-${/texlive-doc\/[^/]+\/([^/]+)\//.exec(path)?.[1] ?? debianPackage}`;
      return { name, family, debianPackage, path, genre: genre as Genre, isTagged: tags === 'tagged' };
    })
    .sort((a, b) => a.name.localeCompare(b.name));
}

/** Downloads the document's package into the work folder, unless it is there, and reads the PDF. */
export function bytesOf({ debianPackage, path }: RealDocument, workFolder: string): Buffer {
  const folder = join(workFolder, 'debian', debianPackage);
  if (!existsSync(folder)) {
    mkdirSync(join(workFolder, 'debian'), { recursive: true });
    const staging = mkdtempSync(`${folder}-`);
    execFileSync('bash', ['-o', 'pipefail', '-c', UNPACK, debianPackage], { cwd: staging, stdio: 'inherit' });
    renameSync(join(staging, 'files'), folder);
    rmSync(staging, { recursive: true });
  }
  return readFileSync(join(folder, path));
}
