// OmniDocBench's text edit distance, with a simpler matching: each labelled block is found wherever it fits the output best.
import { sum } from '../../server/util/collections';
import { symbolsOf } from '../../server/text/latex';

/** A page of OmniDocBench's regions.json. */
export interface OmniPage {
  page_info: { image_path: string; page_attribute: { data_source: string } };
  layout_dets: { category_type: string; text?: string }[];
}

const SCORED = ['text_block', 'title', 'reference', 'code_txt'];

/** Letters, digits and underscores. Inline LaTeX counts as the symbols that it draws. */
function normalise(text: string): string[] {
  const plain = text
    .replace(/\$+([^$]+)\$+/g, (_, latex: string) => symbolsOf(latex)?.join('') ?? latex)
    .replace(/<\/?[a-z]+\b[^>]*>|&\w+;/g, '');
  return [...plain.normalize('NFKC').replace(/[^\p{L}\p{N}]/gu, '')];
}

/** The least edit distance from `part` to a stretch of `whole`, and where that stretch lies. */
function bestFit(part: readonly string[], whole: readonly string[]): { distance: number; start: number; end: number } {
  let costs = new Uint32Array(whole.length + 1);
  let starts = Uint32Array.from(costs.keys());
  for (const [row, character] of part.entries()) {
    const [nextCosts, nextStarts] = [new Uint32Array(costs.length).fill(row + 1), new Uint32Array(costs.length)];
    for (let at = 1; at < costs.length; at++) {
      const swap = costs[at - 1] + Number(whole[at - 1] !== character);
      nextCosts[at] = Math.min(swap, costs[at] + 1, nextCosts[at - 1] + 1);
      nextStarts[at] =
        nextCosts[at] === swap ? starts[at - 1] : nextCosts[at] === costs[at] + 1 ? starts[at] : nextStarts[at - 1];
    }
    [costs, starts] = [nextCosts, nextStarts];
  }
  const end = costs.indexOf(Math.min(...costs));
  return { distance: costs[end], start: starts[end], end };
}

/** The distance is on 0..1. Long blocks choose first, and no stretch of the output serves twice. */
export function textDistance({ layout_dets: regions }: OmniPage, markdown: string): number {
  const written = normalise(markdown);
  const labels = regions
    .filter((region) => SCORED.includes(region.category_type))
    .map(({ text = '' }) => normalise(text));
  const distance = sum(
    labels.toSorted((a, b) => b.length - a.length),
    (label) => {
      const fit = bestFit(label, written);
      if (fit.distance < 0.7 * label.length) written.fill('', fit.start, fit.end);
      return fit.distance;
    },
  );
  return distance / (sum(labels, ({ length }) => length) || 1);
}
