import { textOf, type Block } from '../core/block';
import { commonest, groupBy, minBy, runsOf } from '../util/collections';
import { areaOf, grow, holdsCentreOf, intersects } from '../core/geometry';
import { isProse, lineOf, lineText, type Line, type Word } from '../core/lines';
import { lettersAndDigits } from '../text/similarity';
import type { PageAnalysis } from '../core/analysis';

// A share of the page's side by which the model's boxes miss.
const SLACK = 0.003;
// Letters. A shorter line could be part of any text.
const MIN_QUOTE = 10;

function isWordy({ words }: Line): boolean {
  return words.filter(({ text }) => /^\p{Ll}{3,}\P{L}?$/u.test(text)).length >= 4;
}

function openingOf(lines: readonly Line[]): string {
  return lettersAndDigits(lines.map(lineText).join('')).slice(0, MIN_QUOTE);
}

/** Gives each of the analysis's words to the block that the model read there, if there is one. */
export function claimLines(
  { blocks, primitives }: PageAnalysis,
  read: readonly Block[],
): Map<Block | undefined, Line[]> {
  const slack = SLACK * Math.sqrt(primitives.width * primitives.height);
  const texts = new Map(read.map((block) => [block, lettersAndDigits(textOf(block))]));
  const ownerOf = (word: Word, mayBeLabel: boolean): Block | undefined =>
    minBy(
      read.filter(({ kind, box }) => holdsCentreOf(grow(box, slack), word.box) && (kind !== 'figure' || mayBeLabel)),
      ({ kind, box }) =>
        (kind === 'figure' ? 2 : 0) +
        (holdsCentreOf(box, word.box) ? 0 : 1) +
        areaOf(box) / (primitives.width * primitives.height),
    );

  const items = blocks.filter(({ kind }) => kind === 'list').map(({ lines }) => openingOf(lines));
  /** An item's box may reach over the next item, which the model then skips. */
  const skips = (owner: Block, opening: string): boolean =>
    owner.kind === 'list' &&
    opening.length === MIN_QUOTE &&
    !texts.get(owner)!.includes(opening) &&
    items.some((other) => other.length === MIN_QUOTE && texts.get(owner)!.startsWith(other));

  const parts = blocks.flatMap(({ kind, lines }) => {
    const mayBeLabel =
      kind === 'figure' || (kind !== 'table' && kind !== 'caption' && lines.filter(isProse).length < 2);
    return lines.flatMap((line) => {
      let owners = line.words.map((word) => ownerOf(word, mayBeLabel));
      const main = commonest(owners.filter(Boolean));
      // A box may be a line short of the text that the model wrote in it.
      const quote = lettersAndDigits(lineText(line));
      const quoting =
        quote.length >= MIN_QUOTE && !(main && texts.get(main)!.includes(quote))
          ? read.filter(
              (block) => texts.get(block)!.includes(quote) && intersects(grow(block.box, 2 * line.size), line.box),
            )
          : [];
      if (quoting.length === 1 && (!main || main.kind !== 'table')) owners = owners.map(() => quoting[0]);
      if (kind === 'list' && quoting.length === 0 && main && skips(main, openingOf(lines))) return [];
      // A formula's box may reach over the sentence after it.
      if (main?.kind === 'formula' && isWordy(line) && !texts.get(main)!.includes(quote.slice(0, MIN_QUOTE))) return [];
      const runs = runsOf([...owners.keys()], (run, at) => (owners[run[0]] ?? main) === (owners[at] ?? main));
      return runs.map((run) => ({
        owner: owners[run[0]] ?? main,
        line: lineOf(
          run.map((at) => line.words[at]),
          line.angle,
        ),
      }));
    });
  });
  return new Map([...groupBy(parts, ({ owner }) => owner)].map(([owner, own]) => [owner, own.map(({ line }) => line)]));
}
