import { isMoreThanText, marksBy, type DraftBlock, type PageAnalysis } from '../core/analysis';
import { displayedBox, uprightBox, type Frame } from '../core/frame';
import { boxAround, centreX, holdsCentreOf, shareInside, type Box, type PageBox } from '../core/geometry';
import { isLevel, lineOf, type Line } from '../core/lines';
import { isFurniture, type RegionKind } from '../core/page';
import { inRowOrder } from '../core/rows';
import { buildBlock } from './assembler/blocks';
import { assembleRegion } from './assembler/assemble';
import { DOUBTFUL, SURE } from './detector';
import { layOut } from './layOut';

// A block that holds this share of the chosen text's area gives the region its kind.
const MIN_SHARE_IN_BLOCK = 0.7;

/**
 * The block for a box that the user drew, on 0..1 of the page as displayed. Without `kind`, it takes the kind that the
 * page's first layout has there. A blank box has none.
 */
export function blockInBox(analysis: PageAnalysis, displayed: PageBox, kind?: RegionKind): DraftBlock | undefined {
  const { primitives, blocks } = analysis;
  const drawn = uprightBox(analysis, displayed);
  const lines = blocks.flatMap(({ lines }) => lines).flatMap((line) => partInside(line, drawn, displayed, analysis));
  const hasInk = [...primitives.graphics, ...primitives.pictures].some(
    (mark) => holdsCentreOf(drawn, mark) || holdsCentreOf(mark, drawn),
  );
  if (lines.length === 0 && !hasInk) return undefined;

  const textBox = lines.length > 0 ? boxAround(lines) : drawn;
  const main = blocks.find(({ box }) => shareInside(box, textBox) > MIN_SHARE_IN_BLOCK);
  // Furniture is left out of the Markdown, and nobody draws a box to have it left out.
  kind ??= main && !isFurniture(main) ? main.kind : 'text';
  const rows = lines.length === 0 ? [] : undefined;
  if (isMoreThanText({ kind })) return assembleRegion({ kind, box: drawn, score: DOUBTFUL, rows }, lines, analysis);
  const isInRows = main && (main.kind === 'table' || lines.every(isLevel));
  return buildBlock({ kind, box: textBox, score: SURE, lines: isInRows ? inRowOrder(lines) : lines }, primitives);
}

/** Lays out what lies in a drawn box, so that its headings, lists and tables keep their kinds. */
export function layOutBox(analysis: PageAnalysis, displayed: PageBox): DraftBlock[] {
  const { primitives, blocks } = analysis;
  const drawn = uprightBox(analysis, displayed);
  const linesIn = (lines: readonly Line[]): Line[] =>
    lines.flatMap((line) => partInside(line, drawn, displayed, analysis));
  // The whole page shows better than a part of it that some writing is one table, formula or figure.
  const touched = blocks.filter(({ lines }) => linesIn(lines).length > 0);
  if (touched.length === 1 && isMoreThanText(touched[0])) return touched;

  const marks = marksBy((boxesOf) => boxesOf(primitives).filter((mark) => holdsCentreOf(drawn, mark)));
  const hasTitle = touched.some(({ kind }) => kind === 'title');
  return layOut({ ...primitives, ...marks, lines: linesIn(primitives.lines) }).map((block) => {
    if (block.kind === 'title' && !hasTitle) return { ...block, kind: 'heading' };
    return block.kind === 'header' || block.kind === 'footer' ? { ...block, kind: 'text' } : block;
  });
}

/** On a skewed page the upright box reaches into the lines above and below, so most of a line must be in the displayed one. */
function partInside(line: Line, [left, , right]: Box, displayed: PageBox, frame: Frame): Line[] {
  const words = line.words.filter(({ box }) => centreX(box) > left && centreX(box) < right);
  const inside = words.filter(({ box }) => holdsCentreOf(displayed, displayedBox(frame, box)));
  return inside.length > words.length / 2 ? [lineOf(words, line.angle)] : [];
}
