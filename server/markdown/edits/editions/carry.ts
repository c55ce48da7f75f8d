// Carries the user's work on a region into its heirs, or finds that it can't be done.
import { carriesOn } from '../../markdown';
import { boxAround, shareInside } from '../../../core/geometry';
import { asParsed, type Flag, type Region } from '../../../core/page';
import { fileOf, withFile } from '../figureFiles';
import { withText } from '../sourceMap';
import { versionsOf, type Block, type Versions } from './blocks';
import { Inheritance, type HeirSplices } from './heirs';
import type { Lineage } from './lineage';
import { applySplices, clash, mergeThreeWay, splicesBetween, type Merged, type Splice } from './threeWay';
import { wordsOf, type BrokenWords, type Worded } from '../words';

// A box that the user drew stays where it still holds this share of its heir's.
const STILL_AROUND = 0.9;

export interface Attempt extends Pick<Merged, 'conflicts'> {
  /** Changes the heirs, and returns those that now hold work of the user's. It is only for an attempt with no conflicts. */
  commit(): Region[];
}

/** It changes the regions of the new edition in place. */
export class Carrier {
  /** Regions that a box of the user's has taken in. */
  readonly absorbed = new Set<Region>();
  readonly #lineage: Lineage;
  readonly #broken: BrokenWords;
  readonly #regionOf: (heir: Block) => Region;
  readonly #edits = new Map<Block, { versions: Versions; splices: Splice[] }>();

  constructor(lineage: Lineage, broken: BrokenWords, regionOf: (heir: Block) => Region) {
    [this.#lineage, this.#broken, this.#regionOf] = [lineage, broken, regionOf];
  }

  /** `region` is the block as the user has it, and `mine` its part of the file. The block must have heirs. */
  attempt(block: Block, region: Region, mine: string): Attempt {
    const inheritance = new Inheritance(block, this.#lineage);
    const heirs = this.#lineage.heirsOf(block).map(this.#regionOf);
    const refused: Attempt = { conflicts: [{ start: 0, end: 0 }], commit: () => [] };
    if (region.corrected && mine !== '') {
      const isOneText = heirs.every(
        (heir, at) => heir.kind === region.kind && (at === 0 || carriesOn(heirs[at - 1], heir)),
      );
      // A box that was read as another kind, or drawn around several regions, has no changes that words could carry.
      if (!isOneText && (mine !== block.text || region.parsed === undefined))
        return inheritance.isUnchanged &&
          this.#lineage.isSoleSource(block) &&
          heirs.every(({ reader }) => reader !== 'user')
          ? { ...refused, conflicts: [], commit: () => [this.#standIn(region, heirs)] }
          : refused;
      // Without what was parsed there, a change of the source can't be told from the misreading that the user corrected.
      const hasBase = !!region.parsed || region.reader === 'user' || region.kind === 'figure';
      if (!hasBase && !inheritance.isUnchanged) return refused;
    }

    const { splices, ...found } = mergeThreeWay(block, this.#worded(mine), inheritance.theirs);
    const shares = inheritance.divide(splices);
    if (
      found.conflicts.length === 0 &&
      !shares.every((share) => this.#fits(share, inheritance.isUnchanged || isRagged(mine)))
    )
      return refused;
    const commit = (): Region[] =>
      shares.flatMap((share) => {
        const isEdited = this.#edit(share);
        const isCorrected = region.corrected && this.#correct(share.heir, block, region, inheritance.isUnchanged);
        return isEdited || isCorrected ? this.#regionOf(share.heir) : [];
      });
    return { ...found, commit };
  }

  /** A later part of a table whose rows are all deleted has only its repeated header left, which goes too. */
  dropBareHeaders(heirs: readonly Block[]): void {
    for (const heir of heirs.filter(({ kind }) => kind === 'table')) {
      const region = this.#regionOf(heir);
      const header = region.original?.slice(0, heir.repeated || (region.trim?.[0] ?? 0)).trimEnd();
      if (header && region.markdown.trimEnd() === header) Object.assign(region, withText(region, ''));
    }
  }

  /** Whether the user and the source have changed one sentence or row. */
  sharesSentence(block: Block, mine: string): boolean {
    const changed = this.#lineage.changedSentences(block);
    return splicesBetween(block, this.#worded(mine)).some((splice) =>
      changed.some(({ start, end }) => splice.start <= end && splice.end >= start),
    );
  }

  #worded(text: string): Worded {
    return { text, words: wordsOf(text, this.#broken) };
  }

  /** An heir may have edits already: the user's own, and those of other blocks. */
  #editsOf(heir: Block): { versions: Versions; splices: Splice[] } {
    if (!this.#edits.has(heir)) {
      const versions = versionsOf(this.#regionOf(heir));
      this.#edits.set(heir, { versions, splices: splicesBetween(heir, this.#worded(versions.mine)) });
    }
    return this.#edits.get(heir)!;
  }

  /** A column that the user added or removed does not fit a row that the source added. */
  #fits({ heir, splices }: HeirSplices, mayBeRagged: boolean): boolean {
    const earlier = this.#editsOf(heir).splices;
    if (splices.some((splice) => earlier.some((other) => clash(heir.text, splice, other)))) return false;
    return heir.kind !== 'table' || mayBeRagged || isRagged(heir.text) || !isRagged(applySplices(heir.text, splices));
  }

  #edit({ heir, splices, joint }: HeirSplices): boolean {
    const [region, edits] = [this.#regionOf(heir), this.#editsOf(heir)];
    if (joint !== undefined && (region.joint === '' || region.joint === ' ')) region.joint = joint;
    if (splices.length === 0) return false;
    edits.splices.push(...splices);
    const text = applySplices(heir.text, edits.splices);
    const markdown = text.trim() === '' ? '' : edits.versions.head + text + edits.versions.tail;
    if (markdown === region.markdown) return false;
    Object.assign(region, withText(region, markdown));
    return true;
  }

  /** The flags that the user has checked stay away from the words that they were about, and a figure keeps its file. */
  #correct(heir: Block, block: Block, corrected: Region, isUnchanged: boolean): boolean {
    const region = this.#regionOf(heir);
    const known = new Set(this.#lineage.successorsOf(block));
    const newWords = heir.words.filter((word) => !known.has(word));
    const isChecked = ({ code, span }: Flag): boolean =>
      !corrected.flags.some((open) => open.code === code && open.span?.text === span?.text) &&
      (span
        ? block.text.includes(span.text) && !newWords.some(({ text }) => span.text.includes(text) && text.length > 1)
        : isUnchanged);
    const flags = region.flags.filter((flag) => !isChecked(flag));
    const file = fileOf(corrected);
    if (!isUnchanged && !file && flags.length === region.flags.length) return false;
    const isAround = heir.page === block.page && shareInside(corrected.box, region.box) > STILL_AROUND;
    Object.assign(region, { parsed: asParsed(region), corrected: true, flags }, isAround && { box: corrected.box });
    if (file) Object.assign(region, withFile(region, file));
    return true;
  }

  #standIn({ kind, markdown, reader, flags, original }: Region, heirs: readonly Region[]): Region {
    const [first, ...rest] = heirs;
    for (const region of rest) this.absorbed.add(region);
    const box = boxAround(heirs.filter(({ id }) => pageOf(id) === pageOf(first.id)));
    const parsed = heirs.map(asParsed).join('\n\n');
    for (const field of ['alone', 'continues', 'joint', 'trim'] as const) delete first[field];
    return Object.assign(first, { kind, markdown, reader, flags, original, box, parsed, corrected: true });
  }
}

const pageOf = (id: string): string => id.split('r')[0];

function isRagged(table: string): boolean {
  const rows = table.split('\n').filter((line) => line.startsWith('|'));
  return new Set(rows.map((row) => row.split(/(?<!\\)\|/).length)).size > 1;
}
