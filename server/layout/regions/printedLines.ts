import { boxAround, grow, intersects } from '../../core/geometry';
import { isLevel, lineOf, lineText, wordsOf, type Line } from '../../core/lines';
import { rowsOf } from '../../core/rows';
import { median, partition } from '../../util/collections';
import type { RegionWithLines } from '../detector';

// A drop capital is this many times as large as its paragraph's type, and has at most a quotation mark before it.
const DROP_CAPITAL = { minSize: 1.7, maxLength: 2 };

const mayBeDropCapital = (line: Line, size: number): boolean =>
  line.size > DROP_CAPITAL.minSize * size && lineText(line).length <= DROP_CAPITAL.maxLength;

/** Joins a region's segments into whole lines, from the top. A drop capital is the first line. */
export function printedLines(segments: readonly Line[]): Line[] {
  const [level, turned] = partition(segments, isLevel);
  const size = median(wordsOf(level).map((word) => word.size));
  const [capitals, rest] = partition(level, (line) => mayBeDropCapital(line, size));
  return [...capitals, ...rowsOf(rest).map((row) => (row.length > 1 ? lineOf(wordsOf(row)) : row[0])), ...turned];
}

/** Moves a drop capital that was made a region of its own into the paragraph that starts in mid-word beside it. */
export function withStrayCapitals(regions: readonly RegionWithLines[]): RegionWithLines[] {
  const lone = regions.filter(({ lines }) => lines.length === 1 && /^\p{Lu}$/u.test(lineText(lines[0])));
  const capitalOf = ({ kind, lines: [first] }: RegionWithLines): RegionWithLines | undefined =>
    lone.find(
      ({ lines: [line] }) =>
        kind === 'text' &&
        mayBeDropCapital(line, first.size) &&
        line.box[0] < first.box[0] &&
        intersects(grow(line.box, first.size, 0), first.box) &&
        /^(\p{Ll}|\p{Lu}{2})/u.test(lineText(first)),
    );
  const capitals = regions.map(capitalOf);
  return regions.flatMap((region, at) => {
    const capital = capitals[at];
    if (capitals.includes(region)) return [];
    if (!capital || capitals.indexOf(capital) < at) return region;
    return { ...region, lines: [...capital.lines, ...region.lines], box: boxAround([capital, region]) };
  });
}
