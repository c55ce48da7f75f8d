// Parses what the model wrote for one crop into plain content. Nothing here throws.
import type { RegionKind } from '../../core/page';
import { plainText } from '../markup/inline';
import { parseRegion, tableOf, type Parsed } from '../markup/markdown';
import { parseOtsl } from '../markup/otsl';

/** This matches control tokens, such as `<|MASK|>` and `<|im_end|>`. */
const CONTROL = /<\|\w+\|>/g;
/** The model may spell these with several tokens, so they are found in the text. */
const TABLE_TAG = /(<(?:[felux]cel|nl)>)/;

export function parseContent(kind: RegionKind, answer: string): Parsed {
  const written = answer.replace(CONTROL, '');
  const [before, ...rest] = written.split(TABLE_TAG);
  if (kind === 'table' && rest.length > 0) {
    const pieces = rest.flatMap((tag, at) => (at % 2 === 0 ? { tag, text: plainText(rest[at + 1]) } : []));
    return tableOf(parseOtsl(before.trim() === '' ? pieces : [{ tag: '', text: plainText(before) }, ...pieces]));
  }
  return parseRegion(kind, written);
}
