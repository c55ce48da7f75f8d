import { expect, test } from 'vitest';
import { laidOutPage, set, written } from '../support/pages';

test.each([
  ['environ\u2011', 'ment', 'environment'],
  ['environ\u2010', 'ment', 'environment'],
  ['no-', 'wash', 'no-wash'],
  ['no\u2011', 'wash', 'no\u2011wash'],
])('%s and %s meet across a page, and across a column', (head, tail, word) => {
  const [before, after] = [`The kit was chosen for the ${head}`, `${tail} that it has.`];
  const pages = [laidOutPage(1, [set(before, 0.7, 0.8)]), laidOutPage(2, [set(after, 0.2, 0.3)])];
  const columns = [laidOutPage(1, [set(before, 0.7, 0.8, { right: 0.45 }), set(after, 0.2, 0.3, { left: 0.55 })])];
  for (const document of [pages, columns])
    expect(written(document).text).toBe(`The kit was chosen for the ${word} that it has.\n`);
});

test('a struck word that is broken over a page is mended, and stays struck', () => {
  const pages = [
    laidOutPage(1, [set('The kit was ~~once~~ chosen for the ~~environ-~~', 0.7, 0.8)]),
    laidOutPage(2, [set('~~ment~~ that it has.', 0.2, 0.3)]),
  ];
  expect(written(pages).text).toBe('The kit was ~~once~~ chosen for the ~~environment~~ that it has.\n');
});
