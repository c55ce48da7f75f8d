import { range } from 'es-toolkit';
import type { PDFDocumentProxy } from 'pdfjs-dist';
import { factsReader } from '../../../server/input/pdfFacts';
import { shareOf } from '../../../server/util/collections';
import type { Example } from '../labels';
import { readPage, withPdf } from '../pages/readPages';
import { bytesOf, realDocuments, type RealDocument } from './debian';
import { labelByRepetition, type ComparedPage } from './repetition';
import { storeExamples, type NumberedExample } from './store';

// Left and right pages differ, so this gives three of each.
const PAGES_A_DOCUMENT = 6;
// A longer document opens with its cover and its contents, so this share of it is skipped. Later, a manual may be all listing.
const MAX_ARTICLE_PAGES = 16;
const SKIPPED_SHARE = 0.125;
const MIN_LABELLED = { words: 12, share: 0.5 };

/** Labels the furniture and the headings of untagged documents. Returns the number of pages. */
export function labelRepeatedPages(workFolder: string, count = Infinity): Promise<number> {
  const jobs = realDocuments()
    .filter(({ isTagged }) => !isTagged)
    // Manuals are the most alike, so a short run leaves them out.
    .sort((a, b) => Number(a.genre === 'manual') - Number(b.genre === 'manual'))
    .map((document) => ({
      name: document.name,
      make: async () => {
        const pages = await withPdf(bytesOf(document, workFolder), (pdf) => repeatedPagesOf(document, pdf));
        return pages.map(({ example }) => example);
      },
    }));
  return storeExamples(workFolder, 'repeated', jobs, count);
}

/** Compares a few consecutive pages, and leaves out those of which little is sure. */
export async function repeatedPagesOf(
  { family, genre }: RealDocument,
  pdf: PDFDocumentProxy,
): Promise<NumberedExample[]> {
  const first = pdf.numPages > MAX_ARTICLE_PAGES && genre !== 'paper' ? Math.ceil(SKIPPED_SHARE * pdf.numPages) : 1;
  const factsOf = factsReader();
  const pages: ComparedPage[] = [];
  for (const number of range(first, Math.min(first + PAGES_A_DOCUMENT, pdf.numPages + 1))) {
    const page = await pdf.getPage(number);
    const { bookmarks } = await factsOf(pdf, page);
    pages.push({ primitives: (await readPage(pdf, page)).primitives, isFirst: number === 1, bookmarks });
  }
  return labelByRepetition(pages).flatMap((labels, at) => {
    if (labels.filter(Boolean).length < MIN_LABELLED.words || shareOf(labels, Boolean) < MIN_LABELLED.share) return [];
    const example: Example = { template: family, genre, primitives: pages[at].primitives, labels, order: 'unknown' };
    return { number: first + at, example };
  });
}
