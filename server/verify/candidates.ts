// Lays the model's reading of a whole page over the analysis's words, so that each word is in exactly one region.
import type { Block } from '../core/block';
import { partition, shareOf, sum } from '../util/collections';
import { isUnread, wordsOf } from '../core/lines';
import type { PageAnalysis } from '../core/analysis';
import { footnotesLast } from '../layout/order';
import { claimLines } from './claimLines';
import { isSoundReading } from './soundness';
import { supportedRegions } from './invariant/invariant';
import { withLeftovers } from './leftovers';
import { redraft } from './redraft';
import type { Candidate } from './candidate';
import type { ModelProfile } from '../core/modelProfile';

/** The analysis's own layout. */
export function analysedCandidates({ blocks }: PageAnalysis): Candidate[] {
  return blocks.map((draft) => ({ draft, readings: [] }));
}

/** The model's layout where its reading holds, and the analysis's for all other words. */
export function modelCandidates(analysis: PageAnalysis, read: readonly Block[], profile: ModelProfile): Candidate[] {
  let standing = read;
  let subjects: Candidate[];
  for (;;) {
    const claims = claimLines(analysis, standing);
    subjects = standing.map((block) => ({
      draft: redraft(block, claims.get(block) ?? [], analysis),
      readings: [block],
    }));
    const supported = supportedRegions(subjects, analysis);
    // A region of the wrong kind may have taken the words of a sound one, which is judged once it has them back.
    const sound = (
      supported.length < subjects.length
        ? supported
        : subjects.filter((subject) => subject.readings[0].isPending ?? isSoundReading(subject, analysis, profile))
    ).map(({ readings }) => readings[0]);
    if (sound.length === standing.length) break;
    standing = sound;
  }
  const words = wordsOf(analysis.blocks.flatMap(({ lines }) => lines));
  // With no text to compare, the regions that seem sound can't be told from the many that are not.
  const isUnchecked = shareOf(words, isUnread) > 0.7 && subjects.length < 0.6 * read.length;
  if (isUnchecked) return analysedCandidates(analysis);
  const isLost = sum(subjects, ({ draft }) => wordsOf(draft.lines).length) < words.length / 2;
  // The few regions of a reading that went astray say little about the order.
  const isWhole = ({ draft }: Candidate): boolean =>
    draft.kind !== 'figure' && analysis.blocks.some(({ lines }) => lines[0]?.words[0] === draft.lines[0]?.words[0]);
  const place = ({ draft }: Candidate): number => words.indexOf(draft.lines[0]?.words[0]);
  const all = withLeftovers(isLost ? subjects.filter(isWhole).sort((a, b) => place(a) - place(b)) : subjects, analysis);
  const [headers, rest] = partition(
    all.map((subject) => ({ subject, ...subject.draft })),
    ({ kind }) => kind === 'header',
  );
  return [...headers, ...footnotesLast(rest)].map(({ subject }) => subject);
}
