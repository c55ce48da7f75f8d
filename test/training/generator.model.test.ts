import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchChromium } from '../../scripts/chromium';
import { textOf } from '../../server/core/block';
import { areaOf, intersection } from '../../server/core/geometry';
import { installedFonts } from '../../training/generator/fonts';
import { generatePage } from '../../training/generator/generate';
import { KIND_NAMES } from '../../training/generator/kinds';

const article = (topic) =>
  Array.from(
    { length: 60 },
    (_, at) => `The ${topic} rose again in season ${at}, when several careful observers measured it.`,
  );
const corpus = {
  encyclopedia: ['river', 'market'].map(article),
  addresses: [article('nation')],
  languages: { fra: article('rivière') },
  listings: ['def add(a, b):\n    return a + b'],
};

let materials;
beforeAll(async () => {
  // The tests install no others.
  const fonts = installedFonts().filter(({ family }) => family.startsWith('DejaVu'));
  materials = { browser: await launchChromium(), corpus, fonts };
});
afterAll(() => materials.browser.close());

test.each(KIND_NAMES)('a page of %s has its labels inside it, and apart', async (kind) => {
  const { labels } = await generatePage(kind, 5, materials);
  expect(labels.some((label) => textOf(label) !== '')).toBe(kind !== 'wordless');
  labels.forEach(({ box }, index) => {
    expect([Math.min(...box) >= 0, Math.max(...box) <= 1, areaOf(box) > 0]).toEqual([true, true, true]);
    for (const other of labels.slice(0, index))
      expect(areaOf(intersection(box, other.box))).toBeLessThan(0.3 * areaOf(box));
  });
});

test('a seed gives the same page each time', async () => {
  const [first, again, other] = [
    await generatePage('scan', 1, materials),
    await generatePage('scan', 1, materials),
    await generatePage('scan', 2, materials),
  ];
  expect([again.labels, again.image.equals(first.image)]).toEqual([first.labels, true]);
  expect(other.labels).not.toEqual(first.labels);
});
