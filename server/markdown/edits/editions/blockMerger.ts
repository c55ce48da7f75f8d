// Applies the user's changes of one block to its counterparts in the new edition, or finds that they conflict.
import { carriesOn } from '../../markdown';
import { boxAround, shareInside } from '../../../core/geometry';
import { asParsed, type Flag, type Region } from '../../../core/page';
import { applySplices, clash, countPipes, mergeThreeWay, splicesBetween, type Splice } from '../diff/threeWay';
import { wordsOf, type BrokenWords, type DiffText } from '../diff/words';
import { fileOf, withFile } from '../regionIds';
import { withText, type Extent } from '../sourceMap';
import type { Alignment } from './alignment';
import { versionsOf, type DiffBlock, type Versions } from './blocks';
import { TheirText, type BlockSplices } from './theirText';

/** A box that the user drew is kept if it still holds this share of its counterpart's box. */
const MIN_STILL_INSIDE = 0.9;

export interface MergeAttempt {
  /** These are extents of the user's text. An empty one means the whole block. */
  conflicts: Extent[];
  /** Changes the counterparts, and returns those that took on a change of the user's. Call it only without conflicts. */
  commit(): Region[];
}

const WHOLE_CONFLICT: MergeAttempt = { conflicts: [{ start: 0, end: 0 }], commit: () => [] };

/** It changes the regions of the new edition in place. */
export class BlockMerger {
  /** The regions that a box of the user's has taken in. */
  readonly absorbed = new Set<Region>();
  readonly #alignment: Alignment;
  readonly #broken: BrokenWords;
  readonly #regions: ReadonlyMap<string, Region>;
  readonly #edits = new Map<DiffBlock, { versions: Versions; splices: Splice[] }>();

  /** `regions` holds the new edition's regions by id. */
  constructor(alignment: Alignment, broken: BrokenWords, regions: ReadonlyMap<string, Region>) {
    this.#alignment = alignment;
    this.#broken = broken;
    this.#regions = regions;
  }

  /** Returns the regions of the block's counterparts that are still in the result. */
  regionsFor(block: DiffBlock): Region[] {
    return this.#allRegionsFor(block).filter((region) => !this.absorbed.has(region));
  }

  /** `region` is the block as the user has it, and `ours` is its part of the file. The block must have counterparts. */
  attempt(block: DiffBlock, region: Region, ours: string): MergeAttempt {
    const theirs = new TheirText(block, this.#alignment);
    const asWhole = region.corrected && ours !== '' && this.#attemptAsWhole(block, region, ours, theirs.isUnchanged);
    if (asWhole) return asWhole;
    const { splices, conflicts } = mergeThreeWay(block, this.#diffText(ours), theirs);
    const distributed = theirs.distribute(splices);
    const mayBeRagged = theirs.isUnchanged || isRagged(ours);
    if (conflicts.length === 0 && !distributed.every((part) => this.#fits(part, mayBeRagged))) return WHOLE_CONFLICT;
    const commit = (): Region[] =>
      distributed.flatMap((part) => {
        const isEdited = this.#applyEdits(part);
        const isCorrected =
          region.corrected && this.#applyCorrection(part.counterpart, block, region, theirs.isUnchanged);
        return isEdited || isCorrected ? this.#regionOf(part.counterpart) : [];
      });
    return { conflicts, commit };
  }

  /** If all rows of a table's later part are deleted, its repeated header goes too. */
  dropBareHeaders(later: readonly DiffBlock[]): void {
    for (const block of later.filter(({ kind }) => kind === 'table')) {
      const region = this.#regionOf(block);
      const header = region.original?.slice(0, block.repeatedHeaderLength || (region.trim?.[0] ?? 0)).trimEnd();
      if (header && region.markdown.trimEnd() === header) Object.assign(region, withText(region, ''));
    }
  }

  /** Tells whether the user and the source have changed the same sentence or row. */
  sharesSentence(block: DiffBlock, ours: string): boolean {
    const changed = this.#alignment.changedSentences(block);
    return splicesBetween(block, this.#diffText(ours)).some((splice) =>
      changed.some(({ start, end }) => splice.start <= end && splice.end >= start),
    );
  }

  /** Decides on a correction that can't be merged word by word. It returns undefined for one that can. */
  #attemptAsWhole(block: DiffBlock, region: Region, ours: string, isUnchanged: boolean): MergeAttempt | undefined {
    const targets = this.#allRegionsFor(block);
    const isOneText = targets.every(
      (target, at) => target.kind === region.kind && (at === 0 || carriesOn(targets[at - 1], target)),
    );
    const mayReplace =
      isUnchanged && this.#alignment.isSoleSource(block) && targets.every(({ reader }) => reader !== 'user');
    const replacement = { conflicts: [], commit: () => [this.#replaceWhole(block, region)] };
    // The box was read as another kind, or drawn around several regions.
    if (!isOneText && (ours !== block.text || region.parsed === undefined))
      return mayReplace ? replacement : WHOLE_CONFLICT;
    // The user has given it a kind that is written the same way, as a caption is.
    if (!isOneText && targets.length === 1 && mayReplace) return replacement;
    // Without the parsed text, a change of the source can't be told from the misreading that the user corrected.
    const hasBase = !!region.parsed || region.reader === 'user' || region.kind === 'figure';
    return hasBase || isUnchanged ? undefined : WHOLE_CONFLICT;
  }

  #regionOf({ id }: DiffBlock): Region {
    return this.#regions.get(id)!;
  }

  #allRegionsFor(block: DiffBlock): Region[] {
    return this.#alignment.counterpartsOf(block).map((counterpart) => this.#regionOf(counterpart));
  }

  #diffText(text: string): DiffText {
    return { text, words: wordsOf(text, this.#broken) };
  }

  /** A counterpart may have edits already, which the user made on it or which came from other blocks. */
  #editsOf(counterpart: DiffBlock): { versions: Versions; splices: Splice[] } {
    if (!this.#edits.has(counterpart)) {
      const versions = versionsOf(this.#regionOf(counterpart));
      this.#edits.set(counterpart, { versions, splices: splicesBetween(counterpart, this.#diffText(versions.ours)) });
    }
    return this.#edits.get(counterpart)!;
  }

  #fits({ counterpart, splices }: BlockSplices, mayBeRagged: boolean): boolean {
    const { kind, text } = counterpart;
    const applied = this.#editsOf(counterpart).splices;
    if (splices.some((splice) => applied.some((other) => clash(text, splice, other)))) return false;
    // A column that the user added or removed does not fit a row that the source added.
    return kind !== 'table' || mayBeRagged || isRagged(text) || !isRagged(applySplices(text, splices));
  }

  /** Returns whether the region's text changed. */
  #applyEdits({ counterpart, splices, joint }: BlockSplices): boolean {
    const region = this.#regionOf(counterpart);
    const edits = this.#editsOf(counterpart);
    if (joint !== undefined && (region.joint === '' || region.joint === ' ')) region.joint = joint;
    if (splices.length === 0) return false;
    edits.splices.push(...splices);
    const text = applySplices(counterpart.text, edits.splices);
    const markdown = text.trim() === '' ? '' : edits.versions.head + text + edits.versions.tail;
    if (markdown === region.markdown) return false;
    Object.assign(region, withText(region, markdown));
    return true;
  }

  /** Clears the flags that the user has checked, and keeps a figure's file. Returns whether the correction still applies. */
  #applyCorrection(counterpart: DiffBlock, block: DiffBlock, corrected: Region, isUnchanged: boolean): boolean {
    const region = this.#regionOf(counterpart);
    const known = new Set(this.#alignment.laterWordsOf(block));
    const newWords = counterpart.words.filter((word) => !known.has(word) && word.text.length > 1);
    const wasChecked = ({ code, span }: Flag): boolean => {
      if (corrected.flags.some((open) => open.code === code && open.span?.text === span?.text)) return false;
      return span
        ? block.text.includes(span.text) && !newWords.some(({ text }) => span.text.includes(text))
        : isUnchanged;
    };
    const flags = region.flags.filter((flag) => !wasChecked(flag));
    const file = fileOf(corrected);
    if (!isUnchanged && !file && flags.length === region.flags.length) return false;
    const keepsBox = counterpart.page === block.page && shareInside(corrected.box, region.box) > MIN_STILL_INSIDE;
    Object.assign(region, { parsed: asParsed(region), corrected: true, flags }, keepsBox && { box: corrected.box });
    if (corrected.detached && isUnchanged && this.#allRegionsFor(block)[0] === region) region.detached = true;
    if (file) Object.assign(region, withFile(region, file));
    return true;
  }

  /** The first counterpart becomes the corrected region, and absorbs the others. */
  #replaceWhole(block: DiffBlock, { kind, markdown, reader, flags, original, content, features }: Region): Region {
    const counterparts = this.#alignment.counterpartsOf(block);
    const targets = this.#allRegionsFor(block);
    const [first, ...rest] = targets;
    for (const region of rest) this.absorbed.add(region);
    const box = boxAround(targets.filter((_, at) => counterparts[at].page === counterparts[0].page));
    const parsed = targets.map(asParsed).join('\n\n');
    for (const field of ['continues', 'joint', 'trim'] as const) delete first[field];
    // A heading whose level the user has set is no part of the outline.
    if (!features) delete first.features;
    return Object.assign(first, { kind, markdown, reader, flags, original, content, box, parsed, corrected: true });
  }
}

function isRagged(table: string): boolean {
  const rows = table.split('\n').filter((line) => line.startsWith('|'));
  return new Set(rows.map(countPipes)).size > 1;
}
