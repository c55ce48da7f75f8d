// Older English print sets a thin space before a colon, and inside quotation marks. It is no space between words.
import { boxAround } from '../../core/geometry';
import { isFromOcr, isProse, lineOf, type Line, type Word } from '../../core/lines';
import { runsOf } from '../../util/collections';

const CLOSING = /^([;:?!]|[”’])[,.;:?!”’"']*$/;
const OPENING = /^[“‘]$/;
const STRAIGHT_QUOTE = /^["']$/;
const ENDS_WORD = /\p{L}{2}[).,?!”’"']*$/u;
// In font sizes. A wider gap lines a colon up with others, as in a form.
const MAX_GAP = 0.6;
// The thin space before a mark, as a ratio to the space after it.
const MAX_GAP_RATIO = 0.8;

/** Joins each such mark to its word. The line must be English, since French keeps these spaces. */
export function withPunctuationClosed(line: Line): Line {
  const { words, size } = line;
  if (!isProse(line) || !words.every((word) => isFromOcr(word) && !word.monospace)) return line;
  const gapBefore = (at: number): number => (words[at]?.box[0] ?? Infinity) - (words[at - 1]?.box[2] ?? -Infinity);
  // A straight quotation mark belongs to the nearer word.
  const opens = (at: number): boolean =>
    OPENING.test(words[at].text) || (STRAIGHT_QUOTE.test(words[at].text) && gapBefore(at + 1) < gapBefore(at));
  const closes = (at: number): boolean =>
    (CLOSING.test(words[at].text) || (STRAIGHT_QUOTE.test(words[at].text) && !opens(at))) &&
    [ENDS_WORD, CLOSING].some((pattern) => pattern.test(words[at - 1].text));
  // A mark with like spaces on its two sides is a word of its own, as in "the ? operator".
  const isNearerBefore = (at: number): boolean => gapBefore(at) < MAX_GAP_RATIO * gapBefore(at + 1);
  const runs = runsOf(
    [...words.keys()],
    (_, at) => gapBefore(at) < MAX_GAP * size && (opens(at - 1) || (closes(at) && isNearerBefore(at))),
  );
  if (runs.length === words.length) return line;
  return lineOf(
    runs.map((run) => joined(run.map((at) => words[at]))),
    line.angle,
  );
}

/** The word's own confidence counts, since OCR wavers between the forms of a mark. */
function joined(parts: Word[]): Word {
  const word = parts.find(({ text }) => /[\p{L}\p{N}]/u.test(text)) ?? parts[0];
  return parts.length > 1 ? { ...word, text: parts.map(({ text }) => text).join(''), box: boxAround(parts) } : word;
}
