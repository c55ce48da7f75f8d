import { createCanvas } from '@napi-rs/canvas';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NO_DRAWING } from '../../server/core/drawing';
import { displayedBox, uprightBox } from '../../server/core/frame';
import { orientByText } from '../../server/extract/deskew';
import { dewarp, findCurl } from '../../server/extract/dewarp';

const [WIDTH, HEIGHT, PITCH] = [1200, 700, 26];

/** Rows of blocks that stand for letters. `dropAt` gives the pixels by which a row sags at an x. */
function pageWith(dropAt, drawing = NO_DRAWING) {
  const context = createCanvas(WIDTH, HEIGHT).getContext('2d');
  context.fillStyle = 'white';
  context.fillRect(0, 0, WIDTH, HEIGHT);
  context.lineWidth = 2;
  for (let y = 80; y < HEIGHT - 80; y += PITCH)
    for (let x = 60; x < WIDTH - 60; x += 13) if (Math.abs(x - 600) > 40) context.strokeRect(x, y + dropAt(x), 6, 10);
  const pixels = Uint8Array.from(context.getImageData(0, 0, WIDTH, HEIGHT).data.filter((_, at) => at % 4 < 3));
  return orientByText({ width: WIDTH, height: HEIGHT, pixels }, drawing);
}

/** The pixels between the highest and the lowest letter of the first row, on the left page and on the right. */
function sagsOf({ ink }) {
  return [(x) => x < 600, (x) => x > 600].map((isOnPage) => {
    const tops = new Map();
    for (const { box } of ink.marks.filter((mark) => isOnPage(mark.box[0])))
      tops.set(box[0], Math.min(tops.get(box[0]) ?? Infinity, box[1]));
    return Math.max(...tops.values()) - Math.min(...tops.values());
  });
}

const straighten = (page) => dewarp(page, findCurl(page));

test.each([
  ['a flat page', () => pageWith(() => 0)],
  ['flat columns whose baselines do not line up', () => pageWith((x) => 4 * (Math.floor(x / 210) % 2))],
  ['a blank page', () => orientByText({ width: 50, height: 50, pixels: new Uint8Array(7500).fill(255) }, NO_DRAWING)],
])('%s has no curl', (_, page) => expect(findCurl(page())).toBeUndefined());

test('a box on the straightened page is shown where its ink is printed, and comes back', () => {
  const page = pageWith((x) => Math.max(0, 0.06 * (x - 600)));
  const toDisplayed = [1 / WIDTH, 0, 0, 1 / HEIGHT, 0, 0];
  const frame = { toDisplayed, curl: { ...findCurl(page), toDisplayed } };
  for (const { box } of straighten(page).ink.marks.filter((_, at) => at % 97 === 0)) {
    const shown = displayedBox(frame, box);
    const offsetOf = (mark) => Math.hypot(mark.box[0] - WIDTH * shown[0], mark.box[1] - HEIGHT * shown[1]);
    expect(Math.min(...page.ink.marks.map(offsetOf))).toBeLessThan(2);
    expect(Math.abs(uprightBox(frame, shown)[1] - box[1])).toBeLessThan(1);
  }
});

test('the lines of a curled spread come out level, with all their letters', () => {
  const bend = fc.integer({ min: 12, max: 20 }).chain((pixels) => fc.constantFrom(pixels, -pixels));
  fc.assert(
    fc.property(bend, bend, (left, right) => {
      const page = pageWith((x) => (x < 600 ? left * (x / 600) ** 2 : (right * (x - 600)) / 600));
      const straight = straighten(page);
      expect(Math.min(...sagsOf(page))).toBeGreaterThan(8);
      expect(Math.max(...sagsOf(straight))).toBeLessThan(5);
      expect(straight.ink.marks).toHaveLength(page.ink.marks.length);
    }),
    { numRuns: 4 },
  );
});

test("an earlier OCR's glyphs move with their line", () => {
  const dropAt = (x) => 0.03 * Math.abs(x - 600);
  const glyphs = [100, 500].map((x) => ({ x, y: 300 + dropAt(x), angle: 0, hidden: true }));
  const page = pageWith(dropAt);
  const [first, second] = straighten({ ...page, drawing: { ...NO_DRAWING, glyphs } }).drawing.glyphs;
  expect(Math.abs(first.y - second.y)).toBeLessThan(3);
});
