import type { Block } from '../core/block';
import { boxAround, centreX, holdsCentreOf, invert, shareInside, transformBox, type Box } from '../core/geometry';
import { lineOf, type Line } from '../core/lines';
import type { RegionKind } from '../core/page';
import type { PageAnalysis } from '../core/analysis';
import { draftBlock, textContent } from '../layout/layOut';
import { vocabularyOf } from '../core/prose';
import { inRowOrder } from '../core/rows';
import { redraft } from './redraft';
import type { Candidate } from './candidate';

/**
 * A region for a box that a person chose, on 0..1 of the page as displayed. Without `kind`, it is what the analysis sees there.
 * There is none where the box is blank.
 */
export function boxCandidate(analysis: PageAnalysis, displayed: Box, kind?: RegionKind): Candidate | undefined {
  const { primitives, blocks, toDisplayed } = analysis;
  const box = transformBox(invert(toDisplayed), displayed);
  const lines = blocks.flatMap(({ lines }) => lines).flatMap((line) => partInside(line, box, displayed, analysis));
  const isDrawn = [...primitives.graphics, ...primitives.pictures].some(
    (mark) => holdsCentreOf(box, mark) || holdsCentreOf(mark, box),
  );
  if (lines.length === 0 && !isDrawn) return undefined;

  const main = blocks.find((block) => shareInside(block.box, lines.length > 0 ? boxAround(lines) : box) > 0.7);
  // Furniture is left out of the Markdown, which is not what a box is drawn for.
  const chosen = kind ?? (main && main.kind !== 'header' && main.kind !== 'footer' ? main.kind : 'text');
  const common = { box, flags: [], reader: 'model' } satisfies Partial<Block>;
  if (chosen === 'figure')
    return { draft: redraft({ ...common, kind: chosen, text: '', rows: [] }, lines, analysis), readings: [] };
  if (chosen === 'table' && lines.length === 0)
    return { draft: draftBlock({ kind: chosen, rows: [] }, [], box), readings: [] };
  if (chosen === 'table' || chosen === 'formula') {
    const content = chosen === 'table' ? { kind: chosen, rows: [] } : { kind: chosen, text: '' };
    return { draft: { ...redraft({ ...common, ...content }, lines, analysis), needsModel: true }, readings: [] };
  }
  const ordered =
    main?.kind === 'table' || lines.every((line) => line.angle === undefined && main) ? inRowOrder(lines) : lines;
  const content = textContent(chosen, ordered, vocabularyOf(primitives.lines));
  return { draft: draftBlock(content, ordered, lines.length > 0 ? boxAround(lines) : box), readings: [] };
}

/** On a skewed page, the corners of a box reach into the lines above and below, which are not meant. */
function partInside(line: Line, upright: Box, displayed: Box, { toDisplayed }: PageAnalysis): Line[] {
  const beside = line.words.filter(({ box }) => centreX(box) > upright[0] && centreX(box) < upright[2]);
  const inside = beside.filter(({ box }) => holdsCentreOf(displayed, transformBox(toDisplayed, box)));
  return inside.length > beside.length / 2 ? [lineOf(beside, line.angle)] : [];
}
