// What the analysis, or an earlier reading, expects a region to say.
import type { Drafter } from '../../decode/drafter';
import { textDrafter, type Passage } from '../../decode/drafters/text';
import { grow, holdsCentreOf, shareInside, type Box } from '../../core/geometry';
import type { LayoutHints } from '../../core/layoutHints';
import { joinWords, stripMarks } from '../../text/text';
import type { PageSize } from '../markup/labels';
import { draftHtmlTable } from '../markup/htmlTable';
import type { BoxRequest } from '../pageModel';
import type { Vocabulary } from '../reading/vocabulary';
import type { Grammar } from './grammar';

/** The share of the page's width by which the model's boxes may miss. */
const SLACK = 0.004;
const SAME_BOX = 0.7;

/** What the model itself wrote in a box. It goes before the analysis's text. */
export interface EarlierText {
  box: Box;
  text: string;
}

export class Drafts {
  readonly #hints: LayoutHints;
  readonly #slack: number;
  readonly #earlier: readonly EarlierText[];

  constructor(hints: LayoutHints, { width }: PageSize, earlier: readonly EarlierText[] = []) {
    this.#hints = hints;
    this.#slack = SLACK * width;
    this.#earlier = earlier;
  }

  wordsIn(box: Box): LayoutHints['lines'][number] {
    const area = grow(box, this.#slack);
    return this.#hints.lines.flat().filter((word) => holdsCentreOf(area, word.box));
  }

  /** As the model would write it. */
  textOf({ kind, box }: BoxRequest): string {
    const isThere = (other: { box: Box }): boolean =>
      shareInside(grow(box, this.#slack), other.box) > SAME_BOX &&
      shareInside(grow(other.box, this.#slack), box) > SAME_BOX;
    const own = this.#earlier.find(isThere);
    if (own) return own.text;
    if (kind === 'formula') return '';
    const analysed = this.#hints.blocks.find((block) => block.kind === kind && isThere(block));
    if (analysed?.kind === 'table') return draftHtmlTable(analysed.rows, stripMarks);
    if (analysed?.kind === 'code') return analysed.text;
    return stripMarks(joinWords(this.wordsIn(box).map(({ text }) => text)));
  }
}

/** `expected` gives the text of the region that a branch's tokens have opened last, and `closing` is the tag after it. */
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
