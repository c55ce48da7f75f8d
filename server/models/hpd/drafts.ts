// Tells the text drafter what the analysis, or an earlier reading, expects a region to say.
import { grow, holdsCentreOf, shareInside, type Box } from '../../core/geometry';
import { draftedText, type LayoutHints } from '../../core/layoutHints';
import type { Drafter } from '../../decode/drafter';
import { textDrafter, type Passage } from '../../decode/drafters/text';
import { joinWords, stripMarks } from '../../text/text';
import { draftHtmlTable } from '../markup/htmlTable';
import type { PageSize } from '../markup/labels';
import type { BoxRequest } from '../pageModel';
import type { DraftedBlock } from '../reading/hierarchical';
import type { Vocabulary } from '../reading/vocabulary';
import type { Grammar } from './grammar';

/** The model's boxes may miss their words by this share of the page's width. */
const SLACK = 0.004;
/** Two boxes are the same region if this share of each lies in the other. */
const SAME_BOX = 0.7;

/** The words whose centres lie in this area belong to a region with this box. */
export const areaAround = (box: Box, { width }: PageSize): Box => grow(box, SLACK * width);

/** The text is spelt as the model would write it. */
export function expectedText(
  { kind, box }: BoxRequest,
  { hints, size }: { hints: LayoutHints; size: PageSize },
  drafts: readonly DraftedBlock[] = [],
): string {
  const area = areaAround(box, size);
  const isThere = (other: { box: Box }): boolean =>
    shareInside(area, other.box) > SAME_BOX && shareInside(areaAround(other.box, size), box) > SAME_BOX;
  const earlier = drafts.find(isThere);
  if (earlier) return earlier.written;
  if (kind === 'formula') return '';
  const analysed = hints.blocks.find((block) => block.kind === kind && isThere(block));
  if (analysed?.kind === 'table') return draftHtmlTable(analysed.rows, stripMarks);
  if (analysed?.kind === 'code') return analysed.text;
  const words = hints.lines.flat().filter((word) => holdsCentreOf(area, word.box));
  return stripMarks(joinWords(words.map(draftedText)));
}

/** `expected` gives the text of the region that a branch has opened last, and `closing` is the tag after it. */
export function contentDrafter(
  { vocabulary, grammar }: { vocabulary: Vocabulary; grammar: Grammar },
  expected: (tokens: readonly number[]) => string,
  closing: number,
): Drafter {
  const known = new Map<string, Passage[]>();
  return textDrafter((tokens) => {
    const start = tokens.findLastIndex((token) => grammar.isControl(token));
    if (tokens[start] !== grammar.child) return undefined;
    const key = tokens.slice(Math.max(0, tokens.lastIndexOf(grammar.block)), start).join();
    const passages = known.get(key) ?? [{ text: expected(tokens), closing: [closing] }];
    known.set(key, passages);
    return { passages, written: vocabulary.decode(tokens.slice(start + 1)) };
  }, vocabulary.encode);
}
