import { expect, test } from 'vitest';
import { previewOf, soon, viewOf } from './host';

const HOSTILE = [
  '<script>window.ran = 1</script>',
  '<img src="x" onerror="window.ran = 1">',
  '<svg onload="window.ran = 1"><a href="javascript:1">x</a></svg>',
  '<iframe srcdoc="<script>parent.ran = 1</script>"></iframe><object data="x"></object>',
  '[a](command:x) [b](javascript:1) <a href="command:x">c</a> <a href="file:///a">d</a> [e](../a.md)',
  '![far](https://example.invalid/a.png) ![up](../a.assets/p1r1.png) <img src="data:image/svg+xml,x">',
  '<p style="position:fixed" class="review" id="x" data-id="p1r1" data-vscode-context="{}" onclick="1">x</p>',
  '<style>* { display: none }</style><form><input autofocus onfocus="window.ran = 1"></form>',
  String.raw`$\href{javascript:1}{x} \includegraphics{x} \htmlClass{review}{x}$ $$\def\a{\a\a}\a$$`,
];

test.each([
  ['a region', (markdown) => ({ markdown })],
  ["the user's added text", (added) => ({ markdown: 'x', added })],
  ["a conflict's other version", (rival) => ({ markdown: 'x', rival })],
])('nothing in %s can run, load, or pass for a part of the preview', async (_, regionOf) => {
  const { page } = await previewOf(HOSTILE.map(regionOf));
  expect(await page.locator('.block').count()).toBe(HOSTILE.length);
  const tags = 'script, style, img, a, iframe, object, form, input, svg[onload]';
  const attributes = '[onclick], #x, .review, p:is([style], [data-id], [data-vscode-context])';
  expect(await page.locator(`.text :is(${tags}, ${attributes})`).count()).toBe(0);
  expect(await page.evaluate('window.ran')).toBeUndefined();
});

test("a flag's texts stay text in the review bar", async () => {
  const [markdown, span] = [HOSTILE[1], { text: HOSTILE[1], start: 0, end: HOSTILE[1].length }];
  const { page, press } = await previewOf([{ markdown, flags: [{ code: 'uncertain', message: markdown, span }] }]);
  await press('F8');
  expect([await page.locator('.message').innerText(), await page.locator('.value').inputValue()]).toEqual([
    markdown,
    markdown,
  ]);
});

test("web links, the result's own figures and maths are shown", async () => {
  const { page } = await previewOf(['[a](https://example.com/) ![b](a.assets/p1r1.png) $x^2$']);
  expect(await page.locator('.text a').getAttribute('href')).toBe('https://example.com/');
  expect(await page.locator('.text img').getAttribute('src')).toMatch(/^about:folder\/a\.assets\/p1r1\.png\?/);
  expect(await page.locator('.text .katex').count()).toBe(1);
});

test('the text follows the Markdown, also where a region was put on another page', async () => {
  const { page, show } = await previewOf([]);
  await show([
    { ...viewOf(['A', 'B']), hosted: ['p1r1', 'p2r1', 'p1r2'] },
    viewOf([{ markdown: 'C', hostPage: 1 }, 'D'], 2),
  ]);
  expect(await page.locator('.block p').allInnerTexts()).toEqual(['A', 'C', 'B', 'D']);
});

test('a narrow preview gives its width to the page, until the user asks for the text', async () => {
  const { page } = await previewOf(['A'], { width: 590 });
  expect([(await page.locator('.sheet').boundingBox()).width > 530, await page.locator('.text').isVisible()]).toEqual([
    true,
    false,
  ]);
  await page.getByLabel('Show the rendered Markdown').click();
  expect(await page.locator('.text').isVisible()).toBe(true);
});

test('zooming keeps the selection in view, and a zoomed page scrolls sideways to a box', async () => {
  const corner = (x, y) => ({ markdown: 'A', box: [x, y, x + 0.05, y + 0.02] });
  const { box, press, send } = await previewOf([corner(0.9, 0.8), corner(0.02, 0.1)], { width: 590 });
  const isInView = async (id) => {
    const { x, y, width, height } = await box(id).boundingBox();
    return x > 0 && x + width < 590 && y > 0 && y + height < 720;
  };
  await box('p1r1').click();
  await press('+', '+', '+', '+', '+');
  expect([await isInView('p1r1'), await isInView('p1r2')]).toEqual([true, false]);
  await send({ type: 'point', how: 'select', regionId: 'p1r2' });
  await soon(() => isInView('p1r2')).toBe(true);
});

test('a wide table scrolls, and its cells are not squeezed', async () => {
  const row = (cell) => `|${` ${cell} |`.repeat(12)}`;
  const { block } = await previewOf([{ kind: 'table', markdown: [row('two words'), row('---'), row('1')].join('\n') }]);
  expect(await block('p1r1').evaluate((node) => node.scrollWidth > node.clientWidth)).toBe(true);
  expect((await block('p1r1').locator('th').first().boundingBox()).height).toBeLessThan(40);
});
