import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { pdfOf } from '../../bench/pages/rawPdf';
import { encryptedPdf } from './attachments';

export const ROOT = resolve(__dirname, '../..');
export const sample = (name) => join(ROOT, 'samples', name);

/** A folder with these files, removed after the test. */
export function folderWith(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'pagefork-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function filesIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll('\\', '/')).sort();
}

const SHIFTED =
  'begincmap 1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfrange <21> <7A> <0024> endbfrange endcmap';

/**
 * A PDF of 400 by 100 points. Each page is `{ content, extra }`: its drawing operators, and more of its dictionary.
 * The font /Shifted draws the right letters, and says that each is the third after it.
 */
export function makePdf(pages, picture = 'null') {
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${5 + 2 * index} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
    picture,
    ...pages.flatMap(({ content = '', extra = '' }, index) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 400 100] /Resources << /Font << /F 3 0 R /Shifted ${5 + 2 * pages.length} 0 R >> /XObject << /P 4 0 R >> >> /Contents ${6 + 2 * index} 0 R ${extra} >>`,
      `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
    ]),
    `<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /ToUnicode ${6 + 2 * pages.length} 0 R >>`,
    `<< /Length ${SHIFTED.length} >>\nstream\n${SHIFTED}\nendstream`,
  ];
  return pdfOf(objects).toString('latin1');
}

export const pageSaying = (text) => ({ content: `BT /F 9 Tf 40 60 Td (${text}) Tj ET` });

/** One page that says "Behind a lock", under 40-bit RC4 with the password `secret`. */
export const lockedPdf = () => encryptedPdf('Behind a lock', 'secret');
