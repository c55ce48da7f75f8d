import { expect, test } from 'vitest';
import { laidOutPage, set, tables, written } from '../support/pages';

const { pipes } = tables;
const pagesOf = (...pages) => pages.map((regions, at) => laidOutPage(at + 1, regions));
const textOf = (...pages) => written(pagesOf(...pages)).text;
const body = (text) => set(text, 0.4, 0.5, { room: 20 });

const ASSETS = ['Item | 2031', 'Cash | 120', 'Loans | –', 'Stock | –', 'Total assets | 120'];
const DEBTS = ['Liabilities | ', 'Payables | 45'];

test('a balance sheet goes on at a row that has only a label', () => {
  const text = textOf([set(pipes(...ASSETS), 0.5, 0.85)], [set(pipes(...DEBTS), 0.15, 0.3, { opensBold: true })]);
  expect(text.replace(/ +/g, ' ')).toBe(`${pipes(...ASSETS, ...DEBTS).replace(/ +/g, ' ')}\n`);
});

test('it goes on past its own title and units, which are written once, and not past another title', () => {
  const titled = (title, ...rows) => [
    set(`## ${title}`, 0.15, 0.17, { size: 18 }),
    set('In thousands', 0.18, 0.2, { room: 30 }),
    set(pipes(...rows), 0.22, 0.85),
  ];
  const after = (title) => textOf(titled('Balance sheet', ...ASSETS), titled(title, ASSETS[0], DEBTS[1]));
  for (const title of ['Balance sheet', 'Balance sheet (continued)'])
    expect(after(title)).toBe(`## Balance sheet\n\nIn thousands\n\n${pipes(...ASSETS, DEBTS[1])}\n`);
  expect(after('Cash flow').match(/Item/g)).toHaveLength(2);
});

test('a sentence goes on past a pull quote, and past a figure that comes later in the order', () => {
  const open = 'The keeper of the mill read the gauge';
  const [left, right] = [{ right: 0.48 }, { left: 0.52 }];
  const quote = set('Rain is all.', 0.15, 0.2, { ...right, size: 18 });
  expect(textOf([set(open, 0.7, 0.8, left), quote, set('each morning.', 0.3, 0.4, right)])).toBe(
    `${open} each morning.\n\nRain is all.\n`,
  );
  const figure = set('![Figure](a.png)', 0.32, 0.58, { kind: 'figure' });
  expect(textOf([set(open, 0.2, 0.3), set('each morning.', 0.6, 0.7), figure])).toContain(`${open} each morning.`);
});

test("a first page's masthead is furniture, and a later page's line that does not repeat is text", () => {
  const text = textOf(
    [set('Journal of Rain, volume 4', 0.03, 0.18, { kind: 'header' }), body('Rain fell.')],
    [body('Snow lay deep.'), set('The weir held.', 0.8, 0.95, { kind: 'footer' })],
  );
  expect(text).toBe('Rain fell.\n\nSnow lay deep.\n\nThe weir held.\n');
});

test("the numbers of a manuscript's lines are left out, also where furniture is kept", () => {
  const numbers = (text) => set(text, 0.1, 0.9, { kind: 'header', left: 0.04, right: 0.06 });
  const pages = pagesOf([numbers('1 2 3 4'), body('Rain fell.')], [numbers('5 6 7'), body('Snow lay deep.')]);
  const kept = pages.map((page) => ({ ...page, features: { ...page.features, keepsFurniture: true } }));
  for (const some of [pages, kept]) expect(written(some).text).toBe('Rain fell.\n\nSnow lay deep.\n');
});
