import { isSameSize, type Break, type LayoutNode, type Seam } from './nodes';

/** A part that would be indented by more characters than this is measured from another edge than the part before. */
const MAX_INDENT = 24;

export function isOneListing({ first, second, between, across, isAtFoot }: Break): boolean {
  const [above, below] = [first, second].map(({ features }) => features.lineNumbers);
  if (above ?? below) return above !== undefined && below?.[0] === above[1] + 1;
  // A caption names a new listing, or closes the old one.
  const isParted = across === 'float' || between.some(({ kind }) => kind === 'caption');
  return isAtFoot && !isParted && isSameSize(first.features, second.features) && !differInLanguage(first, second);
}

const languageOf = ({ content }: LayoutNode): string => (content.kind === 'code' ? content.language : '');

function differInLanguage(first: LayoutNode, second: LayoutNode): boolean {
  const [above, below] = [first, second].map(languageOf);
  return above !== '' && below !== '' && above !== below;
}

/** Each part's text is indented from its own leftmost line, so a part that starts inside a block gets that block's indent back. */
export function listingSeam({ first, second }: Break): Seam {
  const before = first.join?.kind === 'listing' ? first.join.indent : 0;
  const shift = (second.features.inset ?? NaN) - (first.features.inset ?? NaN);
  const indent = before + Math.round(shift);
  return { kind: 'listing', indent: indent > 0 && indent <= MAX_INDENT ? indent : 0, language: languageOf(second) };
}
