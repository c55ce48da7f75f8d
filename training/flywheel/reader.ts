// One core's share of the flywheel's reading. usage: reader.ts FOLDER before|train|real|after INDEX COUNT
import { existsSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { chunk } from 'es-toolkit';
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
import { Recorder, recordingGranite, type Limits } from '../recorder';
import { bytesOf } from '../layout/real/debian';
import { renderPage } from '../layout/real/renderPage';
import { Dice } from '../generator/dice';
import { packPage, type HintedPage } from './packPage';
import { realPagesIn, type RealPage } from './realPages';
import { DOWNLOADS, truthOf, WorkFolder, type PageEntry, type Round } from './folder';
import type { PageResult } from './weights';

// Only the start of a longer reading is kept. With its text as the draft, a page that takes more passes is being misread,
// and one with more tokens is mostly an index or a table of contents.
const TRAINING_LIMITS: Limits = { passes: 300, tokens: 1000 };
// A pass is limited by memory bandwidth, so this many training pages share each one.
const PAGES_TOGETHER = 6;

/** The pages that this process reads. */
type Share = <T extends { id: string }>(pages: readonly T[]) => T[];

interface TrainingPage {
  id: string;
  labels: PageEntry['labels'];
  load: () => Promise<HintedPage>;
}

async function scoreProbes(folder: WorkFolder, round: Round, share: Share): Promise<void> {
  const pages = share(folder.pages('probe'));
  if (pages.length === 0) return;
  const granite = await (round === 'after'
    ? shippedGranite({ precision: 'auto', threads: 1 }, folder.path('trained'))
    : recordingGranite(1));
  const recorder = granite.engine instanceof Recorder ? granite.engine : undefined;
  for (const entry of pages) {
    const { id, kind } = entry;
    const { analysis, raster } = await analyseFile(folder.imagePath('probe', id), false);
    // Probe pages are read again after training, so their tiles go into the product's cache.
    const { page } = await prefillPage(granite, { raster, hints: layoutHintsOf(analysis) }, true, UNMONITORED);
    const recording = recorder?.expect(page.prefix, asHints(entry));
    const reader = pageReader(granite, page, { ...DEFAULT_OPTIONS, decode: recorder ? 'speculative' : 'forked' });
    const { blocks, stats, looped } = await parseOpenPage(analysis, reader);
    page.prefix.close();
    const markdown = labelMarkdown(blocks);
    const { tokens, passes } = stats;
    const result: PageResult = { kind, scores: scorePage(truthOf(entry), markdown), looped, tokens, passes, markdown };
    if (recording?.file) await writeAtomically(folder.recordPath('probe', id), recording.file);
    await writeAtomically(folder.resultPath(round, id), JSON.stringify(result));
    console.log(`${round} ${id}: ${tokens} tokens`);
  }
}

async function record(folder: WorkFolder, pages: readonly TrainingPage[]): Promise<void> {
  if (pages.length === 0) return;
  const granite = await recordingGranite(1);
  for (const together of chunk(pages, PAGES_TOGETHER)) {
    const opened = [];
    for (const { id, labels, load } of together) {
      const { page, tiles } = await prefillPage(granite, await load(), false, UNMONITORED);
      const recording = granite.engine.expect(page.prefix, asHints({ labels }), TRAINING_LIMITS);
      opened.push({ id, page, tiles, recording });
    }
    await Promise.all(
      opened.map(async ({ id, page, tiles, recording }) => {
        const reader = pageReader(granite, page, { ...DEFAULT_OPTIONS, decode: 'speculative' });
        const { tokens } = await reader.read(UNMONITORED);
        page.prefix.close();
        if (recording.file) await writeAtomically(folder.recordPath('train', id), recording.file);
        await writeAtomically(folder.resultPath('train', id), JSON.stringify({ tokens }));
        console.log(`train ${id}: ${tiles} tiles, ${tokens} tokens`);
      }),
    );
  }
}

function generatedPage(folder: WorkFolder, { id, labels }: PageEntry): TrainingPage {
  async function load(): Promise<HintedPage> {
    const { analysis, raster } = await analyseFile(folder.imagePath('train', id), false);
    return { raster, hints: layoutHintsOf(analysis) };
  }
  return { id, labels, load };
}

/** A real page has no labels, and its own text layer is its draft. */
function realPage({ id, document, page }: RealPage): TrainingPage {
  async function load(): Promise<HintedPage> {
    const rendered = await renderPage(bytesOf(document, DOWNLOADS), page);
    const options = { readPictures: false, loadOcrEngine: () => Promise.resolve(undefined), monitor: UNMONITORED };
    const { analysis, raster } = await analysePage(rendered.raster, rendered.drawing, options);
    return packPage({ raster, hints: layoutHintsOf(analysis) }, new Dice(crc32(id)));
  }
  return { id, labels: [], load };
}

function asHints({ labels }: Pick<PageEntry, 'labels'>): LayoutHints {
  return {
    lines: labels.map((label) => [{ text: textOf(label), box: label.box, size: 0 }]),
    graphics: [],
    blocks: labels,
  };
}

function readStage(folder: WorkFolder, stage: Round | 'train' | 'real', index: number, count: number): Promise<void> {
  const results = stage === 'real' ? 'train' : stage;
  const share: Share = (pages) =>
    pages.filter(({ id }, at) => at % count === index && !existsSync(folder.resultPath(results, id)));
  if (stage === 'real') return record(folder, share(realPagesIn(folder)).map(realPage));
  if (stage !== 'train') return scoreProbes(folder, stage, share);
  const generated = share(folder.pages('train')).map((entry) => generatedPage(folder, entry));
  return record(folder, generated);
}

const [root, stage, index, count] = process.argv.slice(2);
void readStage(new WorkFolder(root), stage as Round | 'train' | 'real', Number(index), Number(count));
