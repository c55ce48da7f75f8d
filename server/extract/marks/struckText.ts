// Works out which parts of a text are struck, from the words that it was made from.
import { runsOf } from '../../util/collections';
import type { Styled } from '../../core/block';
import type { Word } from '../../core/lines';
import { longestCommonSubsequence } from '../../text/similarity';
import { isInlineMaths, PIECE } from '../../text/text';

type Stretch = Pick<Styled, 'start' | 'end'>;

/** The two are matched character by character, since a hyphen or a bullet may have gone, or another reader may have changed a letter. */
export function strikesIn(text: string, words: readonly Word[]): Stretch[] {
  const printed = words.flatMap(piecesOf);
  const pieces = [...text.matchAll(PIECE)].filter(([piece]) => piece.trim() !== '');
  const matched = longestCommonSubsequence(
    pieces.map(([piece]) => piece),
    printed.map(({ piece }) => piece),
  );
  const states = Array<boolean>(pieces.length);
  [[-1, -1], ...matched].forEach(([ours, theirs], at) => {
    const [nextOurs, nextTheirs] = matched.at(at) ?? [pieces.length, printed.length];
    if (ours >= 0) states[ours] = printed[theirs].struck;
    // What has no match goes with what it replaces, or else with its neighbours.
    const replaced = printed.slice(theirs + 1, nextTheirs);
    const peers = replaced.length > 0 ? replaced : printed.slice(Math.max(0, theirs), nextTheirs + 1);
    states.fill(
      peers.every(({ struck }) => struck),
      ours + 1,
      nextOurs,
    );
  });
  return runsOf([...pieces.keys()], ([first], next) => states[first] === states[next])
    .filter(([first]) => states[first])
    .map((run) => {
      const last = pieces[run[run.length - 1]];
      return { start: pieces[run[0]].index, end: last.index + last[0].length };
    });
}

function piecesOf({ text, glyphs, struck = false }: Word): { piece: string; struck: boolean }[] {
  const isWhole = !struck || !glyphs?.length || isInlineMaths(text) || glyphs.every((glyph) => glyph.struck);
  const byUnit = Array<boolean>(text.length).fill(struck);
  let cursor = 0;
  for (const glyph of isWhole ? [] : glyphs) {
    const at = text.indexOf(glyph.text, cursor);
    if (at >= 0) byUnit.fill(Boolean(glyph.struck), cursor, (cursor = at + glyph.text.length));
  }
  return Array.from(text.matchAll(PIECE), ({ 0: piece, index }) => ({ piece, struck: byUnit[index] }));
}

/** Cuts the styles where a strike starts or ends, and adds a style for each struck stretch that had none. */
export function withStrikes(styles: readonly Styled[], strikes: readonly Stretch[]): Styled[] {
  const cuts = [...new Set([...styles, ...strikes].flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  return cuts.slice(1).flatMap((end, at) => {
    const start = cuts[at];
    const holds = (other: Stretch): boolean => other.start <= start && other.end >= end;
    const style = styles.find(holds);
    const struck = strikes.some(holds);
    return style || struck ? { ...style, start, end, ...(struck && { struck }) } : [];
  });
}
