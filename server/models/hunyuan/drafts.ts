// Tells the text drafter where in the page the model is writing.
import type { Content } from '../../core/block';
import { holdsCentreOf, type PageBox } from '../../core/geometry';
import type { FieldFinder, Passage } from '../../decode/drafters/text';
import { INLINE_MATHS } from '../../text/text';
import { draftHtmlTable } from '../markup/htmlTable';
import { spellOut, type Vocabulary } from '../reading/vocabulary';
import { boxIn } from './output';

/** So many tokens hold an item's header and its first lines. Further on, the text alone says where the model is. */
const TAIL_TOKENS = 256;
/** So many of an answer's first tokens show whether it is JSON. */
const START_TOKENS = 8;
const OPEN_ITEM = /^[^]*"bbox"\s*:([^{}]*?)"text"\s*:\s*"([^]*)$/;

/** The text is in the model's markup, and its box is on 0..1 of the picture. */
export interface ExpectedText {
  text: string;
  box: PageBox;
}

/** Spells a block's content as the model would write it. */
export function asWritten(content: Content): string {
  const inline = (text: string): string => text.replace(INLINE_MATHS, '$$$1$$');
  if (content.kind === 'table') return draftHtmlTable(content.rows, inline);
  return content.kind === 'formula' ? `$$${content.text}$$` : inline(content.text);
}

/** The first `skipped` tokens of a branch are its instruction. */
export function fieldFinder(vocabulary: Vocabulary, expected: readonly ExpectedText[], skipped: number): FieldFinder {
  const passagesOf = (texts: string[]): Passage[] => texts.map((text) => ({ text, closing: [] }));
  const quoted = (some: readonly ExpectedText[]): Passage[] =>
    passagesOf(some.map(({ text }) => JSON.stringify(text).slice(1, -1)));
  const all = { plain: passagesOf(expected.map(({ text }) => text)), quoted: quoted(expected) };
  // The drafter indexes each list of passages once.
  const byHeader = new Map<string, Passage[]>();
  return (tokens) => {
    const tail = spellOut(vocabulary, tokens.slice(Math.max(skipped, tokens.length - TAIL_TOKENS)));
    const [, header, written] = OPEN_ITEM.exec(tail) ?? [];
    if (header === undefined) {
      const isJson = /^\s*(```json\s*)?\[\s*\{/.test(
        spellOut(vocabulary, tokens.slice(skipped, skipped + START_TOKENS)),
      );
      return { passages: isJson ? all.quoted : all.plain, written: tail };
    }
    if (!byHeader.has(header)) {
      const box = boxIn(header);
      const inside = expected.filter((one) => box && (holdsCentreOf(box, one.box) || holdsCentreOf(one.box, box)));
      byHeader.set(header, inside.length > 0 ? quoted(inside) : all.quoted);
    }
    return { passages: byHeader.get(header)!, written };
  };
}
