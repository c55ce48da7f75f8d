import { isBeyondModel, isScanForModel, mayUseModel, readsWholePage } from '../analysis/effort';
import type { Effort } from '../api/options';
import type { Candidate, PageAnalysis, PagePrimitives } from '../core/analysis';
import type { Block } from '../core/block';
import { holdsCentreOf, type Box } from '../core/geometry';
import { isFromTextLayer, wordsOf } from '../core/lines';
import { BASE_PROFILE, type ModelProfile } from '../core/modelProfile';
import { addCounts, emptyStats, type PageStats, type ReadingState } from '../core/page';
import type { BoxRequest, OpenPage, Reading } from '../models/pageModel';
import { sum } from '../util/collections';
import { adjudicate } from '../verify/adjudicate';
import { analysedCandidates, modelCandidates } from '../verify/candidates';
import { boxToRead, checkedBlocks } from '../verify/check';
import { linesToRead, withLinesRead } from '../verify/maths/scannedMaths';

/** Gets all the blocks that the model has closed or found so far, whenever there is news. */
export type OnFinished = (blocks: Block[]) => void;

type Opening = Pick<OpenPage, 'tiles' | 'seconds'>;

/** The page model, on this page. Nothing is fetched or loaded before `isAccelerated` or `open`. */
export interface ModelOnPage {
  profile: ModelProfile;
  /** Whether it runs on a GPU or a server, where all of a scan costs little. Without this, it runs on the CPU. */
  isAccelerated?(): Promise<boolean>;
  open(only?: Box[]): Promise<Opening>;
  read(onFinished?: OnFinished): Promise<Reading>;
  readBoxes(boxes: BoxRequest[], onFinished?: OnFinished): Promise<Reading>;
}

export type StatedBlock = Block & { state: ReadingState };
type StatedCandidate = [Candidate, ReadingState];

/** For each candidate that the model is to read next, the box that it is to read. */
type Forks = Map<Candidate, BoxRequest>;

/**
 * Has the model read what the effort asks for, and then again whatever the check doubts. `stats` holds the model's part alone.
 * `show` gets the whole page as it stands, first from the analysis and then after each region.
 */
export async function readPage(
  analysis: PageAnalysis,
  effort: Effort,
  model: ModelOnPage,
  show?: (blocks: StatedBlock[]) => void,
): Promise<{ blocks: Block[]; raw: string; stats: PageStats }> {
  const { primitives } = analysis;
  const { profile } = model;
  let candidates = analysedCandidates(analysis);
  if (!mayUseModel(analysis, effort) || isBeyondModel(analysis, effort, profile))
    return { blocks: checkedBlocks(candidates, analysis, profile), raw: '', stats: emptyStats() };

  const showing = (statesOf: (finished: Block[]) => StatedCandidate[]): OnFinished | undefined =>
    show && ((finished) => show(statesOf(finished).map((stated) => statedBlock(stated, primitives, profile))));
  const readings: Reading[] = [];
  let opening: Opening | undefined;
  const isScan = isScanForModel(analysis);
  if (isScan || effort === 'thorough') show?.(draftOf(analysis));
  if (readsWholePage(analysis, effort) || (isScan && (await model.isAccelerated?.()))) {
    opening = await model.open();
    readings.push(await model.read(showing((finished) => partlyRead(analysis, finished, profile))));
    candidates = modelCandidates(analysis, readings[0].blocks, profile);
  }
  const lines = linesToRead(candidates);
  if (lines.size > 0) {
    const requests = [...lines.values(), ...forksOf(candidates, primitives, profile).values()];
    opening ??= await model.open(requests.map(({ box }) => box));
    const reading = await model.readBoxes([...lines.values()]);
    readings.push(reading);
    const read = new Map([...lines.keys()].map((line, at) => [line, reading.blocks[at]]));
    candidates = candidates.map((candidate) => withLinesRead(candidate, read, primitives));
  }
  for (let forks = forksOf(candidates, primitives, profile); forks.size > 0;) {
    const onFinished = showing((finished) => candidates.map((candidate) => partlyForked(candidate, forks, finished)));
    onFinished?.([]);
    const requests = [...forks.values()];
    opening ??= await model.open(requests.map(({ box }) => box));
    const reading = await model.readBoxes(requests, onFinished);
    readings.push(reading);
    const reread = new Map([...forks.keys()].map((fork, at) => [fork, withReading(fork, reading.blocks[at])]));
    candidates = candidates.map((candidate) => reread.get(candidate) ?? candidate);
    forks = forksOf([...reread.values()], primitives, profile);
  }
  const blocks = checkedBlocks(candidates, analysis, profile);
  return { blocks, raw: readings[0]?.raw ?? '', stats: opening ? statsOf(opening, readings) : emptyStats() };
}

/** Reads one region as a fork, with only the tiles that it touches, and again if the check doubts it. */
export async function readCandidate(
  candidate: Candidate,
  primitives: PagePrimitives,
  model: ModelOnPage,
): Promise<Block> {
  const { kind, box, lines } = candidate.draft;
  const { profile } = model;
  const isExact = lines.length > 0 && wordsOf(lines).every(isFromTextLayer);
  if (kind === 'figure' || (isExact && kind !== 'table' && kind !== 'formula'))
    return adjudicate(candidate, primitives, profile);
  await model.open([box]);
  let request: BoxRequest | undefined = { kind, box };
  while (request) {
    candidate = withReading(candidate, (await model.readBoxes([request])).blocks[0]);
    request = boxToRead(candidate, primitives, profile);
  }
  return adjudicate(candidate, primitives, profile);
}

/** The page as the analysis alone has it. */
export function draftOf(analysis: PageAnalysis): StatedBlock[] {
  return analysedCandidates(analysis).map((candidate) =>
    statedBlock([candidate, 'draft'], analysis.primitives, BASE_PROFILE),
  );
}

/** The counts are those of the first reading alone, and the time is that of all. */
function statsOf(opening: Opening, readings: readonly Reading[]): PageStats {
  const stats = emptyStats();
  return {
    ...stats,
    ...addCounts(stats, readings[0]),
    tiles: opening.tiles + (readings[0].tiles ?? 0),
    seconds: { ...stats.seconds, ...opening.seconds, decode: sum(readings, ({ seconds }) => seconds) },
  };
}

function forksOf(candidates: readonly Candidate[], primitives: PagePrimitives, profile: ModelProfile): Forks {
  const forks: Forks = new Map();
  for (const candidate of candidates) {
    const request = boxToRead(candidate, primitives, profile);
    if (request) forks.set(candidate, request);
  }
  return forks;
}

function withReading(candidate: Candidate, reading: Block): Candidate {
  return { ...candidate, readings: [...candidate.readings, reading] };
}

function statedBlock(
  [candidate, state]: StatedCandidate,
  primitives: PagePrimitives,
  profile: ModelProfile,
): StatedBlock {
  return { ...adjudicate(candidate, primitives, profile), state };
}

/** The page while the model reads all of it. The region after the last finished one is taken to be the next. */
function partlyRead(analysis: PageAnalysis, finished: readonly Block[], profile: ModelProfile): StatedCandidate[] {
  const candidates = modelCandidates(analysis, finished, profile);
  const isFound = ({ draft }: Candidate): boolean => finished.some(({ box }) => holdsCentreOf(box, draft.box));
  const next = candidates.findLastIndex(isFound) + 1;
  return candidates.map((candidate, at) => {
    if (candidate.readings.some(({ isPending }) => isPending)) return [{ ...candidate, readings: [] }, 'reading'];
    return [candidate, isFound(candidate) ? 'read' : at === next ? 'reading' : 'draft'];
  });
}

function partlyForked(candidate: Candidate, forks: Forks, finished: readonly Block[]): StatedCandidate {
  const request = forks.get(candidate);
  if (!request) return [candidate, 'read'];
  const reading = finished.find(({ box }) => box.join() === request.box.join());
  return reading ? [withReading(candidate, reading), 'read'] : [candidate, 'reading'];
}
