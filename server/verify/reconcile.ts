import type { Block } from '../core/block';
import { isUnread, type Word } from '../core/lines';
import type { Flag, Span } from '../core/page';
import { flattenScripts } from '../text/text';
import { fingerprint, HOLE, spanOf, type Difference } from './differences';
import type { Evidence } from './evidence';
import { disagreement, modelOnly, unreadFlag } from './flags';
import { isFalseAccent, judge, modelConfidence } from './judge';
import type { ModelProfile } from '../core/modelProfile';

export interface Checked {
  text: string;
  flags: Flag[];
}

export interface Comparison {
  /** The model's text. */
  read: string;
  unsure: Block['unsure'];
  evidence: Evidence;
  /** Whose spelling is kept where the two agree. */
  leader: 'model' | 'evidence';
  looseMarks: number;
  profile: ModelProfile;
}

/** One text from two. `found` are their differences, with the model's side as `ours`, in the order of the leader's text. */
export function reconcile(
  found: readonly Difference[],
  { read, unsure, evidence, leader, looseMarks, profile }: Comparison,
): Checked {
  const base = leader === 'model' ? read : evidence.text;
  const result: Checked = { text: '', flags: [] };
  let cursor = 0;
  for (const { ours, theirs } of found) {
    const words = evidence.wordsIn(theirs);
    const isOnlyRead = leader === 'evidence' && fingerprint(theirs.text) === '';
    const isSpeck = leader === 'model' && isFalseAccent(ours.text, theirs.text, words, evidence.text);
    const { takes, settled } =
      isOnlyRead || isSpeck
        ? { takes: leader, settled: true }
        : judge(ours.text, modelConfidence(ours.text, { unsure }), theirs.text, words, looseMarks, profile);
    const own = leader === 'model' ? ours : theirs;
    const [chosen, other] = takes === 'model' ? [ours.text, theirs.text] : [theirs.text, ours.text];
    result.text += base.slice(cursor, own.start);
    const start = result.text.length;
    result.text += (takes === leader ? chosen : balanced(chosen, own.text)).replaceAll(HOLE, '');
    cursor = own.end;
    if (!settled)
      result.flags.push(flagFor(trimmed(spanOf(result.text, start, result.text.length)), other, takes, words));
  }
  result.text += base.slice(cursor);
  return result;
}

/** A span may start or end inside the marks of a superscript. Those halves stay, so that no mark is left open. */
function balanced(replacement: string, replaced: string): string {
  const halves = (text: string): [string, string] => [
    /^[^$]*?(\}\$)/.exec(text)?.[1] ?? '',
    /\$[_^]\{(?=[^$]*$)/.exec(text)?.[0] ?? '',
  ];
  const [closing, opening] = halves(flattenScripts(replaced));
  const bare = halves(flattenScripts(replacement)).reduce((text, half) => text.replace(half, ''), replacement);
  return closing + bare + opening;
}

function trimmed({ text, start }: Span): Span | undefined {
  const inner = /[\p{L}\p{N}\p{Sc}<>≤≥±%](.*[\p{L}\p{N}%])?/su.exec(text);
  if (!inner) return undefined;
  const from = inner.index - Number(/[-−–]/.test(text[inner.index - 1] ?? '') && /^\d/.test(inner[0]));
  return {
    text: text.slice(from, inner.index + inner[0].length),
    start: start + from,
    end: start + inner.index + inner[0].length,
  };
}

function flagFor(span: Span | undefined, other: string, taken: string, words: readonly Word[]): Flag {
  if (words.some(isUnread)) return span && taken === 'model' ? modelOnly(span, words) : unreadFlag(words);
  const otherText = trimmed(spanOf(other, 0, other.length))?.text ?? '';
  return disagreement(span, otherText, taken === 'model' ? 'line-reader' : 'model');
}
