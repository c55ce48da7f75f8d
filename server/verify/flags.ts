import { difference } from 'es-toolkit';
import type { Word } from '../core/lines';
import type { Flag, Reader, Span } from '../core/page';
import { severityOf } from '../core/severity';
import { flattenScripts, stripMarks } from '../text/text';

// A message quotes at most this many characters.
const MAX_QUOTE = 40;
// With more doubts than this, the whole region needs reading anyway.
const MAX_SPANS = { all: 12, onWords: 3 };
// A folded flag quotes this many of its places.
const EXAMPLES = 4;

const READER_NAMES: Record<Reader, string> = {
  model: 'the model',
  'line-reader': 'the line reader',
  'text-layer': "the PDF's own text",
  user: 'you',
};

function quote(text: string): string {
  const characters = [...stripMarks(flattenScripts(text)).replace(/[\s\p{Cc}]+/gu, ' ')];
  return `"${characters.slice(0, MAX_QUOTE).join('')}${characters.length > MAX_QUOTE ? '…' : ''}"`;
}

export function disagreement(span: Span | undefined, text: string, reader: Reader): Flag {
  const place = span ? `For ${quote(span.text)}` : 'Here';
  const message = `${place}, ${READER_NAMES[reader]} has ${text === '' ? 'nothing' : quote(text)}.`;
  return { code: 'disagreement', message, span, other: { text: stripMarks(flattenScripts(text)), reader } };
}

export function uncertain(span: Span, cause = 'was hard to read'): Flag {
  return { code: 'uncertain', message: `${quote(span.text)} ${cause}.`, span };
}

/** Flags ink that only the model has read, among words that have a second reader. */
export function modelOnly(span: Span, words: readonly Word[]): Flag {
  if (!words.some(({ untrusted }) => untrusted))
    return uncertain(span, 'was read by the model alone, and may be a formula');
  const message = `The PDF's own text does not match what is drawn, so the model alone read ${quote(span.text)}.`;
  return { code: 'untrusted-text-layer', message, span };
}

export function unreadFlag(words: readonly Word[]): Flag {
  return words.some(({ untrusted }) => untrusted)
    ? {
        code: 'untrusted-text-layer',
        message: "The PDF's own text does not match what is drawn here, and was left out.",
      }
    : { code: 'omitted', message: 'There is writing here that was not read.' };
}

export function invented(cause: string): Flag {
  return { code: 'invented', message: `${cause}, so the model may have made this text up.` };
}

/** Drops repeated flags, and folds many doubts into one flag for the whole region. Those about numbers or code keep their places for longer. */
export function tidy(flags: readonly Flag[], isCode = false, maxOnWords = MAX_SPANS.onWords): Flag[] {
  const distinct = [
    ...new Map(flags.map((flag) => [`${flag.code} ${flag.span?.start ?? flag.message}`, flag])).values(),
  ];
  const spanned = distinct.filter(({ span }) => span);
  const onWords = spanned.filter((flag) => !isCode && flag.code !== 'structure' && severityOf(flag) !== 'high');
  const folded = spanned.length > MAX_SPANS.all ? spanned : onWords.length > maxOnWords ? onWords : [];
  if (folded.length === 0) return distinct;
  const code = folded.every((flag) => flag.code === 'structure') ? 'structure' : 'uncertain';
  const examples = folded.slice(0, EXAMPLES).map(({ span }) => quote(span!.text));
  const message = `${folded.length} places in this region are in doubt, such as ${examples.join(', ')}.`;
  return [...difference(distinct, folded), { code, message }];
}

export const NO_WRITING = invented('No writing was found in this box');
