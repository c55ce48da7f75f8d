// A digital page is analysed small, and drawn large for the model. This converts between the two sizes at the model's door.
import type { Step } from '../api/progress';
import { scaleBox, type Box, type Boxed } from '../core/geometry';
import type { Size } from '../input/limits';
import type { OpenPage, PageInput, Reading } from '../models/pageModel';

/** `input` has its boxes in the pixels of a page of the size `analysed`, and so do all calls to the page that comes back. */
export async function openEnlarged(
  input: PageInput,
  analysed: Size,
  open: (input: PageInput) => Promise<OpenPage>,
): Promise<OpenPage> {
  const { raster, hints, only } = input;
  const [x, y] = [raster.width / analysed.width, raster.height / analysed.height];
  if (x === 1 && y === 1) return open(input);
  // A reading is matched to its request by its box, so a box must come back exactly as it was.
  const originals = new Map<string, Box>();
  const enlarge = (box: Box): Box => {
    const large = scaleBox(box, x, y);
    originals.set(large.join(), box);
    return large;
  };
  const large = <T extends Boxed>(item: T): T => ({ ...item, box: enlarge(item.box) });
  const small = <T extends Boxed>(item: T): T => ({
    ...item,
    box: originals.get(item.box.join()) ?? scaleBox(item.box, 1 / x, 1 / y),
  });
  const shrunkStep = (step: Step): Step =>
    step.stage === 'decode' && step.finished ? { ...step, finished: step.finished.map(small) } : step;
  const shrunk = (reading: Reading): Reading => ({ ...reading, blocks: reading.blocks.map(small) });

  const page = await open({
    ...input,
    only: only?.map(enlarge),
    hints: {
      ...hints,
      lines: hints.lines.map((words) => words.map((word) => ({ ...large(word), size: word.size * y }))),
      graphics: hints.graphics.map(enlarge),
      blocks: hints.blocks.map(large),
    },
  });
  return {
    ...page,
    read: ({ signal, report }) => page.read({ signal, report: (step) => report(shrunkStep(step)) }).then(shrunk),
    readBoxes: (boxes, { signal, report }) =>
      page.readBoxes(boxes.map(large), { signal, report: (step) => report(shrunkStep(step)) }).then(shrunk),
  };
}
