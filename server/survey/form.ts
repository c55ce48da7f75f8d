import type { Scene } from '../document/survey';
import { rereadBesideTicks } from './besideTicks';
import { withFields } from './fields';
import { drawnTicks } from './ink/ticks';
import type { Reading } from './readLines';
import type { Sheet } from './upright';

/** The scene with the words of its form: the file's own fields, and the checkboxes that are only ink. */
export async function withForm(
  scene: Scene,
  sheet: Sheet,
  loadReading: () => Promise<Reading | undefined>,
): Promise<Scene> {
  const ticks = drawnTicks(scene, sheet);
  const boxes = ticks.map(({ box }) => box);
  const lines = await rereadBesideTicks(scene.lines, boxes, loadReading);
  return withFields({ ...scene, lines }, [...sheet.drawing.fields, ...ticks]);
}
