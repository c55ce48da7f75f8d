// One core's share of the flywheel's reading. usage: reader.ts FOLDER before|train|real|after INDEX COUNT
import { existsSync } from 'node:fs';
import { labelMarkdown, parseOpenPage, shippedGranite, analyseFile } from '../../bench/inProcess';
import { scorePage } from '../../bench/score/dpBench';
import { analysePage } from '../../server/analysis/analysePage';
import { textOf } from '../../server/core/block';
import { layoutHintsOf, type LayoutHints } from '../../server/core/layoutHints';
import { DEFAULT_OPTIONS } from '../../server/api/options';
import { UNMONITORED } from '../../server/api/progress';
import { writeAtomically } from '../../server/util/files';
import { prefillPage } from '../../server/models/granite/granite';
import { pageReader } from '../../server/models/granite/pageReader';
import { Recorder, recordingGranite } from '../recorder';
import { bytesOf } from '../layout/real/debian';
import { renderPage } from '../layout/real/renderPage';
import { realPagesIn } from './realPages';
import { DOWNLOADS, truthOf, WorkFolder, type PageEntry, type Round } from './folder';
import type { PageResult } from './weights';

// With its labels as the draft, a page that takes more passes than this is being misread. Only its start is kept.
const MAX_TRAINING_PASSES = 300;

async function readGenerated(folder: WorkFolder, stage: Round | 'train', index: number, count: number): Promise<void> {
  const set = stage === 'train' ? 'train' : 'probe';
  const pages = folder
    .pages(set)
    .filter(({ id }, at) => at % count === index && !existsSync(folder.resultPath(stage, id)));
  if (pages.length === 0) return;
  const granite = await (stage === 'after'
    ? shippedGranite({ precision: 'auto', threads: 1 }, folder.path('trained'))
    : recordingGranite(1));
  const recorder = granite.engine instanceof Recorder ? granite.engine : undefined;
  for (const entry of pages) {
    const { id, kind } = entry;
    const { analysis, raster } = await analyseFile(folder.imagePath(set, id), false);
    // Probe pages are read again after training, so their tiles go into the product's cache.
    const { page } = await prefillPage(
      granite,
      { raster, hints: layoutHintsOf(analysis) },
      set === 'probe',
      UNMONITORED,
    );
    recorder?.expect(granite, asHints(entry), stage === 'train' ? MAX_TRAINING_PASSES : Infinity);
    const reader = pageReader(granite, page, { ...DEFAULT_OPTIONS, decode: recorder ? 'speculative' : 'forked' });
    let result: Partial<PageResult>;
    if (stage === 'train') {
      result = { kind, tokens: (await reader.read(UNMONITORED)).tokens };
    } else {
      const { blocks, stats, looped } = await parseOpenPage(analysis, reader);
      const markdown = labelMarkdown(blocks);
      result = {
        kind,
        scores: scorePage(truthOf(entry), markdown),
        looped,
        tokens: stats.tokens,
        passes: stats.passes,
        markdown,
      };
    }
    page.prefix.close();
    if (recorder?.record) await writeAtomically(folder.recordPath(set, id), recorder.record);
    await writeAtomically(folder.resultPath(stage, id), JSON.stringify(result));
    console.log(`${stage} ${id}: ${result.tokens} tokens`);
  }
}

/** A real page's own text layer is its draft. */
async function recordRealPages(folder: WorkFolder, index: number, count: number): Promise<void> {
  const pages = realPagesIn(folder).filter(
    ({ id }, at) => at % count === index && !existsSync(folder.resultPath('train', id)),
  );
  if (pages.length === 0) return;
  const granite = await recordingGranite(1);
  for (const { id, document, page: number } of pages) {
    const rendered = await renderPage(bytesOf(document, DOWNLOADS), number);
    const options = { readPictures: false, loadOcrEngine: () => Promise.resolve(undefined), monitor: UNMONITORED };
    const { analysis, raster } = await analysePage(rendered.raster, rendered.drawing, options);
    const { page } = await prefillPage(granite, { raster, hints: layoutHintsOf(analysis) }, false, UNMONITORED);
    granite.engine.expect(granite, asHints({ labels: [] }), MAX_TRAINING_PASSES);
    const { tokens } = await pageReader(granite, page, { ...DEFAULT_OPTIONS, decode: 'speculative' }).read(UNMONITORED);
    page.prefix.close();
    if (granite.engine.record) await writeAtomically(folder.recordPath('train', id), granite.engine.record);
    await writeAtomically(folder.resultPath('train', id), JSON.stringify({ tokens }));
    console.log(`real ${id}: ${tokens} tokens`);
  }
}

function asHints({ labels }: Pick<PageEntry, 'labels'>): LayoutHints {
  return {
    lines: labels.map((label) => [{ text: textOf(label), box: label.box, size: 0 }]),
    graphics: [],
    blocks: labels,
  };
}

const [root, stage, index, count] = process.argv.slice(2);
const share = [Number(index), Number(count)] as const;
const folder = new WorkFolder(root);
void (stage === 'real' ? recordRealPages(folder, ...share) : readGenerated(folder, stage as Round | 'train', ...share));
