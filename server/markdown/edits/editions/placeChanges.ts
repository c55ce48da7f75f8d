// Decides for each region of the earlier edition whether the user's changes move to its counterparts, or stay as a leftover.
import type { Flag, Region } from '../../../core/page';
import type { Successors } from '../anchors';
import type { Alignment } from './alignment';
import type { BlockMerger, MergeAttempt } from './blockMerger';
import { isFloating, type DiffBlock, type Versions } from './blocks';
import type { Coverage } from './coverage';
import { leftoverOf, withMergeFlag, type PlacedLeftover } from './leftovers';

/** A region of the earlier edition that is still in the result. */
export interface OurRegion extends Versions {
  /** The region has the user's text. */
  region: Region;
  /** The user has edited, deleted or corrected it. */
  isChanged: boolean;
  isMoved: boolean;
  /** Its counterparts must be found, because it is changed, moved, or the anchor of other text. */
  isTracked: boolean;
  /** Its copy in the new result, if its page has not been read again. */
  onOldPage?: Region;
}

export interface Placement {
  /** The keys are the ids that the regions had before this merge. */
  successors: Map<string, Successors>;
  leftovers: PlacedLeftover[];
  /** The regions of the new edition that took on a change. */
  kept: Region[];
  /** The regions on old pages whose changes have moved to a new page. */
  superseded: Set<Region>;
}

/** `ourRegions` has an entry for each of the `blocks`. */
export function placeChanges(
  blocks: readonly DiffBlock[],
  ourRegions: readonly (OurRegion | undefined)[],
  { alignment, coverage, merger }: { alignment: Alignment; coverage: Coverage; merger: BlockMerger },
): Placement {
  const placement: Placement = { successors: new Map(), leftovers: [], kept: [], superseded: new Set() };
  // Text that the edition has dropped is put after these: the last region on a page so far, and the last one or leftover.
  let lastOnPage: Region | undefined;
  let last: Successors['last'];
  const droppedFlows = new Set<readonly DiffBlock[]>();
  for (const [at, block] of blocks.entries()) {
    const ourRegion = ourRegions[at];
    const successors = ourRegion && place(block, ourRegion);
    if (successors) placement.successors.set(ourRegion.region.id, successors);
    const standing = merger.regionsFor(block).at(-1) ?? ourRegion?.onOldPage;
    if (!standing) last = successors?.last ?? last;
    else if (!isFloating(block)) last = lastOnPage = standing;
  }
  return placement;

  /** A region that stays on its old page gets no successors here. */
  function place(block: DiffBlock, ourRegion: OurRegion): Successors | undefined {
    const { region, ours, isChanged, isTracked, onOldPage } = ourRegion;
    if (!isTracked) return onOldPage ? undefined : successorsOf(block);
    const isFound = merger.regionsFor(block).length > 0;
    const attempt = isFound && isChanged ? merger.attempt(block, region, ours) : undefined;
    if (isFound && mayCommit(block, ours, attempt)) return commit(block, ourRegion, attempt);
    if (onOldPage) return undefined;
    if (!coverage.isFinal(block) || (isChanged && ours !== '')) return keepAsLeftover(block, ourRegion, attempt);
    // No text of the user's is at stake. Any counterparts bring back text that was deleted.
    merger.regionsFor(block).forEach(flagRestored);
    return successorsOf(block);
  }

  function successorsOf(block: DiffBlock): Successors {
    const regions = merger.regionsFor(block);
    return {
      replacements: alignment.isSoleSource(block) ? regions : [],
      first: regions.at(0),
      last: regions.at(-1) ?? last,
    };
  }

  function mayCommit(block: DiffBlock, ours: string, attempt: MergeAttempt | undefined): boolean {
    if (!coverage.isSure(block)) return false;
    // A sentence that seems changed may be another one, while the user's is on a page that is yet to be read.
    return (
      !attempt || (attempt.conflicts.length === 0 && (coverage.isFinal(block) || !merger.sharesSentence(block, ours)))
    );
  }

  function commit(block: DiffBlock, { isMoved, onOldPage }: OurRegion, attempt: MergeAttempt | undefined): Successors {
    placement.kept.push(...(attempt?.commit() ?? []));
    if (isMoved && alignment.isSoleSource(block)) placement.kept.push(...merger.regionsFor(block));
    if (onOldPage) placement.superseded.add(onOldPage);
    return successorsOf(block);
  }

  function keepAsLeftover(block: DiffBlock, ourRegion: OurRegion, attempt: MergeAttempt | undefined): Successors {
    const isFinal = coverage.isFinal(block);
    const flow = alignment.flowOf(block);
    const isFlowDropped = isFinal && flow.length > 1 && flow.every((part) => merger.regionsFor(part).length === 0);
    if (isFlowDropped && droppedFlows.has(flow)) return { replacements: [], last };
    if (isFlowDropped) droppedFlows.add(flow);
    const leftover = leftoverOf(isFlowDropped ? wholeFlow(ourRegion.region, flow) : ourRegion.region, block.id);
    // A region that was a leftover before has its flag already, unless the user has cleared it.
    if (!block.isLeftover) flagLeftover(leftover, ourRegion, isFinal, coverage.isSure(block) ? attempt : undefined);
    const regions = merger.regionsFor(block);
    placement.leftovers.push({
      leftover,
      beside: regions.at(0) ?? lastOnPage,
      isBefore: regions.length > 0,
      rivals: regions,
    });
    return { replacements: [leftover], first: leftover, last: (isFinal && regions.at(-1)) || leftover };
  }

  /** An edit keeps all of its paragraph or table, and not only the part that one page had. */
  function wholeFlow(region: Region, flow: readonly DiffBlock[]): Region {
    const joined = (textOf: (part: DiffBlock) => string): string =>
      flow
        .filter((part) => textOf(part) !== '')
        .map((part, at) => (at > 0 ? part.joint : '') + textOf(part))
        .join('');
    const markdown = joined(({ index, text }) => ourRegions[index]?.ours ?? text);
    return { ...region, markdown, reader: 'user', original: joined(({ text }) => text), parsed: undefined, flags: [] };
  }
}

function flagLeftover(leftover: Region, ourRegion: OurRegion, isFinal: boolean, attempt?: MergeAttempt): void {
  const { base, ours, region } = ourRegion;
  if (ours === '') return;
  if (attempt?.conflicts.length) leftover.flags = withMergeFlag(leftover.flags, 'conflict', spanOf(ourRegion, attempt));
  // The source can't have dropped what it never gave.
  else if (base !== '' && region.parsed !== '')
    leftover.flags = withMergeFlag(leftover.flags, isFinal ? 'dropped' : 'waiting');
}

function flagRestored(region: Region): void {
  region.flags = withMergeFlag(region.flags, 'restored');
}

/** Returns the user's words in the conflict, if there is just one conflict. */
function spanOf({ head, ours }: OurRegion, { conflicts }: MergeAttempt): Flag['span'] {
  const padded = ours.slice(conflicts[0].start, conflicts[0].end);
  const text = padded.trim();
  const start = head.length + conflicts[0].start + padded.search(/\S/);
  return conflicts.length === 1 && text !== '' ? { text, start, end: start + text.length } : undefined;
}
