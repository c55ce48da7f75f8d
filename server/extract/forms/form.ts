import type { PagePrimitives } from '../../core/analysis';
import { grow, shareInside, widthOf } from '../../core/geometry';
import { drawnBoxes } from '../checkboxes/drawn';
import { readKeyCaps } from '../checkboxes/keyCaps';
import { rereadLabels } from '../checkboxes/rereadLabels';
import type { DeskewedPage } from '../deskew';
import type { LoadOcr } from '../ocr/readLines';
import { keepMarks } from '../words';
import { withFields } from './fields';
// In sides of a key cap: how far the box of one of its sides, with its blur, may lie outside it.
const RULE_SLACK = 0.2;

/** Adds the words of the page's form: the PDF's fields, and the checkboxes that are only ink. */
export async function withForm(
  primitives: PagePrimitives,
  page: DeskewedPage,
  loadOcr: LoadOcr,
): Promise<PagePrimitives> {
  const { checkboxes, keyCaps } = await drawnBoxes(primitives.lines, page, loadOcr);
  const keys = await readKeyCaps(keyCaps, primitives.lines, loadOcr);
  const boxes = [...checkboxes, ...keys].map(({ box }) => box);
  const lines = [...(await rereadLabels(primitives.lines, boxes, loadOcr)), ...keys];
  // A key cap's sides would part its sentence, as a table's rules part cells.
  const { rules } = keepMarks(primitives, (rule) =>
    keyCaps.every(({ box }) => shareInside(grow(box, RULE_SLACK * widthOf(box)), rule) !== 1),
  );
  return withFields({ ...primitives, lines, rules }, [...page.drawing.fields, ...checkboxes]);
}
