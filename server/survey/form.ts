import { grow, shareInside, widthOf, type Box } from '../document/geometry';
import type { Scene } from '../document/survey';
import { rereadBesideTicks } from './besideTicks';
import { withFields } from './fields';
import { drawnBoxes } from './ink/ticks';
import { readKeyCaps } from './keyCaps';
import type { Reading } from './readLines';
import type { Sheet } from './upright';

// In sides of a key cap. A rule's box takes in its blur.
const RULE_SLACK = 0.2;

/** The scene with the words of its form: the file's own fields, and the checkboxes that are only ink. */
export async function withForm(
  scene: Scene,
  sheet: Sheet,
  loadReading: () => Promise<Reading | undefined>,
): Promise<Scene> {
  const { ticks, keyCaps } = drawnBoxes(scene, sheet);
  const keys = await readKeyCaps(keyCaps, scene.lines, loadReading);
  const boxes = [...ticks, ...keys].map(({ box }) => box);
  const lines = [...(await rereadBesideTicks(scene.lines, boxes, loadReading)), ...keys];
  // A key cap's sides would part its sentence, as a table's rules part cells.
  const isRule = (rule: Box): boolean =>
    !keyCaps.some(({ box }) => shareInside(grow(box, RULE_SLACK * widthOf(box)), rule) === 1);
  const rules = { across: scene.rules.across.filter(isRule), down: scene.rules.down.filter(isRule) };
  return withFields({ ...scene, lines, rules }, [...sheet.drawing.fields, ...ticks]);
}
