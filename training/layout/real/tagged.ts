import { range } from 'es-toolkit';
import type { PDFDocumentProxy } from 'pdfjs-dist';
import type { StructTreeNode } from 'pdfjs-dist/types/src/display/api';
import { wordsOf } from '../../../server/core/lines';
import { readPage, stateOf, withPdf } from '../pages/readPages';
import { bytesOf, realDocuments, type RealDocument } from './debian';
import { storeExamples, type NumberedExample } from './store';
import { labelByTags } from './tags';

const PAGES_A_DOCUMENT = 16;
const MIN_LABELLED_WORDS = 12;

/** Labels the pages of tagged documents by their tags. Returns the number of pages. */
export function labelTaggedPages(workFolder: string, count = Infinity): Promise<number> {
  const jobs = realDocuments()
    .filter(({ isTagged }) => isTagged)
    .map((document) => ({
      name: document.name,
      make: async () => {
        const pages = await withPdf(bytesOf(document, workFolder), (pdf) => taggedPagesOf(document, pdf));
        return pages.map(({ example }) => example);
      },
    }));
  return storeExamples(workFolder, 'tagged', jobs, count);
}

/** Takes pages from all through the document, and leaves out those whose tags are unsound. */
export async function taggedPagesOf(
  { family, genre }: RealDocument,
  pdf: PDFDocumentProxy,
): Promise<NumberedExample[]> {
  const count = Math.min(PAGES_A_DOCUMENT, pdf.numPages);
  const pages: NumberedExample[] = [];
  for (const number of range(count).map((at) => 1 + Math.floor((at * pdf.numPages) / count))) {
    const page = await pdf.getPage(number);
    const tree = (await page.getStructTree()) as StructTreeNode | null;
    if (!tree) continue;
    const { primitives } = await readPage(pdf, page);
    const words = wordsOf(primitives.lines).map((word) => ({ ...word, ...stateOf(word) }));
    const labelled = labelByTags(tree, primitives, words, number === 1);
    if (labelled && labelled.labels.filter(Boolean).length >= MIN_LABELLED_WORDS)
      pages.push({ number, example: { template: family, genre, primitives, ...labelled } });
  }
  return pages;
}
