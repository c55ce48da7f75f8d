import { grow, shareInside, widthOf, type Box } from '../../core/geometry';
import type { PagePrimitives } from '../../core/analysis';
import { rereadBesideTicks } from '../checkboxes/rereadLabels';
import { withFields } from './fields';
import { drawnBoxes } from '../checkboxes/drawn';
import { readKeyCaps } from '../checkboxes/keyCaps';
import type { OcrContext } from '../ocr/readLines';
import type { DeskewedPage } from '../deskew';

// In sides of a key cap. A rule's box takes in its blur.
const RULE_SLACK = 0.2;

/** The scene with the words of its form: the file's own fields, and the checkboxes that are only ink. */
export async function withForm(
  primitives: PagePrimitives,
  page: DeskewedPage,
  loadOcr: () => Promise<OcrContext | undefined>,
): Promise<PagePrimitives> {
  const { ticks, keyCaps } = drawnBoxes(primitives, page);
  const keys = await readKeyCaps(keyCaps, primitives.lines, loadOcr);
  const boxes = [...ticks, ...keys].map(({ box }) => box);
  const lines = [...(await rereadBesideTicks(primitives.lines, boxes, loadOcr)), ...keys];
  // A key cap's sides would part its sentence, as a table's rules part cells.
  const isRule = (rule: Box): boolean =>
    !keyCaps.some(({ box }) => shareInside(grow(box, RULE_SLACK * widthOf(box)), rule) === 1);
  const rules = { across: primitives.rules.across.filter(isRule), down: primitives.rules.down.filter(isRule) };
  return withFields({ ...primitives, lines, rules }, [...page.drawing.fields, ...ticks]);
}
