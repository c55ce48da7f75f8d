// Furniture is not in the Markdown, so the diff of two editions never sees what the user has made furniture, or body again.
import { asParsed, isFurniture, type Page } from '../../../core/page';
import { keyOf } from '../diff/words';

/** Repeats those choices, in place, on the regions of the `renewed` pages that have the same text as before. */
export function repeatFurnitureChoices(old: readonly Page[], renewed: readonly Page[]): void {
  const byNumber = new Map(renewed.map((page) => [page.number, page]));
  for (const { number, regions } of old)
    for (const chosen of regions.filter(({ corrected }) => corrected)) {
      const twins = byNumber.get(number)?.regions.filter(({ markdown }) => keyOf(markdown) === keyOf(asParsed(chosen)));
      const twin = twins?.length === 1 ? twins[0] : undefined;
      if (!twin || twin.corrected || isFurniture(twin) === isFurniture(chosen)) continue;
      const { kind, leftOut, content, markdown, reader, original } = chosen;
      // Body text is merged with its twin as any other is, once the twin is in the Markdown.
      const change = leftOut
        ? { kind, content, markdown, reader, original }
        : { kind: isFurniture(chosen) ? kind : 'text' };
      Object.assign(twin, { parsed: twin.markdown, corrected: true, leftOut }, change);
    }
}
