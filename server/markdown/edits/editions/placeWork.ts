// Decides for each region of the earlier edition whether the user's work on it moves to its heirs, or stays as a leftover.
import type { Flag, Region } from '../../../core/page';
import { isFloating, type Block } from './blocks';
import type { Attempt, Carrier } from './carry';
import type { Coverage } from './coverage';
import type { Fate } from './guests';
import { flagged, leftoverOf, type Lodging, type Reason } from './leftovers';
import type { Lineage } from './lineage';
import type { Work } from './work';

export interface Context {
  lineage: Lineage;
  coverage: Coverage;
  carrier: Carrier;
  regionOf: (heir: Block) => Region;
}

export interface Placed {
  /** By the ids that the regions had before this merge. */
  fates: Map<string, Fate>;
  lodgings: Lodging[];
  /** The regions of the new edition that have taken on work. */
  kept: Region[];
  /** The regions of old pages whose work has moved to a new one. */
  taken: Set<Region>;
}

/** `works` has an entry for each of the `blocks`. */
export function placeWork(blocks: readonly Block[], works: readonly (Work | undefined)[], context: Context): Placed {
  const { lineage, coverage, carrier, regionOf } = context;
  const placed: Placed = { fates: new Map(), lodgings: [], kept: [], taken: new Set() };
  // What the edition has dropped was after these: the last region that a page has, and the last one with the leftovers.
  let [lastOnPage, last]: (Region | undefined)[] = [];
  const dropped = new Set<readonly Block[]>();
  for (const [at, block] of blocks.entries()) {
    const work = works[at];
    const fate = work && place(block, work);
    if (fate) placed.fates.set(work.region.id, fate);
    const standing = heirsOf(block).at(-1) ?? work?.onOldPage;
    if (standing && !isFloating(block)) lastOnPage = last = standing;
    else if (!standing && fate?.last) last = fate.last;
  }
  return placed;

  function heirsOf(block: Block): Region[] {
    return lineage
      .heirsOf(block)
      .map(regionOf)
      .filter((heir) => !carrier.absorbed.has(heir));
  }

  /** An edit keeps all of its paragraph or table, and not only the part that one page had. */
  function whole(region: Region, flow: readonly Block[]): Region {
    const joined = (textOf: (part: Block) => string): string =>
      flow
        .filter((part) => textOf(part) !== '')
        .map((part, at) => (at > 0 ? part.joint : '') + textOf(part))
        .join('');
    const [original, markdown] = [joined(({ text }) => text), joined(({ index, text }) => works[index]?.mine ?? text)];
    return { ...region, markdown, reader: 'user', original, parsed: undefined, flags: [] };
  }

  /** A region that stays on its old page, with its guests, has no fate. */
  function place(block: Block, work: Work): Fate | undefined {
    const { region, mine, isWorkedOn, isHost, isMoved, onOldPage } = work;
    const succeeded = (): Fate => {
      const heirs = heirsOf(block);
      return { own: lineage.isSoleSource(block) ? heirs : [], first: heirs.at(0), last: heirs.at(-1) ?? last };
    };
    if (!isWorkedOn && !isHost && !isMoved) return onOldPage ? undefined : succeeded();

    const [hasHeirs, isFinal] = [heirsOf(block).length > 0, coverage.isFinal(block)];
    const attempt = hasHeirs && isWorkedOn ? carrier.attempt(block, region, mine) : undefined;
    // A sentence that seems changed may be another one, while the user's is on a page that is yet to be read.
    const isClean = !attempt || (attempt.conflicts.length === 0 && (isFinal || !carrier.sharesSentence(block, mine)));
    if (hasHeirs && isClean && coverage.isSure(block)) {
      placed.kept.push(...(attempt?.commit() ?? []), ...(isMoved ? succeeded().own : []));
      if (onOldPage) placed.taken.add(onOldPage);
      return succeeded();
    }
    if (onOldPage) return undefined;
    if (isFinal && (!isWorkedOn || mine === '')) {
      for (const heir of heirsOf(block)) flagRestored(heir);
      return succeeded();
    }

    const flow = lineage.flowOf(block);
    const isDroppedWhole = isFinal && flow.length > 1 && flow.every((part) => heirsOf(part).length === 0);
    if (isDroppedWhole && dropped.has(flow)) return { own: [], last };
    if (isDroppedWhole) dropped.add(flow);
    const leftover = leftoverOf(isDroppedWhole ? whole(region, flow) : region, block.id);
    const isConflict = !!attempt?.conflicts.length && coverage.isSure(block);
    const reason: Reason = isConflict ? 'changed' : isFinal ? 'dropped' : 'waiting';
    // The source can't have dropped what it never gave, and a leftover's flag was the user's to clear.
    const isFromSource = work.base !== '' && region.parsed !== '';
    if (mine !== '' && !block.isLeftover && (isFromSource || isConflict))
      leftover.flags = flagged(leftover.flags, reason, isConflict ? spanOf(work, attempt) : undefined);
    const [heir] = heirsOf(block);
    placed.lodgings.push({ leftover, beside: heir ?? lastOnPage, isAhead: hasHeirs });
    return { own: [leftover], first: leftover, last: (isFinal && heirsOf(block).at(-1)) || leftover };
  }
}

function flagRestored(heir: Region): void {
  heir.flags = flagged(heir.flags, 'restored');
  if (heir.alone) heir.alone = { ...heir.alone, flags: flagged(heir.alone.flags, 'restored') };
}

/** The user's words in the conflict, where there is just one. */
function spanOf({ head, mine }: Work, { conflicts }: Attempt): Flag['span'] {
  const whole = mine.slice(conflicts[0].start, conflicts[0].end);
  const [text, start] = [whole.trim(), head.length + conflicts[0].start + whole.search(/\S/)];
  return conflicts.length === 1 && text !== '' ? { text, start, end: start + text.length } : undefined;
}
