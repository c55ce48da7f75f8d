import { union } from '../../../server/core/geometry';
import { wordsOf } from '../../../server/core/lines';
import { groupBy } from '../../../server/util/collections';
import type { Example } from '../labels';
import { FIGURE_LINK, FIXED_CODES, type Template, type TypesetDocument } from '../typeset/labelCodes';
import { readPage, stateOf, withPdf } from './readPages';

// Pixels. Rules and fills still show at this size, which takes a third of the time. A first page has the product's size.
const SMALL_SIDE = 720;

/** Extracts each page of a typeset document, and decodes its labels. */
export function examplesOf(
  { name, genre }: Template,
  { pdf: bytes, labels, order }: TypesetDocument,
): Promise<Example[]> {
  return withPdf(bytes, async (pdf) => {
    const examples: Example[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const { primitives, links } = await readPage(
        pdf,
        await pdf.getPage(number),
        number === 1 ? undefined : SMALL_SIDE,
      );
      const figureLinks = groupBy(
        links.filter(({ url }) => url.startsWith(FIGURE_LINK)),
        ({ url }) => Number(url.slice(FIGURE_LINK.length)),
      );
      examples.push({
        template: name,
        genre,
        primitives,
        labels: wordsOf(primitives.lines).map((word) => labels[stateOf(word)?.code ?? FIXED_CODES.unknown] ?? null),
        figures: [...figureLinks].map(([region, parts]) => ({ region, box: union(parts.map(({ box }) => box)) })),
        order,
      });
    }
    return examples;
  });
}
