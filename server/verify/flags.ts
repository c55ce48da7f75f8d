import type { Word } from '../core/lines';
import type { Flag, Reader, Span } from '../core/page';
import { flattenScripts, stripMarks } from '../text/text';

// A message quotes at most this many characters.
const MAX_QUOTE = 40;
// With more doubts than this, the whole region needs reading anyway.
const MAX_SPANS = 12;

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

/** Drops repeated flags, and puts one flag for the whole region in the place of very many. */
export function tidy(flags: readonly Flag[]): Flag[] {
  const distinct = [
    ...new Map(flags.map((flag) => [`${flag.code} ${flag.span?.start ?? flag.message}`, flag])).values(),
  ];
  const spanned = distinct.filter(({ span }) => span);
  if (spanned.length <= MAX_SPANS) return distinct;
  const code = spanned.every((flag) => flag.code === 'structure') ? 'structure' : 'uncertain';
  return [
    ...distinct.filter(({ span }) => !span),
    { code, message: `${spanned.length} places in this region are in doubt.` },
  ];
}

export const NO_WRITING = invented('No writing was found in this box');
