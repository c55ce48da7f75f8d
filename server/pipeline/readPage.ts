import { boxToRead, checkedBlocks } from '../check/check';
import { modelSubjects, surveyedSubjects } from '../check/subjects';
import type { Block } from '../document/block';
import type { Box } from '../document/geometry';
import type { Effort } from '../document/options';
import { addCounts, type PageStats } from '../document/page';
import type { Survey } from '../document/survey';
import type { BoxRequest, OpenPage, Reading } from '../models/pageModel';

/** The page model, on this page. Nothing is fetched or loaded before `open`. */
export interface ModelOnPage {
  open(only?: Box[]): Promise<Pick<OpenPage, 'tiles' | 'seconds'>>;
  read(): Promise<Reading>;
  readBoxes(boxes: BoxRequest[]): Promise<Reading>;
}

/** Has the model read what the effort asks for, and again what the check doubts. It fills in the model's part of `stats`. */
export async function readPage(
  survey: Survey,
  effort: Effort,
  model: ModelOnPage,
  stats: PageStats,
): Promise<{ blocks: Block[]; raw: string }> {
  const { scene } = survey;
  let subjects = surveyedSubjects(survey);
  // Where there is no writing, the model makes some up.
  const hasWriting = scene.lines.length > 0 || survey.blocks.some(({ needsModel }) => needsModel);
  if (effort === 'fast' || !hasWriting) return { blocks: checkedBlocks(subjects, survey), raw: '' };

  let raw: string | undefined;
  const open = async (only?: Box[]): Promise<void> => {
    const { tiles, seconds } = await model.open(only);
    Object.assign(stats, { tiles });
    Object.assign(stats.seconds, seconds);
  };
  const counted = (reading: Reading): Block[] => {
    if (raw === undefined) Object.assign(stats, addCounts(stats, reading));
    raw ??= reading.raw;
    stats.seconds.decode += reading.seconds;
    return reading.blocks;
  };

  if (effort === 'thorough' || survey.sort !== 'digital') {
    await open();
    subjects = modelSubjects(survey, counted(await model.read()));
  }
  for (let doubted = subjects; ;) {
    const asked = doubted.flatMap((subject) => {
      const request = boxToRead(subject, scene);
      return request ? { subject, request } : [];
    });
    if (asked.length === 0) return { blocks: checkedBlocks(subjects, survey), raw: raw ?? '' };
    if (raw === undefined) await open(asked.map(({ request }) => request.box));
    const blocks = counted(await model.readBoxes(asked.map(({ request }) => request)));
    doubted = asked.map(({ subject }, index) => ({ ...subject, readings: [...subject.readings, blocks[index]] }));
    subjects = subjects.map((subject) => doubted.find(({ draft }) => draft === subject.draft) ?? subject);
  }
}
