// Chooses real pages for the fork tokens and the drafter, from the documents that the layout network learns from.
import { range } from 'es-toolkit';
import { wordsOf } from '../../server/core/lines';
import { shareOf } from '../../server/util/collections';
import { writeAtomically } from '../../server/util/files';
import { Dice } from '../generator/dice';
import { readPage, withPdf } from '../layout/pages/readPages';
import { bytesOf, realDocuments, type RealDocument } from '../layout/real/debian';
import { DuplicateFilter } from './duplicates';
import { DOWNLOADS, readJson, type WorkFolder } from './folder';

export interface RealPage {
  id: string;
  document: RealDocument;
  /** Pages count from 1. */
  page: number;
}

// A page costs as many tiles however little it says, so sparse pages are passed over.
const MIN_WORDS = 60;
// Many of the documents list TeX macros at length, which few users' pages do.
const MAX_CODE_SHARE = 0.25;
// The model misreads most other scripts, and a drafter learns nothing from that.
const MIN_LATIN_SHARE = 0.6;
// This many of a document's pages are looked at for each one that is wanted.
const TRIES_A_PAGE = 4;

/** Papers and reports are most like users' documents, and the manuals from outside TeX Live differ most in design. */
function pagesWanted({ genre, debianPackage }: RealDocument): number {
  if (!debianPackage.startsWith('texlive')) return 8;
  return ['paper', 'report', 'book', 'magazine'].includes(genre) ? 5 : 2;
}

export function realPagesIn(folder: WorkFolder): RealPage[] {
  return readJson<RealPage[]>(folder.realPagesPath);
}

/** Lists up to `count` pages that do not repeat one another. */
export async function chooseRealPages(folder: WorkFolder, count: number): Promise<void> {
  const filter = new DuplicateFilter();
  const chosen: RealPage[] = [];
  for (const [seed, document] of realDocuments().entries()) {
    if (chosen.length >= count) break;
    await withPdf(bytesOf(document, DOWNLOADS), async (pdf) => {
      const dice = new Dice(seed);
      const tries = new Set(
        range(TRIES_A_PAGE * pagesWanted(document)).map(() => dice.pick(range(1, pdf.numPages + 1))),
      );
      let wanted = pagesWanted(document);
      for (const page of tries) {
        const words = wordsOf((await readPage(pdf, await pdf.getPage(page))).primitives.lines);
        const isUseful =
          words.length >= MIN_WORDS &&
          shareOf(words, ({ monospace }) => monospace) <= MAX_CODE_SHARE &&
          shareOf(words, ({ text }) => /[a-z\d]/i.test(text)) >= MIN_LATIN_SHARE;
        const text = words.map((word) => word.text).join(' ');
        if (!isUseful || !filter.admit([{ kind: 'text', text, box: [0, 0, 1, 1] }])) continue;
        chosen.push({ id: `${document.name}-${page}`, document, page });
        if (--wanted === 0) break;
      }
    });
  }
  await writeAtomically(folder.realPagesPath, JSON.stringify(chosen.slice(0, count)));
}
