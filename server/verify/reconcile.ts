import type { Block } from '../core/block';
import { isUnread, type Word } from '../core/lines';
import type { ModelProfile } from '../core/modelProfile';
import type { Flag, Span } from '../core/page';
import { flattenScripts } from '../text/text';
import { fingerprint, HOLE, spanOf, type Difference } from './differences';
import type { Evidence } from './evidence';
import { disagreement, modelOnly, unreadFlag } from './flags';
import { isFalseAccent, judge, modelConfidence, type Side } from './judge';

export interface Comparison {
  /** The model's text for the whole region, and the words of it that the model was not sure of. */
  read: string;
  unsure: Block['unsure'];
  evidence: Evidence;
  /** The number of the region's marks that no word accounts for. */
  looseMarks: number;
  profile: ModelProfile;
}

/**
 * Makes one text of two. Where they agree, the spelling of the `leader` is kept.
 * `found` are their differences, in the order of the leader's text, with the model's side as `ours`.
 */
export function reconcile(
  found: readonly Difference[],
  leader: Side,
  { read, unsure, evidence, looseMarks, profile }: Comparison,
): { text: string; flags: Flag[] } {
  const base = leader === 'model' ? read : evidence.text;
  const result = { text: '', flags: [] as Flag[] };
  let cursor = 0;
  for (const { ours, theirs } of found) {
    const words = evidence.wordsIn(theirs);
    const confidence = modelConfidence(ours.text, { unsure });
    const dispute = { read: ours.text, confidence, seen: theirs.text, words, looseMarks };
    const leaderStands = leader === 'model' ? isFalseAccent(dispute, evidence.text) : fingerprint(theirs.text) === '';
    const { takes, isResolved } = leaderStands ? { takes: leader, isResolved: true } : judge(dispute, profile);
    const replaced = leader === 'model' ? ours : theirs;
    const [chosen, other] = takes === 'model' ? [ours.text, theirs.text] : [theirs.text, ours.text];
    result.text += base.slice(cursor, replaced.start);
    const start = result.text.length;
    result.text += (takes === leader ? chosen : balanced(chosen, replaced.text)).replaceAll(HOLE, '');
    cursor = replaced.end;
    if (!isResolved)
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

/** Narrows a span to its words and numbers, with the minus sign before a number. */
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

function flagFor(span: Span | undefined, other: string, taken: Side, words: readonly Word[]): Flag {
  if (words.some(isUnread)) return span && taken === 'model' ? modelOnly(span, words) : unreadFlag(words);
  const otherText = trimmed(spanOf(other, 0, other.length))?.text ?? '';
  return disagreement(span, otherText, taken === 'model' ? 'line-reader' : 'model');
}
