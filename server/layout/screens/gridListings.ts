// A listing that was read on its grid is one block of code, whatever the detector or the page model would make of it.
import type { Candidate, DraftBlock, PageAnalysis, PagePrimitives } from '../../core/analysis';
import type { Block } from '../../core/block';
import { boxAround, centreX, holdsCentreOf, overlapX, overlapY, type Box } from '../../core/geometry';
import { gridText, isGridLine, isGridWord, isMostlyListings } from '../../core/gridWords';
import { wordsOf, type Word } from '../../core/lines';
import type { Flag } from '../../core/page';
import { partition, runsOf } from '../../util/collections';
import { buildBlock } from '../assembler/blocks';
import { SURE } from '../detector';

/** Has `layOut` lay out the rest of the page, and puts each listing in its place among those blocks. */
export function aroundListings(page: PagePrimitives, layOut: (page: PagePrimitives) => DraftBlock[]): DraftBlock[] {
  const listed = page.lines.filter(isGridLine);
  if (listed.length === 0) return layOut(page);
  const others = layOut(withoutListings(page));
  const blocks = isMostlyListings(page.lines) ? others.flatMap((block) => inWindow(block, page)) : others;
  // Each slice of a long picture counts its listings and their lines anew.
  const listings = runsOf(listed, (run, next) => {
    const [above, below] = [run.at(-1)!, next].map(({ words }) => words.find(isGridWord)!.place);
    return above.listing === below.listing && above.line <= below.line;
  }).map((lines): DraftBlock => {
    const { text } = gridText(lines.flatMap(({ words }) => words.filter(isGridWord)));
    const box = boxAround(lines);
    return { kind: 'code', text, language: '', box, lines, flags: [], reader: 'line-reader', needsModel: false };
  });
  return inserted(listings, blocks, ({ box }) => box);
}

/** Has `match` make the candidates of the page model's reading of the rest of the page, and adds the listings as they are. */
export function besideListings(
  analysis: PageAnalysis,
  read: readonly Block[],
  match: (analysis: PageAnalysis, read: readonly Block[]) => Candidate[],
): Candidate[] {
  const [listings, blocks] = partition(analysis.blocks, ({ lines }) => lines.some(isGridLine));
  if (listings.length === 0) return match(analysis, read);
  const outside = read.filter(({ box }) => !listings.some((listing) => holdsCentreOf(listing.box, box)));
  const others = match({ ...analysis, blocks, primitives: withoutListings(analysis.primitives) }, outside);
  const own = listings.map((draft): Candidate => ({ draft, readings: [] }));
  return inserted(own, others, ({ draft }) => draft.box);
}

/** A window's icons and scroll bars are no figures, and its file tree is no code, though it is indented. */
function inWindow(block: DraftBlock, page: PagePrimitives): DraftBlock[] {
  const { kind, box, lines } = block;
  if (lines.length === 0) return [];
  const isFalseCode = kind === 'code' && !wordsOf(lines).some(({ monospace }) => monospace);
  return [isFalseCode ? buildBlock({ kind: 'text', box, score: SURE, lines }, page) : block];
}

function withoutListings(page: PagePrimitives): PagePrimitives {
  return { ...page, lines: page.lines.filter((line) => !isGridLine(line)) };
}

/** Each listing goes before the first of the others that lies under it or on its right. */
function inserted<T>(listings: readonly T[], others: readonly T[], boxOf: (item: T) => Box): T[] {
  const all = [...others];
  for (const listing of listings) {
    const own = boxOf(listing);
    const at = all.map(boxOf).findIndex((box) => {
      if (overlapX(box, own) > 0) return box[1] > own[1];
      return centreX(box) > centreX(own) && (overlapY(box, own) > 0 || box[1] > own[1]);
    });
    all.splice(at < 0 ? all.length : at, 0, listing);
  }
  return all;
}

/** Flags each character of a listing that could not be told. */
export function gridDoubts(text: string, words: readonly Word[]): Flag[] {
  if (words.length === 0 || !words.every(isGridWord)) return [];
  const listing = gridText(words);
  return words.flatMap((word, index) =>
    word.doubts.map(({ at, length, cause, rival }): Flag => {
      const [start, doubted] = [listing.starts[index] + at, word.text.slice(at, at + length)];
      // Another kind of region has the same words in another text.
      const span = listing.text === text ? { text: doubted, start, end: start + length } : undefined;
      const flag = (message: string): Flag => ({ code: 'uncertain', message, span });
      if (cause === 'unread') return { code: 'omitted', message: 'There is writing here that was not read.', span };
      if (cause === 'wrapped')
        return flag(`The line was wrapped before "${word.text}", so a space there may be wrong.`);
      if (cause === 'missing') return flag(`A "${rival}" may be missing beside "${word.text}".`);
      const subject = doubted === word.text ? `"${doubted}"` : `The "${doubted}" in "${word.text}"`;
      if (rival === undefined) return flag(`${subject} was hard to read.`);
      const doubt = flag(`${subject} may be ${rival === ' ' ? 'no character' : `"${rival}"`}.`);
      return { ...doubt, other: { text: rival, reader: 'line-reader' } };
    }),
  );
}
