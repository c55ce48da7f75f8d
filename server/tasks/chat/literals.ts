// Decides which parts of a passage a model may translate. It sees a numbered mark in the place of each other part.
import type { Piece } from '../../markdown/rewrite';
import { CJK_LETTER } from '../../text/patterns';
import { runsOf } from '../../util/collections';

/** The group is the mark's number. */
export const MARK = /\{ ?(\d+) ?\}/g;
export const ADDRESS = /(?:\b(?:https?|ftp):\/\/|\bwww\.)[!-~]*[\w/]|\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+/i;
/** These are a formula, a script, an address, a redaction, a checkbox, a leader or a blank, and what looks like a mark. */
const LITERAL = new RegExp(
  String.raw`(\uFDD0[^\uFDD1]*\uFDD1|\$[_^]\{[^{}$]*\}\$|${ADDRESS.source}|█+|[☐☑☒]|[.·…_](?: ?[.·…_]){5,}|\{ ?\d+ ?\})`,
  'iu',
);
/** A word has two letters or more and no digit, so that a code such as `INV-17` is none. */
const WORD = new RegExp(String.raw`${CJK_LETTER}|(?<!\S)(?=[^\s\d]*(?!\S))\S*?\p{L}[\p{L}\p{M}]`, 'u');

/** A `literal` is copied. A link or a strike is `apart`: it is translated by itself, so that it keeps its extent. */
export interface Part {
  role: 'words' | 'literal' | 'apart';
  pieces: Piece[];
}

export const hasWords = (text: string): boolean => WORD.test(text);
export const textIn = (pieces: readonly Piece[]): string => pieces.map(({ text }) => text).join('');

export function partsOf(pieces: readonly Piece[]): Part[] {
  const parts = pieces.flatMap((piece): Part[] => {
    const { text, style, note } = piece;
    if (note !== undefined || style?.look === 'code') return [{ role: 'literal', pieces: [piece] }];
    const role = style?.link !== undefined || style?.struck ? 'apart' : 'words';
    return text
      .split(LITERAL)
      .map((own, at): Part => ({ role: at % 2 === 1 ? 'literal' : role, pieces: [{ text: own, style }] }))
      .filter((part) => part.pieces[0].text !== '');
  });
  return runsOf(parts, ([first], next) => first.role === 'words' && next.role === 'words').map((run) => ({
    role: run[0].role,
    pieces: run.flatMap((part) => part.pieces),
  }));
}

/** A translation has its own order of words, so only a style that all of them have can be kept. */
export function sharedStyle(pieces: readonly Piece[]): Piece['style'] {
  const lettered = pieces.filter(({ text }) => /\p{L}/u.test(text));
  return new Set(lettered.map(({ style }) => style?.look)).size === 1 ? lettered[0].style : undefined;
}
