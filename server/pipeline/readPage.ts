import { boxToRead, checkedBlocks } from '../check/check';
import { settle } from '../check/settle';
import type { Subject } from '../check/subject';
import { modelSubjects, surveyedSubjects } from '../check/subjects';
import type { Block } from '../document/block';
import { holdsCentreOf, type Box } from '../document/geometry';
import { wordsOf } from '../document/lines';
import type { Effort } from '../document/options';
import { addCounts, type PageStats, type ReadingState } from '../document/page';
import { mayUseModel, type Scene, type Survey } from '../document/survey';
import type { BoxRequest, OpenPage, Reading } from '../models/pageModel';

/** Gets all the blocks that the model has closed or found so far, whenever there is news. */
export type OnFinished = (blocks: Block[]) => void;

/** The page model, on this page. Nothing is fetched or loaded before `open`. */
export interface ModelOnPage {
  open(only?: Box[]): Promise<Pick<OpenPage, 'tiles' | 'seconds'>>;
  read(onFinished?: OnFinished): Promise<Reading>;
  readBoxes(boxes: BoxRequest[], onFinished?: OnFinished): Promise<Reading>;
}

export type StatedBlock = Block & { state: ReadingState };

type Fork = { subject: Subject; request: BoxRequest };

/**
 * Has the model read what the effort asks for, and again what the check doubts. It fills in the model's part of `stats`.
 * `show` gets the whole page as it stands, first from the survey and then after each region.
 */
export async function readPage(
  survey: Survey,
  effort: Effort,
  model: ModelOnPage,
  stats: PageStats,
  show?: (blocks: StatedBlock[]) => void,
): Promise<{ blocks: Block[]; raw: string }> {
  const { scene } = survey;
  let subjects = surveyedSubjects(survey);
  if (!mayUseModel(survey, effort)) return { blocks: checkedBlocks(subjects, survey), raw: '' };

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

  if (effort === 'thorough' || survey.sort !== 'digital') {
    show?.(draftOf(survey));
    await open();
    const showPart: OnFinished | undefined = show && ((finished) => show(partlyRead(survey, finished)));
    subjects = modelSubjects(survey, counted(await model.read(showPart)));
  }
  for (let forks = forksOf(subjects, scene); forks.length > 0;) {
    const showPart: OnFinished | undefined =
      show && ((finished) => show(partlyForked(subjects, forks, finished, scene)));
    showPart?.([]);
    const requests = forks.map(({ request }) => request);
    if (raw === undefined) await open(requests.map(({ box }) => box));
    const blocks = counted(await model.readBoxes(requests, showPart));
    const reread = forks.map(({ subject }, index) => withReading(subject, blocks[index]));
    subjects = subjects.map((subject) => reread.find(({ draft }) => draft === subject.draft) ?? subject);
    forks = forksOf(reread, scene);
  }
  return { blocks: checkedBlocks(subjects, survey), raw: raw ?? '' };
}

/** Reads one region as a fork, with only the tiles that it touches, and again if the check doubts it. */
export async function readSubject(subject: Subject, scene: Scene, model: ModelOnPage): Promise<Block> {
  const { kind, box, lines } = subject.draft;
  const isExact = lines.length > 0 && wordsOf(lines).every(({ witness }) => witness === 'text-layer');
  if (kind === 'figure' || (isExact && kind !== 'table' && kind !== 'formula')) return settle(subject, scene);
  await model.open([box]);
  for (let request: BoxRequest | undefined = { kind, box }; request; request = boxToRead(subject, scene))
    subject = withReading(subject, (await model.readBoxes([request])).blocks[0]);
  return settle(subject, scene);
}

/** The page as the survey alone has it. */
export function draftOf(survey: Survey): StatedBlock[] {
  return surveyedSubjects(survey).map((subject) => stated(subject, survey.scene, 'draft'));
}

function forksOf(subjects: readonly Subject[], scene: Scene): Fork[] {
  return subjects.flatMap((subject) => {
    const request = boxToRead(subject, scene);
    return request ? { subject, request } : [];
  });
}

function withReading(subject: Subject, reading: Block): Subject {
  return { ...subject, readings: [...subject.readings, reading] };
}

function stated(subject: Subject, scene: Scene, state: ReadingState): StatedBlock {
  return { ...settle(subject, scene), state };
}

function partlyRead(survey: Survey, finished: readonly Block[]): StatedBlock[] {
  const subjects = modelSubjects(survey, finished);
  const isFound = ({ draft }: Subject): boolean => finished.some(({ box }) => holdsCentreOf(box, draft.box));
  const next = subjects.findLastIndex(isFound) + 1;
  return subjects.map((subject, at) =>
    subject.readings.some(({ isPending }) => isPending)
      ? stated({ draft: { ...subject.draft, isPending: undefined }, readings: [] }, survey.scene, 'reading')
      : stated(subject, survey.scene, isFound(subject) ? 'read' : at === next ? 'reading' : 'draft'),
  );
}

function partlyForked(
  subjects: readonly Subject[],
  forks: readonly Fork[],
  finished: readonly Block[],
  scene: Scene,
): StatedBlock[] {
  return subjects.map((subject) => {
    const request = forks.find((fork) => fork.subject === subject)?.request;
    const reading = request && finished.find(({ box }) => box.join() === request.box.join());
    return stated(reading ? withReading(subject, reading) : subject, scene, request && !reading ? 'reading' : 'read');
  });
}
