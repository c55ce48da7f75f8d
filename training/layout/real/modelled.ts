// Model-labelled pages: the page model gives the regions and their kinds, and repetition gives the furniture.
import { once } from 'es-toolkit';
import { shippedGranite } from '../../../bench/inProcess';
import { analysePage } from '../../../server/analysis/analysePage';
import { DEFAULT_MODEL, DEFAULT_OPTIONS } from '../../../server/api/options';
import { UNMONITORED } from '../../../server/api/progress';
import type { Candidate } from '../../../server/core/analysis';
import { layoutHintsOf } from '../../../server/core/layoutHints';
import { wordsOf, type Word } from '../../../server/core/lines';
import type { RegionKind } from '../../../server/core/page';
import { prefillPage, type Granite } from '../../../server/models/granite/granite';
import { pageReader } from '../../../server/models/granite/pageReader';
import { profileOf } from '../../../server/models/profiles';
import { minBy } from '../../../server/util/collections';
import { modelCandidates } from '../../../server/verify/candidates';
import type { Example, Label, LabelKind } from '../labels';
import { withPdf } from '../pages/readPages';
import { carryLabels } from '../scans/carryLabels';
import { bytesOf, realDocuments } from './debian';
import { renderPage } from './renderPage';
import { repeatedPagesOf } from './repeated';
import { storeExamples, type NumberedExample } from './store';

// The model's tables have no places for their words, and its furniture is less sure than repetition's.
const KINDS: Partial<Record<RegionKind, LabelKind>> = {
  title: 'title',
  heading: 'heading',
  text: 'text',
  list: 'list',
  caption: 'caption',
  footnote: 'footnote',
  code: 'code',
  formula: 'formula',
  figure: 'figure',
};

/** Has the page model read one page each of `count` untagged documents, papers first. Returns the number of pages. */
export function labelModelledPages(workFolder: string, count: number): Promise<number> {
  const loadGranite = once(() => shippedGranite({ precision: 'auto', threads: 1 }));
  const jobs = realDocuments()
    .filter(({ isTagged }) => !isTagged)
    .sort((a, b) => Number(b.genre === 'paper') - Number(a.genre === 'paper'))
    .map((document) => ({
      name: document.name,
      make: async () => {
        const bytes = bytesOf(document, workFolder);
        const pages = await withPdf(bytes, (pdf) => repeatedPagesOf(document, pdf));
        // The page with the most sizes of type is likely to have the most kinds of region. On a first page, the model
        // takes the title and the authors for headings.
        const page = minBy(
          pages.filter(({ number }) => number > 1),
          ({ example }) => -new Set(example.primitives.lines.map(({ size }) => Math.round(size))).size,
        );
        return page ? modelled(await loadGranite(), bytes, page) : [];
      },
    }));
  return storeExamples(workFolder, 'modelled', jobs, count);
}

async function modelled(granite: Granite, pdf: Uint8Array, { number, example }: NumberedExample): Promise<Example[]> {
  const rendered = await renderPage(pdf, number);
  const options = { readPictures: false, loadOcrEngine: () => Promise.resolve(undefined), monitor: UNMONITORED };
  const { analysis, raster } = await analysePage(rendered.raster, rendered.drawing, options);
  const { page } = await prefillPage(granite, { raster, hints: layoutHintsOf(analysis) }, false, UNMONITORED);
  const { blocks } = await pageReader(granite, page, DEFAULT_OPTIONS)
    .read(UNMONITORED)
    .finally(() => page.prefix.close());
  const byWord = labelsOf(modelCandidates(analysis, blocks, profileOf(DEFAULT_MODEL)));
  const labels = wordsOf(analysis.primitives.lines).map((word) => byWord.get(keyOf(word)) ?? null);
  const carried = carryLabels({ ...example, primitives: analysis.primitives, labels }, example.primitives);
  if (!carried) return [];
  return [{ ...example, labels: example.labels.map((sure, at) => agreed(sure, carried.labels[at])), order: 'regions' }];
}

// The assembler may copy a word, so a word is known by its box.
const keyOf = ({ box }: Word): string => box.join();

/** A candidate without a reading comes from the first layout, which must not be its own teacher. */
function labelsOf(candidates: readonly Candidate[]): Map<string, Label> {
  return new Map(
    candidates.flatMap(({ draft, readings }, region) => {
      const kind = readings.length > 0 && KINDS[readings[0].kind];
      return kind ? wordsOf(draft.lines).map((word) => [keyOf(word), { kind, region }] as const) : [];
    }),
  );
}

/** The model only refines what repetition is sure is no furniture. */
function agreed(sure: Label | null, read: Label | null): Label | null {
  if (sure?.kind === 'heading') return read?.kind === 'heading' ? read : { kind: 'heading' };
  return sure?.kind === 'body' ? (read ?? sure) : sure;
}
