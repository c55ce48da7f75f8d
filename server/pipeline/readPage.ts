import { boxToRead, checkedBlocks } from '../verify/check';
import { adjudicate } from '../verify/adjudicate';
import type { Candidate } from '../verify/candidate';
import { modelCandidates, analysedCandidates } from '../verify/candidates';
import type { Block } from '../core/block';
import { holdsCentreOf, type Box } from '../core/geometry';
import { wordsOf } from '../core/lines';
import type { Effort } from '../api/options';
import { addCounts, type PageStats, type ReadingState } from '../core/page';
import type { PageAnalysis, PagePrimitives } from '../core/analysis';
import { mayUseModel } from '../analysis/effort';
import type { BoxRequest, OpenPage, Reading } from '../models/pageModel';
import { BASE_PROFILE, type ModelProfile } from '../core/modelProfile';

/** Gets all the blocks that the model has closed or found so far, whenever there is news. */
export type OnFinished = (blocks: Block[]) => void;

/** The page model, on this page. Nothing is fetched or loaded before `open`. */
export interface ModelOnPage {
  profile: ModelProfile;
  open(only?: Box[]): Promise<Pick<OpenPage, 'tiles' | 'seconds'>>;
  read(onFinished?: OnFinished): Promise<Reading>;
  readBoxes(boxes: BoxRequest[], onFinished?: OnFinished): Promise<Reading>;
}

export type StatedBlock = Block & { state: ReadingState };

type Fork = { subject: Candidate; request: BoxRequest };

/**
 * Has the model read what the effort asks for, and again what the check doubts. It fills in the model's part of `stats`.
 * `show` gets the whole page as it stands, first from the analysis and then after each region.
 */
export async function readPage(
  analysis: PageAnalysis,
  effort: Effort,
  model: ModelOnPage,
  stats: PageStats,
  show?: (blocks: StatedBlock[]) => void,
): Promise<{ blocks: Block[]; raw: string }> {
  const { primitives } = analysis;
  const { profile } = model;
  let subjects = analysedCandidates(analysis);
  if (!mayUseModel(analysis, effort)) return { blocks: checkedBlocks(subjects, analysis, profile), raw: '' };

  let raw: string | undefined;
  const open = async (only?: Box[]): Promise<void> => {
    const { tiles, seconds } = await model.open(only);
    Object.assign(stats, { tiles });
    Object.assign(stats.seconds, seconds);
  };
  const counted = (reading: Reading): Block[] => {
    if (raw === undefined)
      Object.assign(stats, addCounts(stats, reading), { tiles: stats.tiles + (reading.tiles ?? 0) });
    raw ??= reading.raw;
    stats.seconds.decode += reading.seconds;
    return reading.blocks;
  };

  if (effort === 'thorough' || analysis.sort !== 'digital') {
    show?.(draftOf(analysis));
    await open();
    const showPart: OnFinished | undefined = show && ((finished) => show(partlyRead(analysis, finished, profile)));
    subjects = modelCandidates(analysis, counted(await model.read(showPart)), profile);
  }
  for (let forks = forksOf(subjects, primitives, profile); forks.length > 0;) {
    const showPart: OnFinished | undefined =
      show && ((finished) => show(partlyForked(subjects, forks, finished, primitives, profile)));
    showPart?.([]);
    const requests = forks.map(({ request }) => request);
    if (raw === undefined) await open(requests.map(({ box }) => box));
    const blocks = counted(await model.readBoxes(requests, showPart));
    const reread = forks.map(({ subject }, index) => withReading(subject, blocks[index]));
    subjects = subjects.map((subject) => reread.find(({ draft }) => draft === subject.draft) ?? subject);
    forks = forksOf(reread, primitives, profile);
  }
  return { blocks: checkedBlocks(subjects, analysis, profile), raw: raw ?? '' };
}

/** Reads one region as a fork, with only the tiles that it touches, and again if the check doubts it. */
export async function readSubject(subject: Candidate, primitives: PagePrimitives, model: ModelOnPage): Promise<Block> {
  const { kind, box, lines } = subject.draft;
  const { profile } = model;
  const isExact = lines.length > 0 && wordsOf(lines).every(({ source }) => source === 'text-layer');
  if (kind === 'figure' || (isExact && kind !== 'table' && kind !== 'formula'))
    return adjudicate(subject, primitives, profile);
  await model.open([box]);
  for (let request: BoxRequest | undefined = { kind, box }; request; request = boxToRead(subject, primitives, profile))
    subject = withReading(subject, (await model.readBoxes([request])).blocks[0]);
  return adjudicate(subject, primitives, profile);
}

/** The page as the analysis alone has it. */
export function draftOf(analysis: PageAnalysis): StatedBlock[] {
  return analysedCandidates(analysis).map((subject) => stated(subject, analysis.primitives, BASE_PROFILE, 'draft'));
}

function forksOf(subjects: readonly Candidate[], primitives: PagePrimitives, profile: ModelProfile): Fork[] {
  return subjects.flatMap((subject) => {
    const request = boxToRead(subject, primitives, profile);
    return request ? { subject, request } : [];
  });
}

function withReading(subject: Candidate, reading: Block): Candidate {
  return { ...subject, readings: [...subject.readings, reading] };
}

function stated(
  subject: Candidate,
  primitives: PagePrimitives,
  profile: ModelProfile,
  state: ReadingState,
): StatedBlock {
  return { ...adjudicate(subject, primitives, profile), state };
}

function partlyRead(analysis: PageAnalysis, finished: readonly Block[], profile: ModelProfile): StatedBlock[] {
  const subjects = modelCandidates(analysis, finished, profile);
  const isFound = ({ draft }: Candidate): boolean => finished.some(({ box }) => holdsCentreOf(box, draft.box));
  const next = subjects.findLastIndex(isFound) + 1;
  return subjects.map((subject, at) =>
    subject.readings.some(({ isPending }) => isPending)
      ? stated(
          { draft: { ...subject.draft, isPending: undefined }, readings: [] },
          analysis.primitives,
          profile,
          'reading',
        )
      : stated(subject, analysis.primitives, profile, isFound(subject) ? 'read' : at === next ? 'reading' : 'draft'),
  );
}

function partlyForked(
  subjects: readonly Candidate[],
  forks: readonly Fork[],
  finished: readonly Block[],
  primitives: PagePrimitives,
  profile: ModelProfile,
): StatedBlock[] {
  return subjects.map((subject) => {
    const request = forks.find((fork) => fork.subject === subject)?.request;
    const reading = request && finished.find(({ box }) => box.join() === request.box.join());
    return stated(
      reading ? withReading(subject, reading) : subject,
      primitives,
      profile,
      request && !reading ? 'reading' : 'read',
    );
  });
}
