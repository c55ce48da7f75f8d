// Cuts a page's lines into labels and what follows them.
import { runsOf } from '../../util/collections';
import { boxAround, overlapX, type Box } from '../../core/geometry';
import type { Line } from '../../core/lines';
import { UNSPACED } from '../../text/text';
import { phraseOf, spell, type Phrase } from '../phrase';
import type { Lexicon } from './labels';

const COLON = /^[:：]$/;
// A line is cut at the dots that lead to an amount, at a rule to fill in, and at marks between its parts.
// The OCR engine may keep only the end of a leader, or take a cell's edge for a bar.
const SEPARATOR = /[.·…_](?: ?[.·…_]){2,}|^…+|^\.\.(?!\/)|^\.(?= )|(?<=^| )[|•·](?= |$)|(?<=\d)\|$/g;
const MONTH = /^(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\p{L}*\.? \d/iu;
const MONEY = /^(\p{Sc}|[A-Z]{3}) \S*\d/u;
// In a script without spaces, each letter is a token.
const MAX_LABEL_TOKENS = 12;
const MAX_UNMARKED_VALUE_WORDS = 5;
/** A gap of more than this many font sizes is wider than a space. */
const WIDE_GAP = 0.62;

/** A label with what follows it in its line, or text with no label. One of the two may be empty. */
export interface FormEntry {
  label: Phrase;
  value: Phrase;
  /** A colon or a leader shows that it is a label. */
  isMarked: boolean;
  box: Box;
  size: number;
}

interface LabelToken {
  letters: Phrase;
  text: string;
  hasColon: boolean;
}

/** A range of tokens, which excludes its end. */
type LabelRange = { start: number; end: number };

const hasDigit = ({ text }: LabelToken): boolean => /\d/.test(text);
const lettersIn = (tokens: readonly LabelToken[]): Phrase => tokens.flatMap(({ letters }) => letters);
const textIn = (tokens: readonly LabelToken[]): string => spell(lettersIn(tokens));

/** `fragments` are lines with no wide gap or rule in them. */
export function entriesOf(fragments: readonly Line[], lexicon: Lexicon): FormEntry[] {
  return fragments.flatMap(({ words, size }) =>
    partsOf(phraseOf(words)).flatMap(({ letters, isLed }, place, parts) => {
      const tokens = tokensOf(letters);
      const labels = withUnmarked(tokens, markedLabels(tokens, lexicon), lexicon);
      // Words that lead to a value are a label, though the lexicon lacks them.
      const leads = place === 0 && isLed && parts.length > 1 && !/[:：]$/.test(spell(parts[1].letters));
      if (leads && labels.length === 0 && tokens.length <= MAX_LABEL_TOKENS && !tokens.some(hasDigit))
        labels.push({ start: 0, end: tokens.length });
      const entry = (start: number, end: number, next: number): FormEntry => ({
        label: lettersIn(tokens.slice(start, end)),
        value: lettersIn(tokens.slice(end, next)),
        isMarked: end > start && (tokens[end - 1].hasColon || (isLed && end === tokens.length)),
        box: boxAround(lettersIn(tokens.slice(start, next))),
        size,
      });
      const first = labels.at(0)?.start ?? tokens.length;
      return [
        ...(first > 0 ? [entry(0, 0, first)] : []),
        ...labels.map(({ start, end }, at) => entry(start, end, labels.at(at + 1)?.start ?? tokens.length)),
      ];
    }),
  );
}

/** `isLed` says that a leader or a rule follows the part. */
function partsOf(phrase: Phrase): { letters: Phrase; isLed: boolean }[] {
  const text = spell(phrase);
  let cursor = 0;
  const offsets = phrase.map((letter) => (cursor = text.indexOf(letter.text, cursor) + letter.text.length) - 1);
  const cuts = [...text.matchAll(SEPARATOR), { index: text.length, 0: '' }];
  return cuts
    .map(({ index, 0: mark }, at) => {
      const from = at > 0 ? cuts[at - 1].index + cuts[at - 1][0].length : 0;
      return {
        letters: phrase.filter((_, letter) => offsets[letter] >= from && offsets[letter] < index),
        isLed: mark.length > 1,
      };
    })
    .filter(({ letters }) => letters.length > 0);
}

function tokensOf(phrase: Phrase): LabelToken[] {
  // The colon of a time or of an address on the web ends no label.
  const endsLabel = (at: number): boolean => {
    const { text, word } = phrase[at];
    const after = phrase.at(at + 1);
    if (!COLON.test(text)) return false;
    if (after?.word !== word) return true;
    return after.text !== '/' && !(/\d/.test(phrase[at - 1]?.text ?? '') && /\d/.test(after.text));
  };
  const startsToken = (at: number): boolean => {
    const [last, next] = [phrase[at - 1], phrase[at]];
    if (endsLabel(at - 1) || last.word !== next.word) return true;
    if (last.text === '#' || /\bno\.$/i.test(spell(phrase.slice(Math.max(0, at - ' no.'.length), at))))
      return !endsLabel(at);
    return !endsLabel(at) && (UNSPACED.test(last.text) || UNSPACED.test(next.text));
  };
  return runsOf([...phrase.keys()], (_, at) => !startsToken(at)).map((run) => {
    const letters = run.map((at) => phrase[at]);
    return { letters, text: spell(letters), hasColon: endsLabel(run[run.length - 1]) };
  });
}

/** Tells whether a wide gap, or a change of weight, comes before a token. */
function standsApart(tokens: readonly LabelToken[], at: number): boolean {
  const last = tokens[at - 1].letters.at(-1)!;
  const [next] = tokens[at].letters;
  if (last.word === next.word) return false;
  const gap = -overlapX(last.box, next.box) / next.word.size;
  return gap > (next.word.monospace ? 2 * WIDE_GAP : WIDE_GAP) || last.word.bold !== next.word.bold;
}

function markedLabels(tokens: readonly LabelToken[], lexicon: Lexicon): LabelRange[] {
  const labels: LabelRange[] = [];
  for (const [at, { hasColon }] of tokens.entries()) {
    const start = hasColon ? startOf(tokens, labels.at(-1)?.end ?? 0, at + 1, lexicon) : undefined;
    if (start !== undefined) labels.push({ start, end: at + 1 });
  }
  return labels;
}

/** Finds the start of the label that ends at a colon. After another label's value, that takes evidence, since values have colons too. */
function startOf(tokens: readonly LabelToken[], from: number, end: number, lexicon: Lexicon): number | undefined {
  const starts = [...tokens.keys()].slice(Math.max(from, end - MAX_LABEL_TOKENS), end);
  const known = starts.find((start) => lexicon.has(textIn(tokens.slice(start, end))));
  if (known === from) return from;
  const inner = starts.filter((start) => start > from && /\p{L}/u.test(textIn(tokens.slice(start, end))));
  const apart = inner.findLast((start) => start <= (known ?? end) && standsApart(tokens, start));
  const afterNumber = inner.findLast((start) => start <= (known ?? end) && hasDigit(tokens[start - 1]));
  if (apart !== undefined) return apart;
  if (from === 0) return afterNumber === 1 && /^\d+[.)]$/.test(tokens[0].text) ? 0 : (afterNumber ?? 0);
  if (known === undefined) return afterNumber;
  return starts.find(
    (start) => start === known || (start > from && lexicon.hasWords(textIn(tokens.slice(start, known)))),
  );
}

/** Adds the labels that have no colon. Each starts its line, or follows a number. */
function withUnmarked(tokens: readonly LabelToken[], marked: readonly LabelRange[], lexicon: Lexicon): LabelRange[] {
  const labels = [...marked];
  const endOf = (start: number): number | undefined => {
    const limit = marked.find(({ end }) => end > start)?.start ?? tokens.length;
    const ends = [...tokens.keys()].map((at) => at + 1).slice(start, Math.min(limit, start + MAX_LABEL_TOKENS));
    return ends.findLast((end) => isUnmarkedLabel(tokens.slice(0, limit), { start, end }, lexicon));
  };
  for (let start = 0; start < tokens.length; start++) {
    const end = start === 0 || hasDigit(tokens[start - 1]) ? endOf(start) : undefined;
    if (end === undefined) continue;
    labels.push({ start, end });
    start = end;
  }
  return labels.sort((a, b) => a.start - b.start);
}

/** `tokens` ends where the next label with a colon starts. */
function isUnmarkedLabel(tokens: readonly LabelToken[], { start, end }: LabelRange, lexicon: Lexicon): boolean {
  const label = textIn(tokens.slice(start, end));
  const rest = tokens.slice(end);
  // A number at the end is a value, though the lexicon would pass over it.
  if (!/[\p{L})#%.）]$/u.test(label) && !lexicon.hasWords(label)) return false;
  if (!lexicon.has(label) && !(start === 0 && lexicon.mayBeAsked(label))) return false;
  if (rest.length === 0) return start === 0;
  // One word in lower case continues the label, as in "Total items".
  const continuesLabel = rest.length === 1 && /^\p{Ll}+$/u.test(rest[0].text);
  return looksLikeValue(rest) || (start === 0 && !continuesLabel && standsApart(tokens, end));
}

function looksLikeValue(tokens: readonly LabelToken[]): boolean {
  const startsAsValue = /[\d@]/.test(tokens[0].text) || MONTH.test(textIn(tokens)) || MONEY.test(textIn(tokens));
  const words = tokens.filter((token) => !hasDigit(token) && !UNSPACED.test(token.text));
  return startsAsValue && words.length < MAX_UNMARKED_VALUE_WORDS;
}
