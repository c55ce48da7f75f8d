// A page's candidates come from its first layout, from the page model's reading of all of it, or from a box that the user drew.
import type { Candidate, DraftBlock, PageAnalysis } from '../core/analysis';
import type { Block } from '../core/block';
import type { PageBox } from '../core/geometry';
import { isUnread, wordsOf, type Word } from '../core/lines';
import type { ModelProfile } from '../core/modelProfile';
import type { RegionKind } from '../core/page';
import { assemble } from '../layout/assembler/assemble';
import { withLeftovers } from '../layout/assembler/leftovers';
import { regionOf } from '../layout/detector';
import { blockInBox } from '../layout/drawnBox';
import { besideListings } from '../layout/screens/gridListings';
import { shareOf, sum } from '../util/collections';
import { isKindSupported } from './invariant/kinds';
import { blocksToRead, withMathsMarked } from './maths/scannedMaths';
import { isSoundReading } from './soundness';

// Where this share of the words is unread, this share of the model's regions must hold for any of them to be believed.
const UNREAD_PAGE = { minUnread: 0.7, minHolding: 0.6 };
// A reading whose sound regions have less than this share of the page's words is unreliable.
const MIN_CLAIMED = 0.5;

export function analysedCandidates(analysis: PageAnalysis): Candidate[] {
  return blocksToRead(analysis).map((draft) => withMathsMarked({ draft, readings: [] }, analysis));
}

/** A blank box has no candidate. */
export function boxCandidate(analysis: PageAnalysis, displayed: PageBox, kind?: RegionKind): Candidate | undefined {
  const draft = blockInBox(analysis, displayed, kind);
  return draft && { draft, readings: [] };
}

/** The model's layout where its reading holds, and the first layout for all other words. Each word is in exactly one candidate. */
export function modelCandidates(analysis: PageAnalysis, read: readonly Block[], profile: ModelProfile): Candidate[] {
  return besideListings(analysis, read, (rest, ofRest) => fromReading(rest, ofRest, profile));
}

function fromReading(analysis: PageAnalysis, read: readonly Block[], profile: ModelProfile): Candidate[] {
  const sound = soundCandidates(analysis, read, profile);
  const words = wordsOf(analysis.blocks.flatMap(({ lines }) => lines));
  if (shareOf(words, isUnread) > UNREAD_PAGE.minUnread && sound.length < UNREAD_PAGE.minHolding * read.length)
    return analysedCandidates(analysis);
  const isUnreliable = sum(sound, ({ draft }) => wordsOf(draft.lines).length) < MIN_CLAIMED * words.length;
  const candidates = withLeftovers(isUnreliable ? inAnalysedOrder(sound, analysis) : sound, analysis);
  return candidates.map((candidate) => withMathsMarked(candidate, analysis));
}

/** Drops the regions that do not hold, and assembles the rest again, until all of them hold. */
function soundCandidates(analysis: PageAnalysis, read: readonly Block[], profile: ModelProfile): Candidate[] {
  const drafts = assemble(read.map(regionOf), analysis);
  const candidates = drafts.map((draft, at) => ({ draft, readings: [read[at]] }));
  const supported = candidates.filter((candidate) => isKindSupported(candidate, drafts, analysis));
  // A region of the wrong kind may have taken the words of a sound one, which is judged once it has them back.
  const holds = (one: Candidate): boolean => one.readings[0].isPending ?? isSoundReading(one, analysis, profile);
  const sound = supported.length < candidates.length ? supported : candidates.filter(holds);
  if (sound.length === candidates.length) return candidates;
  const standing = sound.map(({ readings }) => readings[0]);
  return soundCandidates(analysis, standing, profile);
}

/** The few sound regions of an unreliable reading say little about the order, so only those that open a block of the first layout stay. */
function inAnalysedOrder(candidates: readonly Candidate[], { blocks }: PageAnalysis): Candidate[] {
  const words = wordsOf(blocks.flatMap(({ lines }) => lines));
  const firstWordOf = ({ lines }: DraftBlock): Word => lines[0]?.words[0];
  const openings = new Set(blocks.map(firstWordOf));
  return candidates
    .filter(({ draft }) => draft.kind !== 'figure' && openings.has(firstWordOf(draft)))
    .sort((a, b) => words.indexOf(firstWordOf(a.draft)) - words.indexOf(firstWordOf(b.draft)));
}
