// Lays the model's reading of a whole page over the survey's words, so that each word is in exactly one region.
import type { Block } from '../document/block';
import { partition, shareOf, sum } from '../document/collections';
import { isUnread, wordsOf } from '../document/lines';
import type { Survey } from '../document/survey';
import { footnotesLast } from '../survey/layout/order';
import { claimLines } from './claimLines';
import { holds } from './holds';
import { supportedRegions } from './invariant/invariant';
import { withLeftovers } from './leftovers';
import { redraft } from './redraft';
import type { Subject } from './subject';

/** The survey's own layout. */
export function surveyedSubjects({ blocks }: Survey): Subject[] {
  return blocks.map((draft) => ({ draft, readings: [] }));
}

/** The model's layout where its reading holds, and the survey's for all other words. */
export function modelSubjects(survey: Survey, read: readonly Block[]): Subject[] {
  let standing = read;
  let subjects: Subject[];
  for (;;) {
    const claims = claimLines(survey, standing);
    subjects = standing.map((block) => ({ draft: redraft(block, claims.get(block) ?? [], survey), readings: [block] }));
    const supported = supportedRegions(subjects, survey);
    // A region of the wrong kind may have taken the words of a sound one, which is judged once it has them back.
    const sound = (
      supported.length < subjects.length
        ? supported
        : subjects.filter((subject) => subject.readings[0].isPending ?? holds(subject, survey))
    ).map(({ readings }) => readings[0]);
    if (sound.length === standing.length) break;
    standing = sound;
  }
  const words = wordsOf(survey.blocks.flatMap(({ lines }) => lines));
  // With no text to compare, the regions that seem sound can't be told from the many that are not.
  const isUnchecked = shareOf(words, isUnread) > 0.7 && subjects.length < 0.6 * read.length;
  if (isUnchecked) return surveyedSubjects(survey);
  const isLost = sum(subjects, ({ draft }) => wordsOf(draft.lines).length) < words.length / 2;
  // The few regions of a reading that went astray say little about the order.
  const isWhole = ({ draft }: Subject): boolean =>
    draft.kind !== 'figure' && survey.blocks.some(({ lines }) => lines[0]?.words[0] === draft.lines[0]?.words[0]);
  const place = ({ draft }: Subject): number => words.indexOf(draft.lines[0]?.words[0]);
  const all = withLeftovers(isLost ? subjects.filter(isWhole).sort((a, b) => place(a) - place(b)) : subjects, survey);
  const [headers, rest] = partition(
    all.map((subject) => ({ subject, ...subject.draft })),
    ({ kind }) => kind === 'header',
  );
  return [...headers, ...footnotesLast(rest)].map(({ subject }) => subject);
}
