// Chooses what to select when a region is opened for typing. The first key replaces the selection, so it is never the whole region.
import type { Region, Span } from '../../core/page';
import type { Spot } from '../../api/view';
import type { Extent, SourceMap } from './sourceMap';

const HTML_CELL = /<t[dh](?: [^>]*)?>([^]*?)<\/t[dh]>/dg;
const PIPE_CELL = /\| *((?:\\.|[^\\|\n])*?) *(?=\|)/dg;
const PIPE_RULE = /^\|[-:| ]*-[-:| ]*\|$/m;

/** Returns the flagged span or the cell that was pointed at, or else the first flagged span, or else the region's start. */
export function typingPlace(map: SourceMap, region: Region, { flag, cell }: Spot): Extent {
  const { flags, markdown } = map.current(region);
  const spans = flags.flatMap(({ span }) => span ?? []);
  const inCell = cell === undefined ? undefined : cellsOf(markdown).at(cell);
  const span =
    (flag === undefined ? undefined : flags.at(flag)?.span) ??
    (inCell && (spans.find(({ start, end }) => start < inCell.end && end > inCell.start) ?? inCell)) ??
    spans.at(0);
  const { start } = map.extentOf(region);
  return span ? map.extentOfSpan(region, span) : { start, end: start };
}

/** Lists a table's cells in the order in which they are rendered. */
function cellsOf(markdown: string): Span[] {
  // The rule under a header is not a row. It is blanked out, so that the offsets stay.
  const rows = markdown.replace(PIPE_RULE, (rule) => ' '.repeat(rule.length));
  const matches = /^<table/m.test(markdown) ? markdown.matchAll(HTML_CELL) : rows.matchAll(PIPE_CELL);
  return Array.from(matches, ({ 1: text, indices }) => ({ text, start: indices![1]![0], end: indices![1]![1] }));
}
